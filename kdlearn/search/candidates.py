"""A block of queries against one cell: float32 scores draw up shortlists, and exact distances rank them."""

import numpy as np

from ..validation import Floats, Rows
from . import blocks
from .cells import Cell
from .pairwise import measure_pairs
from .rounded import WIDEST_GROUP, Singles

# One product makes about this many scores, so that they are still in the cache when they are read.
TILE_SCORES = 2**19
# Past this many, the lists are ranked and cut to k before the search goes on, which bounds their memory.
MOST_LISTED = 2**17


def block_size(n: int, d: int, k: int) -> int:
    """How many queries to take at once. With fewer, the product would spend its time reading the points."""
    most = max(TILE_SCORES // min(n, _shortest_tile(k)), 128, min(4 * d, 1024))
    return max(1, min(most, MOST_LISTED // (2 * k), 2 * TILE_SCORES // d))


def _shortest_tile(k: int) -> int:
    return max(1024, 64 * k)


class Candidates:
    """The points of a cell that may be among the k nearest, as pairs of a query and a position in the cell.

    Scores are read just once, for the lowest in each small group of points. Few groups need a second look.
    """

    def __init__(self, cell: Cell, queries: Floats, k: int) -> None:
        m, count = len(queries), cell.count_for(k)
        self._cell, self._rounded, self._queries = cell, cell.rounded(), queries
        self._count, self._k = count, min(k, count)
        factors, self._lengths = self._rounded.factors(queries)
        self._factors = factors.T.copy()
        # One-hot columns make crowds of ties. To find that out takes a pass, which few queries do not repay.
        self._whole = m >= 16 and self._rounded.are_whole(queries, self._lengths)
        step = max(_shortest_tile(k), TILE_SCORES // max(m, 16))
        self.tiles = [
            slice(span.start * WIDEST_GROUP, span.stop * WIDEST_GROUP)
            for span in blocks.spans(-(-count // WIDEST_GROUP), step // WIDEST_GROUP)
        ]
        shortest = self.tiles[0].stop
        # With 3k groups or more in a tile, few of the k nearest hide behind each other.
        self._group = min(WIDEST_GROUP, 2 ** max(0, (shortest // (3 * k + 8)).bit_length() - 1))
        self._minima = np.full((shortest // self._group, m), np.inf, dtype=np.float32)
        self._noted: list[tuple[int, int, Rows, Singles]] = []
        self._query = self._position = np.empty(0, dtype=np.intp)
        self._scores: Singles = np.empty(0, dtype=np.float32)
        self._tiles_done = self._groups_noted = 0

    def consider(self, tile: slice) -> None:
        """Score one of `tiles`, and note the groups that have a score within the limits."""
        with np.errstate(under="ignore"):
            scores = self._rounded.table[tile] @ self._factors
        if self._whole:
            scores += self._rounded.row_fractions[tile]
        scores[self._count - tile.start :] = np.inf  # Padding, or surplus copies.
        scores = scores.reshape(self._group, -1)
        lowest = scores.min(axis=0).reshape(-1, len(self._queries))
        self._tiles_done += 1
        is_last = self._tiles_done == len(self.tiles)
        np.minimum(self._minima, lowest[: len(self._minima)], out=self._minima)
        if self._tiles_done.bit_count() == 1 or is_last:  # Later tiles change the limits less and less.
            self._lower_limits()
        groups = (lowest <= self._limits).ravel().nonzero()[0]
        self._noted.append((tile.start, len(lowest), groups, scores.take(groups, axis=1)))
        self._groups_noted += len(groups)
        if is_last or self._groups_noted * self._group > TILE_SCORES:
            self._list_noted()
            if len(self._query) > max(MOST_LISTED, 4 * self._k * len(self._queries)):
                self.nearest(measured=False)

    def nearest(self, measured: bool) -> tuple[Floats, Rows]:
        """Cut each list to the k nearest, and return them. Unless `measured`, a distance may be 0."""
        m, k, rows = len(self._queries), self._k, self._cell.rows[self._position]
        counts = np.bincount(self._query, minlength=m)
        best = ((counts.cumsum() - counts)[:, None] + np.arange(k)).ravel()
        kept, distances = self._rank(rows, best, measured)
        self._query, self._position, self._scores = (
            self._query[kept],
            self._position[kept],
            self._scores[kept],
        )
        return distances.reshape(m, k), rows[kept].reshape(m, k)

    @np.errstate(under="ignore")
    def _lower_limits(self) -> None:
        """Each of a query's minima is a different point's score, so the k-th of them bounds the k-th best."""
        by_query = self._minima.T.copy()
        by_query.partition(self._k - 1, axis=1)
        kth = by_query[:, self._k - 1]
        self._margins = np.zeros(len(kth)) if self._whole else self._rounded.margins(kth, self._lengths)
        self._limits = (kth + self._margins).astype(np.float32)

    def _list_noted(self) -> None:
        """List the noted groups' members that are within the limits, and drop older pairs that are not."""
        firsts, strides, groups, scores = zip(*self._noted, strict=True)
        self._noted, self._groups_noted = [], 0
        tile = np.repeat(np.arange(len(groups)), [len(some) for some in groups])
        offset, query = np.divmod(np.concatenate(groups), len(self._queries))
        members = np.concatenate(scores, axis=1)
        hits = (members <= self._limits[query]).ravel().nonzero()[0]
        member, group = np.divmod(hits, max(1, len(query)))
        position = np.take(firsts, tile[group]) + member * np.take(strides, tile[group]) + offset[group]
        new, old = position < self._count, self._scores <= self._limits[self._query]
        self._query = np.concatenate([self._query[old], query[group[new]]])
        self._position = np.concatenate([self._position[old], position[new]])
        self._scores = np.concatenate([self._scores[old], members.take(hits[new])])

    def _rank(self, rows: Rows, best: Rows, measured: bool) -> tuple[Rows, Floats]:
        """Sort the pairs by query, distance and row. Return those at the places `best`, and their distances.

        In order of score, the pairs fall into runs that are more than a margin apart. The runs are certainly
        in the right order, so only the pairs that share a run have to be measured.
        """
        bits = self._scores.view(np.int32)
        bits = bits ^ ((bits >> 31) & 0x7FFFFFFF)  # Now they sort as the floats do, negative ones included.
        order = np.argsort((self._query.astype(np.int64) << 32) + bits)
        query, scores = self._query[order], self._scores[order]
        starts_run = np.ones(len(order) + 1, dtype=bool)
        starts_run[1:-1] = (query[1:] != query[:-1]) | (scores[1:] > scores[:-1] + self._margins[query[1:]])
        wanted = ~(starts_run[:-1] & starts_run[1:])
        doubtful = wanted.nonzero()[0]
        runs = starts_run[doubtful].cumsum(dtype=np.int64)
        order[doubtful] = order[doubtful[np.argsort(runs * len(self._cell.points) + rows[order[doubtful]])]]
        if measured or self._limits.max() == np.inf:  # With no margin, a distance may overflow.
            wanted[best] = True
        distances = np.zeros(len(order))
        distances[wanted] = measure_pairs(
            self._queries, query[wanted], self._cell.points, rows[order[wanted]]
        )
        ranked = doubtful[np.lexsort((distances[doubtful], runs))]  # Stable, so ties stay in row order.
        order[doubtful], distances[doubtful] = order[ranked], distances[ranked]
        return order[best], distances[best]
