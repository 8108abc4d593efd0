"""The best k points so far, kept in the very arrays that will be returned.

A short list is kept sorted, as shifting a few entries is the cheapest thing a processor can do.
A long one is a max-heap, sorted once at the end.
"""

from typing import Any

from .jit import helper, inline

LONGEST_SORTED = 200


@inline
def precedes(distance: float, row: int, other_distance: float, other_row: int) -> bool:
    """The one order: by distance, then by row."""
    return distance <= other_distance and (distance < other_distance or row < other_row)


@inline
def worst(k: int) -> int:
    """Where a full list keeps its k-th neighbour."""
    return k - 1 if k <= LONGEST_SORTED else 0


@inline
def offer(distances: Any, rows: Any, k: int, found: int, distance: float, row: int) -> int:
    """Add a point to a list of `found` points, if it belongs there. Return the new length."""
    if found == k and not precedes(distance, row, distances[worst(k)], rows[worst(k)]):
        return found
    if k > LONGEST_SORTED:
        return offer_to_heap(distances, rows, k, found, distance, row)
    slot = min(found, k - 1)
    while slot > 0 and precedes(distance, row, distances[slot - 1], rows[slot - 1]):
        distances[slot], rows[slot] = distances[slot - 1], rows[slot - 1]
        slot -= 1
    distances[slot], rows[slot] = distance, row
    return min(found + 1, k)


@helper
def offer_to_heap(distances: Any, rows: Any, k: int, found: int, distance: float, row: int) -> int:
    """Fill the heap from its far end, so that it is in order at the moment it is full."""
    sink(distances, rows, k, max(k - 1 - found, 0), distance, row)
    return min(found + 1, k)


@helper
def sink(distances: Any, rows: Any, size: int, slot: int, distance: float, row: int) -> None:
    """Put a point into the heap at `slot`, or as far below it as it belongs."""
    while 2 * slot + 1 < size:
        child = 2 * slot + 1
        other = min(child + 1, size - 1)
        if distances[child] == distances[other]:
            child += rows[child] < rows[other]
        else:
            child += distances[child] < distances[other]
        if precedes(distances[child], rows[child], distance, row):
            break
        distances[slot], rows[slot] = distances[child], rows[child]
        slot = child
    distances[slot], rows[slot] = distance, row


@inline
def finish(distances: Any, rows: Any, k: int) -> None:
    """Leave a full list sorted, nearest first."""
    if k > LONGEST_SORTED:
        for last in range(k - 1, 0, -1):
            distance, row = distances[last], rows[last]
            distances[last], rows[last] = distances[0], rows[0]
            sink(distances, rows, last, 0, distance, row)
