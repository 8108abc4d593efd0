"""What the pictures of a kd-tree need to know about its nodes."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import starmap

import numpy as np

from ..search.textbook.node import Node
from ..search.textbook.text import point_text
from ..search.textbook.tree import KDTree
from ..validation import Floats
from . import plane, style

MAX_NODES = 5_000
MAX_NAMED_NODES = 31

Labels = Sequence[object] | Mapping[int, object] | None


def nodes_of(tree: KDTree, *, flat: bool = True) -> list[Node]:
    """The nodes in the order they were built. With `flat`, they must lie in the plane."""
    if not isinstance(tree, KDTree):
        raise TypeError(f"This picture draws a KDTree, not a {type(tree).__name__}. Pass KDTree(points).")
    if flat and tree.dimensions != 2:
        raise ValueError(
            f"A picture of the plane needs 2 columns, but the tree's points have {tree.dimensions}. "
            "Build a tree on two columns, or draw this one's shape with plot.tree."
        )
    if len(tree) == 0:
        raise ValueError("The tree is empty, so there is nothing to draw. Insert a point first.")
    plane.check_size(len(tree), MAX_NODES)
    return tree.preorder()


def points_of(nodes: Sequence[Node]) -> Floats:
    """The nodes' points as a table."""
    return np.array([node.point for node in nodes]).reshape(-1, 2)


def names_of(nodes: Sequence[Node], labels: Labels) -> dict[Node, str]:
    """What each node is called: its row's label, or else its coordinates if short, or else its row."""
    if labels is None:
        names = {node: point_text(node.point) for node in nodes}
        short = len(nodes) <= 15 and max(map(len, names.values())) <= 12
        return names if short else {node: f"#{node.row}" for node in nodes}
    by_row = labels if isinstance(labels, Mapping) else dict(enumerate(labels))
    if missing := [node.row for node in nodes if node.row not in by_row]:
        raise ValueError(
            f"labels needs a text for each row, but has {len(by_row)}, and none for row {missing[0]}."
        )
    return {node: style.shorten(by_row[node.row], 16) for node in nodes}


def line_places(boxes: Iterable[tuple[Node, Floats]]) -> Floats:
    """Places along each node's line in its box, for labels to keep clear of."""
    return np.reshape([np.linspace(start, end, 25) for start, end in starmap(split_line, boxes)], (-1, 2))


def children(node: Node) -> list[Node]:
    """None, one or both of a node's children."""
    return [child for child in (node.left, node.right) if child]


def boxes_of(nodes: Sequence[Node], view: Floats) -> dict[Node, Floats]:
    """The lower and upper corners of the part of `view` that each node divides."""
    boxes = {nodes[0]: view}
    for node in nodes:
        for child, corner in ((node.left, 1), (node.right, 0)):
            if child:
                boxes[child] = boxes[node].copy()
                boxes[child][corner, node.axis] = node.point[node.axis]
    return boxes


def split_line(node: Node, box: Floats) -> Floats:
    """The two ends of a node's plane, within its box."""
    ends = box.copy()
    ends[:, node.axis] = node.point[node.axis]
    return ends


def check_step(step: object, last: int) -> int:
    """A step from 0 to `last`. None stands for the last."""
    if step is None:
        return last
    if isinstance(step, bool) or not isinstance(step, int | np.integer) or not 0 <= step <= last:
        raise ValueError(f"step must be a whole number from 0 to {last}, not {step!r}.")
    return int(step)
