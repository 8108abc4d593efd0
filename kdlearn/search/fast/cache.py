"""Whether the kernels are compiled yet, found out without the half second it takes to import numba."""

import os
import sys
import zlib
from functools import cache
from importlib.util import find_spec
from pathlib import Path

_FOLDER = Path(__file__).parent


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
