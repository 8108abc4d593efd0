"""Points rounded to float32, and a proof of how far that can move a squared distance.

|x - q|^2 = |x|^2 - 2 x.q + |q|^2, so one matrix product compares every query with every point. The first two
terms are a point's score. Rounding the coordinates, the lengths and the product, in any order, changes a
score by at most `error * |x| * (|x| + |q|)`. Moving the origin into the data keeps those lengths short.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..validation import Floats, Rows
from . import blocks

Singles = NDArray[np.float32]

# The table is padded to a multiple of this many rows, with scores too large ever to be chosen.
WIDEST_GROUP = 32
# In units of the data's spread. Outliers are pulled in to here; a query that could reach one gets no margin.
FARTHEST = 2.0**30
# The proof holds at any scale, and float32 has range to spare, so a spread between these is left as it is.
LEAST_SPREAD, MOST_SPREAD = 2.0**-8, 2.0**20


class RoundedPoints:
    """A float32 table whose product with a query's factors gives the scores."""

    def __init__(self, points: NDArray[Any], workers: int = 1) -> None:
        n, d = points.shape
        # A float32 step is off by 2**-24 at most. |x|^2 goes through d steps to be made and d more in the
        # product, and 2 x.q through d. The rest covers the coordinates, and errors made upon errors.
        self.error = (2.25 * d + 16) * 2.0**-24
        self.usable = self.error < 1 / 8 and self._choose_frame(points[:: -(-n // 15)])
        if not self.usable:
            return
        self.table = np.empty((n + -n % WIDEST_GROUP, d + 1), dtype=np.float32)
        self.table[n:, :d], self.table[n:, d] = 0, 2.0**120
        blocks.over_table(lambda span: self._fill(points, span), points.shape, workers)
        self._longest = math.sqrt((1 + self.error) * float(self.table[:n, d].max()))

    def factors(self, queries: Floats) -> tuple[Singles, Floats]:
        """What to multiply the table by, and for each query a length that is at least |q|."""
        factors = np.empty((len(queries), queries.shape[1] + 1), dtype=np.float32)
        squares = self._round(queries, factors[:, :-1])
        factors[:, -1] = -0.5
        factors *= -2
        return factors, np.sqrt((1 + self.error) * squares.astype(np.float64) + 2.0**-100)

    def margins(self, scores: Singles, lengths: Floats) -> Floats:
        """How far above these scores, or any lower, the score of a point as near can be; inf if unknown."""
        error = self.error
        # This covers underflow, and the rounding of the float64 distances that will do the ranking.
        slack = 2.0**-26 * error * lengths * lengths + 2.0**-80
        # No such point is longer than the x that solves x^2 - 2 x |q| - error x (x + |q|) = score + slack.
        half, top = (1 + error) * lengths, scores + slack
        x = (half + np.sqrt(np.abs(half * half + (1 - error) * top))) / (1 - error)
        longest = np.minimum(x, self._longest)
        return np.where(x < FARTHEST / 2, slack + 2 * error * longest * (longest + lengths), np.inf)

    def distances(self, rows: Rows, factors: Singles, lengths: Floats) -> tuple[Floats, Floats]:
        """The least and most that each of these points can be from its query. Far tighter than a score."""
        gaps = self.table.take(rows, axis=0)
        gaps *= 2
        gaps += factors
        found = np.sqrt(squared_lengths(gaps[:, :-1]), dtype=np.float64) / 2
        # The root halves the error of d steps. Then come the rounding of the two points, and underflow.
        errors = self.error / 3 * found + 2.0**-22 * lengths + 2.0**-40
        return found - errors, found + errors

    def _choose_frame(self, sample: NDArray[Any]) -> bool:
        """Choose the origin and the unit of length. Return whether any will serve."""
        self._centre = np.sort(sample, axis=0)[len(sample) // 2]
        with np.errstate(over="ignore"):
            spreads = np.sort(np.abs(sample - self._centre).max(axis=1))
        spread = float(spreads[len(spreads) // 2] or spreads[-1] or 1.0)
        self._scale = 1.0 if LEAST_SPREAD < spread < MOST_SPREAD else 1 / spread
        return 2.0**-900 < spread < 2.0**900

    def _fill(self, points: NDArray[Any], span: slice) -> None:
        self.table[span, -1] = self._round(points[span], self.table[span, :-1])

    def _round(self, block: Floats, out: Singles) -> Singles:
        """Round these points into `out`, and return their squared lengths."""
        with np.errstate(over="ignore", under="ignore"):
            self._move(block, out)
            squares = squared_lengths(out)
            if squares.max() >= FARTHEST**2:
                np.clip(out, -FARTHEST, FARTHEST, out=out)
                squares = squared_lengths(out)
        return squares

    def _move(self, block: Floats, out: Singles) -> None:
        if self._scale == 1:
            np.subtract(block, self._centre, out=out, casting="same_kind")
        else:
            np.multiply(block - self._centre, self._scale, out=out, casting="same_kind")


def squared_lengths(points: NDArray[Any]) -> Any:
    """Each row's sum of squares, added in any order. `vecdot` is quicker once a row repays a call to BLAS."""
    return np.vecdot(points, points) if points.shape[1] > 64 else np.einsum("ij,ij->i", points, points)


def rounding_seconds(n: int, d: int) -> float:
    """About how long it takes to round the points."""
    return 5e-5 + n * (1e-8 + 2e-9 * d)
