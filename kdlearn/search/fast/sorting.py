"""Sorting neighbours by distance and then by row, with few branches for the processor to guess wrongly."""

import math
from typing import Any

from numba import int32

from .layout import LANES
from .machinery.jit import address, helper, inline, inline_source, seldom_called, short_loops, view
from .machinery.lanes import add_one_if_above, load, store, zeros

# Up to the first of these, insertion alone is quickest; up to the second, comparing every pair is.
FEW, MODEST = 3, 128


@inline
def precedes(distance: float, row: int, other_distance: float, other_row: int) -> bool:
    """The one order: by distance, then by row."""
    return distance <= other_distance and (distance < other_distance or row < other_row)


@inline
def count_below(values: Any, count: int, limits: Any) -> Any:
    """For each lane, how many of the values are below its limit in the first six figures."""
    short_loops()
    counts = zeros()
    for position in range(count):
        counts = add_one_if_above(counts, limits, values[position])
    return counts


@inline_source
def sort(distances: Any, rows: Any, count: int, spare: Any) -> tuple[Any, Any]:
    """Return the distances and rows in order, where they were or in `spare`, which has three times the room.

    Each is first dealt to about the right place. Insertion sort then has next to nothing left to move.
    """
    short_loops()
    if count > FEW:
        room = count + LANES
        ranks, taken = view(spare, int32), address(view(spare, int32), room)
        for first in range(0, count, LANES):
            store(address(taken, first), zeros())
            if count <= MODEST:
                store(address(ranks, first), count_below(distances, count, load(address(distances, first))))
        if count > MODEST:
            bucket_ranks(distances, count, ranks, taken)
        dealt, dealt_rows = address(spare, room), view(address(spare, 2 * room), int32)
        for position in range(count):
            rank = ranks[position]
            slot, taken[rank] = rank + taken[rank], taken[rank] + 1
            dealt[slot], dealt_rows[slot] = distances[position], rows[position]
        distances, rows = dealt, dealt_rows
    if not insertion_sort(distances, rows, count):
        quicksort(distances, rows, count)
    return distances, rows


@helper
def quickselect(values: Any, rows: Any, count: int, k: int) -> None:
    """Move the first k, by value and then by row, to the front. The last of them ends up in its place."""
    seldom_called()
    short_loops()
    low, high, seed = 0, count, count
    while low < k:
        seed = (seed * 48271 + 1) & 0x7FFFFFFF
        swap(values, rows, low + ((seed * (high - low)) >> 31), high - 1)
        pivot, pivot_row, ahead = values[high - 1], rows[high - 1], low
        for position in range(low, high):
            value, row = values[position], rows[position]
            swap(values, rows, position, ahead)
            ahead += (value < pivot) | ((value == pivot) & (row <= pivot_row))
        low, high = (ahead, high) if ahead <= k else (low, ahead - 1)


@inline
def swap(values: Any, rows: Any, i: int, j: int) -> None:
    """Exchange two entries."""
    values[i], values[j], rows[i], rows[j] = values[j], values[i], rows[j], rows[i]


@helper
def bucket_ranks(distances: Any, count: int, ranks: Any, tally: Any) -> None:
    """Share the distances among `count` buckets, and give each the number that are in lower buckets.

    `tally` starts as zeros, and is left so.
    """
    seldom_called()
    short_loops()
    low, high = math.inf, 0.0
    for position in range(count):
        low, high = min(low, distances[position]), max(high, distances[position])
    scale = 1 / (high - low)
    for position in range(count):
        share = (distances[position] - low) * scale  # Squared below, as there is more room farther out.
        ranks[position] = bucket = int(share * share * (count - 1)) if share < 1 else count - 1
        tally[bucket] += 1
    lower = 0
    for bucket in range(count):
        tally[bucket], lower = lower, lower + tally[bucket]
    for position in range(count):
        ranks[position] = tally[ranks[position]]
    for bucket in range(count):
        tally[bucket] = 0


@inline
def insertion_sort(distances: Any, rows: Any, count: int) -> bool:
    """Sort entries that are nearly in order. Give up, and return False, if they are not."""
    short_loops()
    moves = 0
    for position in range(1, count):
        distance, row, slot = distances[position], rows[position], position
        if not precedes(distance, row, distances[slot - 1], rows[slot - 1]):
            continue
        while slot > 0 and precedes(distance, row, distances[slot - 1], rows[slot - 1]):
            distances[slot], rows[slot] = distances[slot - 1], rows[slot - 1]
            slot -= 1
        distances[slot], rows[slot] = distance, row
        moves += position - slot
        if moves > 32 * count:
            return False
    return True


@helper
def quicksort(distances: Any, rows: Any, count: int) -> None:
    """For entries that tie too often to be dealt: split them at the median, then each half, and so on."""
    seldom_called()
    short_loops()
    half = 1
    while 2 * half < count:
        half *= 2
    while half:
        for first in range(0, count - half, 2 * half):
            quickselect(address(distances, first), address(rows, first), min(2 * half, count - first), half)
        half //= 2
