"""Judging lists of neighbours by brute force. Among equally near points, any choice is right."""

import math
from collections.abc import Mapping
from typing import Any

from ..search.textbook.node import Node
from ..validation import Floats
from .exercise import Fault
from .text import show
from .trees import nodes

Distances = Mapping[int, float]
# Two right ways to work out a distance differ by far less than this share of it.
ROUNDING = 1e-10

ROWS_ONLY = "Keep node.row beside each distance while you search, and at the end return only the row part."
NEGATIVE_ROW = (
    "A negative row is either a starting value that no point ever replaced, or a row whose sign was changed "
    "for a heap and not changed back."
)
OFFERED_TWICE = (
    "One point is being offered twice. Offer each point at one place only, on the way down or on the way "
    "back up, and search each subtree at most once."
)
LOOKED_UP_TWICE = (
    "Two points can be equally near, and looking a distance up finds the first of them both times. Keep "
    "each row with its distance, or sort the rows themselves."
)


def distances_in_table(points: Floats, query: Floats) -> Distances:
    """Each row's distance from the query."""
    centre = query.tolist()
    return {row: math.dist(point, centre) for row, point in enumerate(points.tolist())}


def distances_in_tree(root: Node, query: Floats) -> Distances:
    """The distance from the query to each row of a tree."""
    centre = query.tolist()
    return {node.row: math.dist(node.point, centre) for node in nodes(root)}


def ranked(distances: Distances) -> list[int]:
    """The rows by distance, and then by row."""
    return sorted(distances, key=lambda row: (distances[row], row))


def is_nearer(a: float, b: float) -> bool:
    """Whether one distance is less than another by more than rounding."""
    return a < b * (1 - ROUNDING)


def judge_row(answer: Any, distances: Distances) -> Fault | None:
    """What is wrong with this as the nearest row."""
    if type(answer) is not int:
        return Fault("The answer must be one row number: not a node, a point or a distance.", ROWS_ONLY)
    return judge_nearest_rows([answer], distances, 1)


def judge_rows(answer: Any, distances: Distances, *, in_tree: bool = True) -> Fault | None:
    """What stops this from being a list of different rows."""
    if not isinstance(answer, list | tuple) or any(type(row) is not int for row in answer):
        text = "The answer must be a list of row numbers, as integers, with no distances or points."
        return Fault(text, ROWS_ONLY if in_tree else "")
    if unknown := [row for row in answer if row not in distances]:
        hint = NEGATIVE_ROW if unknown[0] < 0 else ROWS_ONLY
        return Fault(f"There is no row {show(unknown[0])}. Rows are counted from 0.", hint if in_tree else "")
    if len(set(answer)) < len(answer):
        row = max(answer, key=answer.count)
        is_tied = [*distances.values()].count(distances[row]) > 1
        hint = OFFERED_TWICE if in_tree else LOOKED_UP_TWICE if is_tied else ""
        return Fault(f"Row {row} is in the answer more than once.", hint)
    return None


def judge_nearest_rows(answer: Any, distances: Distances, k: int, *, in_tree: bool = True) -> Fault | None:
    """What is wrong with this as the k nearest rows, nearest first."""
    if fault := judge_rows(answer, distances, in_tree=in_tree):
        return fault

    def at(row: int) -> str:
        return f"at distance {show(distances[row], digits=6)}"

    left_out = min(distances.keys() - set(answer), key=lambda row: (distances[row], row), default=None)
    if len(answer) != k:
        return Fault(f"With k = {k} the answer must hold {k} of the rows, but it holds {len(answer)}.")
    farthest = max(answer, key=distances.__getitem__)
    if left_out is not None and is_nearer(distances[left_out], distances[farthest]):
        return Fault(f"Row {farthest} is {at(farthest)}, but row {left_out} is {at(left_out)}.")
    for first, second in zip(answer, answer[1:], strict=False):
        if is_nearer(distances[second], distances[first]):
            return Fault(
                f"The rows are right, but row {first}, {at(first)}, is before row {second}, {at(second)}.",
                "The rows must come nearest first, and a heap's list is not in sorted order. If you do sort "
                "them or pop them, print the distances that you go by, and check their signs.",
            )
    return None
