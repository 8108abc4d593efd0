"""Shortlists whose order is known only in part, and is made certain where it is in doubt."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..validation import Floats, Rows


@dataclass
class Ranking:
    """Pairs of a query and a row: query by query, and about nearest first.

    `apart[i]` says that pair i and those after it certainly follow those before it, wherever that bears on
    the first k. Between two such marks lies a run, whose order is in doubt. One more mark ends the last run.
    """

    query: Rows
    rows: Rows
    apart: NDArray[np.bool_]

    def doubtful(self) -> Rows:
        """The pairs that share a run with another."""
        return np.flatnonzero(~(self.apart[:-1] & self.apart[1:]))

    def reorder(self, doubtful: Rows, distances: Floats) -> Rows:
        """Sort each run by these distances, then by row. Return the order that this puts the distances in."""
        order = np.lexsort((self.rows[doubtful], distances, self.apart[doubtful].cumsum()))
        self.rows[doubtful] = self.rows[doubtful[order]]
        return order

    def refine(self, doubtful: Rows, least: Floats, most: Floats) -> None:
        """Split the runs wherever these bounds on the distances leave a gap. Both must sort a run alike."""
        order = self.reorder(doubtful, least)
        self.apart[doubtful[1:]] |= least[order[1:]] > most[order[:-1]]

    def first(self, k: int, query_count: int) -> Rows:
        """Where each query's first k pairs are. A crowded query has none, and gets some other's."""
        starts = np.searchsorted(self.query, np.arange(query_count))
        return np.minimum(starts, len(self.query) - k)[:, None] + np.arange(k)
