"""The search for wide tables: products of rounded points draw up a shortlist, and exact distances decide.

With the kernels the products are those of `grid`. Without them NumPy multiplies in float32: `rounded` proves
the margin of doubt, and `candidates` draws up and ranks the lists. `cells` keeps either margin narrow.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..progress import with_progress
from ..validation import Floats, Rows
from . import blocks, candidates, grid
from .cells import Cell, make_cells
from .fast import loader
from .fast.layout import NO_ROW
from .scan import RowScan

# Queries are dealt to the cells this many at a time.
MOST_QUERIES = 2**15

Neighbours = tuple[Floats, Rows]


class ProductScan(RowScan):
    """A scan that rules out nearly every point by a rough product, and still gives `LinearScan`'s answers.

    Products serve the k nearest at p = 2, and so cosine too, and with the kernels at p = 1. Everything else
    is a plain scan.

    >>> ProductScan([[0, 0], [3, 4], [1, 0]]).query([0, 0], k=2)
    (array([0., 1.]), array([0, 2]))
    """

    # Whether the cells were cut for the grid, and the cells.
    _cells: tuple[bool, list[Cell]] | None = None

    def _nearest_rows(self, queries: Floats, k: int, p: float, workers: int) -> Neighbours:
        return self._nearest(queries, k, p, workers, measured=False)

    def _nearest(self, queries: Floats, k: int, p: float, workers: int, measured: bool = True) -> Neighbours:
        on_grid = loader.is_loaded()
        if not has_products(p, on_grid) or len(self) > NO_ROW:
            return super()._nearest(queries, k, p, workers)
        m, queries, cells = len(queries), np.ascontiguousarray(queries), self._ready(on_grid, p, workers)
        distances, rows = np.full((m, k), np.inf), np.full((m, k), NO_ROW, dtype=np.intp)
        spans = blocks.spans(m, MOST_QUERIES)
        for span in with_progress(spans, len(spans), "Searching"):
            search = Search(
                queries[span], distances[span], rows[span], p, on_grid, measured or len(cells) > 1
            )
            search.run(cells, workers)
        return distances, rows

    def _ready(self, on_grid: bool, p: float, workers: int) -> list[Cell]:
        """The cells, with their points rounded."""
        cut = self._cells
        if cut is None or cut[0] != on_grid:
            cut = self._cells = on_grid, make_cells(self._stored, on_grid)
        cells = cut[1]
        for cell in cells:
            if on_grid:
                cell.on_grid(p, workers)
            else:
                cell.rounded(workers)
        return cells


class Search(NamedTuple):
    """Some queries, the k nearest that they have found so far, and how to find more."""

    queries: Floats
    distances: Floats
    rows: Rows
    p: float
    on_grid: bool
    measured: bool  # If not, float32 may give a distance as 0 and save measuring it.

    def run(self, cells: list[Cell], workers: int) -> None:
        """As in any kd-tree: search each query's own cell, and then the others that are within its reach."""
        (m, d), k = self.queries.shape, self.rows.shape[1]
        gaps = np.array([cell.gaps(self.queries) for cell in cells])
        homes = gaps.argmin(axis=0)
        order = homes.argsort(kind="stable")
        visit = self.visit_on_grid if self.on_grid else self.visit_in_float32

        def job(span: slice) -> Iterator[None]:
            mine = order[span]
            for number, cell in enumerate(cells):
                yield from visit(cell, mine[homes[mine] == number])
            for number, cell in enumerate(cells if len(cells) > 1 else []):
                in_reach = gaps[number, mine] <= self.distances[mine, -1]
                yield from visit(cell, mine[in_reach & (homes[mine] != number)])

        n = max(cell.count_for(k) for cell in cells)
        each = product_cost(n, d, k, self.on_grid)
        least = 2 * len(cells) * blocks.THREAD_COST if self.on_grid else blocks.NUMPY_THREAD_COST
        blocks.run(job, m, max(256, int(blocks.BLOCK_COST / each)), workers if m * each > least else 1)

    def visit_on_grid(self, cell: Cell, which: Rows) -> Iterator[None]:
        """Merge a cell's points into the k nearest of these queries, with the kernels."""
        points, best, k = cell.on_grid(self.p), (self.distances, self.rows), self.rows.shape[1]
        for span in blocks.spans(len(which), grid.batch_size(self.queries.shape[1], k)):
            yield from points.search(cell.count_for(k), self.queries, which[span], best)

    def visit_in_float32(self, cell: Cell, which: Rows) -> Iterator[None]:
        """The same, with NumPy."""
        distances, rows, k = self.distances, self.rows, self.rows.shape[1]
        for span in blocks.spans(len(which), candidates.block_size(len(cell.rows), self.queries.shape[1], k)):
            some = which[span]
            lists = candidates.Candidates(cell, self.queries[some], k)
            with blocks.one_blas_thread:
                yield from map(lists.consider, lists.tiles)
            found, found_rows = lists.nearest(self.measured)
            if rows[some, 0].min() < NO_ROW:  # These queries have been to another cell.
                found, found_rows = np.hstack([distances[some], found]), np.hstack([rows[some], found_rows])
                first = np.arange(len(some))[:, None], np.lexsort((found_rows, found))[:, :k]
                found, found_rows = found[first], found_rows[first]
            distances[some, : found.shape[1]], rows[some, : found.shape[1]] = found, found_rows


def has_products(p: float, compiled: bool) -> bool:
    """Whether products can stand in for distances at this p."""
    return p == 2 or (p == 1 and compiled)


def product_cost(n: int, d: int, k: int, compiled: bool) -> float:
    """Roughly how many nanoseconds a query takes in a large batch."""
    if compiled:
        return 200 + 4 * d + k * (50 + 0.2 * d) + n * (0.1 + 0.01 * d)
    return 500 + 150 * k + n * (0.3 + 0.025 * d)
