"""Loading the kernels, and telling what that would take without the half second of importing numba."""

import os
import sys
import threading
import zlib
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from math import inf
from pathlib import Path
from typing import Any, Literal

State = Literal["loaded", "cached", "uncompiled", "unavailable"]

_FAST = Path(__file__).parents[1]
# The kernels, or the exception that stopped them, once the loading has ended.
_outcome: Any = None
_loading = threading.Lock()


def kernels() -> Any:
    """The compiled functions. The first call imports numba, and the first ever also compiles them."""
    if not load():
        raise RuntimeError(
            f"FastKDTree needs numba, which cannot run here ({type(_outcome).__name__}: {_outcome}). "
            "AutoIndex and algorithm='auto' give the same answers without it."
        ) from _outcome
    return _outcome


def load() -> bool:
    """Get the kernels ready, and say whether they are."""
    if _outcome is None:
        # Ctrl-C reaches only the main thread. There it would leave numba half imported, and useless.
        thread = threading.Thread(target=_load, name="kdlearn", daemon=True)
        with suppress(RuntimeError):  # Python in a browser has no threads, nor numba.
            thread.start()
        while thread.is_alive():
            thread.join(0.05)  # On Windows, Ctrl-C cannot interrupt a wait with no time limit.
    return is_loaded()


def is_loaded() -> bool:
    """Whether this process can run the kernels at once."""
    return _outcome is not None and not isinstance(_outcome, Exception)


def worth_loading(gain: float) -> bool:
    """Whether to wait for the kernels, for a job that they would shorten by this many nanoseconds.

    It is less than the wait, because one large job is seldom the last.
    """
    least = {"loaded": 0, "cached": 4e7, "uncompiled": 2e9, "unavailable": inf}
    return gain > least["cached"] and gain > least[state()]  # The first test spares a look at the disk.


def state() -> State:
    """How far the kernels are from being ready."""
    if _outcome is not None:
        return "loaded" if is_loaded() else "unavailable"
    last_compiled = f"query.nearest_{_fingerprint()}*.nbc"
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    files = Path(chosen).glob(f"*/{last_compiled}") if chosen else _FAST.glob(f"__pycache__/{last_compiled}")
    return "cached" if any(files) else "uncompiled"


def _load() -> None:
    global _outcome
    with _loading:
        if _outcome is None:
            try:
                from .kernels import compile_all

                _remove_stale_files()
                _outcome = compile_all(_fingerprint())
            except Exception as error:
                _outcome = error


def _sources() -> list[Path]:
    """Every file whose code or constants are compiled in. numba alone watches only a kernel's own file."""
    return [*sorted(_FAST.rglob("*.py")), _FAST.parents[1] / "distances.py"]


@cache
def _fingerprint() -> str:
    """A tag for the names of the cache files, which changes with Python, numba and the sources."""
    files = _sources()
    with suppress(ImportError, ValueError):  # `load` reports a numba that cannot be imported.
        if (numba := find_spec("numba")) and numba.origin:
            files.append(Path(numba.origin))
    stamps = [sys.version, *(file.stat().st_mtime_ns for file in files)]
    return f"{zlib.crc32(repr(stamps).encode()):08x}"


def _remove_stale_files() -> None:
    changed = max(source.stat().st_mtime for source in _sources())
    for file in _FAST.glob("__pycache__/*.nb[ci]"):
        with suppress(OSError):  # Another process may be first, or the folder may be read-only.
            if _fingerprint() not in file.name and file.stat().st_mtime < changed:
                file.unlink()
