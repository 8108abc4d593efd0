"""An index that takes new rows without being rebuilt each time."""

import numpy as np

from ..validation import Floats, Rows
from .base import Index

# Each part is over this many times larger than the next, so there are about log4(n) parts.
SIZE_RATIO = 4
# A part this small is quicker to rebuild than to search on its own.
SMALLEST_PART = 128


class GrowingIndex:
    """A few fixed indexes of falling size, searched together. New rows are merged into the small ones.

    Points and queries are already checked and prepared, and distances are Lp distances.
    """

    def __init__(self, first: Index) -> None:
        self._parts = [first]

    def __len__(self) -> int:
        return sum(map(len, self._parts))

    def add(self, points: Floats) -> None:
        """Append rows. If this is interrupted, the index is as it was."""
        kept, merged = list(self._parts), [points]
        while kept and len(kept[-1]) <= max(SIZE_RATIO * sum(map(len, merged)), SMALLEST_PART):
            merged.insert(0, kept.pop()._points())
        self._parts = [*kept, type(self._parts[0])._of_prepared(np.concatenate(merged))]

    def points(self) -> Floats:
        """Every point, in row order."""
        return np.concatenate([part._points() for part in self._parts])

    def nearest(
        self, queries: Floats, k: int, p: float, workers: int, measured: bool = True
    ) -> tuple[Floats, Rows]:
        """What one index of all the rows would find. Unless `measured`, the distances may be given as 0."""
        if len(self._parts) == 1:
            index = self._parts[0]
            return (index._nearest if measured else index._nearest_rows)(queries, k, p, workers)
        found_distances, found_rows, first_row = [], [], 0
        for part in self._parts:
            distances, rows = part._nearest(queries, min(k, len(part)), p, workers)
            found_distances.append(distances)
            found_rows.append(rows + first_row)
            first_row += len(part)
        distances, rows = np.hstack(found_distances), np.hstack(found_rows)
        # Earlier parts hold lower rows, so a stable sort breaks ties by row.
        best = np.arange(len(queries))[:, None], np.argsort(distances, axis=1, kind="stable")[:, :k]
        return distances[best], rows[best]
