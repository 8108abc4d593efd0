"""Kernels that use the tree's distances without the tree."""

import math
import sys
from typing import Any

import numpy as np
from numba import intp

from ...distances import SMALLEST_SAFE_SQUARES
from .jit import address, first_bits, inline, short_loops
from .lanes import at_most, store
from .layout import LANES
from .metric import SQUARES, lp_distance, metric_for, point_keys

LARGEST_FLOAT = sys.float_info.max


def measure_pairs(first: Any, first_rows: Any, second: Any, second_rows: Any, distances: Any) -> None:
    """The Euclidean distances between listed rows of two tables, for ranking `ProductScan`'s shortlist."""
    short_loops()
    d, last = first.shape[1], len(distances) - 1
    for pair in range(0, last + 1, 4):  # Each sum must wait for its last term, so four take turns.
        i, j, k, m = four = pair, min(pair + 1, last), min(pair + 2, last), min(pair + 3, last)
        (a, b, c, e), (s, t, u, v) = rows_of(first, first_rows, four), rows_of(second, second_rows, four)
        w = x = y = z = 0.0
        for axis in range(d):
            w, x = w + squared_gap(a, s, axis), x + squared_gap(b, t, axis)
            y, z = y + squared_gap(c, u, axis), z + squared_gap(e, v, axis)
        distances[i], distances[j], distances[k], distances[m] = w, x, y, z
    for pair in range(last + 1):
        if SMALLEST_SAFE_SQUARES <= distances[pair] <= LARGEST_FLOAT:
            distances[pair] = math.sqrt(distances[pair])
        else:
            a, s = address(first, d * first_rows[pair]), address(second, d * second_rows[pair])
            distances[pair] = lp_distance(a, intp(1), s, d, 2.0)


@inline
def rows_of(table: Any, rows: Any, four: Any) -> Any:
    """Where four of the listed rows start."""
    (i, j, k, m), (_, d) = four, table.shape
    return (
        address(table, d * rows[i]), address(table, d * rows[j]),
        address(table, d * rows[k]), address(table, d * rows[m]),
    )  # fmt: skip


@inline
def squared_gap(point: Any, other: Any, axis: int) -> float:
    """One term of a squared distance."""
    gap = point[axis] - other[axis]
    return gap * gap


def measure_all(queries: Any, points: Any, p: float, distances: Any, tile: Any) -> None:
    """Fill in every distance, for p = 1, 2 or inf and at least LANES points.

    The points pass through `tile` a few at a time, arranged like a leaf. It has d rows, and a number of
    columns from LANES to the number of points.
    """
    short_loops()
    (n, d), width = points.shape, tile.shape[1]
    metric = metric_for(d, p, p == 2)
    for next_point in range(0, n, width):
        start = min(next_point, n - width)  # The last few overlap those before, to fill the lanes.
        for column in range(width):
            for axis in range(d):
                tile[axis, column] = points[start + column, axis]
        for row in range(len(queries)):
            query = address(queries, row * d)
            for next_column in range(0, width, LANES):
                column = min(next_column, width - LANES)
                some, out = address(tile, column), address(distances, row * n + start + column)
                keys = point_keys(some, some, width, query, metric)
                store(out, np.sqrt(keys) if metric.kind == SQUARES else keys)
                safe = at_most(keys, LARGEST_FLOAT) & ~at_most(keys, SMALLEST_SAFE_SQUARES)
                if metric.kind == SQUARES and safe != first_bits(LANES):
                    for lane in range(LANES):
                        if not safe >> lane & 1:
                            out[lane] = lp_distance(address(some, lane), width, query, d, p)
