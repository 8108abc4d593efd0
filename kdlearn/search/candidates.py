"""Drawing up the shortlists for `ProductScan`, from float32 scores."""

import numpy as np

from ..distances import BLOCK_CELLS
from ..validation import Floats, Rows
from .blocks import Spans
from .ranking import Ranking
from .rounded import WIDEST_GROUP, RoundedPoints, Singles


class Candidates:
    """For a block of queries, the points seen so far that may be among the k nearest."""

    @np.errstate(under="ignore")
    def __init__(self, points: RoundedPoints, queries: Floats, k: int) -> None:
        self._points, self._k, self._longest = points, k, 4 * k + 256
        self._factors, self._lengths = points.factors(queries)
        self._margins = np.zeros(len(queries))
        self._lowest = np.empty((len(queries), 0), dtype=np.float32)
        self._query = self._rows = np.empty(0, dtype=np.intp)
        self._scores: Singles = np.empty(0, dtype=np.float32)
        self.crowded = np.zeros(len(queries), dtype=bool)

    @np.errstate(under="ignore")
    def consider(self, first: int, last: int) -> None:
        """Score these rows, and bring the lists up to date."""
        if self.crowded.all():
            return
        m, k = len(self._factors), self._k
        # Scores are read just once, for the lowest in each group. Few groups need a second look.
        size = min(WIDEST_GROUP, 2 ** max(0, ((last - first) // (4 * k + 16)).bit_length() - 1))
        scores = (self._points.table[first:last] @ self._factors.T).reshape(size, -1)
        lowest = scores.min(axis=0).reshape(-1, m)
        so_far = np.empty((m, self._lowest.shape[1] + len(lowest)), dtype=np.float32)
        np.concatenate([self._lowest, lowest.T], axis=1, out=so_far)
        so_far.partition(k - 1, axis=1)
        self._lowest = so_far[:, :k]
        self._margins = self._points.margins(so_far[:, k - 1], self._lengths)
        limits = (so_far[:, k - 1] + self._margins).astype(np.float32)
        self.crowded |= limits == np.inf
        limits[self.crowded] = -np.inf
        groups = np.flatnonzero(lowest <= limits)
        query, members = groups % m, scores.take(groups, axis=1)
        hopeful = members <= limits[query]
        if np.count_nonzero(hopeful) > self._longest * m:  # Drop the crowds before listing them.
            self.crowded |= np.bincount(query, hopeful.sum(axis=0), m) > self._longest
            hopeful &= ~self.crowded[query]
        hits = np.flatnonzero(hopeful)
        member, group = np.divmod(hits, max(1, len(groups)))
        kept = self._scores <= limits[self._query]
        self._query = np.concatenate([self._query[kept], query[group]])
        self._rows = np.concatenate([self._rows[kept], first + member * len(lowest) + groups[group] // m])
        self._scores = np.concatenate([self._scores[kept], members.take(hits)])
        self.crowded |= np.bincount(self._query, minlength=m) > self._longest

    def ranking(self) -> Ranking:
        """The lists that are not crowded, in order of score."""
        listed = np.flatnonzero(~self.crowded[self._query])
        bits = self._scores[listed].view(np.int32)
        bits ^= (bits >> 31) & 0x7FFFFFFF  # Now they sort as the floats do, negative ones included.
        order = listed[np.argsort((self._query[listed] << 32) + bits)]
        query, scores = self._query[order], self._scores[order]
        apart = np.ones(len(order) + 1, dtype=bool)
        apart[1:-1] = (query[1:] != query[:-1]) | (scores[1:] > scores[:-1] + self._margins[query[1:]])
        return Ranking(query, self._rows[order], apart)

    @np.errstate(under="ignore")
    def distances(self, query: Rows, rows: Rows) -> tuple[Floats, Floats]:
        """The least and the most that each pair's distance can be."""
        bounds = np.empty((2, len(rows)))
        for pairs in Spans(len(rows), max(32, BLOCK_CELLS // self._factors.shape[1])):
            these = query[pairs]
            bounds[:, pairs] = self._points.distances(rows[pairs], self._factors[these], self._lengths[these])
        return bounds[0], bounds[1]
