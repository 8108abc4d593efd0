"""Chapter 4: building kd-trees."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...search.textbook.node import Node, inorder, preorder
from ...search.textbook.text import axis_name, point_text
from ...validation import Floats
from ..exercise import Case, Exercise, Fault, Random
from ..inputs import between, clouds, pick, table
from ..trees import Tree, balanced, by_variance, inserted, nodes


def height(root: Node | None) -> int:
    """Return the number of nodes on the longest path down from the root."""
    return max((depth + 1 for _, depth in preorder(root)), default=0)


def build(points: Floats) -> Node | None:
    """Return the root of a kd-tree that takes the axes in turn and splits at the upper median."""
    return balanced(points)


def is_kd_tree(root: Node | None) -> bool:
    """Return whether every point is on a right side of every plane above it."""
    return not any(_strays(node) for node in nodes(root))


def _strays(node: Node, *, levels: float = np.inf, on_plane: str = "") -> list[Node]:
    """The nodes on the wrong side of this node's plane. `on_plane` names sides that may not touch it."""
    plane = node.point[node.axis]
    return [
        below
        for side, sign in (("left", 1), ("right", -1))
        for below, depth in preorder(getattr(node, side))
        if depth < levels
        and (
            sign * (below.point[node.axis] - plane) > 0
            or (side in on_plane and below.point[node.axis] == plane)
        )
    ]


def _height_cases(random: Random) -> Iterator[Case]:
    for points, _ in clouds(random, 160, most=25):
        yield (Tree(points, pick(random, [balanced, inserted, inserted])),)
    for direction in (1, -1):
        yield (Tree(np.arange(24.0).reshape(12, 2) * direction, inserted),)
    yield from ((Tree(table(random, count, 2)),) for count in (0, 63, 64, 200))


def _build_cases(random: Random) -> Iterator[Case]:
    yield from ((points,) for points, _ in clouds(random, 260))
    yield from ((table(random, 130, columns, (0, 1000, -1)),) for columns in (2, 3, 7))


def _moved(tree: Tree, random: Random) -> Tree:
    """A tree of the same shape in which one coordinate of one point has taken another's value."""
    points = tree.points.copy()
    column = random.randint(points.shape[1])
    points[random.randint(len(points)), column] = pick(random, points)[column]

    def same_shape(points: Floats) -> Node | None:
        if points.shape != tree.points.shape:  # The shrinker has taken rows or columns away.
            return _unsorted(points)
        root = tree.fresh_root()
        for node in nodes(root):
            node.point = tuple(points[node.row].tolist())
        return root

    return Tree(points, same_shape)


def _unsorted(points: Floats) -> Node | None:
    """A balanced tree that has these points from left to right, whether or not they belong there."""
    root = balanced(points)
    for row, node in enumerate(inorder(root)):
        node.point, node.row = tuple(points[row].tolist()), row
    return root


def _validity_cases(random: Random) -> Iterator[Case]:
    for turn, (points, _) in enumerate(clouds(random, 400)):
        tree = Tree(points, pick(random, [balanced] if turn < 100 else [balanced, by_variance, inserted]))
        yield (tree,)
        yield from ((_moved(tree, random),) for _ in range(between(random, 1, 2)))
    yield (Tree(np.empty((0, 2))),)


def _judge_build(answer: Any, points: Floats) -> Fault | None:
    if not isinstance(answer, Node):
        return Fault("The answer must be the root: one node, with the others below it.")
    if sorted(node.row for node in nodes(answer)) != list(range(len(points))):
        return Fault(
            f"The tree must hold each of the rows 0 to {len(points) - 1} once, but it holds "
            f"{sorted(node.row for node in nodes(answer))[:30]}.",
            "Carry each point's own row number through the sorting. The median goes in the node, the "
            "points before it go left, and those after it go right.",
        )
    for node in nodes(answer):
        if node.point != (point := tuple(points[node.row].tolist())):
            return Fault(
                f"The node of row {node.row} holds {point_text(node.point)}, not {point_text(point)}."
            )
    return next(filter(None, (_judge_split(node, depth) for node, depth in preorder(answer))), None)


def _judge_split(node: Node, depth: int) -> Fault | None:
    name, dimensions = point_text(node.point), len(node.point)
    if node.axis != depth % dimensions:
        return Fault(
            f"{name} is at depth {depth}, so its axis must be {depth % dimensions}, not {node.axis}.",
            "The root splits on axis 0. Each level takes the next axis, and after the last comes 0 again.",
        )
    if strays := _strays(node):
        return Fault(
            f"{name} splits on {axis_name(node.axis, dimensions)}, but {point_text(strays[0].point)} is on "
            "the wrong side of it.",
            "At every node, sort that node's points on that node's axis. The lower ones go left.",
        )
    if (left := len(nodes(node.left))) != node.size // 2:
        return Fault(
            f"{name} heads {node.size} points, so its left side must hold {node.size // 2}, not {left}.",
            "The upper median is at position n // 2 after sorting. Divide by position and not by value, "
            "because points can tie.",
        )
    return None


def _judge_validity(answer: Any, root: Node) -> str | None:
    if not isinstance(answer, int):
        return "The answer must be True or False."
    if answer == is_kd_tree(root):
        return None
    for node in nodes(root):
        if strays := _strays(node):
            return f"{point_text(strays[0].point)} is on the wrong side of {point_text(node.point)}."
    return "No point is on the wrong side of a plane above it."


ON_PLANE = "Your answers reject points that lie on a plane. Such a point may be on either side."

EXERCISES = [
    Exercise(
        height,
        _height_cases,
        shrink=["root"],
        mistakes={
            lambda root: height(root) - 1: "Your answers count links. Count nodes: a lone node has height 1.",
            lambda root: len(nodes(root)): "Your answers count every node. Take only the taller side.",
            lambda root: len(nodes(root)).bit_length(): "Your answers are right for balanced trees only.",
        },
    ),
    Exercise(build, _build_cases, judge=_judge_build, shrink=["points"], coordinates="points"),
    Exercise(
        is_kd_tree,
        _validity_cases,
        judge=_judge_validity,
        shrink=["root"],
        coordinates="root",
        mistakes={
            lambda root: not any(_strays(node, levels=1) for node in nodes(root)): (
                "Your answers match comparing each node with its children only. A plane binds every point "
                "below it. Carry the limits down, or look at the whole of each subtree."
            ),
            lambda root: not (root and _strays(root)): "Your answers match testing the root's plane only.",
            lambda root: not any(_strays(node, on_plane="left") for node in nodes(root)): ON_PLANE,
            lambda root: not any(_strays(node, on_plane="right") for node in nodes(root)): ON_PLANE,
            lambda root: not any(_strays(node, on_plane="left right") for node in nodes(root)): ON_PLANE,
        },
    ),
]
