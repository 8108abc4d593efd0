"""The ways to install that docs/install.md gives, tried on a copy of the checkout or on a miniature of it."""

import os
import re
import shutil
import subprocess
import sys
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
MINIATURE = """
[build-system]
requires = ["uv_build"]
build-backend = "uv_build"
[project]
name = "kdlearn"
version = "1"
dependencies = ["library"]
scripts = { kdlearn = "library:main" }
"""


def output_of(command, folder, **settings):
    options = {"cwd": folder, "env": os.environ | settings, "shell": isinstance(command, str)}
    return subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=True, **options).stdout


def test_an_editable_install_has_no_pth_file_and_follows_the_checkout(tmp_path, monkeypatch):
    backend = pytest.importorskip("hatchling.build")
    checkout, installed = tmp_path / "张三 José", tmp_path / "site-packages"
    for name in ("kdlearn", "data", "notebooks"):
        shutil.copytree(ROOT / name, checkout / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "hatch_build.py", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, checkout)
    monkeypatch.chdir(checkout)
    shutil.unpack_archive(tmp_path / backend.build_editable(str(tmp_path)), installed, "zip")
    assert not list(installed.rglob("*.pth"))

    python = partial(output_of, folder=tmp_path, PYTHONPATH=str(installed), PYTHONIOENCODING="utf-8")
    (checkout / "kdlearn/pulled.py").write_text("print('new code')", encoding="utf-8")
    assert python([sys.executable, "-m", "kdlearn.pulled"]) == "new code\n"
    start = [sys.executable, "-m", "kdlearn", "start", checkout / "notebooks", "--copy-only"]
    assert "is the course's source" in python(start)


@pytest.fixture
def indexes(tmp_path):
    """The address under which `public` and `mirror` are two indexes, each holding one small library."""
    (tmp_path / "public/library").mkdir(parents=True)
    with zipfile.ZipFile(tmp_path / "public/library/library-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("library.py", "def main(): print('started')")
        wheel.writestr("library-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: library\nVersion: 1\n")
        wheel.writestr("library-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr("library-1.dist-info/RECORD", "")
    shutil.copytree(tmp_path / "public", tmp_path / "mirror")
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_mirror_command_works_without_the_index_that_the_lock_names(tmp_path, indexes, monkeypatch):
    if not (uv := os.environ.get("UV") or shutil.which("uv")):  # `uv run` sets UV
        pytest.skip("uv is not installed")
    monkeypatch.delenv("UV_PROJECT_ENVIRONMENT", raising=False)
    project = tmp_path / "project"
    (project / "src/kdlearn").mkdir(parents=True)
    (project / "src/kdlearn/__init__.py").touch()
    (project / "pyproject.toml").write_text(MINIATURE, encoding="utf-8")
    path = f"{Path(uv).parent}{os.pathsep}{os.environ['PATH']}"
    shell = partial(
        output_of, folder=project, PATH=path, UV_NO_CACHE="1", UV_NO_CONFIG="1", NO_PROXY="127.0.0.1"
    )
    shell("uv lock", UV_DEFAULT_INDEX=f"{indexes}/public")
    lock = (project / "uv.lock").read_bytes()
    shutil.rmtree(tmp_path / "public")

    (line,) = re.findall(r"(?m)^uv venv.*", (ROOT / "docs/install.md").read_text(encoding="utf-8"))
    printed = [shell(command, UV_DEFAULT_INDEX=f"{indexes}/mirror") for command in line.split("; ")]
    assert printed[-1] == "started\n"
    assert (project / "uv.lock").read_bytes() == lock
