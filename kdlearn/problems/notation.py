"""Writing points, distances and trees as the chapters do."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..search.textbook.node import Node
from .dice import Point
from .page import Grid

LETTERS = "ABCDEFGHIJ"
AXES = "xy"


class Branch(NamedTuple):
    """A tree of names."""

    name: str
    left: "Branch | None" = None
    right: "Branch | None" = None


def lettered(node: Node | None) -> Branch | None:
    """A kd-tree, with each point called by its letter."""
    return Branch(LETTERS[node.row], lettered(node.left), lettered(node.right)) if node else None


def one_line(tree: Branch | None) -> str:
    """A tree as `A[B, C[D, -]]`."""
    if tree is None:
        return "-"
    return (
        f"{tree.name}[{one_line(tree.left)}, {one_line(tree.right)}]"
        if tree.left or tree.right
        else tree.name
    )


def point_table(points: Sequence[Point], *, is_pictured: bool = False, **more_rows: Sequence[object]) -> Grid:
    """The points' letters and coordinates, side by side."""
    rows = {"point": LETTERS[: len(points)], "x": [x for x, _ in points], "y": [y for _, y in points]}
    return Grid([[name, *row] for name, row in {**rows, **more_rows}.items()], is_pictured)


def squared_distance(a: Point, b: Point) -> int:
    """The square of the Euclidean distance, which is exact."""
    return sum((first - second) ** 2 for first, second in zip(a, b, strict=True))


def root(square: int) -> str:
    """A square root, as "5" or as "√13 = 3.61"."""
    whole = math.isqrt(square)
    return str(whole) if whole**2 == square else f"√{square} = {math.sqrt(square):.2f}"


def listed(items: Iterable[object]) -> str:
    """Items as "A, B and C"."""
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


def has_ties(values: Sequence[object]) -> bool:
    """Whether any two are equal."""
    return len(set(values)) < len(values)
