"""The linear scan: measure every distance, keep the smallest."""

from collections.abc import Iterator

import numpy as np

from ..distances import BLOCK_CELLS, lp_distances
from ..progress import with_progress
from ..validation import Floats, Rows
from .base import Index, Matches, gather


class LinearScan(Index):
    """An index that measures the distance from each query to every point, a block of queries at a time.

    >>> LinearScan([[0, 0], [3, 4], [1, 0]]).query([0, 0], k=2)
    (array([0., 1.]), array([0, 2]))
    """

    def __len__(self) -> int:
        return self._by_axis.shape[1]

    def _build(self, points: Floats) -> None:
        self._by_axis = points.T.copy()

    def _points(self) -> Floats:
        return self._by_axis.T

    def _nearest(self, queries: Floats, k: int, p: float, workers: int) -> tuple[Floats, Rows]:
        distances, rows = np.empty((len(queries), k)), np.empty((len(queries), k), dtype=np.intp)
        for span, block in self._blocks(queries, p):
            found, found_rows, counts = _matches(block, np.partition(block, k - 1, axis=1)[:, k - 1 : k])
            first_k = (np.cumsum(counts) - counts)[:, None] + np.arange(k)
            distances[span], rows[span] = found[first_k], found_rows[first_k]
        return distances, rows

    def _within(self, queries: Floats, r: float, p: float, workers: int) -> Matches:
        return gather(_matches(block, r) for _, block in self._blocks(queries, p))

    def _count_within(self, queries: Floats, r: float, p: float, workers: int) -> Rows:
        return np.concatenate([(block <= r).sum(axis=1) for _, block in self._blocks(queries, p)])

    def _blocks(self, queries: Floats, p: float) -> Iterator[tuple[slice, Floats]]:
        step = max(1, BLOCK_CELLS // len(self))
        starts = range(0, len(queries), step)
        for start in with_progress(starts, len(starts), "Searching"):
            span = slice(start, start + step)
            yield span, lp_distances(queries[span].T[:, :, None], self._by_axis[:, None, :], p)


def _matches(block: Floats, limit: Floats | float) -> Matches:
    query, rows = np.nonzero(block <= limit)
    distances = block[query, rows]
    order = np.lexsort((distances, query))  # Stable, so equal distances stay in row order.
    return distances[order], rows[order], np.bincount(query, minlength=len(block))
