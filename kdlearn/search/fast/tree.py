"""The compiled kd-tree as an index."""

import math
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from types import ModuleType

import numpy as np

from ...validation import Floats, Rows, check_result_size
from .. import blocks
from ..base import NEIGHBOUR_BYTES, Index, Matches
from .layout import LANES, LEAF, MAX_POINTS, NODE, SMALLEST_SHARE, leaf_size

# Queries are sorted this many at a time, which bounds the memory that sorting takes.
MOST_QUERIES = 2**18
FEWEST_WORTH_SORTING = 64
PROBES = 8

_NO_FLOATS, _NO_ROWS, _ROOT = np.empty(0), np.empty(0, dtype=np.intp), np.zeros(1, dtype=np.intp)


@cache
def kernels() -> ModuleType:
    """The compiled functions. The first call imports numba, and the first ever also compiles them."""
    return import_module(".kernels", __package__)


class FastKDTree(Index):
    """A kd-tree with a bucket of points in each leaf and a box around each node, compiled with numba.

    It gives the same answers as `LinearScan` and `KDTree`. Its first use ever compiles for a few seconds.

    >>> FastKDTree([[0, 0], [3, 4], [1, 0]]).query([0, 0], k=2)
    (array([0., 1.]), array([0, 2]))
    """

    def __len__(self) -> int:
        return len(self._rows)

    def _build(self, points: Floats) -> None:
        n, d = points.shape
        if n > MAX_POINTS:
            raise ValueError(f"FastKDTree holds at most {MAX_POINTS:,} points, not {n:,}.")
        self._leaf_size = leaf_size(d)
        most_nodes = 2 * (n * SMALLEST_SHARE // self._leaf_size) + 1
        self._nodes, self._boxes = np.empty(most_nodes, NODE), np.empty(most_nodes * 2 * d)
        self._rows, self._coordinates = np.arange(n, dtype=np.int32), np.empty(n * d + LANES)
        self._coordinates[n * d :] = 0
        build, sizes = kernels().build, []

        def job(_: slice) -> None:
            arrays = self._nodes, self._boxes, self._rows, self._coordinates
            spare, waiting = np.empty(n, np.int32), np.empty(2 * most_nodes, np.int32)
            sizes.extend(build(np.ascontiguousarray(points), self._leaf_size, *arrays, spare, waiting))

        blocks.run(job, [slice(n)], 1, build_seconds(n, d))
        node_count, self._height = sizes
        self._nodes.resize(node_count, refcheck=False)
        self._boxes.resize(node_count * 2 * d, refcheck=False)

    def _points(self) -> Floats:
        leaves = self._nodes[self._nodes["left"] == LEAF]
        leaves = leaves[np.argsort(leaves["start"])]
        sizes = (leaves["stop"] - leaves["start"]).astype(np.intp)
        starts, strides = np.repeat(leaves["start"].astype(np.intp), sizes), np.repeat(sizes, sizes)
        firsts = starts * (self.dimensions - 1) + np.arange(len(self))
        points = np.empty((len(self), self.dimensions))
        for axis in range(self.dimensions):
            points[self._rows, axis] = self._coordinates[firsts + axis * strides]
        return points

    def _nearest(self, queries: Floats, k: int, p: float, workers: int) -> tuple[Floats, Rows]:
        distances, rows = np.empty(len(queries) * k), np.empty(len(queries) * k, dtype=np.intp)
        self._search(queries, p, math.inf, k, _NO_ROWS, distances, rows, _NO_ROWS, workers)
        return distances.reshape(-1, k), rows.reshape(-1, k)

    def _count_within(self, queries: Floats, r: float, p: float, workers: int) -> Rows:
        counts = np.empty(len(queries), dtype=np.intp)
        self._search(queries, p, r, 0, _NO_ROWS, _NO_FLOATS, _NO_ROWS, counts, workers)
        return counts

    def _within(self, queries: Floats, r: float, p: float, workers: int) -> Matches:
        # Counting is quick, and once the counts are known this is a k-nearest search with a k for each query.
        counts = self._count_within(queries, r, p, workers)
        ends = np.concatenate([[0], counts.cumsum()])
        check_result_size(NEIGHBOUR_BYTES * int(ends[-1]), "The points within r")
        distances, rows = np.empty(ends[-1]), np.empty(ends[-1], dtype=np.intp)
        self._search(queries, p, r, int(counts.max()), ends, distances, rows, _NO_ROWS, workers)
        return distances, rows, counts

    def _search(
        self, queries: Floats, p: float, r: float, k: int, ends: Rows,
        distances: Floats, rows: Rows, found: Rows, workers: int,
    ) -> None:  # fmt: skip
        search = kernels().search
        tree = self._arrays()
        queries = np.ascontiguousarray(queries)

        def job(span: slice) -> Iterator[None]:
            order, scratch = self._order(queries, span), np.empty(LANES + 2 * self._height)
            while len(order):
                done, _ = search(*tree, _ROOT, queries, order, p, r, k, ends, distances, rows, found, scratch)
                order = order[done:]
                yield

        m, n, d = len(queries), len(self), self.dimensions
        each = query_seconds(n, d, k, p)
        spans = blocks.share(m, min(MOST_QUERIES, int(0.2 / each)), workers, m * each)
        blocks.run(job, spans, workers, scan_seconds(n, d, p) + 3e-7 * k)

    def _seconds_per_query(self, queries: Floats, k: int, p: float) -> float:
        """An estimate from the work that a few of these queries really take, not from a clock."""
        sample = np.ascontiguousarray(queries[:: -(-len(queries) // PROBES)])
        best = np.empty(len(sample) * k), np.empty(len(sample) * k, dtype=np.intp)
        done, effort = kernels().search(
            *self._arrays(), _ROOT, sample, np.arange(len(sample)), p, math.inf, k, _NO_ROWS,
            *best, _NO_ROWS, np.empty(LANES + 2 * self._height),
        )  # fmt: skip
        return query_seconds(1, self.dimensions, k, p) + 2 * scan_seconds(effort / done, 1, p)

    def _arrays(self) -> tuple[object, ...]:
        return self._nodes, self._boxes, self._rows, self._coordinates, self._leaf_size

    def _order(self, queries: Floats, span: slice) -> Rows:
        count = span.stop - span.start
        if count < FEWEST_WORTH_SORTING or len(self._nodes) == 1:
            return np.arange(span.start, span.stop)
        order, homes = np.empty(count, dtype=np.intp), np.zeros(count, dtype=np.uint32)
        tally = np.zeros(2 * min(count, len(self._nodes)), dtype=np.int32)
        kernels().tree_order(self._nodes, queries[span], order, homes, tally)
        order += span.start
        return order


def build_seconds(n: int, d: int) -> float:
    """About how long a build takes."""
    return 1e-5 + 1e-9 * n * (1.5 * math.log2(n) + 3 * d)


def scan_seconds(n: float, d: int, p: float) -> float:
    """About how long one query takes to measure n points."""
    return n * d * (1.5e-10 if p in (1, 2, math.inf) else 1.5e-9)


def query_seconds(n: int, d: int, k: int, p: float) -> float:
    """About how long one query takes among evenly spread points, where each axis doubles the leaves seen."""
    measured = min(n, (8 + k) * 2.0 ** min(d, 40))
    return 6e-8 + k * (4e-8 if p in (1, 2, math.inf) else 4e-8 * d) + scan_seconds(measured, d, p)
