"""Finding the points inside a box."""

from collections.abc import Iterator

from .node import Node, Point


def rows_in_box(root: Node | None, low: Point, high: Point) -> Iterator[int]:
    """The rows of the points between `low` and `high` on every axis, bounds included."""
    stack = [root]
    while stack:
        node = stack.pop()
        if node is None:
            continue
        if all(least <= value <= most for least, value, most in zip(low, node.point, high, strict=True)):
            yield node.row
        plane = node.point[node.axis]
        if low[node.axis] <= plane:
            stack.append(node.left)
        if high[node.axis] >= plane:
            stack.append(node.right)
