"""Searches that look right and are not. A learner whose answers match one of them gets its hint."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..search.textbook.node import Node, preorder
from ..validation import Floats
from .exercise import Function


@dataclass
class Choice:
    """What a search knows as it comes to a plane. `reach` is inf until it holds k points."""

    query: list[float]
    node: Node
    near: Node | None
    far: Node
    depth: int
    offset: float
    reach: float
    worst: float
    best: float

    @property
    def gap(self) -> float:
        """The distance from the query to the plane."""
        return abs(self.offset)

    def gap_to_far(self, axis: int) -> float:
        """The distance from the query to the far child, along one axis."""
        return abs(self.query[axis] - self.far.point[axis])


Rule = Callable[[Choice], bool]

AXIS_FROM_DEPTH = (
    "Your answers match a search that works the axis out from the depth. Not every tree takes the axes in "
    "turn, so use node.axis."
)
NEVER_CROSSES = (
    "Your answers match a search that never crosses a plane. The nearest point can lie on the far side. On "
    "the way back up, cross each plane whose gap is no more than the distance to beat."
)
CHILDS_COORDINATE = (
    "Your answers match a search that measures to the far child's coordinate. The plane passes through "
    "this node's own point, and points beyond it can be much nearer than that child is."
)
RULES: dict[Rule, str] = {
    lambda c: False: NEVER_CROSSES,
    lambda c: c.gap_to_far(c.node.axis) < c.reach: CHILDS_COORDINATE,
    lambda c: c.gap_to_far(c.node.axis) <= c.reach: CHILDS_COORDINATE,
    lambda c: c.gap_to_far(c.far.axis) < c.reach: CHILDS_COORDINATE,
    lambda c: math.dist(c.query, c.far.point) <= c.reach: (
        "Your answers match a search that measures to the far child's point. That child can be far away "
        "while a point below it is near. Measure to the plane: nothing beyond it is nearer than it is."
    ),
    lambda c: math.dist(c.query, c.node.point) <= c.reach: (
        "Your answers match a search that measures to the node's point when it decides whether to cross. "
        "Measure to the node's plane, along its axis only."
    ),
    lambda c: c.near is not None and c.gap <= c.reach: (
        "Your answers match a search that skips the far child when the near child is missing. A node can "
        "have one child, on either side, and its plane must still be tested."
    ),
    lambda c: c.gap < c.reach**2: (
        "Your answers match a search that compares a plane's gap with a squared distance. Below 1, squaring "
        "makes a number smaller, so the search prunes too much. Square both, or neither."
    ),
    lambda c: c.gap**2 < c.reach: (
        "Your answers match a search that compares a squared gap with a plain distance. Square both, "
        "or neither."
    ),
    lambda c: c.depth > 0 and c.gap <= c.reach: (
        "Your answers match a search that stops backing up before it has tested the root's plane."
    ),
}
K_RULES: dict[Rule, str] = {
    lambda c: c.gap < c.worst: (
        "Your answers match a search that prunes too early. Until k points are held, nothing is too far "
        "away, so every plane must be crossed."
    ),
    lambda c: c.reach == math.inf or c.gap <= c.best: (
        "Your answers match a search that compares the gap with the nearest distance so far. A point gets "
        "in by beating the farthest of the k, so that is the distance to compare with."
    ),
}


def search_by(
    rule: Rule,
    root: Node,
    query: Floats,
    k: float,
    *,
    radius: float = math.inf,
    wanted: Callable[[int], bool] = lambda row: True,
    offer_first: bool = False,
    fills_up: bool = True,
) -> list[int]:
    """The rows, nearest first, that a search finds if `rule` decides which planes it crosses."""
    centre = query.tolist()
    held: list[tuple[float, int]] = []

    def offer(node: Node) -> None:
        distance = math.dist(node.point, centre)
        if wanted(node.row) and distance <= radius and (fills_up or not held or distance < held[-1][0]):
            held.append((distance, node.row))
            held.sort(key=lambda pair: pair[0])
            if len(held) > k:
                held.pop()

    def visit(node: Node, depth: int) -> None:
        offset = centre[node.axis] - node.point[node.axis]
        near, far = (node.left, node.right) if offset < 0 else (node.right, node.left)
        if offer_first:
            offer(node)
        if near:
            visit(near, depth + 1)
        if not offer_first:
            offer(node)
        best, worst = (held[0][0], held[-1][0]) if held else (radius, radius)
        reach = worst if len(held) == k else radius
        if far and rule(Choice(centre, node, near, far, depth, offset, reach, worst, best)):
            visit(far, depth + 1)

    visit(root, 0)
    return [row for _, row in held]


def once_full(rules: dict[Rule, str]) -> dict[Rule, str]:
    """The same rules in a search that rightly crosses every plane until it holds k points."""

    def guarded(rule: Rule) -> Rule:
        return lambda choice: choice.reach == math.inf or rule(choice)

    return {guarded(rule): hint for rule, hint in rules.items()}


def rightly(choice: Choice) -> bool:
    """The right rule."""
    return choice.gap <= choice.reach


def wrong_searches(search: Function, rules: dict[Rule, str]) -> dict[Function, str]:
    """An exercise's mistakes: `search(rule, *arguments, offer_first=...)` under each rule, in both orders."""

    def under(rule: Rule, offer_first: bool) -> Function:
        def mistake(*arguments: Any) -> Any:
            return search(rule, *arguments, offer_first=offer_first)

        return mistake

    def axis_from_depth(root: Node, *others: Any) -> Any:
        for node, depth in preorder(root):
            node.axis = depth % len(node.point)
        return search(rightly, root, *others)

    mistakes = {under(rule, first): hint for rule, hint in rules.items() for first in (True, False)}
    return mistakes | {axis_from_depth: AXIS_FROM_DEPTH}
