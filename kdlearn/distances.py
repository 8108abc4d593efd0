"""Lp and cosine distances.

Every sum runs over the axes in order, in float64, and every power is the C library's `pow`. So plain Python,
NumPy and the compiled kernels all report the same bits.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .validation import (
    Floats,
    as_point,
    check_choice,
    check_columns,
    check_p,
    check_width,
    column_names,
)

# The metrics that have a p of their own, under scikit-learn's names. Cosine is Euclidean among unit vectors.
_OWN_P = {
    "cosine": 2.0,
    **dict.fromkeys(["euclidean", "l2"], 2.0),
    **dict.fromkeys(["manhattan", "cityblock", "l1"], 1.0),
    **dict.fromkeys(["chebyshev", "infinity"], math.inf),
}
METRICS = ("minkowski", *_OWN_P)

# Below this, a sum of squares may have lost its smaller terms to underflow.
SMALLEST_SAFE_SQUARES = 2.0**-900
# Small enough that a block and its temporaries stay in the processor's cache.
BLOCK_CELLS = 2**15


def distance(a: ArrayLike, b: ArrayLike, *, p: float = 2, metric: str = "minkowski") -> float:
    """The distance between two points.

    `p` is any number above 0, or inf. `metric="cosine"` gives 1 - cos(angle). Like "euclidean", "manhattan"
    and "chebyshev", it does not use `p`.

    >>> distance([0, 0], [3, 4]), distance([0, 0], [3, 4], p=1)
    (5.0, 7.0)
    """
    check_columns(b, "b", column_names(a))
    first, second = as_point(a, "a"), as_point(b, "b")
    check_width(second, "b", len(first), "a")
    p = search_p(p, metric, len(first))
    first, second = prepare(first, metric, "a"), prepare(second, metric, "b")
    return float(report(np.array(lp_distance(first.tolist(), second.tolist(), p)), metric))


def lp_distance(a: Sequence[float], b: Sequence[float], p: float) -> float:
    """The Lp distance between two points of plain floats, unchecked. Overflow gives inf."""
    total = 0.0
    if p == 2:
        for axis in range(len(a)):
            gap = a[axis] - b[axis]
            total += gap * gap
        if SMALLEST_SAFE_SQUARES <= total < math.inf:
            return math.sqrt(total)
    elif p == 1:
        for axis in range(len(a)):
            total += abs(a[axis] - b[axis])
        return total
    largest = 0.0
    for axis in range(len(a)):
        largest = max(largest, abs(a[axis] - b[axis]))
    if p == math.inf or largest == 0 or largest == math.inf:
        return largest
    # In units of the largest gap no power can overflow, and the total is at least 1.
    total = 0.0
    for axis in range(len(a)):
        ratio = abs(a[axis] - b[axis]) / largest
        total += ratio * ratio if p == 2 else ratio**p
    return largest * (math.sqrt(total) if p == 2 else total ** (1 / p))


def lp_distances(a: Floats, b: Floats, p: float) -> Floats:
    """`lp_distance` for arrays. Coordinates run along the first axis; the other axes broadcast."""
    with np.errstate(over="ignore", under="ignore", invalid="ignore"):
        if p == 1:
            return _fold(np.add, (np.abs(gap, out=gap) for gap in _gaps(a, b)))
        if p != 2:
            return _in_units_of_largest_gap(a, b, p)
        squares = _fold(np.add, (np.square(gap, out=gap) for gap in _gaps(a, b)))
        if squares.min() >= SMALLEST_SAFE_SQUARES and squares.max() < math.inf:
            return np.sqrt(squares, out=squares)
        unsafe = (squares < SMALLEST_SAFE_SQUARES) | (squares == math.inf)
        result = np.sqrt(squares, out=squares)
        a, b = (side[:, unsafe] for side in np.broadcast_arrays(a, b))
        result[unsafe] = _in_units_of_largest_gap(a, b, p)
        return result


def search_p(p: object, metric: str, width: int) -> float:
    """The checked exponent to search with."""
    if check_choice(metric, "metric", METRICS) == "minkowski":
        return check_p(p, width)
    check_p(p)
    return _OWN_P[metric]


def prepare(points: Floats, metric: str, name: str) -> Floats:
    """The points as a search sees them: as they are, or for cosine scaled to length 1."""
    if metric != "cosine":
        return points
    table = points.reshape(-1, points.shape[-1])
    units, step = np.empty(table.shape), max(1, BLOCK_CELLS // table.shape[1])
    for start in range(0, len(table), step):
        block = table[start : start + step]
        largest = np.abs(block).max(axis=1, keepdims=True)
        if not largest.all():
            raise ValueError(
                f"{name} has only zeros in row {start + largest.argmin()} (counting from 0). A zero vector "
                "has no direction, and so no cosine distance. Leave that row out, or use metric='minkowski'."
            )
        scale_to_length_one(block, largest, units[start : start + step])
    return units.reshape(points.shape)


@np.errstate(under="ignore")
def scale_to_length_one(block: NDArray[Any], largest: NDArray[Any], out: Floats) -> None:
    """Fill `out` with these rows' directions. `largest` is the column of each row's largest magnitude."""
    np.divide(block, largest, out=out, dtype=np.float64)
    squares = np.square(out)
    out /= np.sqrt(squares.sum(axis=1, keepdims=True))
    if squares.min() < 1e-150:
        # Smaller parts could give different chords one reported distance, which would upset the order.
        out *= np.abs(out) >= 1e-100


def report(lengths: Floats, metric: str) -> Floats:
    """The distances that a caller sees, from the Lp distances between prepared points."""
    if metric == "cosine":
        return lengths * lengths / 2
    if lengths.size and lengths.max() == math.inf:
        raise ValueError(
            "A distance overflows: it is above the largest float, about 1.8e308. "
            "Use a larger p, or divide the data by a constant."
        )
    return lengths


def search_radius(r: float, metric: str) -> float:
    """The largest Lp distance between prepared points that is reported as `r` or less."""
    if metric != "cosine":
        return r
    if r < SMALLEST_SAFE_SQUARES:
        return 0.0
    r = min(r, 3.0)
    chord = math.nextafter(math.sqrt(2 * r), math.inf)
    while chord * chord / 2 > r:
        chord = math.nextafter(chord, 0)
    return chord


def _gaps(a: Floats, b: Floats) -> Iterator[Floats]:
    """The differences, a slab of axes at a time: one axis of a large block, or all those of a small one."""
    step = max(1, BLOCK_CELLS // np.broadcast(a[0], b[0]).size)
    return (np.subtract(a[at : at + step], b[at : at + step], order="C") for at in range(0, len(a), step))


def _fold(combine: np.ufunc, slabs: Iterator[Floats]) -> Floats:
    total = None
    for slab in slabs:
        if total is not None:
            combine(total, slab[0], out=slab[0])
        if len(slab) == 1:
            total = slab[0]
        elif slab[0].size == 1:  # Along the fast axis in memory, and only there, `reduce` adds out of order.
            total = combine.accumulate(slab)[-1]
        else:
            total = combine.reduce(slab)
    assert total is not None
    return total


def _in_units_of_largest_gap(a: Floats, b: Floats, p: float) -> Floats:
    largest = _fold(np.maximum, (np.abs(gap, out=gap) for gap in _gaps(a, b)))
    if p == math.inf:
        return largest
    ratios = (np.abs(gap, out=gap) / largest for gap in _gaps(a, b))
    # NumPy's ** has faster routines for some processors and exponents, and they round differently.
    total = _fold(np.add, (np.square(ratio) if p == 2 else np.float_power(ratio, p) for ratio in ratios))
    factor = np.sqrt(total) if p == 2 else np.float_power(total, 1 / p)
    return np.where((largest == 0) | (largest == math.inf), largest, largest * factor)
