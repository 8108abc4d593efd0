"""Measuring many distances at once: by the kernels if they are loaded, else by NumPy, to the same bits."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..distances import BLOCK_CELLS, lp_distances, prepare, report, search_p
from ..progress import with_progress
from ..validation import Floats, Rows, as_points, check_columns, check_result_size, check_width, column_names
from . import blocks
from .fast import loader
from .fast.layout import LANES

# The coordinates that the kernel keeps in the cache.
TILE_COORDINATES = 2**12


def pairwise_distances(A: ArrayLike, B: ArrayLike, *, p: float = 2, metric: str = "minkowski") -> Floats:
    """The distance from each row of `A` to each row of `B`, with shape (len(A), len(B)).

    >>> pairwise_distances([[0, 0], [3, 0]], [[3, 4]])
    array([[5.],
           [4.]])
    """
    check_columns(B, "B", column_names(A))
    first, second = as_points(A, "A"), as_points(B, "B")
    check_width(second, "B", first.shape[1], "A")
    p = search_p(p, metric, first.shape[1])
    check_result_size(8 * len(first) * len(second), f"{len(first):,} x {len(second):,} distances")
    first, second = prepare(first, metric, "A"), prepare(second, metric, "B")
    result = np.empty((len(first), len(second)))
    each = second.size * coordinate_cost(p)
    if has_kernel(p):
        loader.load_to_gain(len(first) * each)
    spans = blocks.spans(
        len(first), min(int(blocks.BLOCK_COST / each), max(64, 8 * BLOCK_CELLS // len(second)))
    )
    for span in with_progress(spans, len(spans), "Measuring"):
        result[span] = report(measure_all(first[span], second, p, result[span]), metric)
    return result


def has_kernel(p: float) -> bool:
    """Whether a power is cheap enough at this p for a compiled loop to beat NumPy."""
    return p in (1, 2, math.inf)


def coordinate_cost(p: float) -> float:
    """Roughly how many nanoseconds NumPy takes for each coordinate of a distance."""
    return 1 if has_kernel(p) else 20


def measure_all(queries: Floats, points: NDArray[Any], p: float, out: Floats) -> Floats:
    """Fill `out` with the Lp distance from each query to each point, and return it."""
    (n, d), points = points.shape, np.ascontiguousarray(points, dtype=np.float64)
    if loader.is_loaded() and has_kernel(p) and n >= LANES:
        tile = np.empty(d * LANES * (TILE_COORDINATES // (LANES * d) | 1))
        loader.kernels().measure_all(np.ascontiguousarray(queries), points, d, float(p), out, tile)
        return out
    for tile_span in blocks.spans(n, max(256, min(BLOCK_CELLS // 4, 4 * BLOCK_CELLS // d))):
        by_axis = points[tile_span].T.copy()[:, None, :]
        for span in blocks.spans(len(queries), BLOCK_CELLS // by_axis.shape[2]):
            out[span, tile_span] = lp_distances(queries[span].T[:, :, None], by_axis, p)
    return out


def measure_pairs(queries: Floats, which: Rows, points: NDArray[Any], rows: Rows) -> Floats:
    """The Euclidean distance from each queries[which[i]] to points[rows[i]]."""
    distances, d = np.empty(len(rows)), points.shape[1]
    for span in blocks.spans(len(rows), max(32, BLOCK_CELLS // d)):
        gaps = queries.take(which[span], axis=0)
        with np.errstate(over="ignore"):
            gaps -= points.take(rows[span], axis=0)
        distances[span] = lp_distances(gaps.T, np.zeros((d, 1)), 2)
    return distances
