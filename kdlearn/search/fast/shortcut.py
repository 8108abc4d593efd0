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
from .layout import COUNT, ROOT, scratch_size
from .packed import NO_ROWS, PackedTree, kernels

# Beyond these, tree order and threads repay the cost of the general way.
MOST_QUERIES, MOST_RESULTS = 400, 8000
# These fix the size of the scratch array.
MOST_NEIGHBOURS = 256
MOST_HEIGHT = 32

_FLOAT64, _INTP = np.dtype(np.float64), np.dtype(np.intp)
_POSITIONS = np.arange(MOST_QUERIES, dtype=np.intp)
_IN_TURN = [_POSITIONS[:count] for count in range(MOST_QUERIES + 1)]


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.scratch = empty(scratch_size(MOST_NEIGHBOURS, 2**31, MOST_HEIGHT))


_mine = _PerThread()


class Shortcut:
    """The shortcut into one tree."""

    def __init__(self, tree: PackedTree, allowed: bool) -> None:
        n, d = tree.n, tree.d
        self._tree, self._allowed, self._d, self._most_k = tree, allowed, d, min(n, MOST_NEIGHBOURS)
        self._kernel = partial(kernels().search, *tree.arguments)
        worth_a_thread = int(WORTH_A_THREAD_SECONDS / costs.query_seconds(n, d, 1, 2))
        brief = tree.height <= MOST_HEIGHT and costs.longest_seconds(n, d, 1, p=2) < LONGEST_CALL_SECONDS
        self._any_p = costs.longest_seconds(n, d, 1, p=3) < LONGEST_CALL_SECONDS
        self._most_queries = max(1, min(worth_a_thread, MOST_QUERIES)) if allowed and brief else 0

    def __reduce__(self) -> tuple[Any, ...]:
        return Shortcut, (self._tree, self._allowed)  # Compiled code cannot be pickled.

    def search(
        self, queries: Any, k: Any, p: Any, workers: Any, r: float = inf, counts: Rows = NO_ROWS
    ) -> tuple[Floats, Rows] | None:
        """What `query` would return."""
        if not (
            type(queries) is ndarray
            and queries.dtype is _FLOAT64
            and type(k) is type(workers) is int
            and (0 < k <= self._most_k or counts is not NO_ROWS)
            and (type(p) is int or type(p) is float)
            and (p >= 1 if self._any_p else p in (1, 2, inf))
            and workers
        ):
            return None
        shape = queries.shape
        m = 1 if len(shape) == 1 else shape[0] if len(shape) == 2 else 0
        if not (0 < m <= self._most_queries and m * k <= MOST_RESULTS and shape[-1] == self._d):
            return None
        shape = k if len(shape) == 1 else (m, k)
        distances, rows = empty(shape), empty(shape, _INTP)
        done, _, farthest = self._kernel(
            queries.ravel(), _IN_TURN[m], NO_ROWS, ROOT,
            p, r, k, NO_ROWS, distances.ravel(), rows.ravel(), counts, _mine.scratch,
        )  # fmt: skip
        return None if done < m or farthest == inf else (distances, rows)

    def count(self, queries: Any, r: Any, p: Any, workers: Any) -> Any:
        """What `count_radius` would return, for one query."""
        if not (isinstance(r, float) and 0 <= r < inf and getattr(queries, "size", 0) == self._d):
            return None
        counts = np.zeros(1, _INTP)
        if self.search(queries, COUNT, p, workers, r, counts) is None:
            return None
        return counts.item() if queries.ndim == 1 else counts

    def within(self, queries: Any, r: Any, p: Any, workers: Any) -> tuple[Any, Any] | None:
        """What `query_radius` would return, for one query."""
        counts = self.count(queries, r, p, workers)
        if counts is None:
            return None
        k = counts if queries.ndim == 1 else counts.item()
        found = self.search(queries.ravel(), k, p, workers, r) if k else (empty(0), empty(0, _INTP))
        return found if found is None or queries.ndim == 1 else ([found[0]], [found[1]])
