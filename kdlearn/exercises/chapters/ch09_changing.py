"""Chapter 9: inserting, removing, and finding where balance has been lost."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from ...search.textbook import edit
from ...search.textbook.build import AxisRule
from ...search.textbook.node import Node
from ...search.textbook.text import axis_name, point_text
from ...validation import Floats
from ..exercise import Case, Exercise, Fault, Random
from ..inputs import between, clouds, large_tree_and_queries, pick, table, trees_and_queries
from ..trees import Tree, balanced, inserted, nodes


def insert(root: Node | None, point: Floats, row: int) -> Node:
    """Return the root, after hanging the point from the tree as a new leaf."""
    leaf = Node(tuple(point.tolist()), row)
    return edit.insert(root, leaf, AxisRule("cyclic", point[None]))[0] if root else leaf


def first_along(root: Node, axis: int) -> int:
    """Return the row of the node with the smallest key on this axis."""
    return _first_by(lambda node: [node.left] if node.axis == axis else [node.left, node.right], root, axis)


def remove(root: Node, point: Floats, row: int) -> Node | None:
    """Return the root of the tree without this row, or None if it was the only one."""
    return root if edit.remove(root, Node(tuple(point.tolist()), row)) else None


def scapegoat(root: Node, point: Floats) -> int:
    """Return the row of the highest lopsided node on the way down toward the point, or -1."""
    return next(iter(_lopsided_rows(root, point)), -1)


def _first_by(follow: Callable[[Node], list[Node | None]], root: Node, axis: int) -> int:
    reached = [root]
    for node in reached:
        reached += filter(None, follow(node))
    return min(node.key(axis) for node in reached)[1]


def _lopsided_rows(node: Node | None, point: Floats, share: float = edit.HEAVIEST_SHARE) -> list[int]:
    if node is None:
        return []
    heaviest = max(side.size if side else 0 for side in (node.left, node.right))
    below = node.left if point[node.axis] < node.point[node.axis] else node.right
    return [node.row] * (heaviest > share * node.size) + _lopsided_rows(below, point, share)


def _insert_cases(random: Random) -> Iterator[Case]:
    for points, point in clouds(random, 400):
        yield Tree(points, pick(random, [balanced, balanced, inserted])), point, len(points)
    yield from ((Tree(np.empty((0, columns))), table(random, 1, columns)[0], 0) for columns in (1, 2, 3))


def _first_cases(random: Random) -> Iterator[Case]:
    yield from ((tree, random.randint(len(query))) for tree, query in trees_and_queries(random, 600))


def _remove_cases(random: Random) -> Iterator[Case]:
    for tree, _ in trees_and_queries(random, 500):
        # Most nodes are leaves or nearly so. The hard removals are near the root.
        for node in dict.fromkeys([(found := nodes(tree.fresh_root()))[0], pick(random, found)]):
            yield tree, tree.points[node.row], node.row


def _scapegoat_cases(random: Random) -> Iterator[Case]:
    for points, _ in clouds(random, 500):
        yield Tree(points, pick(random, [balanced, inserted, inserted, inserted])), points[-1]
    for _ in range(150):  # A balanced start, and then a run of points that deforms one corner of it.
        drawn = table(random, between(random, 8, 40), 2, (0, 30, 0))
        start = between(random, 3, len(drawn))
        drawn[start:] = np.sort(drawn[start:], axis=0)[:: pick(random, [1, -1])]
        yield Tree(drawn, inserted), drawn[-1]


def _holds(root: Node, point: Floats, row: int) -> bool:
    return any(node.row == row and node.point == tuple(point.tolist()) for node in nodes(root))


def _places(root: Node | None) -> dict[str, Node]:
    """Each node by the turns that lead to it: "" for the root, "lr" for its left child's right child."""
    places = [("", root)] if root else []
    for turns, node in places:
        places += [(turns + turn, child) for turn, child in (("l", node.left), ("r", node.right)) if child]
    return dict(places)


def _judge_edit(model: Callable[..., Node | None], answer: Any, *case: Any) -> Fault | None:
    """What is wrong with this as a valid tree of the right points, changed only where the row is."""
    root, point, row = case
    before = {turns: node.row for turns, node in _places(root).items()}
    expected = _places(model(root, point, row))
    if answer is not None and not isinstance(answer, Node):
        return Fault("The answer must be the root of the tree: one node, with the others below it.")
    held, wanted = (
        sorted((node.row, node.point) for node in tree) for tree in (nodes(answer), expected.values())
    )
    if [pair[0] for pair in held] != [pair[0] for pair in wanted]:
        return Fault(
            f"The tree must hold the rows {[pair[0] for pair in wanted]}, but it holds "
            f"{[pair[0] for pair in held]}.",
            "Each call returns the root of its subtree. Store that in node.left or node.right, and then "
            "return the node. A point that moves takes its row with it, and must leave its old place.",
        )
    if held != wanted:
        return Fault("The rows are right, but one has another's point.", "Move a point and its row together.")
    if fault := next(filter(None, map(_judge_sides, nodes(answer))), None):
        return fault
    places = _places(answer)
    site = next((turns for turns in before if before[turns] == row), None)
    for turns, node in expected.items():
        if site is not None and turns.startswith(site):
            continue
        if turns not in places or places[turns].row != node.row:
            hint = "Walk down to the one place that must change, and leave the rest of the tree as it is."
            return Fault(f"The tree is valid, but {point_text(node.point)} is not where it should be.", hint)
        if places[turns].axis != node.axis:
            return Fault(
                f"{point_text(node.point)} must have axis {node.axis}, not {places[turns].axis}.",
                "A new leaf takes the axis after its parent's, and after the last axis comes 0 again.",
            )
    return None


def _judge_sides(node: Node) -> Fault | None:
    for side, is_before in ((node.left, True), (node.right, False)):
        for below in nodes(side):
            if (below.key(node.axis) < node.key(node.axis)) != is_before:
                is_tie = below.point[node.axis] == node.point[node.axis]
                return Fault(
                    f"{point_text(node.point)}, row {node.row}, splits on "
                    f"{axis_name(node.axis, len(node.point))}, but {point_text(below.point)}, row "
                    f"{below.row}, is on the wrong side of it.",
                    TIE_HINT if is_tie else SIDE_HINT,
                )
    return None


TIE_HINT = "Their coordinates on that axis are equal, so the lower row must come first: compare keys."
SIDE_HINT = (
    "Go left for a smaller coordinate on the node's own axis. To fill a hole, take the first point on its "
    "right or the last on its left, along the hole's axis. That need not be a child, and can be at any depth."
)

EXERCISES = [
    Exercise(
        insert,
        _insert_cases,
        allows=lambda root, point, row: row >= len(nodes(root)),
        judge=partial(_judge_edit, insert),
        shrink=["root", "row"],
        coordinates="root point",
        may_change="root",
    ),
    Exercise(
        first_along,
        _first_cases,
        shrink=["root"],
        must_prune=lambda random: (
            (tree, axis) for axis, (tree, _) in zip((0, 1), large_tree_and_queries(random), strict=False)
        ),
        pruning_hint="A node that splits on this axis has only larger keys on its right. Skip that side.",
        mistakes={
            lambda root, axis: _first_by(lambda node: [node.left], root, axis): (
                "Your answers match a search that only ever goes left. A node that splits on another axis "
                "says nothing about this one, so both of its sides must be searched."
            ),
            lambda root, axis: max(node.key(axis) for node in nodes(root))[
                1
            ]: "Your answers have the largest key.",
        },
    ),
    Exercise(
        remove,
        _remove_cases,
        allows=_holds,
        judge=partial(_judge_edit, remove),
        shrink=["root"],
        coordinates="root point",
        may_change="root",
    ),
    Exercise(
        scapegoat,
        _scapegoat_cases,
        shrink=["root"],
        coordinates="root point",
        mistakes={
            lambda root, point: [-1, *_lopsided_rows(root, point)][-1]: (
                "Your answers are the lowest lopsided node. Stop at the first that you meet on the way down."
            ),
            lambda root, point: [*_lopsided_rows(root, point, edit.HEAVIEST_SHARE - 1e-9), -1][0]: (
                "A side that holds exactly three quarters of the subtree does not make it lopsided."
            ),
        },
    ),
]
