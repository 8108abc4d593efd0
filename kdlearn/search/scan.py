"""The linear scan: measure every distance, keep the smallest."""

import math
from collections.abc import Iterator

import numpy as np

from ..distances import BLOCK_CELLS, lp_distances
from ..validation import Floats, Rows, check_result_size
from . import blocks
from .base import Index
from .matches import NEIGHBOUR_BYTES, Matches, gather

# The most coordinates to compare between two chances to hear Ctrl-C.
MOST_COORDINATES = 2**21


class LinearScan(Index):
    """An index that measures the distance from each query to every point, a bounded block at a time.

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

        def job(span: slice) -> Iterator[None]:
            for first, block in self._measure(queries[span], p, fewest=4 * k):
                found, found_rows = smallest(block, min(k, block.shape[1]))
                if first:
                    both_rows = np.hstack([rows[span], found_rows + first])
                    found, columns = smallest(np.hstack([distances[span], found]), k)
                    found_rows = np.take_along_axis(both_rows, columns, axis=1)
                distances[span], rows[span] = found, found_rows
                yield

        self._run(job, len(queries), k, p, workers)
        return distances, rows

    def _within(self, queries: Floats, r: float, p: float, workers: int) -> Matches:
        matches: dict[int, Matches] = {}
        total = 0

        def job(span: slice) -> Iterator[None]:
            nonlocal total
            parts = []
            for first, block in self._measure(queries[span], p):
                query, columns = np.nonzero(block <= r)
                total += len(query)
                check_result_size(NEIGHBOUR_BYTES * total, "The points within r")
                parts.append((block[query, columns], columns + first, query))
                yield
            distances, rows, query = map(np.concatenate, zip(*parts, strict=True))
            order = np.lexsort((distances, query))  # Stable, so equal distances stay in row order.
            matches[span.start] = distances[order], rows[order], np.bincount(query, minlength=len(block))

        self._run(job, len(queries), len(self), p, workers)
        return gather(matches[start] for start in sorted(matches))

    def _count_within(self, queries: Floats, r: float, p: float, workers: int) -> Rows:
        counts = np.zeros(len(queries), dtype=np.intp)

        def job(span: slice) -> Iterator[None]:
            for _, block in self._measure(queries[span], p):
                counts[span] += (block <= r).sum(axis=1)
                yield

        self._run(job, len(queries), 0, p, workers)
        return counts

    def _run(self, job: blocks.Job, query_count: int, k: int, p: float, workers: int) -> None:
        spans = blocks.Spans(query_count, self._block_cells() // len(self))
        # Threads here pass the GIL back and forth, so they need more work than usual to pay their way.
        shared = seconds(query_count, len(self), self.dimensions, 1, p) > 40 * blocks.WORTH_A_THREAD_SECONDS
        blocks.run(
            job, spans, workers if shared else 1, longest_call=seconds(1, 4 * k, self.dimensions, k, p)
        )

    def _block_cells(self) -> int:
        return max(1, min(BLOCK_CELLS, MOST_COORDINATES // self.dimensions))

    def _measure(self, queries: Floats, p: float, fewest: int = 1) -> Iterator[tuple[int, Floats]]:
        """For each run of points, its first row and its distances: a row for each query."""
        step = max(fewest, self._block_cells())
        for first in range(0, len(self), step):
            yield first, lp_distances(queries.T[:, :, None], self._by_axis[:, None, first : first + step], p)


def smallest(block: Floats, k: int) -> tuple[Floats, Rows]:
    """The k smallest values in each row, in order, and their columns. Of equal values the leftmost wins."""
    each = np.arange(len(block))[:, None]
    if k == 1:
        columns = block.argmin(axis=1)[:, None]
    elif block.shape[1] <= 2 * k or block.size <= 512:
        columns = block.argsort(axis=1, kind="stable")[:, :k]
    else:
        kth = np.partition(block, k - 1, axis=1)[:, k - 1 : k]
        cells = np.flatnonzero(block <= kth)
        if len(cells) > len(block) * k:  # Some tie for k-th place.
            query = cells // block.shape[1]
            tied = block.ravel()[cells] == kth[query, 0]
            ends = np.cumsum(np.bincount(query))
            surplus = np.diff(ends, prepend=0) - k
            ties_so_far = np.cumsum(tied)
            cells = cells[~tied | (ties_so_far <= (ties_so_far[ends - 1] - surplus)[query])]
        columns = cells.reshape(-1, k) - each * block.shape[1]
        columns = columns[each, block[each, columns].argsort(axis=1, kind="stable")]
    return block[each, columns], columns


def seconds(m: int, n: int, d: int, k: int, p: float) -> float:
    """About how long m queries take."""
    per_coordinate = 1e-9 if p in (1, 2, math.inf) else 2e-8
    return 3e-5 + m * (n * (d * per_coordinate + 3e-9) + k * 5e-8)
