"""Keeping the points that may be among a query's k nearest.

A heap costs a wrongly guessed branch for nearly every arrival. So arrivals are only appended to a shortlist.
Now and then the limit is lowered and the list is trimmed, and it is sorted once, at the end.
"""

import math
from typing import Any, NamedTuple

from numba import int32, intp

from .duplicates import follow_chains, has_duplicates
from .layout import LANES, LEAF_SIZE, NO_ROW, Tree
from .machinery.jit import address, helper, inline, inline_source, short_loops, view
from .machinery.lanes import (
    as_floats,
    at_most,
    count_bits,
    first_bits,
    lane_numbers,
    load,
    lowest_bit,
    smallest,
    store,
    where_below,
)
from .metric import Metric, exact_distance, key_of, upper_bound
from .sorting import count_below, precedes, quickselect, sort

# Up to this k, few of the nearest share a lane.
FEW_NEIGHBOURS = 11
# A point's location is its leaf's number times 2**32, plus its position in `tree.rows`.
POSITION = 0xFFFFFFFF


class Shortlist(NamedTuple):
    """Where one query keeps its candidates, and where the k best of them end up."""

    k: int
    radius: float
    keys: Any
    locations: Any
    spare: Any
    distances: Any
    rows: Any


class Progress(NamedTuple):
    """How a search stands."""

    limit: float  # The reach, as a key: no point with a larger key can be among the k nearest.
    length: int  # Candidates on the shortlist.
    trim_at: int  # The length at which it is next trimmed.
    found: int  # Neighbours that have been moved from it to the result.


@inline_source
def offer(keys: Any, leaf: int, best: Shortlist, progress: Progress, tree: Tree, metric: Metric) -> Progress:
    """Given the keys of a leaf's points, list those within the limit. Trim the list if it is due."""
    limit, length, trim_at, found = progress
    start, count, k = intp(tree.nodes[leaf].start), tree.nodes[leaf].stop - tree.nodes[leaf].start, best.k
    if k <= count and (k == 1 or limit == math.inf):  # A limit from the leaf itself keeps the list short.
        limit = min(limit, upper_bound(about_kth(keys, count, k, best.spare), metric))
    chosen = all_at_most(keys, count, limit)
    while chosen:
        lane, chosen = lowest_bit(chosen), chosen & (chosen - 1)
        best.keys[length], best.locations[length] = keys[lane], (leaf << 32) + start + lane
        length += 1
    if length >= (trim_at if limit < math.inf else k):
        limit = min(limit, upper_bound(about_kth(best.keys, length, k, best.spare), metric))
        length = trim(best, length, limit)
        trim_at = length + 2 + k // 2
    return Progress(limit, length, trim_at, found)


@inline
def should_merge(best: Shortlist, progress: Progress, tree: Tree) -> bool:
    """Whether the list is filling up with ties, or its duplicates are likely to make up the first k rows."""
    if progress.length > 2 * best.k + LEAF_SIZE:
        return True
    return progress.length * len(tree.next_equal) >= best.k * len(tree.rows) and progress.found < best.k


@inline_source
def merge(best: Shortlist, progress: Progress, tree: Tree, query: Any, metric: Metric) -> Progress:
    """Measure the candidates exactly, and empty the list into the result, which keeps the k best in order."""
    k, found = best.k, progress.found
    count: Any = intp(0)  # numba would compile the sort a second time for a literal 0.
    distances, rows = best.keys, view(best.locations, int32)  # Each overwrites an entry that has been read.
    reach, last_row = (best.distances[k - 1], best.rows[k - 1]) if found == k else (best.radius, NO_ROW)
    for entry in range(progress.length):
        leaf, position = best.locations[entry] >> 32, best.locations[entry] & POSITION
        distances[count] = exact_distance(best.keys[entry], tree, leaf, position, query, metric)
        rows[count] = tree.rows[position]
        count += precedes(distances[count], rows[count], reach, last_row)
    if count:
        if count + found > 1:
            distances, rows, count = sort_with_found(best, count, found)
        if has_duplicates(tree):
            found = follow_chains(distances, rows, count, tree.next_equal, k, best.distances, best.rows)
        else:
            found = min(count, k)
            for entry in range(found):
                best.distances[entry], best.rows[entry] = distances[entry], rows[entry]
    reach = best.distances[k - 1] if found == k else best.radius
    return Progress(min(progress.limit, upper_bound(key_of(reach, metric), metric)), 0, k, found)


@helper
def sort_with_found(best: Shortlist, count: int, found: int) -> tuple[Any, Any, int]:
    """Sort the list's distances and rows, with those found before. Any past the k-th may be dropped."""
    short_loops()
    distances, rows = best.keys, view(best.locations, int32)
    for entry in range(found):
        distances[count + entry], rows[count + entry] = best.distances[entry], best.rows[entry]
    count += found
    if count > 2 * best.k + 8:
        quickselect(distances, rows, count, best.k)
        count = best.k
    distances, rows = sort(distances, rows, count, best.spare)
    return distances, rows, count


@inline
def all_at_most(keys: Any, count: int, limit: float) -> int:
    """A bit for each of up to 64 keys, set if it is within the limit."""
    short_loops()
    chosen = 0
    for first in range(0, count, LANES):
        chosen |= at_most(load(address(keys, first)), limit) << first
    return chosen & first_bits(count)


@inline
def trim(best: Shortlist, length: int, limit: float) -> int:
    """Keep only the candidates within the limit. Return the new length."""
    short_loops()
    kept = 0
    for entry in range(length):
        key = best.keys[kept] = best.keys[entry]
        best.locations[kept] = best.locations[entry]
        kept += key <= limit
    return kept


@inline
def about_kth(keys: Any, count: int, k: int, spare: Any) -> float:
    """The k-th smallest of these keys, or a little more, found without sorting them."""
    lowest = minima(keys, count, 1.0)
    if k == 1:
        return smallest(lowest)
    if k <= FEW_NEIGHBOURS:  # The k-th smallest of the lanes' minima will do.
        store(spare, lowest)
        ranks = as_floats(count_below(spare, intp(LANES), lowest))
        return -smallest(where_below(ranks, k, 0.0 - lowest))
    # Try LANES evenly spaced limits at once, and take the lowest with k keys under it.
    low, high = smallest(lowest), -smallest(minima(keys, count, -1.0))
    step = (high - low) * (1 / LANES)
    under = as_floats(count_below(keys, count, low + (lane_numbers() + 1.0) * step))
    too_low = count_bits(at_most(under, k - 1))
    return low + (too_low + 1.0) * step if too_low < LANES and high < math.inf else high


@inline
def minima(keys: Any, count: int, sign: float) -> Any:
    """Lay the keys, times the sign, in rows of LANES. Return the smallest in each lane."""
    short_loops()
    last = (count - 1) & -LANES
    lowest = where_below(lane_numbers(), count - last, load(address(keys, last)) * sign)
    for first in range(0, last, LANES):
        lowest = min(lowest, load(address(keys, first)) * sign)
    return lowest
