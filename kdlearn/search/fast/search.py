"""The one search loop, for every p, for the k nearest and for counting within a radius."""

import math
from typing import Any

from .best import finish, offer, worst
from .jit import inline
from .lanes import address, at_most, count_bits, lowest_bit, store
from .layout import LANES, LEAF
from .metric import (
    box_key,
    exact_distance,
    far_corner_key,
    key_limit,
    key_slack,
    key_surely_within,
    point_keys,
)

# After about this many coordinates the kernel returns, so that Python can hear Ctrl-C.
EFFORT_PER_CALL = 20_000_000
# Passed as k, to count the points within the radius and keep none.
COUNT = 0


def search(
    nodes: Any, boxes: Any, rows: Any, coordinates: Any, leaf_size: int, roots: Any,
    queries: Any, order: Any, p: float, radius: float, k: int, ends: Any,
    best_distances: Any, best_rows: Any, found: Any, scratch: Any,
) -> tuple[int, int]:  # fmt: skip
    """Answer the queries at the positions in `order`. Return how many were done, and the effort spent.

    Each gets its k nearest within the radius, or, given `ends`, as many as fit its part of the result.
    With several `roots`, all the queries go through one subtree, while it is in the cache, before the next.
    """
    d, effort = queries.shape[1], 0
    tree = (nodes, address(boxes, 0), address(rows, 0), address(coordinates, 0), leaf_size)
    metric = (d, p, key_slack(d, p))
    for turn in range(len(roots)):
        for done in range(len(order)):
            if len(roots) == 1 and effort > EFFORT_PER_CALL:
                return done, effort
            position = order[done]
            start, wanted = position * k, k
            if len(ends):
                start, wanted = ends[position], ends[position + 1] - ends[position]
                if wanted == 0:
                    continue
            best = (address(best_distances, start), address(best_rows, start), wanted)
            query, so_far = address(queries, position * d), found[position] if turn else 0
            so_far, spent = walk(tree, roots[turn], query, metric, radius, best, so_far, address(scratch, 0))
            if len(found):
                found[position] = so_far
            if turn == len(roots) - 1:
                finish(*best)
            effort += spent * d + 16 * wanted
    return len(order), effort


@inline
def walk(
    tree: Any, root: int, query: Any, metric: Any, radius: float, best: Any, found: int, scratch: Any
) -> Any:
    """Search one subtree for one query. Return how many points are now found, and how many were measured."""
    nodes, boxes, rows, coordinates, leaf_size = tree
    d, p, slack = metric
    distances, _, k = best
    reach = distances[worst(k)] if found == k != COUNT else radius
    keys, stack = scratch, address(scratch, LANES)
    stack[0], stack[1] = root, 0.0
    top, measured = 2, 0
    while top:
        top -= 2
        if stack[top + 1] > reach:  # The textbook's test: the ball does not reach the plane.
            continue
        number = int(stack[top])
        node, box = nodes[number], address(boxes, 2 * d * number)
        while True:
            if reach < math.inf and box_key(box, d, query, d, p) > key_limit(reach, p, slack):
                break
            size = node.stop - node.start
            if k == COUNT and far_corner_key(box, d, query, d, p) <= key_surely_within(reach, p, slack):
                found += size
                break
            if node.left == LEAF:
                leaf = (address(coordinates, d * node.start), address(rows, node.start), size)
                # An oversized leaf holds equal points, so only its first k can matter.
                useful = size if size <= leaf_size else max(1, min(size, k))
                before = found
                found, reach = scan_leaf(leaf, useful, query, metric, reach, best, found, keys)
                if k == COUNT and useful < size:
                    found = before + (found - before) * size
                measured += useful
                break
            while True:
                gap = query[node.axis] - node.split
                number, far = node.left + (gap >= 0), node.left + (gap < 0)
                stack[top], stack[top + 1] = far, abs(gap)
                top += 2
                node, box = nodes[number], address(boxes, 2 * d * number)
                if node.left == LEAF or k == COUNT:
                    break
    return found, measured


@inline
def scan_leaf(
    leaf: Any, useful: int, query: Any, metric: Any, reach: float, best: Any, found: int, keys: Any
) -> Any:
    """Measure a leaf's points, LANES at a time. Return how many are now found, and the new reach."""
    coordinates, rows, size = leaf
    d, p, slack = metric
    distances, best_rows, k = best
    for first in range(0, useful, LANES):
        lanes = point_keys(address(coordinates, first), size, query, d, p)
        hopeful = at_most(lanes, key_limit(reach, p, slack)) & ((1 << min(useful - first, LANES)) - 1)
        if k == COUNT:
            certain = hopeful & at_most(lanes, key_surely_within(reach, p, slack))
            found += count_bits(certain)
            hopeful ^= certain
        store(keys, lanes)
        while hopeful:
            lane = lowest_bit(hopeful)
            hopeful &= hopeful - 1
            distance = exact_distance(keys[lane], address(coordinates, first + lane), size, query, d, p)
            if distance > reach:
                continue
            if k == COUNT:
                found += 1
                continue
            found = offer(distances, best_rows, k, found, distance, rows[first + lane])
            if found == k:
                reach = distances[worst(k)]
                hopeful &= at_most(lanes, key_limit(reach, p, slack))
    return found, reach
