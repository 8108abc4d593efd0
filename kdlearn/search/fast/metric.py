"""Distances in two steps: a cheap key to rule most points out, then the exact distance of the rest.

The key is the distance itself for p = 1 and inf, its square for p = 2, and an estimate for any other p.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ...distances import SMALLEST_SAFE_SQUARES
from .jit import helper, inline
from .lanes import address, from_high_bits, high_bits, load

# The estimates of log2(x) and of 2**x are each within this much, in the exponent.
ROUGH_ERROR = 3e-4


@inline
def rough_power(x: Any, exponent: float) -> Any:
    """About x**exponent, for a float or lanes, many times sooner than `**`.

    A float's bits, read as a number, are its log2 at each power of two and a straight line in between.
    A small polynomial bends that line into the true curve, and another bends it back.
    """
    line = high_bits(x) * 2.0**-20 - 1023.0
    part = line - np.floor(line)
    log2 = line + part * (1.0 - part) * (0.43807 + part * (part * 0.08031 - 0.23669))
    log2 = min(max(log2 * exponent, -1000.0), 1023.999)
    part = log2 - np.floor(log2)
    line = log2 - part * (1.0 - part) * (0.30410 + part * 0.07924)
    return from_high_bits((line + 1023.0) * 2.0**20)


def key_from(gap: Callable[..., Any]) -> Callable[..., Any]:
    """The function that folds gap(place, stride, query, axis) over the axes into a key."""

    @helper
    def estimate(place: Any, stride: int, query: Any, d: int, p: float, largest: Any) -> Any:
        unit = max(largest, 5e-324)
        total = min(largest, 0.0)
        for axis in range(d):
            total = total + rough_power(abs(gap(place, stride, query, axis)) / unit, p)
        return largest * rough_power(max(total, 1.0), 1 / p)

    @inline
    def key(place: Any, stride: int, query: Any, d: int, p: float) -> Any:
        total = abs(gap(place, stride, query, 0))
        if p == 2:
            total = total * total
            for axis in range(1, d):
                step = gap(place, stride, query, axis)
                total = total + step * step
        elif p == 1:
            for axis in range(1, d):
                total = total + abs(gap(place, stride, query, axis))
        else:
            for axis in range(1, d):
                total = max(total, abs(gap(place, stride, query, axis)))
            if p != math.inf:
                total = estimate(place, stride, query, d, p, total)
        return total

    return key


@inline
def gaps_to_points(first: Any, stride: int, query: Any, axis: int) -> Any:
    """Along one axis, from the query to LANES points of a leaf."""
    return load(address(first, axis * stride)) - query[axis]


@inline
def gap_to_box(box: Any, d: int, query: Any, axis: int) -> float:
    """Along one axis, from the query to the nearest point of a box."""
    return min(max(query[axis], box[axis]), box[d + axis]) - query[axis]


@inline
def gap_across_box(box: Any, d: int, query: Any, axis: int) -> float:
    """Along one axis, from the query to the farthest corner of a box."""
    return max(query[axis] - box[axis], box[d + axis] - query[axis])


point_keys = key_from(gaps_to_points)
box_key = key_from(gap_to_box)
far_corner_key = key_from(gap_across_box)


@inline
def key_slack(d: int, p: float) -> float:
    """The most, as a factor, by which a key can differ from the one that the exact distance implies."""
    if p == 1 or p == math.inf:
        return 1.0
    if p == 2:
        return 1 + (d + 4) * 2.0**-50
    # The last term allows for gaps so small beside the largest that their logarithm is cut off.
    return 2.0 ** (2 * ROUGH_ERROR + (2 * ROUGH_ERROR + 2 * d * 2.0 ** (-1000 * min(p, 1.0))) / p)


@inline
def key_limit(distance: float, p: float, slack: float) -> float:
    """A point with a key above this is certainly farther than `distance`."""
    key = distance * distance if p == 2 else distance
    return (key + 2 * SMALLEST_SAFE_SQUARES) * slack


@inline
def key_surely_within(distance: float, p: float, slack: float) -> float:
    """A point with a key of at most this is certainly within `distance`."""
    key = distance * distance if p == 2 else distance
    return min(key, 1e308) / slack - 2 * SMALLEST_SAFE_SQUARES


@inline
def exact_distance(key: float, point: Any, stride: int, query: Any, d: int, p: float) -> float:
    """What `distances.lp_distance` gives, to the last bit, for a point whose key is known."""
    if p == 2 and SMALLEST_SAFE_SQUARES <= key < math.inf:
        return math.sqrt(key)
    if p == 1 or p == math.inf:
        return key
    return in_units_of_largest_gap(point, stride, query, d, p)


@helper
def in_units_of_largest_gap(point: Any, stride: int, query: Any, d: int, p: float) -> float:
    """The Lp distance, computed so that no power can overflow."""
    largest = 0.0
    for axis in range(d):
        largest = max(largest, abs(point[axis * stride] - query[axis]))
    if largest == 0 or largest == math.inf:
        return largest
    total = 0.0
    for axis in range(d):
        ratio = abs(point[axis * stride] - query[axis]) / largest
        total += ratio * ratio if p == 2 or ratio == 1 else ratio**p
    return largest * (math.sqrt(total) if p == 2 else total ** (1 / p))
