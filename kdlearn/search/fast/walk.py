"""The one search loop: for every p and d, for the k nearest and for counting within a radius."""

import math
from typing import Any

from numba import int32, int64

from .build import box_of
from .coarse import coarsen, next_ticket, tickets
from .jit import address, count_bits, inline, lowest_bit, reuse, spliced
from .lanes import load, store
from .layout import COUNT, FAMILY, FAR_KEYS, FRAME, LANES, LEAF_SIZE, NEXT, TICKETS, Shortlist, Tree
from .metric import Metric, beyond, box_keys, exact_distance, key_of, point_keys, within
from .repeats import rows_between
from .shortlist import all_at_most, consider, settle


@spliced
def walk(
    tree: Tree,
    home: int,
    root: int,
    query: Any,
    metric: Metric,
    radius: float,
    shortlist: Shortlist,
    found: int,
    keys: Any,
) -> tuple[int, int]:
    """Visit the nodes that the ball reaches, nearest box first. Return the points found and measured.

    It searches the query's home, and then each ancestor in turn until one holds the whole ball.
    `limit` is the ball's radius as a key. `length` is the shortlist's, and at `due` it is next trimmed.
    """
    k, frames = shortlist.k, address(keys, LEAF_SIZE - FRAME)
    limit = beyond(key_of(shortlist.distances[k - 1] if found == k != COUNT else radius, metric), metric)
    number, searched, depth, measured = home, -1, 0, 0
    length, due, inside = 0, 2 * k, False
    while number >= 0:
        node = tree.nodes[number]
        size = node.stop - node.start
        if number == searched:
            pass  # We have just come up from there.
        elif inside:  # Counting, and the ball holds the whole box.
            found += rows_between(tree, node.start, node.stop)
        elif node.children:
            depth, measured = depth + 1, measured + 2 * LANES
            open_node(tree, node, query, metric, k == COUNT, address(frames, FRAME * depth))
        else:
            measure_leaf(tree, node, query, metric, keys)
            measured += size
            if k == COUNT:
                found += count_inside(tree, number, query, metric, radius, limit, keys)
            else:
                leaf = keys, size, (number << 32) + node.start
                length, due, limit = consider(shortlist, length, due, limit, leaf, tree, metric)
        number, depth, far_key = next_node(frames, depth, limit)
        if number < 0 and home != root and not encloses(tree, home, query, metric, limit):
            searched, home = home, int64(tree.nodes[home].parent)
            number = home
        inside = k == COUNT and far_key <= within(key_of(radius, metric), metric)
        # Settle at the end; or sooner for a crowd of ties, which only exact distances can thin out.
        if length > (2 * k + LEAF_SIZE if number >= 0 else 0):
            found, length, due = settle(shortlist, length, found, radius, tree, query, metric), 0, k
            if found == k and number >= 0:
                limit = min(limit, beyond(key_of(shortlist.distances[k - 1], metric), metric))
    return found, measured


@spliced
def open_node(tree: Tree, node: Any, query: Any, metric: Metric, counting: bool, frame: Any) -> None:
    """Measure the boxes of a node's children, into a frame."""
    lows = address(tree.boxes, 2 * metric.d * node.first_child)
    highs = address(lows, node.children)
    if counting:
        store(address(frame, FAR_KEYS), box_keys(highs, lows, 2 * node.children, query, metric))
    keys = box_keys(lows, highs, 2 * node.children, query, metric)
    store(frame, keys)
    store(address(frame, TICKETS), tickets(keys, node.children))
    reuse(frame, int64)[NEXT], reuse(frame, int64)[FAMILY] = 0, node.first_child


@inline
def next_node(frames: Any, depth: int, limit: float) -> tuple[int, int, float]:
    """The nearest unvisited child within the limit, or -1; its parent's depth; and its far corner's key."""
    while depth:
        frame = address(frames, FRAME * depth)
        ticket = next_ticket(load(reuse(address(frame, TICKETS), int32)), reuse(frame, int64)[NEXT])
        reuse(frame, int64)[NEXT], child = ticket + 1, ticket % LANES
        if ticket - child > coarsen(limit):
            depth -= 1
        elif frame[child] <= limit:
            return reuse(frame, int64)[FAMILY] + child, depth, frame[FAR_KEYS + child]
    return -1, depth, math.inf


@spliced
def encloses(tree: Tree, number: int, query: Any, metric: Metric, limit: float) -> bool:
    """Whether the ball is strictly inside a node's box, where no other node has a point."""
    box, stride = box_of(tree.nodes, tree.boxes, metric.d, number)
    margin = math.inf
    for axis in range(metric.d):
        margin = min(margin, query[axis] - box[2 * axis * stride], box[(2 * axis + 1) * stride] - query[axis])
    return key_of(max(margin, 0.0), metric) > limit


@spliced
def measure_leaf(tree: Tree, leaf: Any, query: Any, metric: Metric, keys: Any) -> None:
    """Store the keys of a leaf's points."""
    size = leaf.stop - leaf.start
    for first in range(0, size, LANES):
        some = address(tree.coordinates, metric.d * leaf.start + first)
        store(address(keys, first), point_keys(some, some, size, query, metric))


@spliced
def count_inside(
    tree: Tree, leaf: int, query: Any, metric: Metric, radius: float, limit: float, keys: Any
) -> int:
    """How many of a leaf's rows are within the radius. Only those on its very edge are measured exactly."""
    start, size = tree.nodes[leaf].start, tree.nodes[leaf].stop - tree.nodes[leaf].start
    inside = all_at_most(keys, size, within(key_of(radius, metric), metric))
    doubtful = all_at_most(keys, size, limit) ^ inside
    while doubtful:
        lane, doubtful = lowest_bit(doubtful), doubtful & (doubtful - 1)
        inside |= (exact_distance(keys[lane], tree, leaf, start + lane, query, metric) <= radius) << lane
    total = count_bits(inside)
    while inside and tree.has_repeats:
        position, inside = start + lowest_bit(inside), inside & (inside - 1)
        total += rows_between(tree, position, position + 1) - 1
    return total
