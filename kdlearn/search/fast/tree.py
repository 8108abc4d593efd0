"""The compiled kd-tree as an index."""

import threading
from functools import partial
from math import inf
from typing import Any

import numpy as np
from numpy import empty, ndarray
from numpy.typing import ArrayLike

from ...validation import Floats, Rows, check_result_size
from .. import blocks
from ..base import Index
from ..matches import NEIGHBOUR_BYTES, Matches
from .layout import LANES, scratch_size
from .loader import kernels
from .packed import PackedTree, query_cost


class FastKDTree(Index):
    """A kd-tree with a bucket of points in each leaf and a box around each node, compiled with numba.

    It gives the same answers as `LinearScan` and `KDTree`. Its first use ever compiles for a few seconds.

    >>> FastKDTree([[0, 0], [3, 4], [1, 0]]).query([0, 0], k=2)
    (array([0., 1.]), array([0, 2]))
    """

    def query(
        self, queries: ArrayLike, k: int = 1, *, p: float = 2, workers: int = -1
    ) -> tuple[Floats, Rows]:
        found = self.metric == "minkowski" and self._shortcut.nearest(queries, k, p, workers)
        return found or super().query(queries, k, p=p, workers=workers)

    def query_radius(
        self, queries: ArrayLike, r: float, *, p: float = 2, workers: int = -1
    ) -> tuple[Any, Any]:
        found = self.metric == "minkowski" and self._shortcut.within(queries, r, p, workers)
        return found or super().query_radius(queries, r, p=p, workers=workers)

    def count_radius(self, queries: ArrayLike, r: float, *, p: float = 2, workers: int = -1) -> Any:
        counts = self._shortcut.count(queries, r, p, workers) if self.metric == "minkowski" else None
        return super().count_radius(queries, r, p=p, workers=workers) if counts is None else counts

    def __len__(self) -> int:
        return self._packed.row_count

    def __getstate__(self) -> dict[str, Any]:
        # The kernels trust the arrays' layout, so a pickle holds only points, which any version can read.
        return {**self._description(), "points": self._points()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._build(self.__dict__.pop("points"))

    def _build(self, points: Floats) -> None:
        kernels()  # On this thread, which can be interrupted while they load.
        build = partial(PackedTree, np.ascontiguousarray(points))
        self._packed = blocks.in_background(build) if points.size > 10**7 else build()
        self._shortcut = Shortcut(self._packed)

    def _points(self) -> Floats:
        return self._packed.points()

    def _nearest(self, queries: Floats, k: int, p: float, workers: int) -> tuple[Floats, Rows]:
        found = self._shortcut.nearest(queries, k, p, workers)
        return found or self._packed.nearest(np.ascontiguousarray(queries), k, p, workers)[:2]

    def _count_within(self, queries: Floats, r: float, p: float, workers: int) -> Rows:
        return self._packed.count(queries, r, p, workers)

    def _within(self, queries: Floats, r: float, p: float, workers: int) -> Matches:
        counts = self._count_within(queries, r, p, workers)
        check_result_size(NEIGHBOUR_BYTES * int(counts.sum()), "The points within r")
        return *self._packed.within(queries, r, counts, p, workers), counts


# The most that the shortcut takes. Beyond the first, tree order repays the cost of the general way.
MOST_QUERIES, MOST_NEIGHBOURS, MOST_HEIGHT = 400, 256, 32

_FLOAT64, _INTP = np.dtype(np.float64), np.dtype(np.intp)
_IN_TURN, _AT_ROOT = np.arange(MOST_QUERIES), np.zeros(MOST_QUERIES, _INTP)
_FIRST = _IN_TURN[:1]


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.scratch = empty(scratch_size(MOST_NEIGHBOURS, 2**31, MOST_HEIGHT))
        self.stack = empty(LANES * MOST_HEIGHT, _INTP)


_mine = _PerThread()


class Shortcut:
    """A quick way into the kernels for a few queries in a float64 array.

    The general checks and the sharing out of work take ten times as long as one small search. Anything
    unusual here gives None, and the caller then takes the general way, which has the error messages.
    """

    def __init__(self, packed: PackedTree) -> None:
        self._n, self._d, self._kernel = packed.row_count, packed.tree.d, packed.kernel
        self._count = partial(kernels().count, packed.tree, _FIRST, _AT_ROOT)
        self._most_queries = MOST_QUERIES if packed.tree.height <= MOST_HEIGHT else 0
        self._last_call: tuple[Any, ...] = (None,) * 7

    def nearest(self, queries: Any, k: Any, p: Any, workers: Any) -> tuple[Floats, Rows] | None:
        """What `query` would return. A call just like the last, as in a loop, is not checked again."""
        if type(queries) is not ndarray or queries.dtype is not _FLOAT64:
            return None
        last_k, last_p, last_workers, last_shape, m, shape, kernel = self._last_call
        if not (k is last_k and p is last_p and workers is last_workers and queries.shape == last_shape):
            m = self._count_queries(queries.shape, p, workers)
            if not (m and type(k) is int and 0 < k <= min(self._n, MOST_NEIGHBOURS)):
                return None
            if m > 1 and m * query_cost(self._n, self._d, k) > blocks.THREAD_COST:
                return None
            shape, starts = k if queries.ndim == 1 else (m, k), np.arange(0, (m + 1) * k, k)
            kernel = partial(self._kernel, _IN_TURN[:m], _AT_ROOT, float(p), inf, starts)
            self._last_call = k, p, workers, queries.shape, m, shape, kernel
        distances, rows = empty(shape), empty(shape, _INTP)
        done, _ = kernel(queries.ravel(), distances, rows, _mine.scratch)
        if done < m or (distances.item(-1) if m == 1 else distances.max()) == inf:
            return None
        return distances, rows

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
        counts = empty(1, _INTP)
        done, _ = self._count(float(p), r, queries.ravel(), counts, _mine.stack)
        return None if not done else counts.item() if queries.ndim == 1 else counts

    def within(self, queries: Any, r: Any, p: Any, workers: Any) -> tuple[Any, Any] | None:
        """What `query_radius` would return, for one query."""
        counts = self.count(queries, r, p, workers)
        if counts is None or (k := counts if queries.ndim == 1 else counts.item()) > MOST_NEIGHBOURS:
            return None
        distances, rows, starts = empty(k), empty(k, _INTP), np.array((0, k))
        self._kernel(_FIRST, _AT_ROOT, float(p), r, starts, queries.ravel(), distances, rows, _mine.scratch)
        return (distances, rows) if queries.ndim == 1 else ([distances], [rows])

    def _count_queries(self, shape: tuple[int, ...], p: Any, workers: Any) -> int:
        """How many queries there are, or 0 if they or these options must go the general way."""
        m = 1 if len(shape) == 1 else shape[0] if len(shape) == 2 else 0
        plain = (
            0 < m <= self._most_queries
            and shape[-1] == self._d
            and (type(p) is int or type(p) is float)
            and p >= 1
            and type(workers) is int
            and workers
        )
        return m if plain else 0
