"""Points rounded to a grid, for the compiled search of wide tables.

A coordinate on the grid takes 16 bits, so the processor handles four times as many at once as in float64.
Rounding moves each point by a known distance. By the triangle inequality, the distance between two rounded
points is off by no more than their two moves. Only the points that this leaves in doubt are measured.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..validation import Floats, Rows
from . import blocks
from .fast import layout
from .fast.layout import GRID_RADIUS, LANES, LEAF_SIZE, OFF_GRID, Batch, Grid, Table
from .fast.loader import kernels

SAMPLE_SIZE = 32
# The grid reaches at least this many times as far from its origin as most of the points do.
HEADROOM = 1.3
# No distance on such a grid overflows.
LARGEST_STEP = 2.0**900
# The queries that pass through the grid together have about this many coordinates, which stay in the cache.
BATCH_COORDINATES = 2**17
# The most coordinates to compare between two chances to hear Ctrl-C.
MOST_COORDINATES = 2**30


class GridPoints:
    """Some rows of a table on a grid. Those that lie beyond it have a grid of their own, and so on."""

    def __init__(self, points: NDArray[Any], rows: Rows, p: float, workers: int) -> None:
        sample = points.take(rows[blocks.scattered(min(SAMPLE_SIZE, len(rows)), len(rows))], axis=0)
        few = np.sort(sample[:: -(-len(sample) // 7)], axis=0)
        origin = few[len(few) // 2].astype(np.float64)
        self.p, self._points, self._step = p, points, _choose_step(sample, origin)
        with np.errstate(under="ignore"):
            self._origin = np.rint(origin / self._step)
        self._grid = grid = self._round(points, rows, workers)
        self._beyond, self._next = (grid.errors == math.inf).nonzero()[0], None
        # Some points are too far apart for any grid. The error then stays inf, and all get measured.
        if 0 < len(self._beyond) < len(rows) and self._step < LARGEST_STEP:
            self._next = GridPoints(points, rows[self._beyond], p, workers)
            grid.sizes[self._beyond], grid.errors[self._beyond] = OFF_GRID, 0
        self._error = float(grid.errors.max())

    def search(self, count: int, queries: Floats, which: Rows, best: tuple[Floats, Rows]) -> Iterator[None]:
        """Merge the first `count` points, or a few more, into `best`: the k nearest to queries[which]."""
        rounded, later = self._round(queries, which), which[:0]
        # From another clump, this one's points may all look equally far. So a query that may be at home on a
        # later grid that is about as fine goes there first, and comes back with a short reach.
        if self._next and self._next._step < 32 * self._step:
            beyond = rounded.errors == math.inf
            rounded, later = self._round(queries, which[~beyond]), which[beyond]
        yield from self._scan(count, queries, rounded, best)
        if self._next:
            yield from self._next.search(int(self._beyond.searchsorted(count)), queries, which, best)
        if len(later):
            yield from self._scan(count, queries, self._round(queries, later), best)

    def _round(self, points: NDArray[Any], rows: Rows, workers: int = 1) -> Grid:
        """These rows of a table, of points or of queries, on this grid."""
        n, words, table = len(rows), (points.shape[1] + 1) // 2, _as_table(points)
        padded = n + -n % LEAF_SIZE
        arrays = _aligned(padded * words), _aligned(padded), np.empty(padded)
        grid = Grid(rows, *arrays, self._origin, self._step, self.p)

        def fill(span: slice) -> Iterator[None]:
            scratch = np.empty(LANES * (words | LANES), dtype=np.int32)  # A power of two would jam the cache.
            start, stop = span.start * LANES, span.stop * LANES
            yield kernels().round_to_grid(table, grid, start, stop, scratch)

        threads = workers if n * words > blocks.THREAD_COST else 1
        blocks.run(fill, padded // LANES, 2**21 // words, threads)
        return grid._replace(errors=grid.errors[:n])

    def _scan(self, count: int, queries: Floats, rounded: Grid, best: tuple[Floats, Rows]) -> Iterator[None]:
        m, d, k = len(rounded.rows), queries.shape[1], best[0].shape[1]
        if m == 0:
            return
        longest = min(3 * k + 100, count + LEAF_SIZE)  # A short list's points are still in the cache.
        room = longest + LEAF_SIZE + LANES + k  # For one more leaf, a store of LANES, and those found before.
        lists = np.empty(m * room + LANES), np.empty(m * room, dtype=np.intp)
        scratch = np.empty(3 * (room + LANES) + d), _aligned(layout.QUERIES_ABREAST * LEAF_SIZE)
        progress = np.empty(m, layout.PROGRESS)
        batch = Batch(queries, rounded, k, *best, progress, longest, room, *lists, *scratch)
        step = LEAF_SIZE * -(-MOST_COORDINATES // (LEAF_SIZE * m * (d + 16)))
        for start in range(0, count, step):
            stop = min(start + step, count)
            yield kernels().scan_grid(_as_table(self._points), self._grid, start, stop, self._error, batch)


def batch_size(d: int, k: int) -> int:
    """How many queries to take through a grid at once."""
    return max(1, min(512, BATCH_COORDINATES // d, 2**15 // k))


@np.errstate(all="ignore")
def _choose_step(sample: NDArray[Any], origin: Floats) -> float:
    """A power of two, so that dividing by it is exact, and small whole numbers lie right on the grid."""
    gaps = np.abs(sample - origin)
    largest = gaps.max(axis=1, keepdims=True)
    gaps /= largest  # Now their squares are in range.
    lengths = np.sort(largest[:, 0] * np.sqrt(np.vecdot(gaps, gaps)))
    lengths = lengths[lengths > 0] if (lengths > 0).any() else np.ones(1)
    # Those past a wide gap, such as rows with -9999, would make the grid too coarse for the rest.
    leaps = [at for at in range(SAMPLE_SIZE // 8, len(lengths)) if lengths[at] > 10 * lengths[at - 1]]
    reach = lengths[min(leaps, default=len(lengths)) * 9 // 10]
    step = max(HEADROOM * reach / GRID_RADIUS, max(float(np.abs(origin).max()), 1) * 2.0**-1000)
    return 2.0 ** math.ceil(math.log2(min(step, LARGEST_STEP)))


def _as_table(points: NDArray[Any]) -> Table:
    if points.dtype == np.float32:
        return Table(np.empty(0), points, points.shape[1])
    return Table(points, np.empty(0, dtype=np.float32), points.shape[1])


def _aligned(count: int) -> NDArray[np.int32]:
    """Room for words, placed so that a load of LANES of them touches one line of the cache and not two."""
    words = np.empty(count + LANES, dtype=np.int32)
    return words[-words.ctypes.data // 4 % LANES :][:count]
