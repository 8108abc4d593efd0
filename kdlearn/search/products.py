"""The search for wide tables: matrix products draw up a shortlist, and exact distances decide any doubt.

`rounded` proves the margin of doubt, `cells` keeps it narrow, and `candidates` draws up and ranks the lists.
"""

import threading
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..progress import with_progress
from ..validation import Floats, Rows
from . import blocks
from .candidates import Candidates, block_size
from .cells import Cell, make_cells
from .scan import RowScan

# Queries are dealt to the cells this many at a time.
MOST_QUERIES = 2**15

Neighbours = tuple[Floats, Rows]


class ProductScan(RowScan):
    """A scan that rules out nearly every point in float32, and still gives `LinearScan`'s very answers.

    Products serve the k nearest at p = 2, and so cosine too. Everything else is a plain scan.

    >>> ProductScan([[0, 0], [3, 4], [1, 0]]).query([0, 0], k=2)
    (array([0., 1.]), array([0, 2]))
    """

    _cells: list[Cell] | None = None

    def _nearest(self, queries: Floats, k: int, p: float, workers: int) -> Neighbours:
        return self._search(queries, k, workers, True) if p == 2 else super()._nearest(queries, k, p, workers)

    def _nearest_rows(self, queries: Floats, k: int, p: float, workers: int) -> Neighbours:
        return self._search(queries, k, workers, False) if p == 2 else self._nearest(queries, k, p, workers)

    def _search(self, queries: Floats, k: int, workers: int, measured: bool) -> Neighbours:
        """As in any kd-tree: search each query's own cell, and then the others that are within its reach."""
        m = len(queries)
        distances, rows = np.full((m, k), np.inf), np.full((m, k), len(self), dtype=np.intp)
        spans = blocks.spans(m, MOST_QUERIES)
        with blocks.one_blas_thread:
            cells = self._cells = self._cells or make_cells(self._stored, workers)
            for span in with_progress(spans, len(spans), "Searching"):
                some, best = queries[span], (distances[span], rows[span])
                gaps = np.array([cell.gaps(some) for cell in cells])
                at_home = np.arange(len(cells))[:, None] == gaps.argmin(axis=0)
                self._visit(at_home, some, best, workers, measured or len(cells) > 1)
                if (in_reach := (gaps <= best[0][:, -1]) & ~at_home).any():
                    self._visit(in_reach, some, best, workers, measured=True)
        return distances, rows

    def _visit(
        self, visits: NDArray[np.bool_], queries: Floats, best: Neighbours, workers: int, measured: bool
    ) -> None:
        """Search cell i for query j wherever visits[i, j], and merge what is found into `best`."""
        assert self._cells is not None
        (distances, rows), d, k = best, self.dimensions, best[1].shape[1]
        visitors = [(cell, row.nonzero()[0]) for cell, row in zip(self._cells, visits, strict=True)]
        # Reading a cell from memory takes as long as about 16 queries.
        cost = sum((len(which) + 16) * product_cost(cell.count_for(k), d, k) for cell, which in visitors)
        threads = workers if cost > blocks.NUMPY_THREAD_COST else 1
        # Threads share out the queries if each gets a fair block of them, and otherwise the points.
        shares = threads if len(visitors) == 1 and len(queries) >= min(128, len(self) // 64) * threads else 1
        tasks = [
            (cell, which[span])
            for cell, which in visitors
            for span in blocks.spans(len(which), block_size(cell.size, d, k), shares)
        ]
        lock = threading.Lock()

        def job(span: slice) -> Iterator[None]:
            cell, which = tasks[span.start]
            candidates = Candidates(self._stored, cell, queries[which], k)
            if len(tasks) == 1:
                tiles = candidates.tiles
                blocks.run(lambda some: map(candidates.consider, tiles[some]), len(tiles), 1, threads)
            else:
                yield from map(candidates.consider, candidates.tiles)
            found, found_rows = candidates.nearest(measured)
            with lock:
                if rows[which, 0].min() < len(self):  # These queries have been to another cell.
                    found = np.hstack([distances[which], found])
                    found_rows = np.hstack([rows[which], found_rows])
                    first = np.arange(len(which))[:, None], np.lexsort((found_rows, found))[:, :k]
                    found, found_rows = found[first], found_rows[first]
                distances[which, : found.shape[1]], rows[which, : found.shape[1]] = found, found_rows

        blocks.run(job, len(tasks), 1, threads)


def product_cost(n: int, d: int, k: int) -> float:
    """Roughly how many nanoseconds a query takes in a large batch, if its distances are not wanted."""
    return 500 + 150 * k + n * (0.3 + 0.025 * d)
