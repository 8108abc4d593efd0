"""Equal points. When a table has many, the tree holds each distinct point once, under its lowest row.

`next_equal` then chains the rows of each point together, in rising order. A search finds the nearest distinct
points, and only at the end follows their chains.
"""

from typing import Any

import numpy as np
from numba import int64, uint64

from .build import EARLY
from .layout import NO_ROW, Tree
from .machinery.jit import address, helper, inline, prefetch, seldom_called, short_loops

# The odd number nearest to 2**64 divided by the golden ratio. Multiplying by it mixes bits well.
MULTIPLIER = uint64(0x9E3779B97F4A7C15)


def chain_equal(points: Any, d: int, slots: Any, first_rows: Any, next_equal: Any, copies: Any) -> int:
    """A kernel: chain the equal points together, by way of a hash table. Return how many are distinct.

    `first_rows` gets the lowest row of each, and `copies[row]` the length of the chain that starts there.
    """
    short_loops()
    n, hashes, distinct = len(copies), first_rows, 0
    for slot in range(len(slots)):
        slots[slot] = NO_ROW
    for row in range(n):  # In a pass of their own, many of these are worked out at once.
        hashes[row] = hash_of(address(points, d * row), d)
    for backwards in range(n):
        row = n - 1 - backwards
        prefetch(address(slots, hashes[max(row - EARLY, 0)] * len(slots) >> 31))
        point, slot = address(points, d * row), int64(hashes[row]) * len(slots) >> 31
        while slots[slot] != NO_ROW and not are_equal(point, address(points, d * slots[slot]), d):
            slot = slot + 1 if slot + 1 < len(slots) else 0
        later = next_equal[row] = slots[slot]
        slots[slot], copies[row] = row, 1
        if later != NO_ROW:
            copies[row], copies[later] = copies[later] + 1, 0
    for row in range(n):
        first_rows[distinct] = row
        distinct += copies[row] > 0
    return distinct


@inline
def hash_of(point: Any, d: int) -> Any:
    """A number below 2**31 that looks random, and is the same for equal points."""
    short_loops()
    total = uint64(0)
    for axis in range(d):
        bits = np.float64(point[axis] + 0.0).view(np.uint64)  # Adding 0 turns -0.0 into 0.0.
        total = (total ^ bits ^ (bits >> uint64(32))) * MULTIPLIER
    return int64(((total ^ (total >> uint64(32))) * MULTIPLIER) >> uint64(33))


@inline
def are_equal(point: Any, other: Any, d: int) -> bool:
    """Whether two points are equal."""
    short_loops()
    axis = 0
    while axis < d and point[axis] == other[axis]:
        axis += 1
    return axis == d


@inline
def has_duplicates(tree: Tree) -> bool:
    """Whether a point in this tree may stand for several rows."""
    return len(tree.next_equal) > 0


@inline
def rows_between(tree: Tree, start: int, stop: int) -> int:
    """How many rows these positions in the tree stand for."""
    return tree.rows_before[stop] - tree.rows_before[start] if has_duplicates(tree) else stop - start


@helper
def follow_chains(
    distances: Any, first_rows: Any, count: int, next_equal: Any, k: int, best_distances: Any, best_rows: Any
) -> int:
    """From distinct points in order, list the first k rows. Return how many there are.

    Points at one distance merge their chains through a min-heap, which their sorted rows already are.
    """
    seldom_called()
    short_loops()
    found = first = 0
    while found < k and first < count:
        heap, tied, previous = address(first_rows, first), 1, NO_ROW
        while first + tied < count and distances[first + tied] == distances[first]:
            tied += 1
        while found < k and heap[0] != NO_ROW:
            row = heap[0]
            best_distances[found], best_rows[found] = distances[first], row
            # An earlier `topk.merge` leaves several rows of one chain, so a row can come up twice.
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
