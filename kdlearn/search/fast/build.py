"""Building the tree. Each point is copied once, into its leaf."""

import math
from typing import Any

from .jit import address, inline, short_loops, spliced
from .layout import LANES, LEAF_SIZE, ROOT
from .planes import halve

# Nodes one level up may hold this many times more points. Cuts are uneven, so it is well under LANES.
GROWTH = 10


def build(
    points: Any, nodes: Any, boxes: Any, rows: Any, coordinates: Any, waiting: Any, spare: Any
) -> tuple[int, int, int]:
    """Fill the four arrays of `layout`, given the rows to hold. The last two arguments are scratch.

    Return the number of nodes, the height, and the number of boxes too large or too small to square.
    """
    short_loops()
    n, d = len(rows), points.shape[1]
    table, all_boxes = address(points, 0), address(boxes, 0)
    root = nodes[ROOT]
    root.start, root.stop, root.parent, root.depth = 0, n, ROOT, 1
    waiting[0], top, node_count, height = ROOT, 1, 1, 1
    while top:  # Depth first, so that a node's points are still in the cache when its children need them.
        top -= 1
        number = waiting[top]
        node, first = nodes[number], node_count
        children = cut(table, d, address(rows, 0), node, nodes, first, address(spare, 0))
        node.first_child, node.children, height = first, children, max(height, node.depth)
        node_count += children
        for child in range(node_count - 1, first - 1, -1):
            nodes[child].parent, nodes[child].depth = number, node.depth + 1
            waiting[top], top = child, top + 1
        if children == 0:
            box, stride = box_of(nodes, all_boxes, d, number)
            leaf = address(coordinates, d * node.start)
            fill_leaf(table, d, address(rows, node.start), node.stop - node.start, leaf, box, stride)
    extreme_boxes = 0
    for backwards in range(node_count):
        width = enclose(nodes, all_boxes, d, node_count - 1 - backwards)
        extreme_boxes += 0 < width < 1e-130 or width > 1e150
    return node_count, height, extreme_boxes


@inline
def box_of(nodes: Any, boxes: Any, d: int, number: int) -> tuple[Any, int]:
    """Where a node's lowest x is, and the step from there to its highest x, its lowest y and so on."""
    parent = nodes[nodes[number].parent]
    first, siblings = (ROOT, 1) if number == ROOT else (parent.first_child, parent.children)
    return address(boxes, (2 * d - 1) * first + number), siblings


@spliced
def cut(table: Any, d: int, rows: Any, node: Any, nodes: Any, first: int, spare: Any) -> int:
    """Halve a node's largest part until all are small enough. Return how many children, from nodes[first]."""
    size, small_enough = node.stop - node.start, LEAF_SIZE
    while small_enough * GROWTH < size:
        small_enough *= GROWTH
    count = 1
    nodes[first].start, nodes[first].stop = node.start, node.stop
    while count < LANES:
        largest, size = -1, small_enough
        for part in range(count):
            part_size = nodes[first + part].stop - nodes[first + part].start
            largest, size = part if part_size > size else largest, max(size, part_size)
        if largest < 0:
            break
        left, right = nodes[first + largest], nodes[first + count]
        below = halve(table, d, address(rows, left.start), size, spare)
        right.start, right.stop, left.stop = left.start + below, left.stop, left.start + below
        count += 1
    return count if count > 1 else 0


@spliced
def fill_leaf(table: Any, d: int, rows: Any, size: int, leaf: Any, box: Any, stride: int) -> None:
    """Copy a leaf's points, axis by axis, and put a box around them."""
    for axis in range(d):
        low, high = math.inf, -math.inf
        for position in range(size):
            value = leaf[axis * size + position] = table[rows[position] * d + axis]
            low, high = min(low, value), max(high, value)
        box[2 * axis * stride], box[(2 * axis + 1) * stride] = low, high


@spliced
def enclose(nodes: Any, boxes: Any, d: int, number: int) -> float:
    """Give a node that has children the smallest box around theirs. Return its box's longest side."""
    node, width = nodes[number], 0.0
    box, stride = box_of(nodes, boxes, d, number)
    for axis in range(d):
        low, high = box[2 * axis * stride], box[(2 * axis + 1) * stride]
        if node.children:
            lows = address(boxes, 2 * d * node.first_child + 2 * axis * node.children)
            low, high = math.inf, -math.inf
            for child in range(node.children):
                low, high = min(low, lows[child]), max(high, lows[node.children + child])
            box[2 * axis * stride], box[(2 * axis + 1) * stride] = low, high
        width = max(width, high - low)
    return width
