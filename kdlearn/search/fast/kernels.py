"""The functions that Python calls. Importing this module compiles them, or loads them from the cache."""

import sys
from typing import Any

from numba import float64, from_dtype, int32, intp, types, uint32
from numba.core import event

from ...progress import is_quiet
from . import build as _build
from . import order as _order
from . import search as _search
from .jit import compile_kernel
from .layout import NODE


class _Notice(event.Listener):
    """Explains the wait, once, if numba finds nothing in its cache."""

    given = False

    def on_start(self, _: Any) -> None:
        if not self.given and not is_quiet():
            print("kdlearn is compiling its fast search. This takes a few seconds, once.", file=sys.stderr)
        self.given = True

    def on_end(self, _: Any) -> None:
        pass


def _reads(element: Any, dimensions: int = 1) -> Any:
    return types.Array(element, dimensions, "C", readonly=True)


_node, _floats, _integers, _rows = from_dtype(NODE), float64[::1], intp[::1], int32[::1]
_table = _reads(float64, 2)

with event.install_listener("numba:compile", _Notice()):
    build = compile_kernel(_build.build, _table, intp, _node[::1], _floats, _rows, _floats, _rows, _rows)
    tree_order = compile_kernel(_order.tree_order, _reads(_node), _table, _integers, uint32[::1], _rows)
    search = compile_kernel(
        _search.search,
        *(_reads(_node), _reads(float64), _reads(int32), _reads(float64), intp, _integers),
        *(_table, _integers, float64, float64, intp, _integers),
        *(_floats, _integers, _integers, _floats),
    )
