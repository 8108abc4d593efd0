"""How the kernels are compiled."""

from collections.abc import Callable
from typing import Any

from numba import njit

from .cache import fingerprint

# The kernels allocate nothing, so they can do without numba's reference counting (_nrt). There is no
# fastmath: it would change the last bit of a distance, and with it the order of ties.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}

# For functions that only kernels call. An `inline` one is copied into its callers.
helper: Callable[..., Any] = njit(no_cpython_wrapper=True, **_OPTIONS)
inline: Callable[..., Any] = njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)


def compile_kernel(function: Callable[..., Any], *argument_types: Any) -> Callable[..., Any]:
    """Compile a function for Python to call, or load it from the cache. It runs without the GIL."""
    function.__qualname__ = f"{function.__name__}_{fingerprint()}"
    try:
        return njit(argument_types, nogil=True, cache=True, **_OPTIONS)(function)
    except (RuntimeError, OSError):  # No cache folder can be written.
        return njit(argument_types, nogil=True, **_OPTIONS)(function)
