"""Finding how far out the k-th neighbour can be, from keys in no order and without sorting them."""

import math
from typing import Any

from numba import intp

from .coarse import count_under, where_under
from .jit import address, first_bits, inline, lowest_bit, short_loops
from .lanes import at_most, first_lanes, lane_numbers, load, smallest, store
from .layout import LANES, POSITION, Shortlist, Tree
from .metric import Metric, beyond
from .repeats import rows_between
from .sorting import count_below

# Up to this k, few of the nearest share a lane.
FEW_NEIGHBOURS = 11
# In place of a leaf's start: these keys are the shortlist's own.
LISTED = -1


@inline
def safe_limit(
    keys: Any, count: int, start: int, needed: int, shortlist: Shortlist, tree: Tree, metric: Metric
) -> float:
    """A limit that spares the k nearest rows, or inf if these keys stand for fewer.

    `needed` is how many keys that should take: k, unless the tree has repeats. Then it is only a guess.
    """
    short_loops()
    while True:
        limit = kth_limit(keys, count, needed, metric, shortlist.spare)
        if needed >= shortlist.k:
            return limit
        spared = rows = 0
        for first in range(0, count, LANES):
            chosen = at_most(load(address(keys, first)), limit) & first_bits(min(count - first, LANES))
            while chosen:
                entry, chosen = first + lowest_bit(chosen), chosen & (chosen - 1)
                position = shortlist.spots[entry] & POSITION if start == LISTED else start + entry
                spared, rows = spared + 1, rows + rows_between(tree, position, position + 1)
        if rows >= shortlist.k or spared == count:
            return limit if rows >= shortlist.k else math.inf
        needed = min(count, spared + 1 + spared // 4)


@inline
def kth_limit(keys: Any, count: int, k: int, metric: Metric, spare: Any) -> float:
    """A limit that spares the k nearest of these keys, and not many more."""
    lowest = minima(keys, count, 1.0)
    if k == 1:
        return beyond(smallest(lowest), metric)
    if k <= FEW_NEIGHBOURS:  # The k-th smallest of the lanes' minima will do.
        store(spare, lowest)
        best = where_under(count_below(spare, intp(LANES), lowest), k, lowest)
        return beyond(-smallest(0.0 - best), metric)
    # Try LANES evenly spaced limits at once, and take the lowest with k keys under it.
    low, high = smallest(lowest), -smallest(minima(keys, count, -1.0))
    step = (high - low) * (1 / LANES)
    too_low = count_under(count_below(keys, count, low + (lane_numbers() + 1.0) * step), k)
    return beyond(low + (too_low + 1.0) * step if too_low < LANES and high < math.inf else high, metric)


@inline
def minima(keys: Any, count: int, sign: float) -> Any:
    """Lay the keys, times the sign, in rows of LANES. Return the smallest in each lane."""
    short_loops()
    last = (count - 1) & -LANES
    lowest = first_lanes(load(address(keys, last)) * sign, count - last)
    for first in range(0, last, LANES):
        lowest = min(lowest, load(address(keys, first)) * sign)
    return lowest
