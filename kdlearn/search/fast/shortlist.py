"""The points that may be among a query's k nearest.

Keeping k neighbours in order as they arrive costs a wrongly guessed branch for each. So arrivals are only
appended to a shortlist. Now and then the limit is tightened, and the list is sorted once, at the end.
"""

import math
from typing import Any

from numba import intp

from .jit import address, first_bits, inline, lowest_bit, short_loops, spliced
from .lanes import at_most, load
from .layout import LANES, NO_ROW, POSITION, Shortlist, Tree
from .limits import LISTED, safe_limit
from .metric import Metric, exact_distance
from .repeats import follow_chains, rows_between
from .sorting import precedes, sort, thin_out


@spliced
def consider(
    shortlist: Shortlist, length: int, due: int, limit: float, leaf: Any, tree: Tree, metric: Metric
) -> tuple[int, int, float]:
    """Add a measured leaf's hopeful points, and trim the list if it is due. Return length, due and limit."""
    keys, count, first_spot = leaf
    k = needed = shortlist.k
    start = first_spot & POSITION
    if tree.has_repeats:  # Fewer than k places should do, to judge by this leaf.
        needed = 1 + int((k - 1) * count / rows_between(tree, start, start + count))
    if needed <= count and (k == 1 or limit == math.inf):  # A limit from the leaf alone keeps the list short.
        limit = min(limit, safe_limit(keys, count, start, needed, shortlist, tree, metric))
        due = 2 * needed + 2
    length = append(shortlist, length, keys, all_at_most(keys, count, limit), first_spot)
    if length >= (due if limit < math.inf else needed):
        needed = min(needed, length)
        limit = min(limit, safe_limit(shortlist.keys, length, intp(LISTED), needed, shortlist, tree, metric))
        length = drop_beyond(shortlist, length, limit)
        due = length + 2 + needed // 2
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
    reach, last_row = (distances[k - 1], rows[k - 1]) if found == k else (radius, NO_ROW)
    count = 0
    for entry in range(length):
        leaf, position = spots[entry] >> 32, spots[entry] & POSITION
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
    if tree.has_repeats:
        return follow_chains(in_order, their_rows, count, tree.next_equal, k, distances, rows)
    for entry in range(min(count, k)):
        distances[entry], rows[entry] = in_order[entry], their_rows[entry]
    return min(count, k)
