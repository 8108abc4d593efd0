"""Chapter 9: finding and counting the points in a box."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...search.textbook.box import rows_in_box
from ...search.textbook.node import Node
from ...search.textbook.text import point_text
from ...validation import Floats
from ..exercise import Case, Exercise, Fault, Random
from ..inputs import large_tree_and_queries, pick, table, trees_and_queries
from ..neighbours import judge_rows
from ..trees import Tree, nodes


def box(root: Node, low: Floats, high: Floats) -> list[int]:
    """Return the rows of the points from low to high on every axis, bounds included, in any order."""
    return sorted(rows_in_box(root, tuple(low.tolist()), tuple(high.tolist())))


def count_box(root: Node, low: Floats, high: Floats) -> int:
    """Return how many points are in the box, without visiting a subtree that lies wholly inside it."""
    count, everywhere = 0, np.full(len(low), math.inf)
    waiting = [(root, -everywhere, everywhere)]
    for node, least, most in waiting:
        if (low <= least).all() and (most <= high).all():
            count += node.size
            continue
        count += bool((low <= node.point).all() and (high >= node.point).all())
        on_axis, plane = np.arange(len(low)) == node.axis, node.point[node.axis]
        if node.left and low[node.axis] <= plane:
            waiting.append((node.left, least, np.where(on_axis, plane, most)))
        if node.right and high[node.axis] >= plane:
            waiting.append((node.right, np.where(on_axis, plane, least), most))
    return count


def _cases(random: Random) -> Iterator[Case]:
    for turn, (tree, query) in enumerate(trees_and_queries(random, 600)):
        # The walls pass through points, and so along planes, where < and <= differ.
        low, high = np.sort([pick(random, tree.points), pick(random, [*tree.points, query])], axis=0)
        if turn > 200:
            is_open = random.random_sample((2, len(query))) < pick(random, [0, 0.3, 0.7])
            low, high = np.where(is_open[0], -math.inf, low), np.where(is_open[1], math.inf, high)
        yield tree, low, high


def _wide_boxes(random: Random) -> Iterator[Case]:
    """Boxes that hold over half of a large tree, so that visiting what they hold is too much."""
    tree = Tree(table(random, 4_000, 2, (0, 10_000, -2)))
    yield from ((tree, low, low + 80) for low in table(random, 2, 2, (5, 15, 0)))


def _judge_box(answer: Any, root: Node, low: Floats, high: Floats) -> Fault | None:
    if fault := judge_rows(answer, {node.row: 0 for node in nodes(root)}):
        return Fault(fault.text)
    inside = box(root, low, high)
    for node in nodes(root):
        place = f"Row {node.row} is at {point_text(node.point)}"
        if node.row in answer and node.row not in inside:
            return Fault(f"{place}, outside the box.", "A point must be within the bounds on every axis.")
        if node.row in inside and node.row not in answer:
            return Fault(
                f"{place}, so it belongs in the answer.",
                "Either the test on the point turns it away, or its side of a plane is never searched. "
                "Search each side that the box extends to. The bounds count in both tests: use <= and >=.",
            )
    return None


EXERCISES = [
    Exercise(
        box,
        _cases,
        judge=_judge_box,
        shrink=["root"],
        must_prune=lambda random: ((tree, low, low + 4) for tree, low in large_tree_and_queries(random)),
        pruning_hint="Skip the left side if the box starts after the plane, and the right if it ends before.",
    ),
    Exercise(
        count_box,
        _cases,
        shrink=["root"],
        must_prune=_wide_boxes,
        pruning_hint=(
            "Skip a side that the box does not extend to. Pass each node's own box down as well, and when "
            "that is wholly inside the query's, add node.size and go no deeper."
        ),
    ),
]
