"""Putting queries in tree order, so that each finds in the cache what the one before it used."""

from typing import Any

from .coarse import next_ticket, tickets
from .jit import address, short_loops
from .lanes import lane_numbers
from .layout import LANES, LEAF_SIZE
from .metric import box_gaps

# Queries that descend in step. While one waits for memory, the processor gets on with the others.
ABREAST = 16
# A query stops at a node of this many points, as all of them will share the cache anyway.
NEIGHBOURHOOD = 12 * LEAF_SIZE


def tree_order(nodes: Any, boxes: Any, queries: Any, order: Any, homes: Any, landed: Any, tally: Any) -> None:
    """Sort the queries by the small node that each lands in, its home. The last two arrays start as zeros."""
    short_loops()
    m, d = queries.shape
    home = address(landed, 0)
    for first in range(0, m, ABREAST):
        moved = True
        while moved:
            moved = False
            for query in range(first, min(first + ABREAST, m)):
                node = nodes[home[query]]
                if node.children and node.stop - node.start > NEIGHBOURHOOD:
                    lows, point = address(boxes, 2 * d * node.first_child), address(queries, query * d)
                    highs, gaps = address(lows, node.children), lane_numbers() * 0.0
                    for axis in range(d):
                        gaps = gaps + box_gaps(lows, highs, 2 * node.children, point, axis)
                    home[query] = node.first_child + next_ticket(tickets(gaps, node.children), 0) % LANES
                    moved = True
    for query in range(m):  # A counting sort. Nodes are numbered depth first, so near numbers are near.
        tally[home[query] + 1] += 1
    for number in range(1, len(tally)):
        tally[number] += tally[number - 1]
    for query in range(m):
        slot = tally[home[query]]
        order[slot], homes[slot], tally[home[query]] = query, home[query], slot + 1
