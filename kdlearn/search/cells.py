"""Arranging a table so that rounded points still tell a query's neighbours apart.

Two things make a crowd of points whose scores agree. One is a clump far from the origin, as a column of codes
or of -9999 makes. So a clumpy table is cut by a few planes, like the top of a kd-tree, and each cell gets an
origin of its own. The other is many equal rows, of which only the first k can ever be among the k nearest.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..validation import Floats, Rows
from . import blocks
from .grid import GridPoints
from .rounded import RoundedPoints, rounding_error

MOST_CELLS = 32
# For NumPy, a cell this large is cut so that queries can skip a part; a smaller one only for float32's sake.
LARGE_CELL, SMALLEST_CELL = 4096, 128
# The kernels measure a crowd quickly. For them a cell is cut only if it is of this size, and if this share of
# all the pairs in the table are in its clumps.
SMALLEST_ON_GRID, CROWDED_SHARE = 512, 1 / 16
SAMPLE_SIZE = 64
# A point is in a clump if it is this many times nearer to another of the sample than to their middle.
CLUMPED = 7

# For some axes, the lowest and highest value in a cell.
Walls = dict[int, tuple[float, float]]


@dataclass(eq=False)
class Cell:
    """Some of a table's rows. They are rounded when first needed, and threads may race to do it unharmed."""

    points: NDArray[Any]
    rows: Rows
    # For each of those rows, how many equal rows come before it. They are in rising order of this.
    copies: Rows | None
    walls: Walls
    _rounded: RoundedPoints | None = None
    _on_grid: GridPoints | None = None

    def count_for(self, k: int) -> int:
        """How many of the first points could be among the k nearest to anything."""
        return len(self.rows) if self.copies is None else int(self.copies.searchsorted(k))

    def rounded(self, workers: int = 1) -> RoundedPoints:
        """The points in float32."""
        is_whole_table = self.copies is None and not self.walls
        self._rounded = self._rounded or RoundedPoints(
            self.points, None if is_whole_table else self.rows, workers
        )
        return self._rounded

    def on_grid(self, p: float, workers: int = 1) -> GridPoints:
        """The points on a grid. Only that of the latest p is kept."""
        grid = self._on_grid
        if grid is None or grid.p != p:
            grid = self._on_grid = GridPoints(self.points, self.rows, p, workers)
        return grid

    @np.errstate(over="ignore")
    def gaps(self, queries: Floats) -> Floats:
        """For each query, a distance that no point of the cell is nearer than."""
        gaps = np.zeros(len(queries))
        for axis, (low, high) in self.walls.items():
            np.maximum(gaps, np.maximum(low - queries[:, axis], queries[:, axis] - high), out=gaps)
        return gaps


def make_cells(points: NDArray[Any], compiled: bool) -> list[Cell]:
    """The table as one cell, or as several if it is clumpy."""
    n, copies = len(points), count_copies(points) if has_copies(points, compiled) else None
    uncut: list[tuple[Rows, Walls]] = [
        (np.arange(n) if copies is None else copies.argsort(kind="stable"), {})
    ]
    done: list[tuple[Rows, Walls]] = []
    while uncut and len(uncut) + len(done) < MOST_CELLS:
        uncut.sort(key=lambda part: len(part[0]))
        rows, walls = uncut.pop()
        plane = _choose_plane(points, rows if copies is None else rows[copies[rows] == 0], compiled)
        if plane is None:
            done.append((rows, walls))
            continue
        axis, split = plane
        values = points[rows, axis]
        for side in map(np.flatnonzero, (values <= split, values > split)):
            some = values.take(side)
            uncut.append((rows.take(side), walls | {axis: (float(some.min()), float(some.max()))}))
    return [
        Cell(points, rows, None if copies is None else copies[rows], walls) for rows, walls in uncut + done
    ]


@np.errstate(all="ignore")
def _choose_plane(points: NDArray[Any], rows: Rows, compiled: bool) -> tuple[int, Any] | None:
    """An axis and the highest value on its lower side, or None if these distinct rows are best left whole."""
    share = (len(rows) / len(points)) ** 2
    if len(rows) < SMALLEST_CELL or (compiled and (len(rows) < SMALLEST_ON_GRID or share < CROWDED_SHARE)):
        return None
    size = SAMPLE_SIZE // 2 if compiled else SAMPLE_SIZE  # Large clumps show in a small sample.
    sample = points.take(rows[blocks.scattered(size, len(rows))], axis=0)
    in_order = np.sort(sample.T, axis=1)
    centred = np.subtract(sample, in_order[:, size // 2], dtype=np.float64)
    products = centred @ centred.T
    squares = products.diagonal().copy()
    between = squares[:, None] - 2 * products + squares
    np.fill_diagonal(between, np.inf)
    nearest, second = np.sort(between, axis=1)[:, :2].T
    clumped = squares > CLUMPED**2 * nearest
    if compiled and share * (squares[:, None] > CLUMPED**2 * between).mean() < CROWDED_SHARE:
        return None
    if not compiled and len(rows) < LARGE_CELL:
        clumped &= second - nearest < 4 * rounding_error(points.shape[1]) * squares
    if np.count_nonzero(clumped) < size // 16:
        return None
    axis = int(np.abs(centred[clumped]).sum(axis=0).argmax())
    values, below = in_order[axis], np.arange(1, size)
    gaps = np.diff(values.astype(np.float64)) * below * (size - below)  # Wide, and near the middle.
    lower, upper = values[gaps.argmax() :][:2].astype(np.float64)
    middle = lower / 2 + upper / 2
    return (axis, middle if lower <= middle < upper else lower) if lower < upper else None


def has_copies(points: NDArray[Any], compiled: bool) -> bool:
    """Whether a sample shows enough equal rows to matter. The kernels make light of a modest crowd."""
    if len(points) < SMALLEST_CELL:
        return False
    size, alike = (SAMPLE_SIZE, 4) if compiled else (min(len(points) // 8, 512), 2)
    hashes = np.sort(_hashes(points.take(blocks.scattered(size, len(points)), axis=0)))
    return bool((hashes[alike - 1 :] == hashes[: 1 - alike]).any())


def count_copies(points: NDArray[Any]) -> Rows:
    """For each row, how many equal rows come before it, or fewer."""
    n = len(points)
    # Sorting by hash and then by row brings equal rows together, in order.
    row_bits = n.bit_length()
    keys = np.sort((_hashes(points).view(np.int64) >> row_bits << row_bits) + np.arange(n))
    order, hashes = (keys & (2**row_bits - 1)).astype(np.intp), keys >> row_bits
    repeats = 1 + (hashes[1:] == hashes[:-1]).nonzero()[0]
    starts = np.arange(n)
    for span in blocks.spans(len(repeats), blocks.CELLS_AT_ONCE // points.shape[1]):
        these = repeats[span]
        equal = (points.take(order[these], axis=0) == points.take(order[these - 1], axis=0)).all(axis=1)
        starts[these[equal]] = 0
    copies = np.empty(n, dtype=np.intp)
    copies[order] = np.arange(n) - np.maximum.accumulate(starts)
    return copies


@np.errstate(all="ignore")
def _hashes(points: NDArray[Any]) -> Floats:
    """A number for each row, which equal rows share and others seldom do."""
    return np.einsum("ij,j->i", points, 1 / np.sqrt(np.arange(points.shape[1]) + np.pi))
