"""Loading the kernels, and telling what that would take without the cost of importing numba."""

import gc
import os
import sys
import threading
import zlib
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

# In nanoseconds. Compiling takes longer than this, but is done once for every later process.
LOAD_COST, COMPILE_COST = 2.5e8, 3e9

_FAST = Path(__file__).parent
# The kernels, or the exception that stopped them, once the loading has ended.
_outcome: Any = None
_loading = threading.Lock()
# What the kernels would have saved this process's jobs so far, by their shapes. It never affects an answer.
_forgone = 0.0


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


def load_to_gain(gain: float) -> bool:
    """`load`, if the kernels are worth the wait. They would shorten this job by `gain` nanoseconds."""
    global _forgone
    _forgone += gain  # A program may end with this job or repeat it, so its jobs count together.
    # In a notebook more jobs will follow, so a small share of the wait will do.
    enough = LOAD_COST / 12 if "ipykernel" in sys.modules else LOAD_COST
    return _forgone > enough and (_forgone > COMPILE_COST or is_cached()) and load()


def is_cached() -> bool:
    """Whether `load` has no compiling to do."""
    if _outcome is not None:
        return True
    last_compiled = f"query.nearest_{_fingerprint()}*.nbc"
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    files = Path(chosen).glob(f"*/{last_compiled}") if chosen else _FAST.glob(f"__pycache__/{last_compiled}")
    return any(files)


def _load() -> None:
    global _outcome
    with _loading:
        if _outcome is None:
            collecting = gc.isenabled()
            gc.disable()  # Searching numba's many new objects for garbage would add a third to the wait.
            try:
                from .kernels import compile_all

                _outcome = compile_all(_fingerprint())
            except Exception as error:
                _outcome = error
            finally:
                if collecting:
                    gc.enable()


@cache
def _fingerprint() -> str:
    """A tag for the names of the cache files, which changes with Python, numba and the sources.

    numba alone watches only a kernel's own file, and not the helpers and constants that are compiled in.
    """
    files = [*sorted(_FAST.rglob("*.py")), _FAST.parents[1] / "distances.py"]
    with suppress(ImportError, ValueError):  # `load` reports a numba that cannot be imported.
        if (numba := find_spec("numba")) and numba.origin:
            files.append(Path(numba.origin))
    stamps = [sys.version, *(file.stat().st_mtime_ns for file in files)]
    return f"{zlib.crc32(repr(stamps).encode()):08x}"
