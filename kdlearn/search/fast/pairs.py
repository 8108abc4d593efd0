"""Kernels that use the tree's distances without the tree."""

import sys
from typing import Any

import numpy as np
from numba import intp

from ...distances import SMALLEST_SAFE_SQUARES
from .jit import address, first_bits, short_loops
from .lanes import at_most, store
from .layout import LANES
from .metric import SQUARES, lp_distance, metric_for, point_keys

LARGEST_FLOAT = sys.float_info.max


def measure_pairs(first: Any, first_rows: Any, second: Any, second_rows: Any, distances: Any) -> None:
    """The Euclidean distances between listed rows of two tables, for ranking `ProductScan`'s shortlist."""
    d = first.shape[1]
    for pair in range(len(distances)):
        a, b = address(first, first_rows[pair] * d), address(second, second_rows[pair] * d)
        distances[pair] = lp_distance(a, intp(1), b, d, 2.0)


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
