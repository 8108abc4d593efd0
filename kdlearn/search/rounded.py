"""Points rounded to float32, and a proof of how far that can move a squared distance.

|x - q|^2 = |x|^2 - 2 x.q + |q|^2, so one matrix product compares every query with every point. Rounding
the coordinates, the lengths and the product, in any order, changes that sum by at most
`error * (|x|^2 + |q|^2)`. Moving the origin into the middle of the data keeps those lengths short.
"""

import numpy as np
from numpy.typing import NDArray

from ..distances import BLOCK_CELLS
from ..validation import Floats
from . import blocks

Singles = NDArray[np.float32]

# The table is padded to a multiple of this many rows, with scores too large ever to be chosen.
WIDEST_GROUP = 32
# In units of the data's spread. Outliers are pulled in to here, which can only shorten a distance.
FARTHEST = 2.0**30


class RoundedPoints:
    """A float32 table whose product with a query gives scores: just under the squared distance less |q|^2."""

    def __init__(self, points: Floats, workers: int = 1) -> None:
        n, d = points.shape
        self.error = (4 * d + 16) * 2.0**-24
        sample = points[:: -(-n // 15)]
        self._centre = np.sort(sample, axis=0)[len(sample) // 2]
        with np.errstate(over="ignore"):
            spreads = np.sort(np.abs(sample - self._centre).max(axis=1))
        spread = spreads[len(spreads) // 2] or spreads[-1] or 1.0
        self.usable = bool(self.error < 1 / 8 and 2.0**-900 < spread < 2.0**900)
        # The proof holds at any scale, and float32 has range to spare, so ordinary data is spared a pass.
        self._scale = 1 / spread if self.usable and not 2.0**-8 < spread < 2.0**12 else 1.0
        self.table = np.empty((n + -n % WIDEST_GROUP, d + 1), dtype=np.float32)
        self.table[n:, :d], self.table[n:, d] = 0, 2.0**120

        def job(span: slice) -> None:
            self.table[span, d] = (1 - self.error) * self._round(points[span], self.table[span, :d])

        shared = rounding_seconds(n, d) > 4 * blocks.WORTH_A_THREAD_SECONDS
        blocks.run(job, blocks.Spans(n, 2 * BLOCK_CELLS // d), workers if shared else 1, longest_call=0)

    def factors(self, queries: Floats) -> tuple[Singles, Floats]:
        """What to multiply the table by, and each query's |q|^2."""
        factors = np.ones((len(queries), queries.shape[1] + 1), dtype=np.float32)
        squares = self._round(queries, factors[:, :-1])
        factors[:, :-1] *= -2
        return factors, squares.astype(np.float64)

    def limits(self, scores: Singles, squares: Floats) -> Singles:
        """For each query, the top score of any point as near as one with the given score; inf if unknown."""
        # The true squared distance is at most score + |q|^2 + 2 error (|x|^2 + |q|^2), and
        # |x|^2 is at most twice the sum of that distance and |q|^2. The constant covers underflow.
        farthest = (scores + (1 + 6 * self.error) * squares + 2.0**-80) / (1 - 4 * self.error)
        limits = farthest - (1 - 2 * self.error) * squares
        return np.where(farthest + squares < FARTHEST**2 / 8, limits, np.inf).astype(np.float32)

    def _round(self, block: Floats, out: Singles) -> Singles:
        with np.errstate(over="ignore", under="ignore"):
            if self._scale == 1:
                np.subtract(block, self._centre, out=out, casting="same_kind")
            else:
                np.multiply(block - self._centre, self._scale, out=out, casting="same_kind")
            squares = np.einsum("ij,ij->i", out, out)
            if squares.max() >= FARTHEST**2:
                np.clip(out, -FARTHEST, FARTHEST, out=out)
                squares = np.einsum("ij,ij->i", out, out)
        return squares


def rounding_seconds(n: int, d: int) -> float:
    """About how long it takes to round the points."""
    return 5e-5 + n * (1e-8 + 2e-9 * d)
