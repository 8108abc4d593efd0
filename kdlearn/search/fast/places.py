"""Deciding whether a table's equal points are worth chaining together, as `repeats` explains."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...validation import Floats
from .cache import kernels

# Draw 5 sqrt(n) rows at random, putting each back. If a typical row's point occurs c times, about 12.5 c of
# them repeat an earlier draw. Chains pay from about c = 2.5.
FEWEST_REPEATS = 30
_DRAWS = np.random.default_rng(0).random(2**14)
_NONE = np.empty(0, dtype=np.int32)


class Places(NamedTuple):
    """The rows for a tree to hold; and, if they stand for others, what `repeats.chain_equal` found."""

    rows: NDArray[np.int32]
    next_equal: NDArray[np.int32] = _NONE
    copies: NDArray[np.int32] = _NONE
    slots: NDArray[np.int32] = _NONE

    def rows_before(self) -> NDArray[np.int32]:
        """For each position in `rows`, how many rows the positions before it stand for."""
        return np.append(0, self.copies[self.rows]).cumsum(dtype=np.int32) if len(self.copies) else _NONE

    def shared(self, points: Floats) -> tuple[Floats, NDArray[np.int32], NDArray[np.int32]]:
        """The places that hold several rows: their points, a hash table of those, and their lowest rows."""
        if not len(self.copies):
            return np.empty((0, 0)), _NONE, _NONE
        heads = self.rows[self.copies[self.rows] > 1]
        table = points.take(heads, axis=0)
        return table, _chained(table, slots_each=3).slots, heads


def find_places(points: Floats) -> Places:
    """Every row, or the lowest at each place if a sample shows that many are equal."""
    n = len(points)
    sample = points.take((n * _DRAWS[: 5 * math.isqrt(n)]).astype(np.intp), axis=0)
    if len(sample) - len(_chained(sample).rows) < FEWEST_REPEATS:
        return Places(np.arange(n, dtype=np.int32))
    return _chained(points)


def _chained(points: Floats, slots_each: int = 2) -> Places:
    n = len(points)
    rows, next_equal, copies = np.empty(n, np.int32), np.empty(n, np.int32), np.empty(n, np.int32)
    slots = np.empty(slots_each * n + 1, np.int32)
    rows.resize(kernels().chain_equal(points, slots, rows, next_equal, copies), refcheck=False)
    return Places(rows, next_equal, copies, slots)
