"""Points rounded to float32, and a proof of how far that can move a squared distance.

|x - q|^2 = |x|^2 - 2 x.q + |q|^2, so one matrix product compares every query with every point. The first two
terms are a point's score. Rounding the coordinates, the lengths and the product, in any order, changes a
score by at most `error * |x| * (|x| + |q|)`. Moving the origin into the data keeps those lengths short.
"""

import math
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..validation import Floats, Rows
from . import blocks

Singles = NDArray[np.float32]

# The table is padded to a multiple of this many rows.
WIDEST_GROUP = 16
# In units of the data's spread. Outliers are pulled in to here; a query that could reach one gets no margin.
FARTHEST = 2.0**30
# The proof holds at any scale, and float32 has range to spare, so a spread between these is left as it is.
LEAST_SPREAD, MOST_SPREAD = 2.0**-8, 2.0**20


def rounding_error(d: int) -> float:
    """The `error` of the proof, for d columns.

    A float32 step is off by 2**-24 at most. |x|^2 goes through d steps to be made and d more in the product,
    and 2 x.q through d. The rest covers the coordinates, and errors made upon errors, up to a total of 1/8.
    """
    return (2.25 * d + 16) * 2.0**-24


class RoundedPoints:
    """A float32 table whose product with a query's factors gives the scores: of these rows, or of all."""

    def __init__(self, points: NDArray[Any], rows: Rows | None = None, workers: int = 1) -> None:
        n, d = len(points if rows is None else rows), points.shape[1]
        self._points, self._rows, self._shape = points, rows, (n, d)

        def fill(span: slice) -> None:
            self.table[span, d] = self._round(self._some(span), self.table[span, :d])

        self._error = rounding_error(d)
        self._choose_frame(self._some(slice(None, None, -(-n // 15))))
        self.table = np.empty((n + -n % WIDEST_GROUP, d + 1), dtype=np.float32)
        self.table[n:] = 0
        blocks.over_table(fill, (n, d), workers)
        self._longest = math.sqrt((1 + self._error) * float(self.table[:n, d].max()))

    def factors(self, queries: Floats) -> tuple[Singles, Floats]:
        """What to multiply the table by, and for each query a length that is at least |q|."""
        factors = np.empty((len(queries), queries.shape[1] + 1), dtype=np.float32)
        squares = self._round(queries, factors[:, :-1])
        factors[:, -1] = -0.5
        factors *= -2
        return factors, np.sqrt((1 + self._error) * squares.astype(np.float64) + 2.0**-100)

    def margins(self, scores: Singles, lengths: Floats) -> Floats:
        """How far above these scores, or any lower, the score of a point as near can be; inf if unknown."""
        error = self._error
        # This covers underflow, and the rounding of the float64 distances that will do the ranking.
        floor = 2.0**-26 * error * lengths * lengths + 2.0**-80
        # No such point is longer than the x that solves x^2 - 2 x |q| - error x (x + |q|) = score + floor.
        half, top = (1 + error) * lengths, scores + floor
        x = (half + np.sqrt(np.abs(half * half + (1 - error) * top))) / (1 - error)
        longest = np.minimum(x, self._longest)
        proven = x < (FARTHEST / 2 if error < 1 / 8 else -math.inf)
        return np.where(proven, floor + 2 * error * longest * (longest + lengths), np.inf)

    def are_whole(self, queries: Floats, lengths: Floats) -> bool:
        """Whether these queries' scores are exact whole numbers, with room for any of `row_fractions`."""
        room = 2**23 / len(self._points)  # float32 has 24 bits.
        small = self._scale == 1 and (self._longest + lengths.max()) ** 2 + 1 < room
        return bool(small and _are_whole(queries) and self._is_whole)

    @cached_property
    def row_fractions(self) -> Singles:
        """A column of numbers below 1 that rise with the row. Added to whole scores, they break every tie."""
        rows = np.arange(self._shape[0]) if self._rows is None else self._rows
        fractions = np.zeros((len(self.table), 1), dtype=np.float32)
        fractions[: len(rows), 0] = rows / 2 ** len(self._points).bit_length()
        return fractions

    @cached_property
    def _is_whole(self) -> bool:
        n, d = self._shape
        return all(_are_whole(self._some(span)) for span in blocks.spans(n, blocks.CELLS_AT_ONCE // d))

    def _some(self, span: slice) -> NDArray[Any]:
        return self._points[span] if self._rows is None else self._points.take(self._rows[span], axis=0)

    @np.errstate(over="ignore", under="ignore")
    def _choose_frame(self, sample: NDArray[Any]) -> None:
        """Choose the origin and the unit of length."""
        self._origin = np.sort(sample, axis=0)[len(sample) // 2].astype(np.float64)
        spreads = np.sort(np.abs(sample - self._origin).max(axis=1))
        spread = min(max(float(spreads[len(spreads) // 2] or spreads[-1] or 1.0), 2.0**-900), 2.0**900)
        self._scale = 1.0 if LEAST_SPREAD < spread < MOST_SPREAD else 1 / spread
        # Where moving the origin would hardly shorten the points, a plain copy is three times as quick.
        near = _squared_lengths(self._origin[None]) < 5 * _squared_lengths(sample - self._origin)
        self._moves = self._scale != 1 or 2 * np.count_nonzero(near) <= len(sample)

    @np.errstate(over="ignore", under="ignore")
    def _round(self, block: NDArray[Any], out: Singles) -> Singles:
        """Round these points into `out`, and return their squared lengths."""
        if not self._moves:
            out[...] = block
        elif self._scale == 1:
            np.subtract(block, self._origin, out=out, casting="same_kind")
        else:
            np.multiply(block - self._origin, self._scale, out=out, casting="same_kind")
        squares = _squared_lengths(out)
        if squares.max() >= FARTHEST**2:
            np.clip(out, -FARTHEST, FARTHEST, out=out)
            squares = _squared_lengths(out)
        return squares


def _are_whole(points: NDArray[Any]) -> bool:
    return bool((points == np.rint(points)).all())


def _squared_lengths(points: NDArray[Any]) -> Any:
    """Each row's sum of squares, added in any order. `vecdot` is quicker once a row repays a call to BLAS."""
    return np.vecdot(points, points) if points.shape[1] > 64 else np.einsum("ij,ij->i", points, points)
