"""JupyterLab on this machine, driven through Chromium. The browser tests and the frame benchmark share it."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

PATIENCE_SECONDS = 120
PICTURE = "img.widget-image"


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
    """Serve a folder, and yield a function that opens one of its notebooks and runs every cell."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token, private = secrets.token_hex(16), folder / ".jupyter"
    settings = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = os.environ | {name: str(private / name) for name in settings} | {"JUPYTER_TOKEN": token}
    # Without this, a question about Jupyter's news covers a corner of the page.
    notices = private / "JUPYTER_CONFIG_DIR/lab/user-settings/@jupyterlab/apputils-extension"
    notices.mkdir(parents=True)
    (notices / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}', encoding="utf-8")
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", f"--notebook-dir={folder}"),
        *("--ip=127.0.0.1", f"--port={port}", "--port-retries=0", "--LabApp.expose_app_in_browser=True"),
        "--LabApp.extension_manager=readonly",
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
                playwright.chromium.launch(executable_path=chromium) as browser,
            ):

                def run(notebook):
                    page = browser.new_page(viewport={"width": 1400, "height": 900}, device_scale_factor=2)
                    page.set_default_timeout(PATIENCE_SECONDS * 1000)
                    workspace = f"http://127.0.0.1:{port}/lab/workspaces/{secrets.token_hex(4)}"
                    page.goto(f"{workspace}/tree/{notebook}?token={token}")
                    page.wait_for_function(
                        "window.jupyterapp?.shell.currentWidget?.sessionContext"
                        "?.session?.kernel?.status == 'idle'"
                    )
                    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => null)")
                    return page

                yield run
        finally:
            server.terminate()


def explorer_with(page, label):
    """The first explorer that has a control with this label, scrolled into view."""
    # JupyterLab attaches a cell only when it nears the window, so visit each cell that holds a widget.
    cells = page.evaluate(
        """() => jupyterapp.shell.currentWidget.content.widgets.flatMap((cell, index) =>
            JSON.stringify(cell.model.outputs?.toJSON() ?? []).includes('widget-view') ? [index] : [])"""
    )
    for index in cells:
        cell = cell_at(page, index)
        if cell.locator(f'.widget-label:text-is("{label}")').count():
            return cell
    raise AssertionError(f"No explorer in this notebook has a control labelled {label!r}.")


def cell_at(page, index):
    """A cell, scrolled into view, once it shows its controls."""
    page.evaluate("index => jupyterapp.shell.currentWidget.content.scrollToItem(index, 'center')", index)
    cell = page.locator(f'.jp-Cell[data-windowed-list-index="{index}"]')
    cell.locator(".widget-label").first.wait_for()
    return cell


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
