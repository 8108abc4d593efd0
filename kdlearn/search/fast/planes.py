"""Choosing planes, and sorting a node's rows to their sides. Only row numbers move, never the points."""

import math
from typing import Any

from numba import intp

from .jit import address, helper, inline, prefetch, seldom_called, short_loops, spliced
from .layout import SMALLEST_LEAF

# In a large node the points are scattered through memory, so each is sent for this many turns early.
EARLY, LARGE = 32, 4096
# A smaller node has too few points in its tail to fill a leaf.
ROOM_TO_LEAN = 1024


@spliced
def halve(table: Any, d: int, rows: Any, size: int, spare: Any) -> int:
    """Choose a plane, and put the rows below it first. Return how many.

    A small sample nearly always finds a good plane. When it does not, the true median takes over.
    """
    step = size // (8 if size < 256 else 32)
    axis = widest_axis(table, d, rows, size, step)
    if axis < 0:
        axis = widest_axis(table, d, rows, size, intp(1))
    below = size // 2  # Any cut will do if the points are all equal.
    if axis >= 0:
        column = address(table, axis)
        below = partition(column, d, rows, size, split_for(column, d, rows, size, step // 2), spare)
        if min(below, size - below) < max(SMALLEST_LEAF, size // 32):
            below = halve_at_median(column, d, rows, size, spare)
    return below


@helper
def widest_axis(table: Any, d: int, rows: Any, size: int, step: int) -> int:
    """The axis along which every step-th point spreads most, or -1 if those points are all equal."""
    short_loops()
    widest, width = -1, 0.0
    for axis in range(d):
        low, high, position = math.inf, -math.inf, step // 2
        while position < size:
            value = table[rows[position] * d + axis]
            low, high, position = min(low, value), max(high, value), position + step
        widest, width = axis if high - low > width else widest, max(width, high - low)
    return widest


@inline
def split_for(column: Any, d: int, rows: Any, size: int, step: int) -> float:
    """The mean of every step-th point along one axis. In a large node, halfway from there to their middle.

    The two differ when the values have a long tail. Cutting that off early leaves smaller boxes.
    """
    short_loops()
    total, count, low, high = 0.0, 0, math.inf, -math.inf
    while count * step < size:
        value = column[rows[count * step] * d]
        total, count, low, high = total + value, count + 1, min(low, value), max(high, value)
    return total / count if size < ROOM_TO_LEAN else total / count / 2 + low / 4 + high / 4


@helper
def partition(column: Any, d: int, rows: Any, size: int, split: float, spare: Any) -> int:
    """Move the rows below the split to the front, keeping each side in order. Return how many.

    Each row is written to both ends of `spare` and only one end advances, so there is no branch to guess.
    """
    seldom_called()
    below, last = 0, size - 1
    for position in range(size):
        if size > LARGE and position + EARLY < size:
            prefetch(address(column, rows[position + EARLY] * d))
        row = rows[position]
        spare[below] = spare[last - position + below] = row
        below += column[row * d] < split
    for position in range(below):
        rows[position] = spare[position]
    for position in range(size - below):
        rows[below + position] = spare[last - position]
    return below


@helper
def halve_at_median(column: Any, d: int, rows: Any, size: int, spare: Any) -> int:
    """Split beside the run of values equal to the median, or through it if a side would be too small."""
    seldom_called()
    low, high, middle, seed = 0, size, size // 2, size
    while True:
        seed = (seed * 48271 + 1) % 2147483647
        median = column[rows[low + seed % (high - low)] * d]
        below = low + partition(column, d, address(rows, low), high - low, median, spare)
        just_above = math.nextafter(median, math.inf)
        above = below + partition(column, d, address(rows, below), high - below, just_above, spare)
        if below <= middle < above:
            break
        low, high = (low, below) if middle < below else (above, high)
    if max(below, size - above) < SMALLEST_LEAF:
        return middle
    return below if below >= size - above else above
