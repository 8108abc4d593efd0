"""The functions that Python calls. Importing this module compiles them, or loads them from the cache."""

import sys
from typing import Any

from numba import boolean, float64, from_dtype, int32, intp, uint32
from numba.core import event

from ...progress import is_quiet
from . import build as _build
from . import order as _order
from . import pairs as _pairs
from . import repeats as _repeats
from . import search as _search
from .cache import remove_stale_files
from .jit import ArrayStart, compile_kernel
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


_nodes, _table = from_dtype(NODE)[::1], float64[:, ::1]
_floats, _integers, _small = float64[::1], intp[::1], int32[::1]


remove_stale_files()
with event.install_listener("numba:compile", _Notice()):
    chain_equal = compile_kernel(_repeats.chain_equal, _table, _small, _small, _small, _small)
    build = compile_kernel(_build.build, _table, _nodes, _floats, _small, _floats, _small, _small)
    tree_order = compile_kernel(
        _order.tree_order, _nodes, _floats, _table, _integers, _integers, uint32[::1], _small
    )
    measure_all = compile_kernel(_pairs.measure_all, _table, _table, float64, _table, _table)
    measure_pairs = compile_kernel(_pairs.measure_pairs, _table, _integers, _table, _integers, _floats)
    search = compile_kernel(
        _search.search,
        *(_nodes, _floats, _small, _floats, _small, _small),
        *(_table, _small, _small, intp, intp, boolean),
        *(_integers, _integers, intp, float64, intp, _integers),
        *(float64, _integers, _floats, ArrayStart(float64), ArrayStart(intp), _floats),
    )
