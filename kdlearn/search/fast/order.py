"""Putting queries in tree order, so that each finds in the cache what the one before it used."""

from typing import Any

from .lanes import address
from .layout import LEAF

# Queries that descend in step. While one waits for memory, the processor gets on with the others.
ABREAST = 32


def tree_order(nodes: Any, queries: Any, order: Any, homes: Any, tally: Any) -> None:
    """Fill `order` with the queries' positions, sorted by the leaf each lands in. The rest start as zeros."""
    m, d = queries.shape
    table, home = address(queries, 0), address(homes, 0)
    for first in range(0, m, ABREAST):
        moved = True
        while moved:
            moved = False
            for query in range(first, min(first + ABREAST, m)):
                node = nodes[home[query]]
                child = node.left + (table[query * d + node.axis] >= node.split)
                home[query] = home[query] if node.left == LEAF else child
                moved |= node.left != LEAF
    # A counting sort, on where each leaf starts.
    scale = (len(tally) - 1) / nodes[0].stop
    for query in range(m):
        home[query] = int(nodes[home[query]].start * scale)
        tally[home[query] + 1] += 1
    for bucket in range(1, len(tally)):
        tally[bucket] += tally[bucket - 1]
    for query in range(m):
        order[tally[home[query]]] = query
        tally[home[query]] += 1
