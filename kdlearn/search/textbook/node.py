"""A node of the tree, and the ways to walk the nodes below it.

The walks keep their own stack, because a tree that is never rebalanced can be deeper than Python's.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

Point = tuple[float, ...]


@dataclass(slots=True, eq=False)
class Node:
    """One point of a `KDTree`, and the plane through it that divides the points below.

    `point` is a tuple of floats and `row` its row number. Sorted by their coordinate on `axis` and then
    by row, the points under `left` come before this one and those under `right` after it. `size` counts
    this node and all below it.
    """

    point: Point
    row: int
    axis: int = 0
    left: Node | None = field(default=None, repr=False)
    right: Node | None = field(default=None, repr=False)
    size: int = field(default=1, repr=False)

    def key(self, axis: int) -> tuple[float, int]:
        """What this node is sorted by on an axis. The row makes every key different."""
        return self.point[axis], self.row


def preorder(root: Node | None) -> Iterator[tuple[Node, int]]:
    """Each node with its depth: a node, then its left subtree, then its right."""
    stack = [(root, 0)]
    while stack:
        node, depth = stack.pop()
        if node is not None:
            yield node, depth
            stack += (node.right, depth + 1), (node.left, depth + 1)


def inorder(root: Node | None) -> Iterator[Node]:
    """Each node: the left subtree, then the node, then its right subtree."""
    waiting: list[Node] = []
    node = root
    while node is not None or waiting:
        if node is not None:
            waiting.append(node)
            node = node.left
        else:
            parent = waiting.pop()
            yield parent
            node = parent.right
