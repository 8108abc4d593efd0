"""The trees that exercises hand out, and safe copies of those that come back."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..search.textbook.node import Node, preorder
from ..search.textbook.tree import KDTree
from ..validation import Floats

MAX_NODES = 20_000


class Unusable(Exception):
    """An answer that cannot even be looked at. The message tells the learner why."""


def balanced(points: Floats) -> Node | None:
    """The usual tree, with the axes taken in turn."""
    return KDTree(points).root if len(points) else None


def by_variance(points: Floats) -> Node | None:
    """A balanced tree in which a node's axis cannot be told from its depth."""
    return KDTree(points, axis_rule="variance").root if len(points) else None


def inserted(points: Floats) -> Node | None:
    """The lopsided tree that comes of inserting the points in order."""
    if not len(points):
        return None
    tree = KDTree(points[:1], rebalance=False)
    for point in points[1:]:
        tree.insert(point)
    return tree.root


@dataclass(frozen=True, eq=False)
class Tree:
    """Stands in a case for the root of a tree of these points. Each call is given nodes of its own."""

    points: Floats
    build: Callable[[Floats], Node | None] = balanced

    @cached_property
    def _nodes(self) -> list[Node]:
        return nodes(self.build(self.points))

    def fresh_root(self) -> Node | None:
        """The root of a new copy."""
        copies: dict[Node | None, Node | None] = {None: None}
        root = None
        for node in reversed(self._nodes):
            left, right = copies[node.left], copies[node.right]
            root = copies[node] = Node(node.point, node.row, node.axis, left, right, node.size)
        return root


def nodes(root: Node | None) -> list[Node]:
    """Every node, parents before their children."""
    return [node for node, _ in preorder(root)]


def is_node(value: Any) -> bool:
    """Whether this is a `Node`, or a learner's own class with the same attributes."""
    return all(hasattr(value, name) for name in ("point", "row", "axis", "left", "right"))


def copy_tree(root: Any) -> Node:
    """A learner's tree in real `Node`s, refused if it loops or its nodes are malformed."""
    pairs = [(root, _copy_node(root))]
    seen = {id(root)}
    for original, copy in pairs:
        for side in ("left", "right"):
            child = getattr(original, side)
            if child is None:
                continue
            if id(child) in seen or len(pairs) > MAX_NODES:
                raise Unusable(
                    "The answer is not a tree: its links lead to the same node twice, or never end."
                )
            seen.add(id(child))
            pairs.append((child, _copy_node(child)))
            setattr(copy, side, pairs[-1][1])
    for _, copy in reversed(pairs):
        copy.size = 1 + sum(child.size for child in (copy.left, copy.right) if child)
    return pairs[0][1]


def _copy_node(node: Any) -> Node:
    if not is_node(node):
        raise Unusable(f"A child must be a node or None, but one is of type {type(node).__name__}.")
    try:
        copy = Node(tuple(map(float, node.point)), operator.index(node.row), operator.index(node.axis))
    except (TypeError, ValueError):
        raise Unusable("A node needs a point, a row number and an axis number, in that order.") from None
    if not 0 <= copy.axis < len(copy.point):
        raise Unusable(f"A node has axis {copy.axis}, but its point has axes 0 to {len(copy.point) - 1}.")
    return copy
