"""Building the tree. Only row numbers move; each point is copied once, into its leaf."""

import math
from typing import Any

from .jit import helper, inline
from .lanes import address
from .layout import LEAF, SMALLEST_SHARE


def build(
    points: Any, leaf_size: int, nodes: Any, boxes: Any, rows: Any, coordinates: Any, spare: Any, waiting: Any
) -> tuple[int, int]:
    """Fill the four arrays of `layout`, given rows in rising order. Return the node count and the height."""
    n, d = points.shape
    table, spare = address(points, 0), address(spare, 0)
    nodes[0].start, nodes[0].stop = 0, n
    waiting[0], waiting[1] = 0, 1
    node_count, height, top = 1, 1, 2
    while top:
        top -= 2
        number, depth = waiting[top], waiting[top + 1]
        node, box = nodes[number], address(boxes, 2 * d * number)
        mine, size = address(rows, node.start), node.stop - node.start
        left_size = divide(table, d, mine, size, leaf_size, spare, box, node) if size > leaf_size else 0
        if left_size == 0:
            node.left, node.axis, node.split = LEAF, 0, 0.0
            fill_leaf(table, d, mine, size, address(coordinates, d * node.start), box)
            height = max(height, depth)
            continue
        node.left, left, right = node_count, nodes[node_count], nodes[node_count + 1]
        left.start, left.stop = node.start, node.start + left_size
        right.start, right.stop = left.stop, node.stop
        waiting[top], waiting[top + 1] = node_count + 1, depth + 1
        waiting[top + 2], waiting[top + 3] = node_count, depth + 1
        node_count, top = node_count + 2, top + 4
    for number in range(node_count - 1, -1, -1):
        if nodes[number].left != LEAF:
            join_boxes(address(boxes, 2 * d * nodes[number].left), d, address(boxes, 2 * d * number))
    return node_count, height


@inline
def divide(table: Any, d: int, rows: Any, size: int, leaf_size: int, spare: Any, box: Any, node: Any) -> int:
    """Choose the node's plane and put the left child's rows first. Return how many, or 0 if all are equal.

    A small sample nearly always finds a good plane. When it does not, the true median takes over.
    """
    step = size // (8 if size < 256 else 32)
    axis = widest_axis(table, d, rows, size, step, box)
    if box[axis] == box[d + axis]:
        axis = widest_axis(table, d, rows, size, 1, box)
        if box[axis] == box[d + axis]:
            return 0
    column, smallest = address(table, axis), leaf_size // SMALLEST_SHARE
    node.axis, node.split = axis, mean(column, d, rows, size, max(1, step // 2))
    left_size = partition(column, d, rows, size, node.split, spare)
    if min(left_size, size - left_size) >= max(smallest, size // 16):
        return left_size
    return divide_at_median(column, d, rows, size, smallest, spare, node)


@helper
def widest_axis(table: Any, d: int, rows: Any, size: int, step: int, box: Any) -> int:
    """Put a box around every step-th point, and return the axis along which it is widest."""
    widest = 0
    for axis in range(d):
        low, high, position = math.inf, -math.inf, step // 2
        while position < size:
            value = table[rows[position] * d + axis]
            low, high, position = min(low, value), max(high, value), position + step
        box[axis], box[d + axis] = low, high
        widest = axis if high - low > box[d + widest] - box[widest] else widest
    return widest


@inline
def mean(column: Any, d: int, rows: Any, size: int, step: int) -> float:
    """The mean of every step-th point along one axis."""
    total, count = 0.0, 0
    while count * step < size:
        total += column[rows[count * step] * d]
        count += 1
    return total / count


@helper
def partition(column: Any, d: int, rows: Any, size: int, split: float, spare: Any) -> int:
    """Move the rows below the split to the front, keeping each side in order. Return how many.

    Each row is written to both sides and only one side advances, so there is no branch to guess wrongly.
    """
    left = 0
    for position in range(size):
        row = rows[position]
        rows[left] = spare[position - left] = row
        left += column[row * d] < split
    for position in range(size - left):
        rows[left + position] = spare[position]
    return left


@helper
def divide_at_median(column: Any, d: int, rows: Any, size: int, smallest: int, spare: Any, node: Any) -> int:
    """Split beside the run of values equal to the median, or through it if a side would be too small.

    Equal points stay in rising order of row throughout, as they are never parted by a partition.
    """
    low, high, middle, seed = 0, size, size // 2, size
    while True:
        seed = (seed * 48271 + 1) % 2147483647
        median = column[rows[low + seed % (high - low)] * d]
        below = low + partition(column, d, address(rows, low), high - low, median, spare)
        just_above = math.nextafter(median, math.inf)
        above = below + partition(column, d, address(rows, below), high - below, just_above, spare)
        if below <= middle < above:
            break
        low, high = (low, below) if middle < below else (above, high)
    node.split = median
    if max(below, size - above) < smallest:
        return middle
    if below >= size - above:
        return below
    node.split = just_above
    return above


@inline
def fill_leaf(table: Any, d: int, rows: Any, size: int, leaf: Any, box: Any) -> None:
    """Copy a leaf's points, axis by axis, and put a box around them."""
    for axis in range(d):
        low, high = math.inf, -math.inf
        for position in range(size):
            value = leaf[axis * size + position] = table[rows[position] * d + axis]
            low, high = min(low, value), max(high, value)
        box[axis], box[d + axis] = low, high


@inline
def join_boxes(children: Any, d: int, box: Any) -> None:
    """The smallest box around two boxes that lie side by side in memory."""
    for axis in range(d):
        box[axis] = min(children[axis], children[2 * d + axis])
        box[d + axis] = max(children[d + axis], children[3 * d + axis])
