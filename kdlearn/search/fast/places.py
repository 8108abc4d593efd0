"""Deciding whether a table's equal points are worth chaining together, as `repeats` explains."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...validation import Floats
from .cache import kernels

# Among 5 sqrt(n) rows drawn at random, about 12.5 c repeat an earlier one if a typical row's point occurs c
# times. Chains pay from about c = 2.5.
FEWEST_REPEATS = 30
_DRAWS = np.random.default_rng(0).random(2**14)
_NONE = np.empty(0, dtype=np.int32)


class Places(NamedTuple):
    """The rows for a tree to hold; and, if they stand for others, each row's successor and chain length."""

    rows: NDArray[np.int32]
    next_equal: NDArray[np.int32] = _NONE
    copies: NDArray[np.int32] = _NONE


def find_places(points: Floats) -> Places:
    """Every row, or the lowest at each place if a sample shows that many are equal."""
    n = len(points)
    sample = points.take((n * _DRAWS[: 5 * math.isqrt(n)]).astype(np.intp), axis=0)
    if len(sample) - len(_chained(sample).rows) < FEWEST_REPEATS:
        return Places(np.arange(n, dtype=np.int32))
    return _chained(points)


def _chained(points: Floats) -> Places:
    n = len(points)
    rows, next_equal, copies = np.empty(n, np.int32), np.empty(n, np.int32), np.empty(n, np.int32)
    count = kernels().chain_equal(points, np.empty(2 * n, np.int32), rows, next_equal, copies)
    rows.resize(count, refcheck=False)
    return Places(rows, next_equal, copies)
