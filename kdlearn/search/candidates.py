"""A block of queries against one cell: float32 scores draw up shortlists, and exact distances rank them."""

from collections.abc import Generator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..validation import Floats, Rows
from . import blocks
from .cells import Cell
from .pairwise import measure_pairs
from .rounded import WIDEST_GROUP, Singles

# One product makes about this many scores, so that they are still in the cache when they are read.
TILE_SCORES = 2**18
# Past this many, the lists are ranked and cut to k before the search goes on, which bounds their memory.
MOST_LISTED = 2**17


def block_size(n: int, d: int, k: int) -> int:
    """How many queries to take at once. With fewer, the product would spend its time reading the points."""
    most = max(TILE_SCORES // min(n, _shortest_tile(k)), 128, min(4 * d, 1024))
    return max(1, min(most, MOST_LISTED // (2 * k), 4 * TILE_SCORES // d))


def _shortest_tile(k: int) -> int:
    return max(1024, 64 * k)


class Candidates:
    """The points of a cell that may be among the k nearest, as pairs of a query and a place in the cell."""

    def __init__(self, points: NDArray[Any], cell: Cell, queries: Floats, k: int) -> None:
        self._points, self._cell, self._queries = points, cell, queries
        self._count = cell.count_for(k)
        self._k = min(k, self._count)
        self._factors, self._lengths = cell.rounded.factors(queries)
        self._query = self._position = np.empty(0, dtype=np.intp)
        self._scores: Singles = np.empty(0, dtype=np.float32)

    def nearest(self, measured: bool) -> Generator[None, None, tuple[Floats, Rows]]:
        """The distances and rows of the k nearest. Unless `measured`, a distance may be given as 0.

        Scores are read just once, for the lowest in each small group. Few groups need a second look.
        """
        m, k, table = len(self._queries), self._k, self._cell.rounded.table
        step = max(_shortest_tile(k), TILE_SCORES // m) // WIDEST_GROUP
        tiles = blocks.spans(-(-self._count // WIDEST_GROUP), step)
        size = min(WIDEST_GROUP, 2 ** max(0, (tiles[0].stop * WIDEST_GROUP // (3 * k + 8)).bit_length() - 1))
        minima = np.full((tiles[0].stop * WIDEST_GROUP // size, m), np.inf, dtype=np.float32)
        hopeful, waiting = [], 0
        for number, tile in enumerate(tiles, start=1):
            first, last = tile.start * WIDEST_GROUP, tile.stop * WIDEST_GROUP
            with np.errstate(under="ignore"):
                scores = (table[first:last] @ self._factors.T).reshape(size, -1)
            lowest = scores.min(axis=0).reshape(-1, m)
            np.minimum(minima, lowest[: len(minima)], out=minima)
            if number.bit_count() == 1 or number == len(tiles):
                self._lower_limits(minima)
            groups = (lowest <= self._limits).ravel().nonzero()[0]
            hopeful.append((first, len(lowest), groups, scores.take(groups, axis=1)))
            waiting += size * len(groups)
            if waiting > TILE_SCORES or number == len(tiles):
                self._add(hopeful)
                hopeful, waiting = [], 0
                if len(self._query) > max(MOST_LISTED, 4 * k * m) and number < len(tiles):
                    self._cut(measured=False)
            yield
        distances = self._cut(measured)
        return distances.reshape(m, k), self._cell.rows_at(self._position).reshape(m, k)

    @np.errstate(under="ignore")
    def _lower_limits(self, minima: Singles) -> None:
        """Each of a query's minima is a different point's score, so the k-th of them bounds the k-th best."""
        by_query = minima.T.copy()
        by_query.partition(self._k - 1, axis=1)
        kth = by_query[:, self._k - 1]
        self._margins = self._cell.rounded.margins(kth, self._lengths)
        self._limits = (kth + self._margins).astype(np.float32)

    def _add(self, hopeful: list[tuple[int, int, Rows, Singles]]) -> None:
        """List the members of these groups that are within the limits, and drop older pairs that are not."""
        firsts, strides, groups, scores = zip(*hopeful, strict=True)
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

    def _cut(self, measured: bool) -> Floats:
        """Keep each query's k nearest, in order, and return their distances.

        In order of score, the pairs fall into runs that are more than a margin apart. The runs are certainly
        in the right order. Only the pairs that share a run have to be measured.
        """
        bits = self._scores.view(np.int32)
        bits = bits ^ ((bits >> 31) & 0x7FFFFFFF)  # Now they sort as the floats do, negative ones included.
        order = np.argsort((self._query.astype(np.int64) << 32) + bits)
        query, scores = self._query[order], self._scores[order]
        starts_run = np.ones(len(order) + 1, dtype=bool)
        starts_run[1:-1] = (query[1:] != query[:-1]) | (scores[1:] > scores[:-1] + self._margins[query[1:]])
        doubtful = (~(starts_run[:-1] & starts_run[1:])).nonzero()[0]
        best = (np.searchsorted(query, np.arange(len(self._queries)))[:, None] + np.arange(self._k)).ravel()
        wanted = np.zeros(len(order), dtype=bool)
        wanted[doubtful] = True
        if measured or self._limits.max() == np.inf:  # With no margin, a distance may overflow.
            wanted[best] = True
        distances, rows = np.zeros(len(order)), self._cell.rows_at(self._position[order])
        distances[wanted] = measure_pairs(self._queries, query[wanted], self._points, rows[wanted])
        ranked = doubtful[np.lexsort((rows[doubtful], distances[doubtful], starts_run[doubtful].cumsum()))]
        order[doubtful], distances[doubtful] = order[ranked], distances[ranked]
        kept = order[best]
        self._query, self._position, self._scores = (
            self._query[kept],
            self._position[kept],
            self._scores[kept],
        )
        return distances[best]
