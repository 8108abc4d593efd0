"""JupyterLab on this machine, driven through Chromium. The browser tests and the frame benchmark share it."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import nbformat
from playwright.sync_api import sync_playwright

PATIENCE_SECONDS = 120
PICTURE = ".kd-panels img"
ASK = """async code => {
    const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
    const reply = await kernel.requestExecute({code: '', silent: true, user_expressions: {code}}).done;
    return reply.content.user_expressions.code.data['text/plain'];
}"""


def find_chromium():
    """The system's Chromium, or the one that `playwright install chromium` fetches, or None."""
    for name in ("chromium", "chromium-browser", "google-chrome"):
        if path := shutil.which(name):
            return path
    with sync_playwright() as playwright:
        path = playwright.chromium.executable_path
    return path if Path(path).exists() else None


@contextmanager
def jupyterlab(folder, chromium):
    """Run `kdlearn start` on a folder, and yield a function that opens one of its notebooks."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token, private = secrets.token_hex(16), folder / ".jupyter"
    settings = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = os.environ | {name: str(private / name) for name in settings} | {"JUPYTER_TOKEN": token}
    # Without this, a question about Jupyter's news covers a corner of the page.
    notices = private / "JUPYTER_CONFIG_DIR/lab/user-settings/@jupyterlab/apputils-extension"
    notices.mkdir(parents=True, exist_ok=True)
    (notices / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}', encoding="utf-8")
    command = [
        *(sys.executable, "-m", "kdlearn", "start", folder, "--no-browser"),
        *("--ip=127.0.0.1", f"--port={port}", "--port-retries=0", "--LabApp.expose_app_in_browser=True"),
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    log = folder / "jupyterlab.log"
    with (
        log.open("wb") as output,
        subprocess.Popen(command, env=environment, stdout=output, stderr=output) as server,
    ):
        try:
            _wait_for(server, port, log)
            with (
                sync_playwright() as playwright,
                playwright.chromium.launch(
                    executable_path=chromium, args=["--disable-background-networking"]
                ) as browser,
            ):

                def run(notebook, *, execute=True, width=1400, height=900, density=2):
                    size = {"width": width, "height": height}
                    page = browser.new_page(viewport=size, device_scale_factor=density, has_touch=True)
                    page.set_default_timeout(PATIENCE_SECONDS * 1000)
                    workspace = f"http://127.0.0.1:{port}/lab/workspaces/{secrets.token_hex(4)}"
                    page.goto(f"{workspace}/tree/{notebook}?token={token}")
                    page.wait_for_function(
                        "window.jupyterapp?.shell.currentWidget?.sessionContext"
                        "?.session?.kernel?.status == 'idle'"
                    )
                    if execute:
                        command_in(page, "notebook:run-all-cells")
                    return page

                yield run
        finally:
            server.terminate()


def write_notebook(path, sources):
    cells = list(map(nbformat.v4.new_code_cell, sources))
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), path)


def command_in(page, name, **options):
    """Run one of JupyterLab's commands, and wait for it."""
    page.evaluate(
        "([name, options]) => jupyterapp.commands.execute(name, options).then(() => null)", [name, options]
    )


def cell_at(page, index, holding=".widget-label"):
    """A cell's output, scrolled into view, once it is `holding` something."""
    # JupyterLab attaches a cell only when it nears the window.
    page.evaluate("index => jupyterapp.shell.currentWidget.content.scrollToItem(index, 'center')", index)
    output = page.locator(f'.jp-Cell[data-windowed-list-index="{index}"] .jp-Cell-outputArea')
    output.locator(holding).first.wait_for()
    output.evaluate("output => output.scrollIntoView({block: 'center'})")
    return output


def ask(page, expression):
    """The value of a Python expression in the notebook's kernel."""
    return json.loads(page.evaluate(ASK, f"__import__('json').dumps({expression})")[1:-1])


def place(output, name, point):
    """Where on the screen a point of an explorer's plane is."""
    transform = f"({name}.figure.axes[0].transData - {name}.figure.transFigure).transform({point})"
    across, up = ask(output.page, f"[*{transform} * (len({name}.pictures), 1)]")
    box = output.locator(".kd-plane").bounding_box()
    return box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"]


def slider(explorer, label):
    """The slider with this label."""
    return explorer.locator(f'.widget-slider:has(.widget-label:text-is("{label}"))')


def _wait_for(server, port, log):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text(encoding='utf-8')}")
