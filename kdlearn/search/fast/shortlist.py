"""The points that may be among a query's k nearest.

Keeping k neighbours in order as they arrive costs a wrongly guessed branch for each. So arrivals are only
appended to a shortlist. Now and then the limit is tightened, and the list is sorted once, at the end.
"""

import math
from typing import Any, NamedTuple

from numba import intp

from .coarse import count_under, where_under
from .jit import address, first_bits, inline, lowest_bit, short_loops, spliced
from .lanes import at_most, first_lanes, lane_numbers, load, smallest, store
from .layout import LANES, MAX_POINTS, Tree
from .metric import Metric, beyond, exact_distance
from .sorting import count_below, precedes, sort, thin_out

# Up to this k, few of the nearest share a lane.
FEW_NEIGHBOURS = 11


class Shortlist(NamedTuple):
    """Where a search keeps its candidates, and where their exact distances and rows end up."""

    k: int
    keys: Any
    spots: Any  # A leaf's number in the upper 32 bits, and a position in `rows` in the lower.
    spare: Any
    distances: Any
    rows: Any


@spliced
def consider(
    shortlist: Shortlist, length: int, due: int, limit: float, leaf: Any, metric: Metric
) -> tuple[int, int, float]:
    """Add a measured leaf's hopeful points, and trim the list if it is due. Return length, due and limit."""
    keys, count, size, first_spot = leaf
    k = shortlist.k
    if k <= count and (k == 1 or limit == math.inf):  # The leaf alone gives a limit, before any is listed.
        limit, due = min(limit, kth_limit(keys, count, k, metric, shortlist.spare)), 2 * k + 2
    chosen = all_at_most(keys, count, limit)
    # Of an oversized leaf's equal points, only the first k can matter.
    for copy in range(min(size, k) if count < size and chosen else 1):
        length = append(shortlist, length, keys, chosen, first_spot + copy)
    if length >= due:
        limit = min(limit, kth_limit(shortlist.keys, length, k, metric, shortlist.spare))
        length = drop_beyond(shortlist, length, limit)
        due = max(k, length) + 2 + k // 2
    return length, due, limit


@inline
def all_at_most(keys: Any, count: int, limit: float) -> int:
    """A bit for each of up to 64 keys, set if it is within the limit."""
    short_loops()
    chosen = 0
    for first in range(0, count, LANES):
        chosen |= at_most(load(address(keys, first)), limit) << first
    return chosen & first_bits(count)


@inline
def minima(keys: Any, count: int, sign: float) -> Any:
    """Lay the keys, times the sign, in rows of LANES. Return the smallest in each lane."""
    short_loops()
    last = (count - 1) & -LANES
    lowest = first_lanes(load(address(keys, last)) * sign, count - last)
    for first in range(0, last, LANES):
        lowest = min(lowest, load(address(keys, first)) * sign)
    return lowest


@inline
def append(shortlist: Shortlist, length: int, keys: Any, chosen: int, first_spot: int) -> int:
    """Add the points whose bits are set in `chosen`. Return the new length."""
    short_loops()
    while chosen:
        lane = lowest_bit(chosen)
        chosen &= chosen - 1
        shortlist.keys[length], shortlist.spots[length] = keys[lane], first_spot + lane
        length += 1
    return length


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
def drop_beyond(shortlist: Shortlist, length: int, limit: float) -> int:
    """Keep only the candidates within the limit. Return the new length."""
    short_loops()
    keys, spots = shortlist.keys, shortlist.spots
    kept = 0
    for position in range(length):
        key = keys[kept] = keys[position]
        spots[kept] = spots[position]
        kept += key <= limit
    return kept


@spliced
def settle(
    shortlist: Shortlist, length: int, found: int, radius: float, tree: Tree, query: Any, metric: Metric
) -> int:
    """Measure the candidates exactly, and merge them with the `found` neighbours. Return how many now."""
    short_loops()
    k, keys, spots, spare, distances, rows = shortlist
    reach, last_row = (distances[k - 1], rows[k - 1]) if found == k else (radius, MAX_POINTS)
    count = 0
    for entry in range(length):
        leaf, position = spots[entry] >> 32, spots[entry] & 0xFFFFFFFF
        keys[count] = exact_distance(keys[entry], tree, leaf, position, query, metric)
        spots[count] = tree.rows[position]
        count += precedes(keys[count], spots[count], reach, last_row)
    if count == 0:
        return found
    for entry in range(found):
        keys[count + entry], spots[count + entry] = distances[entry], rows[entry]
    count += found
    if count > 2 * k + 8:
        count = thin_out(keys, spots, count, k)
    in_order, their_rows = sort(keys, spots, count, spare)
    for entry in range(min(count, k)):
        distances[entry], rows[entry] = in_order[entry], their_rows[entry]
    return min(count, k)
