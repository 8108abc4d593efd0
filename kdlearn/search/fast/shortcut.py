"""A quick way into the kernel for a small batch of queries that are plainly in order.

The general checks and the sharing out of work take ten times as long as one small search. Anything unusual
here gives None, and the caller then takes the general way, which has the error messages.
"""

import threading
from functools import partial
from math import inf
from typing import Any

import numpy as np
from numpy import empty, ndarray

from ...validation import Floats, Rows
from ..blocks import LONGEST_CALL_SECONDS, WORTH_A_THREAD_SECONDS
from . import costs
from .cache import kernels
from .layout import COUNT, ROOT, scratch_size
from .packed import NO_FLOATS, NO_ROWS, PackedTree

# Beyond these, tree order and threads repay the cost of the general way.
MOST_QUERIES, MOST_RESULTS = 400, 8000
# These fix the size of the scratch array.
MOST_NEIGHBOURS = 256
MOST_HEIGHT = 32

_FLOAT64, _INTP = np.dtype(np.float64), np.dtype(np.intp)
_POSITIONS = np.arange(MOST_QUERIES, dtype=np.intp)
_FIRST = _POSITIONS[:1]


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.scratch = empty(scratch_size(MOST_NEIGHBOURS, 2**31, MOST_HEIGHT))


_mine = _PerThread()


class Shortcut:
    """The shortcut into one tree."""

    def __init__(self, tree: PackedTree, allowed: bool) -> None:
        n, d = tree.n, tree.d
        self._tree, self._d, self._most_k = tree, d, min(tree.row_count, MOST_NEIGHBOURS)
        self._kernel = partial(kernels().search, *tree.arguments)
        brief = tree.height <= MOST_HEIGHT and costs.longest_seconds(n, d, 1, p=2) < LONGEST_CALL_SECONDS
        self._any_p = costs.longest_seconds(n, d, 1, p=3) < LONGEST_CALL_SECONDS
        self._most_queries = MOST_QUERIES if allowed and brief else 0
        self._last_call: tuple[Any, ...] = (None,) * 7

    def search(self, queries: Any, k: Any, p: Any, workers: Any) -> tuple[Floats, Rows] | None:
        """What `query` would return. A call just like the last, as in a loop, is not checked again."""
        if type(queries) is not ndarray or queries.dtype is not _FLOAT64:
            return None
        last_k, last_p, last_workers, last_shape, m, shape, kernel = self._last_call
        if not (k is last_k and p is last_p and workers is last_workers and queries.shape == last_shape):
            m = self._count_queries(queries.shape, p, workers)
            if not (m and type(k) is int and 0 < k <= self._most_k and m * k <= MOST_RESULTS):
                return None
            if m > 1 and self._tree.seconds(m, k, p) > WORTH_A_THREAD_SECONDS:
                return None
            shape = k if queries.ndim == 1 else (m, k)
            kernel = partial(self._kernel, _POSITIONS[:m], NO_ROWS, ROOT, float(p), k, NO_ROWS, inf, NO_ROWS)
            self._last_call = k, p, workers, queries.shape, m, shape, kernel
        distances, rows = empty(shape), empty(shape, _INTP)
        done, _, farthest = kernel(queries.ravel(), distances, rows, _mine.scratch)
        return None if done < m or farthest == inf else (distances, rows)

    def count(self, queries: Any, r: Any, p: Any, workers: Any) -> Any:
        """What `count_radius` would return, for one query."""
        if not (
            type(queries) is ndarray
            and queries.dtype is _FLOAT64
            and isinstance(r, float)
            and 0 <= r < inf
            and self._count_queries(queries.shape, p, workers) == 1
        ):
            return None
        counts = np.zeros(1, _INTP)
        done, _, _ = self._kernel(
            _FIRST, NO_ROWS, ROOT, p, COUNT, NO_ROWS,
            r, counts, queries.ravel(), NO_FLOATS, NO_ROWS, _mine.scratch
        )  # fmt: skip
        return None if not done else counts.item() if queries.ndim == 1 else counts

    def within(self, queries: Any, r: Any, p: Any, workers: Any) -> tuple[Any, Any] | None:
        """What `query_radius` would return, for one query."""
        counts = self.count(queries, r, p, workers)
        if counts is None or (k := counts if queries.ndim == 1 else counts.item()) > MOST_NEIGHBOURS:
            return None
        distances, rows = empty(k), empty(k, _INTP)
        if k:
            self._kernel(
                _FIRST, NO_ROWS, ROOT, p, k, NO_ROWS,
                r, NO_ROWS, queries.ravel(), distances, rows, _mine.scratch,
            )  # fmt: skip
        return (distances, rows) if queries.ndim == 1 else ([distances], [rows])

    def _count_queries(self, shape: tuple[int, ...], p: Any, workers: Any) -> int:
        """How many queries there are, or 0 if they or these options must go the general way."""
        m = 1 if len(shape) == 1 else shape[0] if len(shape) == 2 else 0
        plain = (
            0 < m <= self._most_queries
            and shape[-1] == self._d
            and (type(p) is int or type(p) is float)
            and (p >= 1 if self._any_p else p in (1, 2, inf))
            and type(workers) is int
            and workers
        )
        return m if plain else 0
