"""A copy of a table that is already its float32 rounding.

For a few queries on a wide table, checking, copying and rounding it would take longer than searching it. This
does all three in one pass. Each number is stored as its nearest float32 and its own last 32 bits, which
between them give it back exactly. So no more memory is written than for a plain copy.
"""

import threading
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..validation import Floats, Rows
from . import blocks
from .rounded import FARTHEST, LEAST_SPREAD, MOST_SPREAD, RoundedPoints, Singles, squared_lengths

# Moving the origin would lose bits. It can stay if, in a sample, most points are no farther from it than this
# many times their distance from the point before.
FARTHEST_ORIGIN = 2.5


class SplitTable(RoundedPoints):
    """Rounded points that can give the exact ones back."""

    @classmethod
    def attempt(cls, points: NDArray[Any], workers: int) -> "SplitTable | None":
        """Split unchecked points. None if any number is not finite, or the table does not suit float32."""
        try:
            split = cls(points, workers)
        except FloatingPointError:
            return None
        return split if split.usable and split._longest < FARTHEST else None  # A NaN fails this too.

    def __init__(self, points: NDArray[Any], workers: int) -> None:
        self.shape = points.shape
        self._last_bits = None if np.can_cast(points.dtype, np.float32) else np.empty(self.shape, np.int32)
        self._whole: Floats | None = None
        self._lock = threading.Lock()
        super().__init__(points, workers)

    def __getitem__(self, rows: Rows) -> Floats:
        """These points, exactly as they were given."""
        return self._restore(rows, np.empty((len(rows), self.shape[1])))

    def copy(self) -> Floats:
        """All the points, in a new array."""
        points = np.empty(self.shape)
        blocks.over_table(lambda span: self._restore(span, points[span]), self.shape, workers=1)
        return points

    def whole(self) -> Floats:
        """All the points, in an array that is made once and then serves in place of the last bits."""
        with self._lock:
            if self._whole is None:
                self._whole = self.copy()
                self._last_bits = None
            return self._whole

    def _restore(self, rows: Rows | slice, out: Floats) -> Floats:
        last_bits, whole = self._last_bits, self._whole  # In this order, as another thread may be in `whole`.
        out[...] = self.table[rows, :-1] if whole is None else whole[rows]
        if whole is None and last_bits is not None:
            # Rounding moved the bits, read as one integer, by under 2**31. So their last 32 tell how far.
            bits = out.view(np.int64)
            moves = bits.astype(np.int32)
            bits += np.subtract(last_bits[rows], moves, out=moves)
        return out

    def _choose_frame(self, sample: NDArray[Any]) -> bool:
        with np.errstate(all="ignore"):
            sample = sample.astype(np.float64)
            lengths, gaps = squared_lengths(sample[1:]), squared_lengths(sample[1:] - sample[:-1])
            suits = (lengths < FARTHEST_ORIGIN**2 * gaps) & (gaps > LEAST_SPREAD**2) & (gaps < MOST_SPREAD**2)
        return bool(2 * suits.sum() > len(suits))

    def _fill(self, points: NDArray[Any], span: slice) -> None:
        block, rounded = points[span], self.table[span, :-1]
        with np.errstate(all="raise"):  # A number too small or large for float32 would lose more bits.
            self._move(block, rounded)
        if self._last_bits is not None:
            self._last_bits[span] = block.view(np.int64)
        with np.errstate(all="ignore"):
            self.table[span, -1] = squared_lengths(rounded)

    def _move(self, block: Floats, out: Singles) -> None:
        out[...] = block
