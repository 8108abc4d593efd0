"""The tree's arrays, and the Python side of building and searching them."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...validation import Floats, Rows
from .. import blocks
from .layout import LANES, MAX_POINTS, NO_ROW, NODE, SMALLEST_LEAF, Tree, scratch_size
from .loader import kernels

# Queries are sorted this many at a time, which bounds the memory that sorting takes.
MOST_QUERIES = 2**17
FEWEST_WORTH_SORTING = 64
# With more boxes than this of a size that cannot be squared, a slower kind of key takes over.
MOST_EXTREME_BOXES = 32
# Draw 5 sqrt(n) rows at random, putting each back. If a typical row's point occurs c times, about 12.5 c of
# them repeat an earlier draw. Chains pay from about c = 2.5.
FEWEST_REPEATS = 30
_DRAWS = np.random.default_rng(0).random(2**14)
_NONE = np.empty(0, dtype=np.int32)


class PackedTree:
    """The arrays that `layout` describes, for a contiguous table of points."""

    def __init__(self, points: Floats) -> None:
        n, d = points.shape
        if n > MAX_POINTS:
            raise ValueError(f"FastKDTree holds at most {MAX_POINTS:,} points, not {n:,}.")
        chains = chain_equal(points) if has_many_duplicates(points) else None
        rows = chains.first_rows if chains else np.arange(n, dtype=np.int32)
        most_nodes = 2 * (len(rows) // SMALLEST_LEAF) + 2
        nodes, boxes = np.empty(most_nodes, NODE), np.empty(most_nodes * 2 * d)
        coordinates = np.empty(len(rows) * d + LANES)
        unbuilt = Tree(nodes, boxes, rows, coordinates, _NONE, _NONE, d, 0, True)
        scratch = np.empty(most_nodes, np.int32), np.empty(len(rows), np.int32)
        node_count, height, extreme_boxes = kernels().build(points, unbuilt, *scratch)
        coordinates[-LANES:] = 0
        nodes, boxes = nodes[:node_count].copy(), np.append(boxes[: node_count * 2 * d], np.zeros(LANES))
        next_equal = chains.next_equal if chains else _NONE
        rows_before = np.append(0, chains.copies[rows]).cumsum(dtype=np.int32) if chains else _NONE
        safe = extreme_boxes <= MOST_EXTREME_BOXES
        self.tree = Tree(nodes, boxes, rows, coordinates, next_equal, rows_before, d, height, safe)
        self.row_count, self.kernel = n, partial(kernels().nearest, self.tree)

    def points(self) -> Floats:
        """The points in row order."""
        tree, held = self.tree, len(self.tree.rows)
        starts = np.sort(tree.nodes["start"][tree.nodes["children"] == 0]).astype(np.intp)
        sizes = np.diff(starts, append=held)
        firsts, strides = np.repeat(starts * (tree.d - 1), sizes) + np.arange(held), np.repeat(sizes, sizes)
        last_equal = np.arange(self.row_count)
        np.copyto(last_equal[: len(tree.next_equal)], tree.next_equal, where=tree.next_equal != NO_ROW)
        while not np.array_equal(last_equal, farther := last_equal[last_equal]):
            last_equal = farther
        points, rows = np.empty((self.row_count, tree.d)), last_equal[tree.rows]
        for axis in range(tree.d):
            points[rows, axis] = tree.coordinates[firsts + axis * strides]
        return points[last_equal]

    def nearest(self, queries: Floats, k: int, p: float, workers: int) -> tuple[Floats, Rows, int]:
        """The distances and rows of the k nearest, and how many points were measured to find them."""
        distances, rows = np.empty((len(queries), k)), np.empty((len(queries), k), dtype=np.intp)

        def search(span: slice, order: Rows, homes: Rows) -> tuple[int, int]:
            starts = np.arange(span.start * k, (span.stop + 1) * k, k)
            return self.kernel(
                order, homes, p, math.inf, starts, queries[span], distances, rows, self._scratch(k)
            )

        return distances, rows, self._run(search, queries, k, workers)

    def count(self, queries: Floats, r: float, p: float, workers: int) -> Rows:
        """How many rows lie within r of each query."""
        counts = np.empty(len(queries), dtype=np.intp)

        def search(span: slice, order: Rows, homes: Rows) -> tuple[int, int]:
            stack = np.empty(LANES * self.tree.height, dtype=np.intp)
            return kernels().count(self.tree, order, homes, p, r, queries[span], counts[span], stack)

        self._run(search, queries, 1, workers)
        return counts

    def within(self, queries: Floats, r: float, counts: Rows, p: float, workers: int) -> tuple[Floats, Rows]:
        """The points within r, end to end. Given their counts, that is a search with a k for each query."""
        starts, most = np.append(0, counts).cumsum(), int(counts.max())
        distances, rows = np.empty(starts[-1]), np.empty(starts[-1], dtype=np.intp)

        def search(span: slice, order: Rows, homes: Rows) -> tuple[int, int]:
            scratch = self._scratch(most)
            return self.kernel(
                order, homes, p, r, starts[span.start :], queries[span], distances, rows, scratch
            )

        self._run(search, queries, len(rows) // len(queries), workers)
        return distances, rows

    def _scratch(self, k: int) -> Floats:
        return np.empty(scratch_size(k, self.row_count, self.tree.height))

    def _run(
        self, search: Callable[[slice, Rows, Rows], tuple[int, int]], queries: Floats, k: int, workers: int
    ) -> int:
        """Call a kernel until it has done every query, in tree order. Return the points that it measured."""
        tallies = []

        def job(span: slice) -> Iterator[None]:
            order, homes = self._order(queries[span])
            while len(order):
                done, measured = search(span, order, homes)
                order, homes = order[done:], homes[done:]
                tallies.append(measured)
                yield

        each = query_cost(self.row_count, self.tree.d, k)
        step = max(FEWEST_WORTH_SORTING, min(MOST_QUERIES, int(blocks.BLOCK_COST / each)))
        blocks.run(job, len(queries), step, workers if each * len(queries) > blocks.THREAD_COST else 1)
        return sum(tallies)

    def _order(self, queries: Floats) -> tuple[Rows, Rows]:
        """The positions of these queries in the order to answer them, and the node where each starts."""
        m = len(queries)
        order, homes = np.arange(m), np.zeros(m, dtype=np.intp)
        if m >= FEWEST_WORTH_SORTING and self.tree.height > 2:
            scratch = np.zeros(m, dtype=np.int32), np.zeros(len(self.tree.nodes) + 1, dtype=np.int32)
            kernels().tree_order(self.tree, queries, order, homes, *scratch)
        return order, homes


def query_cost(n: int, d: int, k: int, share: float = 1) -> float:
    """Roughly how many nanoseconds a query takes, if it measures no more than this share of the points.

    Among evenly spread points, each axis nearly doubles the number that it measures.
    """
    measured = min(share * n, (32 + 2 * k) * 1.8 ** min(d, 50))
    return 100 + 30 * k + 0.2 * d * measured


class Chains(NamedTuple):
    """What `duplicates.chain_equal` finds."""

    first_rows: NDArray[np.int32]
    next_equal: NDArray[np.int32]
    copies: NDArray[np.int32]


def chain_equal(points: Floats) -> Chains:
    """Link each row to the next that is equal to it."""
    n, d = points.shape
    slots = np.empty(2 * n + 1, np.int32)
    first_rows, next_equal, copies = np.empty(n, np.int32), np.empty(n, np.int32), np.empty(n, np.int32)
    distinct = kernels().chain_equal(points, d, slots, first_rows, next_equal, copies)
    return Chains(first_rows[:distinct].copy(), next_equal, copies)


def has_many_duplicates(points: Floats) -> bool:
    """Whether a sample shows so many equal points that chaining them would pay."""
    n = len(points)
    sample = points.take((n * _DRAWS[: 5 * math.isqrt(n)]).astype(np.intp), axis=0)
    return len(sample) - len(chain_equal(sample).first_rows) >= FEWEST_REPEATS
