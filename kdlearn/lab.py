"""Opening a folder of the course in JupyterLab."""

import subprocess
import sys
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection
from jupyterlab.labapp import LabApp
from traitlets import default
from traitlets.config import KVArgParseConfigLoader

FIRST_CHAPTER = "00_start_here.ipynb"
# A new installation has no bytecode, no font list and no compiled search. This makes all three.
WARM_UP = """
from kdlearn import *
from kdlearn.explore import *
from kdlearn.search.auto import warm_up
warm_up()
"""


class ThisPythonOnly(KernelSpecManager):
    """Hides registered kernels, which may lack kdlearn. Jupyter then falls back on the running Python."""

    @default("kernel_dirs")
    def _kernel_dirs_default(self) -> list[str]:
        return []


class PromptConnection(ZMQChannelsWebsocketConnection):
    """Sends each of a kernel's messages at once. TCP would hold a small one back, and slow a drag."""

    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        return super().connect()


def stray_words(options: list[str]) -> list[str]:
    """Those arguments that are neither an option of JupyterLab's nor the value of one."""
    app = LabApp()
    loader = KVArgParseConfigLoader(options, aliases=app.aliases, flags=app.flags)
    loader.load_config()
    return loader.extra_args


def open_lab(folder: Path, options: list[str], notebook: str = FIRST_CHAPTER) -> None:
    """Run JupyterLab in `folder`, open at `notebook`, until it is shut down. `options` are its own."""
    # As arguments, these outrank the user's Jupyter configuration files.
    arguments = [
        str(folder),
        "--allow-root",
        f"--LabApp.default_url=/lab/tree/{notebook}",
        f"--ServerApp.kernel_spec_manager_class={__name__}.{ThisPythonOnly.__name__}",
        f"--ServerApp.kernel_websocket_connection_class={__name__}.{PromptConnection.__name__}",
        "--ServerApp.contents_manager_class=kdlearn.stills.StillsManager",
    ]
    # -P keeps a kdlearn folder in the working directory from hiding the installed package.
    command = [sys.executable, "-P", "-c", WARM_UP]
    silent = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=silent, stdout=silent, stderr=silent) as warming:
        try:
            LabApp.launch_instance(arguments + options)
        finally:
            warming.terminate()
