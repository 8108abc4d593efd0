"""Why a search kept the wrong points, of those that it did reach."""

import itertools
import math
from collections.abc import Callable

import numpy as np

from ..search.textbook.node import Node
from .route import Route
from .values import same

# What a search takes a node's distance to be. None stands for a node that it never considers.
Measure = Callable[[Route, Node], float | None]

TOO_FEW = (
    "It reached enough points, but returned too few. It turns points away while the heap still has room, or "
    "drops them afterwards. Until it holds k points, every point goes in, however far away."
)
TOO_MANY = "It keeps more than k points. Once it holds k, one must go out for each one that comes in."
NOTHING = (
    "It reached a point that belongs in the answer, yet kept none at all. Check that every node is offered, "
    "and that it can beat what the search starts with. A best distance must start at math.inf."
)
UNEXPLAINED = (
    "Here it reached the right points, but chose wrongly among them. Check that every node is offered, that "
    "the result of every call is used, and how distances are measured and compared."
)


def _true(route: Route, node: Node) -> float:
    return route.distance[node]


def _gaps(route: Route, node: Node) -> np.ndarray:
    return route.query - node.point


def _only(is_considered: Callable[[Route, Node], object]) -> Measure:
    return lambda route, node: _true(route, node) if is_considered(route, node) else None


MEASURES: dict[Measure, str] = {
    lambda route, node: None: NOTHING,
    lambda route, node: _true(route, node) if route.goal.k else 0: (
        "It keeps every point that it reaches. Keep a point only if its own distance is within r."
    ),
    _only(lambda route, node: node is route.root): (
        "It searches below the root, but nothing from there reaches the answer. Keep what each call finds: "
        "use the result that it returns, or update one best that all the calls share."
    ),
    _only(lambda route, node: node is not route.root): "It never keeps the root. Offer the root's point too.",
    _only(lambda route, node: node.size == 1): (
        "It only ever keeps leaves. Every node holds a point, so offer each one that the search passes."
    ),
    _only(
        lambda route, node: node.size > 1
    ): "It never keeps a leaf. Offer a node's point before giving up on it.",
    _only(
        lambda route, node: not any(route.sides(above)[0] is not step for above, step in _links(route, node))
    ): ("It crosses planes, but nothing from a far side reaches the answer. Keep what that call finds."),
    _only(
        lambda route, node: not any(route.sides(above)[0] is step for above, step in _links(route, node))
    ): ("It searches the near side, but nothing from there reaches the answer. Keep what that call finds."),
    _only(lambda route, node: node is route.entered[-1]): (
        "It returns the last node that it reaches. Replace the best only with a point that is nearer, and "
        "update the best distance with it."
    ),
    _only(
        _true
    ): "It passes over a point at distance 0. A point that equals the query counts like any other.",
    lambda route, node: _true(route, node) * (-1 if route.goal.k else 1): (
        "Of the points that it reaches, it keeps the farthest. A comparison or a sign is the wrong way round."
    ),
    lambda route, node: math.nextafter(_true(route, node), math.inf): (
        "It leaves out a point whose distance is exactly r. The boundary counts, so compare with <=."
    ),
    lambda route, node: (
        _true(route, node) ** 2
    ): "It compares a point's squared distance with r. Square both, or neither.",
    lambda route, node: (
        _true(route, node) ** 0.5
    ): "It compares a point's distance with r squared. Square both, or neither.",
    lambda route, node: np.abs(_gaps(route, node)).sum(): (
        "It chooses by the sum of the gaps. Euclidean distance squares each gap before adding."
    ),
    lambda route, node: abs(_gaps(route, node).sum()): (
        "It chooses by adding the gaps and then squaring. Square each gap first."
    ),
    lambda route, node: math.hypot(*_gaps(route, node)[:2]): (
        "It chooses by the first two columns only. A point can have any number of them."
    ),
    lambda route, node: abs(_gaps(route, node)[-1]): (
        "It chooses by the last column only. Add each squared gap to the total, in place of overwriting it."
    ),
    lambda route, node: abs(route.offset(node)): (
        "It chooses by the gap to a node's plane. A point's distance takes in every axis."
    ),
}


def misjudged(route: Route) -> bool:
    """Whether the answer is not the best of the nodes entered."""
    return not keeps_by(_true, route)


def keeps_by(measure: Measure, route: Route) -> bool:
    """Whether the answer is the best of the nodes entered, by this measure."""
    scores = {node: measure(route, node) for node in route.entered if node in route.distance}
    within = {
        node: score for node, score in scores.items() if score is not None and score <= route.goal.radius
    }
    kept = sorted(within.get(node, math.inf) for node in route.returned)
    return same(kept, sorted(within.values())[: route.goal.k], margin=0)


def measure_used(routes: list[Route]) -> Measure | None:
    """The measure that accounts for the wrong choices and for the right ones, if only one does."""
    wrong = list(filter(misjudged, routes))

    def fits(measure: Measure, group: list[Route]) -> bool:
        return sum(keeps_by(measure, route) for route in group) >= 0.95 * len(group) > 1

    fitting = [measure for measure in MEASURES if fits(measure, wrong) and fits(measure, routes)]
    return fitting[0] if len(fitting) == 1 else None


def _links(route: Route, node: Node) -> list[tuple[Node, Node]]:
    return list(itertools.pairwise(route.path(node)))
