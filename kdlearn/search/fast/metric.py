"""Distances in two steps: a cheap key rules most points out, and only the rest are measured exactly."""

import math
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numba import intp

from ...distances import SMALLEST_SAFE_SQUARES
from .layout import LANES, Table, Tree
from .machinery.jit import (
    address,
    helper,
    in_any_order,
    inline,
    seldom_called,
    short_loops,
    view,
)
from .machinery.lanes import (
    at_most,
    first_bits,
    from_high_bits,
    high_bits,
    lane_numbers,
    load,
    load_at,
    load_every,
    lowest_bit,
    store,
)

# The kinds of key: the squared distance (p = 2), the distance (p = 1, p = inf), or a close guess (any p).
SQUARES, SUM, LARGEST, ESTIMATE = range(4)

# The estimates of log2(x) and of 2**x are each within this much, in the exponent.
ROUGH_ERROR = 3e-4
# They take any smaller number to be this.
TINY = 2.0**-1000
LARGEST_FLOAT = sys.float_info.max


class Metric(NamedTuple):
    """How to measure. A key is what the distance implies, to within a factor and then an absolute error."""

    d: int
    p: float
    kind: int
    error_factor: float
    absolute_error: float


@inline
def metric_for(d: int, p: float, squares_are_safe: bool) -> Metric:
    """The cheapest kind of key that serves."""
    if p == 2 and squares_are_safe:
        return Metric(d, p, SQUARES, 1 + (d + 4) * 2.0**-50, 2 * SMALLEST_SAFE_SQUARES)
    if p == 1 or p == math.inf:
        return Metric(d, p, SUM if p == 1 else LARGEST, 1.0, 0.0)
    # The last term allows for gaps so small beside the largest that their logarithm is cut off.
    error = 2 * ROUGH_ERROR + (2 * ROUGH_ERROR + 2 * d * TINY ** min(p, 1.0)) / p
    return Metric(d, p, ESTIMATE, 2.0**error, TINY * d ** (1 / p))


@inline
def rough_power(x: Any, exponent: float) -> Any:
    """About x**exponent, in each lane, many times sooner than `**`.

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


@helper
def estimates(lows: Any, highs: Any, stride: int, query: Any, d: int, p: float, largest: Any) -> Any:
    """Close to the Lp distances, given the largest gaps. A point is a box whose lows are its highs."""
    seldom_called()
    short_loops()
    scale, total = 1.0 / max(largest, TINY), min(largest, 0.0)
    whole = int(p) if p <= 16 and p == int(p) else 0
    for axis in range(d):
        power = ratio = box_gaps(lows, highs, stride, query, axis) * scale
        if whole == 0:
            power = rough_power(ratio, p)
        for _ in range(whole - 1):
            power = power * ratio
        total = total + power
    return largest * rough_power(max(total, 1.0), 1 / p)


@inline
def box_gaps(lows: Any, highs: Any, stride: int, query: Any, axis: int) -> Any:
    """Along one axis, from the query to each box. Swap lows and highs for the gaps to their far sides."""
    below, above = load(address(lows, axis * stride)), load(address(highs, axis * stride))
    return max(max(below - query[axis], query[axis] - above), 0.0)


@inline
def point_gaps(points: Any, _: Any, stride: int, query: Any, axis: int) -> Any:
    """Along one axis, from the query to each point."""
    return abs(load(address(points, axis * stride)) - query[axis])


def keys_from(gaps: Callable[..., Any]) -> Callable[..., Any]:
    """The function that folds these gaps over the axes, in order, into LANES keys."""

    @inline
    def keys(lows: Any, highs: Any, stride: int, query: Any, metric: Metric) -> Any:
        short_loops()
        total = gaps(lows, highs, stride, query, intp(0))
        if metric.kind == SQUARES:
            total = total * total
            for axis in range(1, metric.d):
                gap = gaps(lows, highs, stride, query, axis)
                total = total + gap * gap
        elif metric.kind == SUM:
            for axis in range(1, metric.d):
                total = total + gaps(lows, highs, stride, query, axis)
        else:
            for axis in range(1, metric.d):
                total = max(total, gaps(lows, highs, stride, query, axis))
            if metric.kind == ESTIMATE:
                total = estimates(lows, highs, stride, query, metric.d, metric.p, total)
        return total

    return keys


box_keys, point_keys = keys_from(box_gaps), keys_from(point_gaps)


@inline
def key_of(distance: float, metric: Metric) -> float:
    """The key that a distance implies."""
    return distance * distance if metric.kind == SQUARES else distance


@inline
def upper_bound(key: float, metric: Metric) -> float:
    """Any point with a key above it is certainly farther than one with this key."""
    return (key + 2 * metric.absolute_error) * metric.error_factor * metric.error_factor


@inline
def lower_bound(key: float, metric: Metric) -> float:
    """Any point with a key up to it is certainly no farther than one with this key."""
    return min(key, 1e308) / metric.error_factor - metric.absolute_error


@inline
def exact_distance(key: float, tree: Tree, leaf: int, position: int, query: Any, metric: Metric) -> float:
    """What `distances.lp_distance` gives, to the last bit, for a leaf's point whose key is known."""
    if metric.kind == SQUARES and SMALLEST_SAFE_SQUARES <= key < math.inf:
        return math.sqrt(key)
    if metric.kind == SUM or metric.kind == LARGEST:
        return key
    node = tree.nodes[leaf]
    point = address(tree.coordinates, node.start * (metric.d - 1) + position)
    return lp_distance(point, node.stop - node.start, query, metric.d, metric.p)


@helper
def lp_distance(point: Any, stride: int, query: Any, d: int, p: float) -> float:
    """The steps of `distances.lp_distance`, for a point whose coordinates are `stride` apart."""
    seldom_called()
    short_loops()
    largest = squares = 0.0
    for axis in range(d):
        gap = abs(point[axis * stride] - query[axis])
        largest, squares = max(largest, gap), squares + gap * gap
    if p == 2 and SMALLEST_SAFE_SQUARES <= squares < math.inf:
        return math.sqrt(squares)
    if largest == 0 or largest == math.inf:
        return largest
    total = 0.0
    for axis in range(d):
        ratio = abs(point[axis * stride] - query[axis]) / largest
        total += ratio * ratio if p == 2 or ratio == 1 else ratio**p
    return largest * (math.sqrt(total) if p == 2 else total ** (1 / p))


def measure_all(queries: Any, points: Any, d: int, p: float, distances: Any, tile: Any) -> None:
    """A kernel: the table of all distances, for p = 1, 2 or inf and at least LANES points.

    The points pass through `tile` a few at a time, arranged like a leaf. It has room for LANES or more.
    """
    short_loops()
    n, m = len(points) // d, len(queries) // d
    width = min(n, len(tile) // d)
    for next_point in range(0, n, width):
        start = min(next_point, n - width)  # The last few overlap those before, to fill the lanes.
        for next_column in range(0, width, LANES):
            column = min(next_column, width - LANES)
            for axis in range(d):
                store(
                    address(tile, axis * width + column),
                    load_every(address(points, (start + column) * d + axis), d),
                )
        for row in range(0, m, 2):  # Two queries share each load, or memory could not keep up.
            other = min(row + 1, m - 1)
            for next_column in range(0, width, LANES):
                column = min(next_column, width - LANES)
                some, out = address(tile, column), address(distances, start + column)
                first, second = address(queries, row * d), address(queries, other * d)
                a, b = two_keys(some, width, first, second, d, p)
                store_distances(a, some, width, first, d, p, address(out, row * n))
                store_distances(b, some, width, second, d, p, address(out, other * n))


@inline
def store_distances(keys: Any, points: Any, stride: int, query: Any, d: int, p: float, out: Any) -> None:
    """Store the distances that these keys stand for. A square that is out of range is measured again."""
    short_loops()
    store(out, np.sqrt(keys) if p == 2 else keys)
    unsafe = (at_most(keys, SMALLEST_SAFE_SQUARES) | ~at_most(keys, LARGEST_FLOAT)) & first_bits(LANES)
    while p == 2 and unsafe:
        lane, unsafe = lowest_bit(unsafe), unsafe & (unsafe - 1)
        out[lane] = lp_distance(address(points, lane), stride, query, d, p)


@helper
def two_keys(points: Any, stride: int, first: Any, second: Any, d: int, p: float) -> Any:
    """`point_keys` for two queries at once, at p = 1, 2 or inf."""
    seldom_called()
    short_loops()
    a = b = lane_numbers() * 0.0
    if p == 2:
        for axis in range(d):
            x = load(address(points, axis * stride))
            a, b = a + (x - first[axis]) * (x - first[axis]), b + (x - second[axis]) * (x - second[axis])
    else:
        for axis in range(d):
            x = load(address(points, axis * stride))
            g, h = abs(x - first[axis]), abs(x - second[axis])
            a, b = (a + g, b + h) if p == 1 else (max(a, g), max(b, h))
    return a, b


@helper
def measure_rows(table: Table, rows: Any, count: int, query: Any, p: float, out: Any, spare: Any) -> None:
    """What `distances.lp_distance` gives for some rows, at p = 1 or 2. `out` needs LANES of padding."""
    short_loops()
    d, starts = table.d, view(spare, intp)
    for first in range(0, count, LANES // 2):
        for lane in range(LANES // 2):
            starts[lane] = d * rows[min(first + lane, count - 1)]
        if len(table.singles):
            store(address(out, first), keys_at(table.singles, starts, query, d, p))
        else:
            store(address(out, first), keys_at(table.doubles, starts, query, d, p))
    for entry in range(count if p == 2 else 0):
        if SMALLEST_SAFE_SQUARES <= out[entry] < math.inf:
            out[entry] = math.sqrt(out[entry])
        else:
            for axis in range(d):
                spare[axis] = coordinate(table, rows[entry], axis)
            out[entry] = lp_distance(spare, intp(1), query, d, p)


@inline
def keys_at(points: Any, starts: Any, query: Any, d: int, p: float) -> Any:
    """The keys at p = 1 or 2 of the rows that start at these places, one to a lane, added in order."""
    short_loops()
    total = lane_numbers() * 0.0
    if p == 2:
        for axis in range(d):
            gap = load_at(address(points, axis), starts) - query[axis]
            total = total + gap * gap
    else:
        for axis in range(d):
            total = total + abs(load_at(address(points, axis), starts) - query[axis])
    return total


@in_any_order
def rough_keys(table: Table, rows: Any, count: int, query: Any, p: float, out: Any) -> None:
    """The keys of some rows at p = 1 or 2, right but for rounding. Adding in any order is much quicker."""
    for entry in range(count):
        row, total = rows[entry], 0.0
        for axis in range(table.d):
            gap = coordinate(table, row, axis) - query[axis]
            total += gap * gap if p == 2 else abs(gap)
        out[entry] = total


@inline
def coordinate(table: Table, row: int, axis: int) -> float:
    """One coordinate, as float64."""
    return table.singles[row * table.d + axis] if len(table.singles) else table.doubles[row * table.d + axis]
