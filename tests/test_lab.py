"""`kdlearn start` against a real JupyterLab, for a user whose Jupyter is set up for something else."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from kdlearn import lab

fetch = build_opener(ProxyHandler({})).open


def write_json(path, content):
    path.parent.mkdir(parents=True)
    path.write_text(json.dumps(content), encoding="utf-8")


def api(address, route, method="GET"):
    request = Request(f"http://{address.netloc}/api/{route}?{address.query}", method=method)
    with fetch(request, timeout=60) as reply:
        return json.loads(reply.read() or "null")


def wait_for(address):
    """JupyterLab prints its link a moment before it listens."""
    for _ in range(100):
        with suppress(URLError):
            return api(address, "status")
        time.sleep(0.2)
    pytest.fail("JupyterLab never answered")


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """The link that the command prints."""
    home = tmp_path_factory.mktemp("home")
    other_python = {"argv": ["other-python"], "display_name": "Other", "language": "python"}
    write_json(home / "data/kernels/python3/kernel.json", other_python)
    write_json(home / "config/jupyter_server_config.json", {"ServerApp": {"root_dir": str(home)}})
    settings = {
        "JUPYTER_PATH": str(home / "data"),
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
        "PYTHONUTF8": "1",
    }
    # Port 0 is any free one.
    command = [sys.executable, "-m", "kdlearn", "start", "my 课程", "--no-browser", "--port", "0"]
    with subprocess.Popen(
        command, cwd=home, env=os.environ | settings, stderr=subprocess.PIPE, encoding="utf-8"
    ) as server:
        try:
            links = (re.search(r"^ +(http://\S+token=\w+)", line) for line in server.stderr)
            link = urlsplit(next(filter(None, links))[1])
            wait_for(link)
            yield link
            api(link, "shutdown", method="POST")
            server.communicate(timeout=60)
        finally:
            server.kill()
    assert server.returncode == 0


def test_the_link_leads_to_the_first_chapter_on_this_machine(address):
    assert address.hostname in ("localhost", "127.0.0.1")
    assert address.path == "/lab/tree/00_start_here.ipynb"
    assert api(address, "contents/00_start_here.ipynb")["type"] == "notebook"


def test_the_token_is_needed(address):
    with pytest.raises(HTTPError, match="403"):
        api(address._replace(query=""), "contents")


def test_the_only_kernel_is_this_python(address):
    kernels = api(address, "kernelspecs")["kernelspecs"]
    assert {name: kernel["spec"]["argv"][0] for name, kernel in kernels.items()} == {
        "python3": sys.executable
    }


def test_the_warm_up_runs():
    assert subprocess.run([sys.executable, "-c", lab.WARM_UP]).returncode == 0


def test_the_warm_up_ends_with_jupyterlab(monkeypatch, tmp_path):
    started = []
    popen = subprocess.Popen

    def spy(*arguments, **options):
        started.append(popen(*arguments, **options))
        return started[-1]

    monkeypatch.setattr(subprocess, "Popen", spy)
    monkeypatch.setattr(lab, "WARM_UP", "import time; time.sleep(60)")
    monkeypatch.setattr(lab.LabApp, "launch_instance", sys.exit)
    with pytest.raises(SystemExit):
        lab.open_lab(tmp_path, [])
    (warming,) = started
    assert warming.returncode not in (None, 0)
