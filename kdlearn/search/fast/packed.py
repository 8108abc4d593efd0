"""The tree's arrays, and the Python side of every call to the kernels."""

from collections.abc import Generator, Iterator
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

    # How many points the last batch measured, as a share of what it would if they were evenly spread.
    share_measured: float | None = None

    def __init__(self, points: Floats) -> None:
        self.row_count, self.d = points.shape
        if self.row_count > MAX_POINTS:
            raise ValueError(f"FastKDTree holds at most {MAX_POINTS:,} points, not {self.row_count:,}.")
        seconds = costs.build_seconds(*points.shape)
        blocks.run(lambda _: self._fill(np.ascontiguousarray(points)), blocks.Spans(1, 1), 1, seconds)

    def _fill(self, points: Floats) -> None:
        places, d = find_places(points), self.d
        n = self.n = len(places.rows)
        most_nodes = 2 * (n // SMALLEST_LEAF) + 2
        nodes, boxes = np.empty(most_nodes, NODE), np.empty(most_nodes * 2 * d)
        self.rows, self.next_equal, self.coordinates = places.rows, places.next_equal, np.empty(n * d + LANES)
        scratch = np.empty(most_nodes, np.int32), np.empty(n, np.int32)
        sizes = kernels().build(points, nodes, boxes, self.rows, self.coordinates, *scratch)
        node_count, self.height, extreme_boxes = sizes
        self.coordinates[n * d :] = 0
        nodes.resize(node_count, refcheck=False)
        self.nodes, self.boxes = nodes, np.concatenate([boxes[: node_count * 2 * d], np.zeros(LANES)])
        self.arguments = (
            *(self.nodes, self.boxes, self.rows, self.coordinates),
            *(self.next_equal, places.rows_before(), *places.shared(points)),
            *(d, self.height, extreme_boxes <= MOST_EXTREME_BOXES),
        )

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
        p, radius, k, ends, *answers = request
        total_effort = 0

        def through(order: Rows, homes: Rows, root: int, found: Rows) -> Generator[None, None, int]:
            nonlocal total_effort
            scratch, spent = np.empty(scratch_size(k, self.row_count, self.height)), 0
            while len(order):
                done, effort, _ = kernels().search(
                    *self.arguments, order, homes, root, p, k, ends, radius, found, flat, *answers, scratch
                )
                order, homes, spent = order[done:], homes[done:], spent + effort
                total_effort += effort
                yield
            return spent

        def job(span: slice) -> Iterator[None]:
            order, homes = self._order(queries, span)
            if worth_a_trial and len(order) >= 8:
                effort = yield from through(order[:2], NO_ROWS, ROOT, counts)
                order, homes = order[2:], homes[2:]
                if effort > 0.8 * self.n * self.d:
                    # The boxes prune little. Send all the queries through each subtree while it is cached.
                    for subtree in self._cached_subtrees():
                        yield from through(order, NO_ROWS, subtree, found)
                    return
            yield from through(order, homes, ROOT, counts)

        each = costs.query_seconds(self.n, self.d, k, p)
        worth_a_trial = self.n * self.d > 2 * CACHED_COORDINATES and self.d > 8 and k <= 2 * LEAF_SIZE
        found = np.zeros(m, dtype=np.intp) if worth_a_trial and not len(counts) else counts
        spans = blocks.share(m, max(64, min(MOST_QUERIES, int(0.2 / each))), workers, self.seconds(m, k, p))
        blocks.run(job, spans, workers, costs.longest_seconds(self.n, self.d, k, p))
        self.share_measured = costs.share_measured(total_effort / m, self.n, self.d, k)
        return total_effort

    def seconds(self, m: int, k: int, p: float) -> float:
        """About how long m queries take on one thread, if they are like the last."""
        return m * costs.query_seconds(self.n, self.d, k, p, self.share_measured or 1)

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
