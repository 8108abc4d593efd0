"""Compiling the fast search while an explorer is in use."""

import subprocess
import sys
import threading
from functools import cache

from IPython import get_ipython

from ..search import auto


@cache
def compile_meanwhile() -> None:
    """Fill the compiler's cache from another process, so that the sliders keep moving while it works."""
    if get_ipython() and not auto.is_compiled():
        command = [sys.executable, "-P", "-c", "from kdlearn.search.auto import warm_up; warm_up()"]
        threading.Thread(target=lambda: subprocess.run(command, capture_output=True), daemon=True).start()
