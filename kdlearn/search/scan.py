"""The linear scan: measure every distance, keep the smallest."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..distances import BLOCK_CELLS, lp_distances, prepare, scale_to_length_one
from ..validation import Floats, Rows, as_points, check_result_size
from . import blocks
from .base import Index
from .matches import NEIGHBOUR_BYTES, Matches, gather
from .pairwise import coordinate_cost, measure_all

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
            for first, block in self._tiles(queries[span], p, fewest=4 * k):
                found, found_rows = smallest(block, min(k, block.shape[1]))
                if first:
                    both_rows = np.hstack([rows[span], found_rows + first])
                    found, columns = smallest(np.hstack([distances[span], found]), k)
                    found_rows = np.take_along_axis(both_rows, columns, axis=1)
                distances[span], rows[span] = found, found_rows
                yield

        self._run(job, len(queries), p, workers)
        return distances, rows

    def _within(self, queries: Floats, r: float, p: float, workers: int) -> Matches:
        matches: dict[int, Matches] = {}
        total = 0

        def job(span: slice) -> Iterator[None]:
            nonlocal total
            parts = []
            for first, block in self._tiles(queries[span], p):
                query, columns = np.nonzero(block <= r)
                total += len(query)
                check_result_size(NEIGHBOUR_BYTES * total, "The points within r", at_least=True)
                parts.append((block[query, columns], columns + first, query))
                yield
            distances, rows, query = map(np.concatenate, zip(*parts, strict=True))
            order = np.lexsort((distances, query))  # Stable, so equal distances stay in row order.
            matches[span.start] = distances[order], rows[order], np.bincount(query, minlength=len(block))

        self._run(job, len(queries), p, workers)
        return gather(matches[start] for start in sorted(matches))

    def _count_within(self, queries: Floats, r: float, p: float, workers: int) -> Rows:
        counts = np.zeros(len(queries), dtype=np.intp)

        def job(span: slice) -> Iterator[None]:
            for _, block in self._tiles(queries[span], p):
                counts[span] += (block <= r).sum(axis=1)
                yield

        self._run(job, len(queries), p, workers)
        return counts

    def _run(self, job: blocks.Job, m: int, p: float, workers: int) -> None:
        cost = m * len(self) * (3 + self.dimensions * coordinate_cost(p))
        blocks.run(job, m, self._block_size(), workers if cost > blocks.NUMPY_THREAD_COST else 1)

    def _tiles(self, queries: Floats, p: float, fewest: int = 1) -> Iterator[tuple[int, Floats]]:
        """For each run of points, its first row and its distances: a row for each query."""
        step = max(fewest, self._tile_size(len(queries), p))
        for first in range(0, len(self), step):
            yield first, self._measure(queries, slice(first, first + step), p)

    def _block_size(self) -> int:
        return self._tile_size(1, 2) // len(self)

    def _tile_size(self, m: int, p: float) -> int:
        return min(BLOCK_CELLS, MOST_COORDINATES // self.dimensions)

    def _measure(self, queries: Floats, rows: slice, p: float) -> Floats:
        return lp_distances(queries.T[:, :, None], self._by_axis[:, None, rows], p)


class RowScan(LinearScan):
    """The scan that `AutoIndex` holds. It keeps the table row by row, and uses the kernels if loaded."""

    # Contiguous, and of float64 or float32.
    _stored: NDArray[Any]

    @classmethod
    def around(cls, table: NDArray[Any]) -> Self:
        """A scan that shares this checked table."""
        index = cls._empty(table.shape[1])
        index._stored = table
        return index

    def __len__(self) -> int:
        return len(self._stored)

    def __getstate__(self) -> dict[str, Any]:
        return {**self._description(), "_stored": self._stored}

    def _build(self, points: Floats) -> None:
        self._stored = points.copy()

    def _points(self) -> Floats:
        return np.asarray(self._stored, dtype=np.float64)

    def _block_size(self) -> int:
        return max(64, blocks.CELLS_AT_ONCE // len(self))  # Enough to repay rearranging the points.

    def _tile_size(self, m: int, p: float) -> int:
        in_time = blocks.BLOCK_COST / (m * self.dimensions * coordinate_cost(p))
        return min(2 * blocks.CELLS_AT_ONCE // m, MOST_COORDINATES // self.dimensions, int(in_time))

    def _measure(self, queries: Floats, rows: slice, p: float) -> Floats:
        points = self._stored[rows]
        return measure_all(queries, points, p, np.empty((len(queries), len(points))))


def checked_copy(table: NDArray[Any], metric: str, name: str, workers: int) -> NDArray[Any]:
    """A copy of a table from `as_table`, for `RowScan`. Each block is checked while it is in the cache."""
    copy = np.empty(
        table.shape, np.float64 if table.dtype == np.float64 or metric == "cosine" else np.float32
    )

    def fill(span: slice) -> None:
        if metric == "cosine":
            block = table[span] if table.dtype.kind == "f" else table[span].astype(np.float32)
            largest = np.abs(block).max(axis=1, keepdims=True)
            if not (largest.all() and np.isfinite(largest).all()):
                raise ValueError
            scale_to_length_one(block, largest, copy[span])
        else:
            copy[span] = table[span]
            if not np.isfinite(copy[span]).all():
                raise ValueError

    try:
        blocks.over_table(fill, table.shape, workers)
    except ValueError:
        pass  # Go through the whole table, so that the message names the right row.
    else:
        return copy
    return prepare(as_points(table, name), metric, name)


def smallest(block: Floats, k: int) -> tuple[Floats, Rows]:
    """The k smallest values in each row, in order, and their columns. Of equal values the leftmost wins."""
    each = np.arange(len(block))[:, None]
    if k == 1:
        columns = block.argmin(axis=1)[:, None]
    elif block.shape[1] <= 2 * k or block.size <= 512:
        columns = block.argsort(axis=1, kind="stable")[:, :k]
    elif block.shape[1] <= 8 * k and (in_order := _unless_tied(block, k)) is not None:
        columns = in_order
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


def _unless_tied(distances: Floats, k: int) -> Rows | None:
    """The columns of the k smallest, or None if some nearly tie. `sort` is much quicker than `argsort`.

    Distances sort as their bits do, so each can carry its column in place of its last few bits.
    """
    bits = distances.shape[1].bit_length()
    tagged = distances.view(np.int64) & -(2**bits) | np.arange(distances.shape[1])
    tagged.sort(axis=1)
    leading = tagged[:, : k + 1] >> bits
    return None if (leading[:, 1:] == leading[:, :-1]).any() else tagged[:, :k] & (2**bits - 1)
