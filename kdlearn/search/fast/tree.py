"""The compiled kd-tree as an index."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...validation import Floats, Rows, check_result_size
from ..base import Index
from ..matches import NEIGHBOUR_BYTES, Matches
from .layout import COUNT
from .packed import NO_FLOATS, NO_ROWS, PackedTree, Request
from .shortcut import Shortcut


class FastKDTree(Index):
    """A kd-tree with a bucket of points in each leaf and a box around each node, compiled with numba.

    It gives the same answers as `LinearScan` and `KDTree`. Its first use ever compiles for a few seconds.

    >>> FastKDTree([[0, 0], [3, 4], [1, 0]]).query([0, 0], k=2)
    (array([0., 1.]), array([0, 2]))
    """

    def query(
        self, queries: ArrayLike, k: int = 1, *, p: float = 2, workers: int = -1
    ) -> tuple[Floats, Rows]:
        return self._shortcut.search(queries, k, p, workers) or super().query(
            queries, k, p=p, workers=workers
        )

    def query_radius(
        self, queries: ArrayLike, r: float, *, p: float = 2, workers: int = -1
    ) -> tuple[Any, Any]:
        found = self._shortcut.within(queries, r, p, workers)
        return found or super().query_radius(queries, r, p=p, workers=workers)

    def count_radius(self, queries: ArrayLike, r: float, *, p: float = 2, workers: int = -1) -> Any:
        counts = self._shortcut.count(queries, r, p, workers)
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
        self._packed = PackedTree(points)
        self._shortcut = Shortcut(self._packed, allowed=self.metric == "minkowski")

    def _points(self) -> Floats:
        return self._packed.points()

    def _nearest(self, queries: Floats, k: int, p: float, workers: int) -> tuple[Floats, Rows]:
        if found := self._shortcut.search(queries, k, p, workers):
            return found
        request = _for_nearest(len(queries), k, p)
        self._packed.search(queries, request, workers)
        return request.distances.reshape(-1, k), request.rows.reshape(-1, k)

    def _count_within(self, queries: Floats, r: float, p: float, workers: int) -> Rows:
        counts = np.zeros(len(queries), dtype=np.intp)
        self._packed.search(queries, Request(p, r, COUNT, NO_ROWS, NO_FLOATS, NO_ROWS), workers, counts)
        return counts

    def _within(self, queries: Floats, r: float, p: float, workers: int) -> Matches:
        # Counting is quick. Once the counts are known, this is a k-nearest search with a k for each query.
        counts = self._count_within(queries, r, p, workers)
        ends = np.concatenate([[0], counts.cumsum()], dtype=np.intp)
        check_result_size(NEIGHBOUR_BYTES * int(ends[-1]), "The points within r")
        distances, rows = np.empty(ends[-1]), np.empty(ends[-1], dtype=np.intp)
        self._packed.search(queries, Request(p, r, int(counts.max()), ends, distances, rows), workers)
        return distances, rows, counts

    def _effort(self, queries: Floats, k: int, p: float) -> float:
        """About how many coordinates each of these few queries reads."""
        return self._packed.search(queries, _for_nearest(len(queries), k, p), workers=1) / len(queries)


def _for_nearest(m: int, k: int, p: float) -> Request:
    return Request(p, math.inf, k, NO_ROWS, np.empty(m * k), np.empty(m * k, dtype=np.intp))
