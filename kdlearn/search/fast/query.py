"""Searching the tree: for the k nearest, and to count the points within a radius.

Both compare keys, which are cheap stand-ins for distances (see `metric`). Both start at the query's home, a
small node near it, which `tree_order` finds for a whole batch.
"""

import math
from typing import Any

from numba import intp

from .build import box_of
from .duplicates import has_duplicates, rows_between
from .layout import FIRST_CHILD, FRAME, LANES, LEAF_SIZE, NO_NODE, ROOT, Tree
from .machinery.jit import address, inline, inline_source, prefetch, short_loops, view
from .machinery.lanes import (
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
from .metric import (
    LARGEST_FLOAT,
    Metric,
    box_gaps,
    box_keys,
    exact_distance,
    key_of,
    lower_bound,
    metric_for,
    point_keys,
    upper_bound,
)
from .topk import Progress, Shortlist, merge, offer, should_merge

# After about this many coordinates a kernel returns, so that Python can hear Ctrl-C.
COORDINATES_PER_CALL = 8_000_000
# Queries that descend in step. While one waits for memory, the processor gets on with the others.
ABREAST = 16
# A node of this many points serves as a home, as all of them will share the cache anyway.
HOME_SIZE = 12 * LEAF_SIZE


@inline_source
def search(tree: Tree, home: int, query: Any, metric: Metric, best: Shortlist, stack: Any) -> int:
    """Find one query's k nearest, taking the nearest box first. Return how many points were measured."""
    keys = address(stack, FRAME * tree.height)
    limit = upper_bound(key_of(best.radius, metric), metric)
    progress = Progress(limit, length=0, trim_at=2 * best.k + 2, found=0)
    number, old_home, depth, measured = home, NO_NODE, 0, 0
    while number != NO_NODE:
        node = tree.nodes[number]
        if number == old_home:
            pass  # It has been searched.
        elif node.children:
            push_children(tree, node, query, metric, address(stack, FRAME * depth))
            depth, measured = depth + 1, measured + 2 * LANES
        else:
            measured += measure_leaf(tree, node, query, metric, keys)
            progress = offer(keys, number, best, progress, tree, metric)
        number, depth = pop_nearest(stack, depth, progress.limit)
        if number == NO_NODE and not holds_ball(tree, home, query, metric, progress.limit):
            # The home is done, but a nearer point may lie outside it. Back up, and search its parent.
            old_home, home = home, intp(tree.nodes[home].parent)
            number = home
        if number == NO_NODE or should_merge(best, progress, tree):
            progress = merge(best, progress, tree, query, metric)
    return measured


@inline_source
def push_children(tree: Tree, node: Any, query: Any, metric: Metric, frame: Any) -> None:
    """Measure the boxes of a node's children, into a frame of the stack."""
    lows = address(tree.boxes, 2 * tree.d * node.first_child)
    keys = box_keys(lows, address(lows, node.children), 2 * node.children, query, metric)
    store(frame, of_children(node, keys))
    frame[FIRST_CHILD] = node.first_child


@inline
def of_children(node: Any, keys: Any) -> Any:
    """The keys of a node's children, kept finite so that inf can mark a lane with no child to search."""
    return where_below(lane_numbers(), node.children, min(keys, LARGEST_FLOAT))


@inline
def pop_nearest(stack: Any, depth: int, limit: float) -> tuple[int, int]:
    """The nearest child left in the top frame, and the new depth. Frames with none in reach are dropped."""
    while depth:
        frame = address(stack, FRAME * (depth - 1))
        key = smallest(load(frame))
        if key <= limit and key < math.inf:
            child = lowest_bit(at_most(load(frame), key))
            frame[child] = math.inf
            return int(frame[FIRST_CHILD]) + child, depth
        depth -= 1
    return NO_NODE, depth


@inline_source
def measure_leaf(tree: Tree, leaf: Any, query: Any, metric: Metric, keys: Any) -> int:
    """Store the keys of a leaf's points, and return how many it has."""
    size = leaf.stop - leaf.start
    for first in range(0, size, LANES):
        some = address(tree.coordinates, tree.d * leaf.start + first)
        store(address(keys, first), point_keys(some, some, size, query, metric))
    return size


@inline
def holds_ball(tree: Tree, number: int, query: Any, metric: Metric, limit: float) -> bool:
    """Whether a node has every point within the limit, as it must if the ball is strictly inside its box."""
    short_loops()
    if number == ROOT:
        return True
    box, stride = box_of(tree, number)
    margin = math.inf
    for axis in range(tree.d):
        margin = min(margin, query[axis] - box[2 * axis * stride], box[(2 * axis + 1) * stride] - query[axis])
    return key_of(max(margin, 0.0), metric) > limit


@inline_source
def count_within(
    tree: Tree, home: int, query: Any, metric: Metric, radius: float, stack: Any
) -> tuple[int, int]:
    """Count the rows within the radius of one query. Return that, and how many points were measured."""
    key = key_of(radius, metric)
    inner, outer = lower_bound(key, metric), upper_bound(key, metric)
    while not holds_ball(tree, home, query, metric, outer):
        home = intp(tree.nodes[home].parent)
    stack[0], top, total, measured = home, 1, 0, 0
    while top:
        top -= 1
        number = stack[top]
        node = tree.nodes[number]
        if node.children == 0:
            total += count_in_leaf(tree, number, query, metric, radius)
            measured += node.stop - node.start
            continue
        lows = address(tree.boxes, 2 * tree.d * node.first_child)
        highs, stride = address(lows, node.children), 2 * node.children
        reached = at_most(box_keys(lows, highs, stride, query, metric), outer) & first_bits(node.children)
        wholly_inside = at_most(box_keys(highs, lows, stride, query, metric), inner)
        measured += 2 * LANES
        while reached:
            lane, reached = lowest_bit(reached), reached & (reached - 1)
            child = node.first_child + lane
            if wholly_inside >> lane & 1:
                total += rows_between(tree, tree.nodes[child].start, tree.nodes[child].stop)
            else:
                stack[top], top = child, top + 1
    return total, measured


@inline_source
def count_in_leaf(tree: Tree, leaf: int, query: Any, metric: Metric, radius: float) -> int:
    """How many of a leaf's rows are within the radius. Only those on its very edge are measured exactly."""
    start, stop, key = tree.nodes[leaf].start, tree.nodes[leaf].stop, key_of(radius, metric)
    total = 0
    for first in range(start, stop, LANES):
        some = address(tree.coordinates, (tree.d - 1) * start + first)
        keys, real = point_keys(some, some, stop - start, query, metric), first_bits(min(stop - first, LANES))
        inside = at_most(keys, lower_bound(key, metric)) & real
        on_edge = at_most(keys, upper_bound(key, metric)) & real & ~inside
        while on_edge:
            lane, on_edge = lowest_bit(on_edge), on_edge & (on_edge - 1)
            its_key = smallest(where_below(abs(lane_numbers() - float(lane)), 1.0, keys))
            inside |= (exact_distance(its_key, tree, leaf, first + lane, query, metric) <= radius) << lane
        total += count_bits(inside)
        while inside and has_duplicates(tree):
            position, inside = first + lowest_bit(inside), inside & (inside - 1)
            total += rows_between(tree, position, position + 1) - 1
    return total


def count(
    tree: Tree, order: Any, homes: Any, p: float, radius: float, queries: Any, counts: Any, stack: Any
) -> tuple[int, int]:
    """A kernel: count for the queries listed in `order`. Return how many were done, and points measured."""
    short_loops()
    metric, measured = metric_for(tree.d, p, tree.squares_are_safe), 0
    for done in range(len(order)):
        query = address(queries, order[done] * tree.d)
        if measured * tree.d > COORDINATES_PER_CALL or not is_finite(query, tree.d):
            return done, measured
        prefetch(address(queries, order[min(done + 2, len(order) - 1)] * tree.d))
        counts[order[done]], points = count_within(tree, homes[done], query, metric, radius, stack)
        measured += points
    return len(order), measured


def nearest(
    tree: Tree, order: Any, homes: Any, p: float, radius: float, starts: Any,
    queries: Any, distances: Any, rows: Any, scratch: Any,
) -> tuple[int, int]:  # fmt: skip
    """A kernel: search for the queries listed in `order`. Return how many were done, and points measured.

    Query i fills the result from starts[i] to starts[i + 1], and must have that many within the radius.
    """
    short_loops()
    metric, measured, written = metric_for(tree.d, p, tree.squares_are_safe), 0, 0
    keys = address(scratch, FRAME * tree.height + LEAF_SIZE)
    locations, spare = view(address(keys, len(keys) // 5), intp), address(keys, len(keys) // 5 * 2)
    for done in range(len(order)):
        query = address(queries, order[done] * tree.d)
        if measured * tree.d + 32 * written > COORDINATES_PER_CALL or not is_finite(query, tree.d):
            return done, measured
        start, stop = starts[order[done]], starts[order[done] + 1]
        if start == stop:
            continue
        # In tree order, queries and answers are scattered through memory. Send for them early.
        soon = order[min(done + 2, len(order) - 1)]
        prefetch(address(queries, soon * tree.d))
        prefetch(address(starts, soon))
        for cell in (start, stop - 1):
            prefetch(address(distances, cell))
            prefetch(address(rows, cell))
        best = Shortlist(
            stop - start, radius, keys, locations, spare, address(distances, start), address(rows, start)
        )
        measured += search(tree, homes[done], query, metric, best, scratch)
        written += best.k
    return len(order), measured


@inline
def is_finite(query: Any, d: int) -> bool:
    """Whether a query can be searched for. The shortcut for small batches leaves this check to the kernel."""
    short_loops()
    total = 0.0
    for axis in range(d):
        total += query[axis] * 0.0
    return total == 0


def tree_order(tree: Tree, queries: Any, order: Any, homes: Any, home: Any, tally: Any) -> None:
    """A kernel: sort the queries by home, so that each finds in the cache what the one before it used.

    The last two arrays are scratch, and start as zeros.
    """
    short_loops()
    m, d = len(order), tree.d
    for first in range(0, m, ABREAST):
        moved = True
        while moved:
            moved = False
            for query in range(first, min(first + ABREAST, m)):
                node = tree.nodes[home[query]]
                if node.children and node.stop - node.start > HOME_SIZE:
                    lows, point = address(tree.boxes, 2 * d * node.first_child), address(queries, query * d)
                    highs, gaps = address(lows, node.children), lane_numbers() * 0.0
                    for axis in range(d):
                        gaps = gaps + box_gaps(lows, highs, 2 * node.children, point, axis)
                    gaps = of_children(node, gaps)
                    child = lowest_bit(at_most(gaps, smallest(gaps)))
                    home[query], moved = node.first_child + child, True
    for query in range(m):  # A counting sort. Nodes are numbered depth first, so near numbers are near.
        tally[home[query] + 1] += 1
    for number in range(1, len(tally)):
        tally[number] += tally[number - 1]
    for query in range(m):
        slot = tally[home[query]]
        order[slot], homes[slot], tally[home[query]] = query, home[query], slot + 1
