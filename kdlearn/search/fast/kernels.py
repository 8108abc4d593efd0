"""The functions that Python calls, and the types of their arguments."""

import sys
from collections.abc import Callable
from contextlib import suppress
from inspect import signature
from types import SimpleNamespace
from typing import Any

import numba
import numpy as np
from numba import boolean, float32, float64, from_dtype, int32, intp, types
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock

from ...progress import is_quiet
from . import build, duplicates, metric, query, wide
from .layout import NODE, PROGRESS, Batch, Grid, Table, Tree
from .machinery.jit import CHECKED, OPTIONS, Pointer, njit

NEWEST_TRIED = (0, 68)

_floats, _intps, _int32s = Pointer(float64), Pointer(intp), Pointer(int32)
_tree = types.NamedTuple(
    [Pointer(from_dtype(NODE)), _floats, _int32s, _floats, _int32s, _int32s, intp, intp, boolean], Tree
)
_table = types.NamedTuple([_floats, Pointer(float32), intp], Table)
_grid = types.NamedTuple([_intps, _int32s, _int32s, _floats, _floats, float64, float64], Grid)
_lists = [Pointer(from_dtype(PROGRESS)), intp, intp, _floats, _intps, _floats, _int32s]
_batch = types.NamedTuple([_floats, _grid, intp, _floats, _intps, *_lists], Batch)

SIGNATURES: dict[Any, tuple[Any, ...]] = {
    duplicates.chain_equal: (_floats, intp, _int32s, _int32s, _int32s, _int32s),
    build.build: (_floats, _tree, _int32s, _int32s),
    metric.measure_all: (_floats, _floats, intp, float64, _floats, _floats),
    wide.round_to_grid: (_table, _grid, intp, intp, _int32s),
    wide.scan_grid: (_table, _grid, intp, intp, float64, _batch),
    query.tree_order: (_tree, _floats, _intps, _intps, _int32s, _int32s),
    query.count: (_tree, _intps, _intps, float64, float64, _floats, _intps, _intps),
    query.nearest: (_tree, _intps, _intps, float64, float64, _intps, _floats, _floats, _intps, _floats),
}


def compile_all(tag: str) -> SimpleNamespace:
    """Every kernel by name, compiled or loaded from the cache files that bear this tag."""
    if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        raise RuntimeError("NUMBA_DISABLE_JIT is set")
    kernels = {}
    with event.install_listener("numba:compile", _Notice()):
        for function, kinds in SIGNATURES.items():
            function.__qualname__ = f"{function.__name__}_{'checked_' * CHECKED}{tag}"
            kernel = _compile(function, kinds)
            kernels[function.__name__] = _checking(kernel, function, kinds) if CHECKED else kernel
    return SimpleNamespace(**kernels)


def _compile(function: Any, kinds: tuple[Any, ...]) -> Any:
    """The machine code itself, which runs without the GIL and trusts its caller to pass these types."""
    with suppress(RuntimeError, OSError):  # No cache folder can be written.
        dispatcher = njit(nogil=True, cache=True, **OPTIONS)(function)
        try:
            return _from_cache(dispatcher, kinds) or dispatcher.compile(kinds)
        except Exception:  # A damaged cache file can raise nearly anything.
            dispatcher.recompile()  # This empties the cache's index.
            return dispatcher.compile(kinds)
    return njit(nogil=True, **OPTIONS)(function).compile(kinds)


@global_compiler_lock
def _from_cache(dispatcher: Any, kinds: tuple[Any, ...]) -> Any:
    """A cached kernel or None, without starting numba's compiler. That would double the cost of loading.

    The method is private, so a later numba than those tried takes its public way, `compile`.
    """
    if numba.version_info.short > NEWEST_TRIED:
        return None
    found = dispatcher._cache._load_overload(kinds, dispatcher.targetctx)
    return found and found.entry_point


def _checking(kernel: Callable[..., Any], function: Any, kinds: tuple[Any, ...]) -> Callable[..., Any]:
    names = list(signature(function).parameters)

    def call(*arguments: Any) -> Any:
        for name, value, kind in zip(names, arguments, kinds, strict=True):
            if not _is_of_type(value, kind):
                raise TypeError(f"The argument {name} of the kernel {function.__name__} must be {kind}.")
        return kernel(*arguments)

    return call


def _is_of_type(value: Any, kind: Any) -> bool:
    if isinstance(kind, types.NamedTuple):
        return type(value) is kind.instance_class and all(map(_is_of_type, value, kind))
    if isinstance(kind, Pointer):
        contiguous = isinstance(value, np.ndarray) and value.ndim in (1, 2) and value.flags.c_contiguous
        return contiguous and from_dtype(value.dtype) == kind.dtype
    return np.isscalar(value) and numba.typeof(value) == kind


class _Notice(event.Listener):
    """Explains the wait, once, if numba finds nothing in its cache."""

    given = False

    def on_start(self, _: Any) -> None:
        if not self.given and not is_quiet():
            print("kdlearn is compiling its fast search. This takes a few seconds, once.", file=sys.stderr)
        self.given = True

    def on_end(self, _: Any) -> None:
        pass
