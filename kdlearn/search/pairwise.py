"""The table of all distances between two sets of points."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..distances import BLOCK_CELLS, lp_distances, prepare, report, search_p
from ..progress import with_progress
from ..validation import Floats, as_points, check_columns, check_result_size, check_width, column_names
from .fast.cache import kernels
from .fast.layout import LANES
from .fast.price import kernels_earned

# For the kernel: the coordinates to compare between two chances to hear Ctrl-C, and to keep in the cache.
MOST_COORDINATES, TILE_COORDINATES = 2**27, 2**12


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
    (n, d), result = second.shape, np.empty((len(first), len(second)))
    if compiled := p in (1, 2, math.inf) and n >= LANES and kernels_earned(1e-9 * result.size * (d + 2)):
        step = max(1, min(MOST_COORDINATES // second.size, max(64, 8 * BLOCK_CELLS // n)))
        tile = np.empty((d, min(n, LANES * (TILE_COORDINATES // (LANES * d) | 1))))
    else:
        step, columns = max(1, BLOCK_CELLS // n), second.T.copy()
    starts = range(0, len(first), step)
    for start in with_progress(starts, len(starts), "Measuring"):
        block, lengths = first[start : start + step], result[start : start + step]
        if compiled:
            kernels().measure_all(block, second, p, lengths, tile)
        else:
            lengths = lp_distances(block.T[:, :, None], columns[:, None, :], p)
        result[start : start + step] = report(lengths, metric)
    return result
