"""Equal points. When a table has many, the tree holds each place once, under its lowest row.

`next_equal` then chains the rows of each place together, in rising order. A search finds the nearest places,
and only at the end follows their chains. Queries on such a table often land right on a place, so the places
that hold several rows, the `shared` ones, are also kept in a hash table.
"""

from typing import Any

import numpy as np
from numba import int64, uint64

from .jit import address, helper, inline, prefetch, seldom_called, short_loops, spliced
from .layout import NO_ROW, Shortlist, Tree
from .planes import EARLY

# The odd number nearest to 2**64 divided by the golden ratio. Multiplying by it scatters bits well.
SCATTER = uint64(0x9E3779B97F4A7C15)


def chain_equal(points: Any, slots: Any, heads: Any, next_equal: Any, copies: Any) -> int:
    """Chain the equal points together, by way of a hash table in `slots`. Return how many places there are.

    `heads` gets the lowest row of each place, and `copies[head]` the length of its chain.
    """
    short_loops()
    n, d = points.shape
    table, first_slots, places = address(points, 0), address(heads, 0), 0
    for slot in range(len(slots)):
        slots[slot] = NO_ROW
    for row in range(n):  # In a pass of their own, many of these are worked out at once.
        first_slots[row] = scramble(address(table, d * row), d)
    for backwards in range(n):
        row = n - 1 - backwards
        prefetch(address(slots, first_slots[max(row - EARLY, 0)] * len(slots) >> 31))
        slot = find_slot(address(table, d * row), int64(first_slots[row]), table, d, slots)
        later = next_equal[row] = slots[slot]
        slots[slot], copies[row] = row, 1
        if later != NO_ROW:
            copies[row], copies[later] = copies[later] + 1, 0
    for row in range(n):
        heads[places] = row
        places += copies[row] > 0
    return places


@inline
def find_slot(point: Any, scrambled: int, table: Any, d: int, slots: Any) -> int:
    """The slot that holds a row of the table equal to this point, or else the empty one where it would go."""
    short_loops()
    slot = scrambled * len(slots) >> 31
    while slots[slot] != NO_ROW and not are_equal(point, address(table, d * slots[slot]), d):
        slot = slot + 1 if slot + 1 < len(slots) else 0
    return slot


@spliced
def look_up(
    query: Any, d: int, shared: Any, slots: Any, heads: Any, tree: Tree, shortlist: Shortlist
) -> bool:
    """Answer without a search, if the query is one of the shared places and k rows are there."""
    place = slots[find_slot(query, scramble(query, d), address(shared, 0), d, slots)]
    found, row = 0, NO_ROW if place == NO_ROW else heads[place]
    while found < shortlist.k and row != NO_ROW:
        shortlist.distances[found], shortlist.rows[found] = 0.0, row
        found, row = found + 1, tree.next_equal[row]
    return found == shortlist.k


@inline
def scramble(point: Any, d: int) -> Any:
    """A number below 2**31 that looks random, and is the same for equal points."""
    short_loops()
    total = uint64(0)
    for axis in range(d):
        bits = np.float64(point[axis] + 0.0).view(np.uint64)  # Adding 0 turns -0.0 into 0.0.
        total = (total ^ bits ^ (bits >> uint64(32))) * SCATTER
    return int64(((total ^ (total >> uint64(32))) * SCATTER) >> uint64(33))


@inline
def are_equal(point: Any, other: Any, d: int) -> bool:
    """Whether two points are in the same place."""
    short_loops()
    axis = 0
    while axis < d and point[axis] == other[axis]:
        axis += 1
    return axis == d


@inline
def rows_between(tree: Tree, start: int, stop: int) -> int:
    """How many rows these positions in the tree stand for."""
    return tree.rows_before[stop] - tree.rows_before[start] if tree.has_repeats else stop - start


@helper
def follow_chains(
    distances: Any, heads: Any, count: int, next_equal: Any, k: int, best_distances: Any, best_rows: Any
) -> int:
    """From places in order, list the first k rows. Return how many there are.

    Places at one distance merge their chains through a min-heap, which their sorted rows already are.
    """
    seldom_called()
    short_loops()
    found = first = 0
    while found < k and first < count:
        heap, tied, previous = address(heads, first), 1, NO_ROW
        while first + tied < count and distances[first + tied] == distances[first]:
            tied += 1
        while found < k and heap[0] != NO_ROW:
            row = heap[0]
            best_distances[found], best_rows[found] = distances[first], row
            # An earlier `settle` leaves several rows of one chain, so a row can come up twice.
            is_new, previous = row != previous, row
            found += is_new
            replace_lowest(heap, tied, next_equal[row] if is_new else NO_ROW)
        first += tied
    return found


@inline
def replace_lowest(heap: Any, size: int, row: int) -> None:
    """Put a row in place of the top of a min-heap, and let it sink."""
    short_loops()
    slot, child = 0, 1
    while child < size:
        child += heap[min(child + 1, size - 1)] < heap[child]
        if row <= heap[child]:
            break
        heap[slot], slot, child = heap[child], child, 2 * child + 1
    heap[slot] = row
