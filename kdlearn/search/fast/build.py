"""Building the tree. Only row numbers move as planes are chosen; each point is copied once, to its leaf."""

import math
from typing import Any

from numba import intp

from .layout import LANES, LEAF_SIZE, ROOT, SMALLEST_LEAF, Tree
from .machinery.jit import address, helper, inline, inline_source, prefetch, seldom_called, short_loops
from .sorting import quickselect

# Nodes one level up may hold this many times more points. Cuts are uneven, so it is well under LANES.
GROWTH = 10
# In a large node the points are scattered through memory, so each is sent for this many turns early.
EARLY, LARGE = 32, 4096
# A smaller node has too few points in its tail to fill a leaf.
ROOM_TO_LEAN = 1024


def build(points: Any, tree: Tree, stack: Any, spare: Any) -> tuple[int, int, int]:
    """A kernel: fill the tree's arrays, given the rows to hold. The last two arguments are scratch.

    Return the number of nodes, the height, and the number of boxes too large or too small to square.
    """
    short_loops()
    root = tree.nodes[ROOT]
    root.start, root.stop, root.parent, root.depth = 0, len(tree.rows), ROOT, 1
    stack[0], top, node_count, height = ROOT, 1, 1, 1
    while top:  # Depth first, so that a node's points are still in the cache when its children need them.
        top -= 1
        number = intp(stack[top])
        node, first = tree.nodes[number], node_count
        children = cut(points, tree, node, address(tree.nodes, first), spare)
        node.first_child, node.children, height = first, children, max(height, node.depth)
        node_count += children
        for child in range(node_count - 1, first - 1, -1):
            tree.nodes[child].parent, tree.nodes[child].depth = number, node.depth + 1
            stack[top], top = child, top + 1
        if children == 0:
            fill_leaf(points, tree, number)
    extreme_boxes = 0
    for backwards in range(node_count):
        width = enclose(tree, node_count - 1 - backwards)
        extreme_boxes += 0 < width < 1e-130 or width > 1e150
    return node_count, height, extreme_boxes


@inline
def box_of(tree: Tree, number: int) -> tuple[Any, int]:
    """Where a node's lowest x is, and the step from there to its highest x, its lowest y and so on."""
    parent = tree.nodes[tree.nodes[number].parent]
    first, siblings = (ROOT, 1) if number == ROOT else (parent.first_child, parent.children)
    return address(tree.boxes, (2 * tree.d - 1) * first + number), siblings


@inline_source
def fill_leaf(points: Any, tree: Tree, number: int) -> None:
    """Copy a leaf's points, axis by axis, and put a box around them."""
    start, size, d = tree.nodes[number].start, tree.nodes[number].stop - tree.nodes[number].start, tree.d
    rows, leaf = address(tree.rows, start), address(tree.coordinates, d * start)
    box, stride = box_of(tree, number)
    for axis in range(d):
        low, high = math.inf, -math.inf
        for position in range(size):
            value = leaf[axis * size + position] = points[rows[position] * d + axis]
            low, high = min(low, value), max(high, value)
        box[2 * axis * stride], box[(2 * axis + 1) * stride] = low, high


@inline_source
def enclose(tree: Tree, number: int) -> float:
    """Give a node that has children the smallest box around theirs. Return its box's longest side."""
    node, width = tree.nodes[number], 0.0
    box, stride = box_of(tree, number)
    for axis in range(tree.d):
        low, high = box[2 * axis * stride], box[(2 * axis + 1) * stride]
        if node.children:
            lows = address(tree.boxes, 2 * tree.d * node.first_child + 2 * axis * node.children)
            low, high = math.inf, -math.inf
            for child in range(node.children):
                low, high = min(low, lows[child]), max(high, lows[node.children + child])
            box[2 * axis * stride], box[(2 * axis + 1) * stride] = low, high
        width = max(width, high - low)
    return width


@inline_source
def cut(points: Any, tree: Tree, node: Any, parts: Any, spare: Any) -> int:
    """Halve a node's largest part until all are small enough to be its children. Return how many."""
    size, small_enough = node.stop - node.start, LEAF_SIZE
    while small_enough * GROWTH < size:
        small_enough *= GROWTH
    count = 1
    parts[0].start, parts[0].stop = node.start, node.stop
    while count < LANES:
        largest, size = -1, small_enough
        for part in range(count):
            part_size = parts[part].stop - parts[part].start
            largest, size = part if part_size > size else largest, max(size, part_size)
        if largest < 0:
            break
        left, right = parts[largest], parts[count]
        unfilled = address(tree.coordinates, tree.d * left.start)
        below = halve(points, tree.d, address(tree.rows, left.start), size, spare, unfilled)
        right.start, right.stop, left.stop = left.start + below, left.stop, left.start + below
        count += 1
    return count if count > 1 else 0


@inline_source
def halve(points: Any, d: int, rows: Any, size: int, spare: Any, spare_floats: Any) -> int:
    """Choose a plane, and put the rows below it first. Return how many.

    A small sample nearly always finds a good plane. When it does not, the true median takes over.
    """
    step = size // (8 if size < 256 else 32)
    axis = widest_axis(points, d, rows, size, step)
    if axis < 0:
        axis = widest_axis(points, d, rows, size, intp(1))
    below = size // 2  # Any cut will do if the points are all equal.
    if axis >= 0:
        column = address(points, axis)
        below = partition(column, d, rows, size, split_for(column, d, rows, size, step // 2), spare)
        if min(below, size - below) < max(SMALLEST_LEAF, size // 32):
            below = halve_at_median(column, d, rows, size, spare, spare_floats)
    return below


@helper
def widest_axis(points: Any, d: int, rows: Any, size: int, step: int) -> int:
    """The axis along which every step-th point spreads most, or -1 if those points are all equal."""
    short_loops()
    widest, width = -1, 0.0
    for axis in range(d):
        low, high, position = math.inf, -math.inf, step // 2
        while position < size:
            value = points[rows[position] * d + axis]
            low, high, position = min(low, value), max(high, value), position + step
        widest, width = axis if high - low > width else widest, max(width, high - low)
    return widest


@inline
def split_for(column: Any, d: int, rows: Any, size: int, step: int) -> float:
    """The mean of every step-th point along one axis. In a large node, halfway from there to their middle.

    The two differ when the values have a long tail. Cutting that off early leaves smaller boxes.
    """
    short_loops()
    total, count, low, high = 0.0, 0, math.inf, -math.inf
    while count * step < size:
        value = column[rows[count * step] * d]
        total, count, low, high = total + value, count + 1, min(low, value), max(high, value)
    return total / count if size < ROOM_TO_LEAN else total / count / 2 + low / 4 + high / 4


@helper
def partition(column: Any, d: int, rows: Any, size: int, split: float, spare: Any) -> int:
    """Move the rows below the split to the front, keeping each side in order. Return how many.

    Each row is written to both ends of `spare` and only one end advances, so there is no branch to guess.
    """
    seldom_called()
    below, last = 0, size - 1
    for position in range(size):
        if size > LARGE and position + EARLY < size:
            prefetch(address(column, rows[position + EARLY] * d))
        row = rows[position]
        spare[below] = spare[last - position + below] = row
        below += column[row * d] < split
    for position in range(below):
        rows[position] = spare[position]
    for position in range(size - below):
        rows[below + position] = spare[last - position]
    return below


@helper
def halve_at_median(column: Any, d: int, rows: Any, size: int, spare: Any, values: Any) -> int:
    """Split beside the run of values equal to the median, or through it if a side would be too small."""
    seldom_called()
    short_loops()
    for position in range(size):
        values[position], spare[position] = column[rows[position] * d], position
    middle = size // 2
    quickselect(values, spare, size, middle + 1)
    below = partition(column, d, rows, size, values[middle], spare)
    just_above = math.nextafter(values[middle], math.inf)
    above = below + partition(column, d, address(rows, below), size - below, just_above, spare)
    if max(below, size - above) < SMALLEST_LEAF:
        return middle
    return below if below >= size - above else above
