"""The search for wide data: a matrix product draws up a shortlist, and exact distances rank it."""

from collections.abc import Iterator

import numpy as np

from ..distances import BLOCK_CELLS, lp_distances
from ..validation import Floats, Rows
from . import blocks, scan
from .base import Index, Matches
from .rounded import WIDEST_GROUP, RoundedPoints, Singles
from .scan import LinearScan, smallest

# One product compares up to this many points with enough queries to make TILE_SCORES scores.
TILE_POINTS = 2**13
TILE_SCORES = 2**21


class ProductScan(Index):
    """A scan that rules out nearly every point in float32, and still gives `LinearScan`'s very answers.

    Products serve the k nearest at p = 2, and so cosine too. Everything else is a plain scan, as is any
    query with a crowd of points that float32 cannot tell apart.

    >>> ProductScan([[0, 0], [3, 4], [1, 0]]).query([0, 0], k=2)
    (array([0., 1.]), array([0, 2]))
    """

    _rounded: RoundedPoints | None = None

    def __len__(self) -> int:
        return len(self._table)

    def _build(self, points: Floats) -> None:
        self._table = np.empty(points.shape)
        # For a few queries on a wide table, this copy is the largest cost of all.
        spans = blocks.share(len(points), len(points), self._build_workers, 4e-10 * points.size)
        blocks.run(lambda span: np.copyto(self._table[span], points[span]), spans, self._build_workers, 0)

    def _points(self) -> Floats:
        return self._table

    def _nearest(self, queries: Floats, k: int, p: float, workers: int) -> tuple[Floats, Rows]:
        if p == 2 and self._rounded is None:
            self._rounded = RoundedPoints(self._table, workers)
        if p != 2 or (rounded := self._rounded) is None or not rounded.usable:
            return self._fallback(len(queries), k, p, workers)._nearest(queries, k, p, workers)
        m, n, d = len(queries), len(self), self.dimensions
        distances, rows = np.empty((m, k)), np.empty((m, k), dtype=np.intp)
        crowded = np.zeros(m, dtype=bool)
        tile = min(n, max(TILE_POINTS, 8 * k))

        def job(span: slice) -> Iterator[None]:
            shortlist = Shortlist(rounded, queries[span], k)
            for points in blocks.Spans(len(rounded.table) // WIDEST_GROUP, -(-tile // WIDEST_GROUP)):
                shortlist.consider(points.start * WIDEST_GROUP, points.stop * WIDEST_GROUP)
                yield
            crowded[span] = shortlist.crowded
            if not shortlist.crowded.all():
                distances[span], rows[span] = self._rank(queries[span], *shortlist.pairs(), k)

        step = max(1, TILE_SCORES // max(tile, 2 * d, 16 * k))
        # Threads here pass the GIL back and forth, so they need more work than usual to pay their way.
        spans = blocks.share(m, step, workers, seconds(m, n, d, k) / 4)
        with blocks.one_blas_thread:
            blocks.run(job, spans, workers, longest_call=seconds(min(m, step), tile, d, k))
        if count := int(crowded.sum()):
            fallback = self._fallback(count, k, p, workers)
            distances[crowded], rows[crowded] = fallback._nearest(queries[crowded], k, p, workers)
        return distances, rows

    def _within(self, queries: Floats, r: float, p: float, workers: int) -> Matches:
        return self._fallback(len(queries), 1, p, workers)._within(queries, r, p, workers)

    def _count_within(self, queries: Floats, r: float, p: float, workers: int) -> Rows:
        return self._fallback(len(queries), 1, p, workers)._count_within(queries, r, p, workers)

    def _fallback(self, m: int, k: int, p: float, workers: int) -> Index:
        """The index for m queries that products cannot answer."""
        return (_ScanInPlace if m < 3 else LinearScan)._of_prepared(self._table)

    def _rank(self, queries: Floats, query: Rows, rows: Rows, k: int) -> tuple[Floats, Rows]:
        """The k nearest on each query's shortlist. The pairs come sorted by query, then by row."""
        counts = np.bincount(query, minlength=len(queries))
        place = np.arange(len(query)) - (np.cumsum(counts) - counts)[query]
        distances = np.full((len(queries), counts.max()), np.inf)
        listed = np.zeros(distances.shape, dtype=np.intp)
        listed[query, place] = rows
        distances[query, place] = self._measure_pairs(queries, query, rows)
        nearest, places = smallest(distances, k)
        return nearest, np.take_along_axis(listed, places, axis=1)

    def _measure_pairs(self, queries: Floats, query: Rows, rows: Rows) -> Floats:
        """The exact distance from each queries[query] to the point in the matching one of `rows`."""
        distances = np.empty(len(rows))
        for pairs in blocks.Spans(len(rows), max(32, BLOCK_CELLS // self.dimensions)):
            these, those = queries.take(query[pairs], axis=0), self._table.take(rows[pairs], axis=0)
            distances[pairs] = lp_distances(these.T, those.T, 2)
        return distances


class Shortlist:
    """For a block of queries, the points seen so far that may be among the k nearest."""

    def __init__(self, points: RoundedPoints, queries: Floats, k: int) -> None:
        self._points, self._k, self._longest = points, k, 4 * k + 256
        self._factors, self._squares = points.factors(queries)
        self._lowest = np.empty((len(queries), 0), dtype=np.float32)
        self._query = self._rows = np.empty(0, dtype=np.intp)
        self._scores: Singles = np.empty(0, dtype=np.float32)
        self.crowded = np.zeros(len(queries), dtype=bool)

    def consider(self, first: int, last: int) -> None:
        """Score these rows, and bring the lists up to date."""
        if self.crowded.all():
            return
        # Scores are read just once, for the lowest in each group. Few groups need a second look.
        size = min(WIDEST_GROUP, 2 ** max(0, ((last - first) // (8 * self._k + 64)).bit_length() - 1))
        scores = (self._factors @ self._points.table[first:last].T).reshape(len(self._factors), size, -1)
        lowest = scores.min(axis=1)
        self._lowest = np.partition(np.hstack([self._lowest, lowest]), self._k - 1, axis=1)[:, : self._k]
        limits = self._points.limits(self._lowest[:, -1], self._squares)
        self.crowded |= limits == np.inf
        limits[self.crowded] = -np.inf
        groups = lowest.shape[1]
        query, group = np.divmod(np.flatnonzero(lowest <= limits[:, None]), groups)
        cells = query * (last - first) + group + groups * np.arange(size)[:, None]
        members = scores.take(cells)
        hopeful = members <= limits[query]
        if np.count_nonzero(hopeful) > self._longest * len(limits):  # Drop the crowds before listing them.
            self.crowded |= np.bincount(query, hopeful.sum(axis=0), len(limits)) > self._longest
            hopeful &= ~self.crowded[query]
        hits = np.flatnonzero(hopeful)
        query, columns = np.divmod(cells.take(hits), last - first)
        kept = self._scores <= limits[self._query]
        self._query = np.concatenate([self._query[kept], query])
        self._rows = np.concatenate([self._rows[kept], first + columns])
        self._scores = np.concatenate([self._scores[kept], members.take(hits)])
        self.crowded |= np.bincount(self._query, minlength=len(limits)) > self._longest

    def pairs(self) -> tuple[Rows, Rows]:
        """The queries and rows on the lists that are not crowded, in order."""
        n = len(self._points.table)
        return np.divmod(np.sort((self._query * n + self._rows)[~self.crowded[self._query]]), n)


class _ScanInPlace(LinearScan):
    """Reads another index's table where it lies, which for a query or two beats rearranging it."""

    def _build(self, points: Floats) -> None:
        self._by_axis = points.T


def seconds(m: int, n: int, d: int, k: int) -> float:
    """About how long m queries take on one thread, once the points are rounded."""
    return 3e-4 + 4e-10 * n * d + m * (n * (7e-10 + 2.2e-11 * d) + 5e-7 + k * (2.5e-7 + 2e-9 * d))


def fallback_seconds(m: int, n: int, d: int, k: int, p: float) -> float:
    """About how long a plain scan takes. Reading the table axis by axis is slower the wider it is."""
    return scan.seconds(m, n, d, k, p) + n * d * min(d, 16) * 1.5e-10
