"""The one search loop: for every p and d, for the k nearest and for counting within a radius."""

import math
from typing import Any

from numba import int32, int64

from .build import box_of
from .coarse import coarsen, next_ticket, tickets
from .jit import address, count_bits, inline, lowest_bit, prefetch, reuse, short_loops, spliced
from .lanes import load, store
from .layout import COUNT, FAMILY, FAR_KEYS, FRAME, LANES, LEAF_SIZE, NEXT, TICKETS, Tree
from .metric import Metric, beyond, box_keys, exact_distance, key_of, metric_for, point_keys, within
from .shortlist import Shortlist, all_at_most, append, drop_beyond, kth_limit, settle

# After about this many coordinates the kernel returns, so that Python can hear Ctrl-C.
EFFORT_PER_CALL = 30_000_000


def search(
    nodes: Any, boxes: Any, rows: Any, coordinates: Any, d: int, height: int, squares_are_safe: bool,
    queries: Any, order: Any, homes: Any, root: int,
    p: float, radius: float, k: int, ends: Any, best_distances: Any, best_rows: Any,
    found: Any, scratch: Any,
) -> tuple[int, int, float]:  # fmt: skip
    """Search below `root` for the queries at the positions in `order`.

    Each gets its k nearest within the radius, or, given `ends`, as many as fit its part of the result.
    Given `homes`, each starts from its own node. Given `found`, each carries on from that many points,
    found below other roots. Return how many were done, the effort, and the largest distance found.
    """
    short_loops()
    effort, farthest = 0, 0.0
    tree = Tree(nodes, address(boxes, 0), address(rows, 0), address(coordinates, 0))
    metric = metric_for(d, p, squares_are_safe)
    keys = address(scratch, LEAF_SIZE + FRAME * height)
    room = (len(scratch) - LEAF_SIZE - FRAME * height) // 5
    spots, spare = reuse(address(keys, room), int64), address(keys, 2 * room)
    for done in range(len(order)):
        position = order[done]
        query = address(queries, position * d)
        if effort > EFFORT_PER_CALL or not is_finite(query, d):
            return done, effort, farthest
        start, wanted = position * k, k
        if len(ends):
            start, wanted = ends[position], ends[position + 1] - ends[position]
            if wanted == 0:
                continue
        # In tree order, queries and answers are scattered through memory. Send for them early.
        prefetch(address(queries, order[min(done + 2, len(order) - 1)] * d))
        for cell in (start, start + wanted - 1):
            prefetch(address(best_distances, cell))
            prefetch(address(best_rows, cell))
        shortlist = Shortlist(
            wanted, keys, spots, spare, address(best_distances, start), address(best_rows, start)
        )
        so_far = found[position] if len(found) else 0
        home = homes[done] if len(homes) else root
        so_far, measured = walk(
            tree, home, root, query, metric, radius, shortlist, so_far, address(scratch, 0)
        )
        if len(found):
            found[position] = so_far
        if wanted and so_far:
            farthest = max(farthest, shortlist.distances[so_far - 1])
        effort += measured * d + 32 * wanted
    return len(order), effort, farthest


@spliced
def is_finite(query: Any, d: int) -> bool:
    """Whether a query can be searched for. The shortcut in `tree` leaves this check to the kernel."""
    total = 0.0
    for axis in range(d):
        total += query[axis] * 0.0
    return total == 0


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
    """
    k, frames = shortlist.k, address(keys, LEAF_SIZE - FRAME)
    limit = beyond(key_of(shortlist.distances[k - 1] if found == k != COUNT else radius, metric), metric)
    number, searched, depth, measured = home, -1, 0, 0
    length, due, inside = 0, k if limit == math.inf else 2 * k, False
    while number >= 0:
        node = tree.nodes[number]
        size = node.stop - node.start
        if number == searched:
            pass
        elif inside:
            found += size
        elif node.children:
            depth, measured = depth + 1, measured + 2 * LANES
            open_node(tree, node, query, metric, k == COUNT, address(frames, FRAME * depth))
        else:
            count = size if size <= LEAF_SIZE else 1  # An oversized leaf holds equal points.
            measure_leaf(address(tree.coordinates, metric.d * node.start), size, count, query, metric, keys)
            measured += count
            if k == COUNT:
                found += count_inside(tree, number, count, query, metric, radius, limit, keys) * (
                    size if count < size else 1
                )
            else:
                if k <= count and (k == 1 or limit == math.inf):
                    limit, due = min(limit, kth_limit(keys, count, k, metric, shortlist.spare)), 2 * k + 2
                chosen = all_at_most(keys, count, limit)
                length = append(shortlist, length, keys, chosen, (number << 32) + node.start)
                for copy in range(1, min(size, k) if count < size and chosen else 0):
                    length = append(shortlist, length, keys, chosen, (number << 32) + node.start + copy)
                if length >= due:
                    limit = min(limit, kth_limit(shortlist.keys, length, k, metric, shortlist.spare))
                    length = drop_beyond(shortlist, length, limit)
                    due = max(k, length) + 2 + k // 2
        number, depth, far_key = next_node(frames, depth, limit)
        if number < 0 and home != root and not encloses(tree, home, query, metric, limit):
            searched, home = home, int64(tree.nodes[home].parent)
            number = home
        inside = k == COUNT and far_key <= within(key_of(radius, metric), metric)
        # Only exact distances can thin out a crowd of ties.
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
def measure_leaf(points: Any, size: int, count: int, query: Any, metric: Metric, keys: Any) -> None:
    """Store the keys of the first `count` points in a leaf of this size."""
    for first in range(0, count, LANES):
        some = address(points, first)
        store(address(keys, first), point_keys(some, some, size, query, metric))


@spliced
def count_inside(
    tree: Tree, leaf: int, count: int, query: Any, metric: Metric, radius: float, limit: float, keys: Any
) -> int:
    """How many of a leaf's keys are within the radius. Only those on its very edge are measured exactly."""
    certain = all_at_most(keys, count, within(key_of(radius, metric), metric))
    total, doubtful = count_bits(certain), all_at_most(keys, count, limit) ^ certain
    while doubtful:
        lane, doubtful = lowest_bit(doubtful), doubtful & (doubtful - 1)
        total += (
            exact_distance(keys[lane], tree, leaf, tree.nodes[leaf].start + lane, query, metric) <= radius
        )
    return total
