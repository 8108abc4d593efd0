"""The tree's arrays, and the Python side of every call to the kernels."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from ...validation import Floats, Rows
from .. import blocks
from . import costs
from .cache import kernels
from .layout import LANES, LEAF_SIZE, MAX_POINTS, NO_ROW, NODE, ROOT, SMALLEST_LEAF, scratch_size
from .places import find_places

# Queries are sorted this many at a time, which bounds the memory that sorting takes.
MOST_QUERIES = 2**17
FEWEST_WORTH_SORTING = 64
# About half of what a core keeps in its own cache.
CACHED_COORDINATES = 2**15
# With more boxes than this of a size that cannot be squared, a slower kind of key takes over.
MOST_EXTREME_BOXES = 32

NO_FLOATS, NO_ROWS = np.empty(0), np.empty(0, dtype=np.intp)


class Request(NamedTuple):
    """What to search for, and the flat arrays that receive the answers. See `search.search`."""

    p: float
    radius: float
    k: int
    ends: Rows
    distances: Floats
    rows: Rows


class PackedTree:
    """The arrays that `layout` describes."""

    def __init__(self, points: Floats) -> None:
        self.row_count, d = points.shape
        if self.row_count > MAX_POINTS:
            raise ValueError(f"FastKDTree holds at most {MAX_POINTS:,} points, not {self.row_count:,}.")
        one_job = blocks.Spans(1, 1)
        blocks.run(
            lambda _: self._fill(np.ascontiguousarray(points)), one_job, 1, costs.build_seconds(*points.shape)
        )

    def _fill(self, points: Floats) -> None:
        rows, next_equal, copies = find_places(points)
        n, d = self.n, self.d = len(rows), points.shape[1]
        most_nodes = 2 * (n // SMALLEST_LEAF) + 2
        nodes, boxes, coordinates = (
            np.empty(most_nodes, NODE),
            np.empty(most_nodes * 2 * d),
            np.empty(n * d + LANES),
        )
        scratch = np.empty(most_nodes, np.int32), np.empty(n, np.int32)
        node_count, self.height, extreme_boxes = kernels().build(
            points, nodes, boxes, rows, coordinates, *scratch
        )
        coordinates[n * d :] = 0
        nodes.resize(node_count, refcheck=False)
        self.nodes, self.rows, self.coordinates, self.next_equal = nodes, rows, coordinates, next_equal
        self.boxes = np.concatenate([boxes[: node_count * 2 * d], np.zeros(LANES)])
        rows_before = np.append(0, copies[rows]).cumsum(dtype=np.int32) if len(copies) else copies
        arrays = nodes, self.boxes, rows, coordinates, next_equal, rows_before
        self.arguments = *arrays, d, self.height, extreme_boxes <= MOST_EXTREME_BOXES

    def points(self) -> Floats:
        """The points in row order."""
        leaves = self.nodes[self.nodes["children"] == 0]
        starts = np.sort(leaves["start"]).astype(np.intp)
        sizes = np.diff(starts, append=self.n)
        firsts, strides = np.repeat(starts * (self.d - 1), sizes) + np.arange(self.n), np.repeat(sizes, sizes)
        last_equal = np.arange(self.row_count)
        np.copyto(last_equal[: len(self.next_equal)], self.next_equal, where=self.next_equal != NO_ROW)
        while not np.array_equal(last_equal, farther := last_equal[last_equal]):
            last_equal = farther
        points, rows = np.empty((self.row_count, self.d)), last_equal[self.rows]
        for axis in range(self.d):
            points[rows, axis] = self.coordinates[firsts + axis * strides]
        return points[last_equal]

    def search(self, queries: Floats, request: Request, workers: int, counts: Rows = NO_ROWS) -> int:
        """Fill the request's arrays, or the counts. Return about how many coordinates were read."""
        m, flat = len(queries), queries.ravel()
        search = partial(kernels().search, *self.arguments)
        p, radius, k, ends, *answers = request
        total_effort = 0

        def through(homes: Rows, order: Rows, root: int, found: Rows, scratch: Floats) -> Iterator[None]:
            nonlocal total_effort
            while len(order):
                done, effort, _ = search(
                    order, homes, root, p, k, ends, radius, found, flat, *answers, scratch
                )
                order, homes = order[done:], homes[done:]
                total_effort += effort
                yield

        def job(span: slice) -> Iterator[None]:
            order, homes = self._order(queries, span)
            scratch = np.empty(scratch_size(k, self.row_count, self.height))
            if not worth_a_trial or len(order) < 8:
                yield from through(homes, order, ROOT, counts, scratch)
                return
            done, effort, _ = search(
                order[:2], NO_ROWS, ROOT, p, k, ends, radius, counts, flat, *answers, scratch
            )
            if effort < 0.4 * done * self.n * self.d:
                yield from through(homes[done:], order[done:], ROOT, counts, scratch)
                return
            # The boxes prune little. Send all the queries through each subtree while it is in the cache.
            for subtree in self._cached_subtrees():
                yield from through(NO_ROWS, order[done:], subtree, found, scratch)

        each = costs.query_seconds(self.n, self.d, k, p)
        worth_a_trial = self.n * self.d > 2 * CACHED_COORDINATES and self.d > 8 and k <= 2 * LEAF_SIZE
        found = np.zeros(m, dtype=np.intp) if worth_a_trial and not len(counts) else counts
        spans = blocks.share(m, max(64, min(MOST_QUERIES, int(0.2 / each))), workers, m * each)
        blocks.run(job, spans, workers, costs.longest_seconds(self.n, self.d, k, p))
        return total_effort

    def _order(self, queries: Floats, span: slice) -> tuple[Rows, Rows]:
        """The positions of these queries in the order to answer them, and the node where each starts."""
        count = span.stop - span.start
        if count < FEWEST_WORTH_SORTING or self.height < 3:
            return np.arange(span.start, span.stop), NO_ROWS
        order, homes = np.empty(count, dtype=np.intp), np.empty(count, dtype=np.intp)
        scratch = np.zeros(count, dtype=np.uint32), np.zeros(len(self.nodes) + 1, dtype=np.int32)
        kernels().tree_order(
            self.nodes, self.boxes, np.ascontiguousarray(queries[span]), order, homes, *scratch
        )
        order += span.start
        return order, homes

    def _cached_subtrees(self) -> list[int]:
        """The largest subtrees that fit in the cache. Between them they hold every point."""
        nodes = self.nodes
        fits = (nodes["stop"] - nodes["start"] <= CACHED_COORDINATES // self.d) | (nodes["children"] == 0)
        return np.flatnonzero(fits & ~fits[nodes["parent"]]).tolist() or [ROOT]
