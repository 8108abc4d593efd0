"""The search for wide data: a matrix product draws up a shortlist, and exact distances settle any doubt.

`rounded` and `split` hold the points, `candidates` draws up the lists, and `ranking` puts them in order.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..distances import BLOCK_CELLS, lp_distances
from ..validation import Floats, Rows, check_workers
from . import blocks, scan
from .base import Index
from .candidates import Candidates
from .matches import Matches
from .rounded import WIDEST_GROUP, RoundedPoints
from .scan import LinearScan
from .split import SplitTable

# One product makes about TILE_SCORES scores, and compares at least this many points if there are as many.
TILE_POINTS = 2**12
TILE_SCORES = 2**21
# A narrower table is likely to get a tree, and a smaller one a plain scan. Both need the float64 points.
FEWEST_COLUMNS_TO_SPLIT, FEWEST_CELLS_TO_SPLIT = 16, 2**16
# With this many, scores leave much in doubt, and an exact distance is dear.
FEWEST_COLUMNS_TO_REFINE = 200


class ProductScan(Index):
    """A scan that rules out nearly every point in float32, and still gives `LinearScan`'s very answers.

    Products serve the k nearest at p = 2, and so cosine too. Everything else is a plain scan, as is any
    query with a crowd of points that float32 cannot tell apart.

    >>> ProductScan([[0, 0], [3, 4], [1, 0]]).query([0, 0], k=2)
    (array([0., 1.]), array([0, 2]))
    """

    _stored: Floats | SplitTable
    _rounded: RoundedPoints | None = None

    def __len__(self) -> int:
        return self._stored.shape[0]

    @classmethod
    def _of_table(cls, table: NDArray[Any], name: str, p: float, workers: int) -> Self:
        wide = p == 2 and table.shape[1] >= FEWEST_COLUMNS_TO_SPLIT and table.size >= FEWEST_CELLS_TO_SPLIT
        if not (wide and (split := SplitTable.attempt(table, workers))):
            return super()._of_table(table, name, p, workers)
        index = cls._empty(table.shape[1], workers)
        index._stored = index._rounded = split
        return index

    def _build(self, points: Floats) -> None:
        table = self._stored = np.empty(points.shape)
        blocks.over_table(lambda span: np.copyto(table[span], points[span]), table.shape, self._build_workers)

    def _points(self) -> Floats:
        stored = self._stored
        if isinstance(stored, SplitTable):
            stored = self._stored = stored.whole()
        return stored

    def _nearest(self, queries: Floats, k: int, p: float, workers: int) -> tuple[Floats, Rows]:
        return self._search(queries, k, p, workers, measured=True)

    def _nearest_rows(self, queries: Floats, k: int, p: float, workers: int) -> tuple[Floats, Rows]:
        return self._search(queries, k, p, workers, measured=False)

    def _search(self, queries: Floats, k: int, p: float, workers: int, measured: bool) -> tuple[Floats, Rows]:
        if p == 2 and self._rounded is None:
            self._rounded = RoundedPoints(self._points(), workers)
        if p != 2 or (rounded := self._rounded) is None or not rounded.usable:
            return self._fallback(len(queries), k, p, workers)._nearest(queries, k, p, workers)
        m, n, d = len(queries), len(self), self.dimensions
        distances, rows = np.empty((m, k)), np.empty((m, k), dtype=np.intp)
        crowded = np.zeros(m, dtype=bool)
        tile = min(n, max(TILE_POINTS, 8 * k, TILE_SCORES // max(2 * m, 32)))

        def job(span: slice) -> Iterator[None]:
            candidates = Candidates(rounded, queries[span], k)
            for points in blocks.Spans(len(rounded.table) // WIDEST_GROUP, -(-tile // WIDEST_GROUP)):
                candidates.consider(points.start * WIDEST_GROUP, points.stop * WIDEST_GROUP)
                yield
            crowded[span] = candidates.crowded
            if not candidates.crowded.all():
                distances[span], rows[span] = self._rank(queries[span], candidates, k, measured)

        step = max(1, TILE_SCORES // max(tile, 2 * d, 16 * k))
        spans, blas_threads = _share(m, n, d, seconds(m, n, d, k, measured), step, workers)
        with blas_threads:
            blocks.run(job, spans, workers, longest_call=seconds(min(m, step), tile, d, k, measured))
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
        return (_ScanInPlace if m < 3 else LinearScan)._of_prepared(self._points())

    def _rank(self, queries: Floats, candidates: Candidates, k: int, measured: bool) -> tuple[Floats, Rows]:
        """The k nearest on each shortlist. Scores settle most of the order, and exact distances the rest."""
        ranking = candidates.ranking()
        if not measured and self._measuring_is_slow(len(doubtful := ranking.doubtful())):
            ranking.refine(doubtful, *candidates.distances(ranking.query[doubtful], ranking.rows[doubtful]))
        doubtful, distances = ranking.doubtful(), np.zeros(len(ranking.rows))
        wanted = slice(None) if measured else doubtful
        distances[wanted] = self._measure_pairs(queries, ranking.query[wanted], ranking.rows[wanted])
        distances[doubtful] = distances[doubtful][ranking.reorder(doubtful, distances[doubtful])]
        best = ranking.first(k, len(queries))
        return distances[best], ranking.rows[best]

    def _measuring_is_slow(self, pair_count: int) -> bool:
        return self.dimensions >= FEWEST_COLUMNS_TO_REFINE

    def _source(self, pair_count: int) -> Floats | SplitTable:
        """Where to read this many rows. Restoring them all may be quicker than restoring each."""
        return self._points() if 2 * pair_count > len(self) else self._stored

    def _measure_pairs(self, queries: Floats, query: Rows, rows: Rows) -> Floats:
        """The exact distance from each queries[query] to the point in the matching one of `rows`."""
        distances, source = np.empty(len(rows)), self._source(len(rows))
        for pairs in blocks.Spans(len(rows), max(32, BLOCK_CELLS // self.dimensions)):
            distances[pairs] = lp_distances(queries[query[pairs]].T, source[rows[pairs]].T, 2)
        return distances


class _ScanInPlace(LinearScan):
    """Reads another index's table where it lies, which for a query or two beats rearranging it."""

    def _build(self, points: Floats) -> None:
        self._by_axis = points.T


def _share(
    m: int, n: int, d: int, expected: float, step: int, workers: int
) -> tuple[blocks.Spans, AbstractContextManager[None]]:
    """The blocks of queries, and the limit to put on BLAS's threads meanwhile.

    Our threads pass the GIL back and forth, and each reads the whole table, so they suit only a large job.
    BLAS's serve a middling product. For a small one they cost more than they gain.
    """
    large = m >= 32 * workers and expected > 40 * blocks.WORTH_A_THREAD_SECONDS
    spans = blocks.share(m, step, workers if large else 1, expected)
    middling = len(spans) == 1 and _product_seconds(m, n, d) > 5 * blocks.WORTH_A_THREAD_SECONDS
    return spans, nullcontext() if middling and workers == check_workers(-1) else blocks.one_blas_thread


def _product_seconds(m: int, n: int, d: int) -> float:
    return n * d * (4e-10 + 2.2e-11 * m)


def seconds(m: int, n: int, d: int, k: int, measured: bool) -> float:
    """About how long m queries take on one thread, once the points are rounded."""
    each_neighbour = 1.5e-7 + (2e-9 if measured else 5e-10) * d
    return 3e-4 + _product_seconds(m, n, d) + m * (7e-10 * n + 5e-7 + k * each_neighbour)


def fallback_seconds(m: int, n: int, d: int, k: int, p: float) -> float:
    """About how long a plain scan takes. Reading the table axis by axis is slower the wider it is."""
    return scan.seconds(m, n, d, k, p) + n * d * min(d, 16) * 1.5e-10
