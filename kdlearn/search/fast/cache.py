"""Loading the kernels, and telling whether they are compiled without the half second that loading takes."""

import os
import sys
import zlib
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

_FOLDER = Path(__file__).parent


@cache
def kernels() -> ModuleType:
    """The compiled functions. The first call imports numba, and the first ever also compiles them."""
    return import_module(".kernels", __package__)


@cache
def fingerprint() -> str:
    """A tag for the names of the cache files, which changes with Python, numba and this folder's code.

    numba alone notices a change to a kernel's own file, but not to the helpers that it calls.
    """
    numba = find_spec("numba")
    sources = sorted(_FOLDER.glob("*.py")) + ([Path(numba.origin)] if numba and numba.origin else [])
    stamps = [sys.version, *(source.stat().st_mtime_ns for source in sources)]
    return f"{zlib.crc32(repr(stamps).encode()):08x}"


def is_loaded() -> bool:
    """Whether this process can run the kernels at once."""
    return hasattr(sys.modules.get(f"{__package__}.kernels"), "search")


def is_cached() -> bool:
    """Whether an earlier process left the compiled kernels beside the code, or in NUMBA_CACHE_DIR."""
    last_compiled = f"search.search_{fingerprint()}*.nbc"
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return any(Path(chosen).glob(f"*/{last_compiled}"))
    return any((_FOLDER / "__pycache__").glob(last_compiled))


def remove_stale_files() -> None:
    """Delete the kernels that were compiled before this folder's code last changed."""
    changed = max(source.stat().st_mtime for source in _FOLDER.glob("*.py"))
    for file in (_FOLDER / "__pycache__").glob("*.nb[ci]"):
        with suppress(OSError):  # Another process may be first, or the folder may be read-only.
            if fingerprint() not in file.name and file.stat().st_mtime < changed:
                file.unlink()
