"""Chapter 5: the search for the nearest neighbour."""

import operator
from collections.abc import Iterator
from typing import Any

from ...search.textbook.node import Node
from ...validation import Floats
from ..exercise import Case, Exercise, Fault, Function, Random
from ..goal import Goal
from ..inputs import between, label_list, large_tree_and_queries, pick, trees_and_queries
from ..neighbours import distances_in_tree, judge_row
from ..text import show


def descend(root: Node, query: Floats) -> int:
    """Return the row of the last node on the way down: left if the query is below the plane, else right."""
    return _path(root, query)[-1].row


def nearest(root: Node, query: Floats) -> int:
    """Return the row of the nearest point."""
    return Goal().rows(root, query)[0]


def nearest_other_class(root: Node, query: Floats, labels: list[Any], label: Any) -> int:
    """Return the row of the nearest point whose label is not `label`."""
    return _other_class(root, query, labels, label).rows(root, query)[0]


def judge_nearest(answer: Any, root: Node, query: Floats) -> Fault | None:
    """What is wrong with this as the nearest row."""
    return judge_row(answer, distances_in_tree(root, query))


def _other_class(root: Node, query: Floats, labels: list[Any], label: Any) -> Goal:
    return Goal(barred={row for row, its_label in enumerate(labels) if its_label == label})


def _path(
    root: Node, query: Floats, goes_left: Function = operator.lt, *, to_leaf: bool = False
) -> list[Node]:
    path: list[Node] = []
    node: Node | None = root
    while node:
        path.append(node)
        child = node.left if goes_left(query[node.axis], node.point[node.axis]) else node.right
        node = child or ((node.left or node.right) if to_leaf else None)
    return path


def _labelled_cases(random: Random) -> Iterator[Case]:
    for tree, query in trees_and_queries(random, 500):
        labels = label_list(random, len(tree.points), between(random, 2, 3))
        label = pick(random, labels)
        if random.randint(5) == 0:  # The search must go a long way for the one point that will do.
            odd_row = random.randint(len(labels))
            labels = [old if row == odd_row else label for row, old in enumerate(labels)]
        yield tree, query, labels, label


def _large_labelled_cases(random: Random) -> Iterator[Case]:
    for tree, query in large_tree_and_queries(random):
        yield tree, query, random.randint(3, size=len(tree.points)).tolist(), 0


def _judge_other_class(answer: Any, root: Node, query: Floats, labels: list[Any], label: Any) -> Fault | None:
    if type(answer) is int and 0 <= answer < len(labels) and labels[answer] == label:
        return Fault(
            f"Row {answer} has the label {show(label)}, which is the one to avoid.",
            "Only a point with another label may become the best so far. That goes for the root too.",
        )
    distances = distances_in_tree(root, query)
    return judge_row(answer, {row: distance for row, distance in distances.items() if labels[row] != label})


EXERCISES = [
    Exercise(
        descend,
        lambda random: trees_and_queries(random, 300),
        shrink=["root"],
        coordinates="root query",
        mistakes={
            lambda root, query: _path(root, query, operator.le)[-1].row: (
                "Your answers go left when the query is on the plane. It goes left only if it is below."
            ),
            lambda root, query: _path(root, query, operator.ge)[-1].row: "Your left and right are swapped.",
            lambda root, query: _path(root, query, to_leaf=True)[-1].row: (
                "Your answers take the other child when the one on the query's side is missing. Stop there."
            ),
        },
    ),
    Exercise(
        nearest,
        lambda random: trees_and_queries(random, 600),
        judge=judge_nearest,
        shrink=["root"],
        coordinates="root query",
        must_prune=large_tree_and_queries,
        goal=lambda root, query: Goal(),
        mistakes={
            descend: "Your answers are where the descent ends. That is only a first guess: now back up."
        },
    ),
    Exercise(
        nearest_other_class,
        _labelled_cases,
        allows=lambda root, query, labels, label: set(labels) - {label},
        judge=_judge_other_class,
        shrink=["root labels"],
        coordinates="root query",
        must_prune=_large_labelled_cases,
        goal=_other_class,
    ),
]
