"""Why a search skipped a subtree that held a better point, judged by where it turned back and went on."""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ..search.textbook.node import Node
from .neighbours import ROUNDING
from .route import Route

SWAPPED = (
    "It always searches the far side of a plane, and can skip the query's own side. The own side is "
    "node.left if query[node.axis] < node.point[node.axis], and node.right otherwise."
)
OWN_SIDE = (
    "It skipped the query's own side of a plane, which must be searched whatever the gap is. Look for what "
    "keeps it from there: an early return or break, an elif, a wrong choice of side, or a test that is "
    "meant for the far side only."
)
NOT_STARTED = (
    "It never looks below the root. Check that the search is started, and that the test which ends it does "
    "not hold from the outset."
)
UNEXPLAINED = (
    "It turned back at a plane whose gap is within the distance to beat. Print the two numbers that your "
    "test compares there, and set them beside the ones above."
)


@dataclass(frozen=True)
class Choice:
    """What a search may have known as it decided whether to cross the plane of `node` to `far`."""

    route: Route
    node: Node
    far: Node
    gap: float
    reach: float
    nearest: float

    @property
    def looked(self) -> bool:
        """Whether it read the far child's point."""
        return self.far.row in self.route.visits.rows

    def gap_to_far(self, axis: int) -> float:
        """The distance from the query to the far child, along one axis."""
        return abs(self.route.query[axis] - self.far.point[axis])


Reason = Callable[[Choice], bool]

# Each says when a search with that fault turns back. Of two that both fit, the first is told.
REASONS: dict[Reason, str] = {
    lambda c: True: (
        "Once it has a distance to beat, it never crosses a plane. But a nearer point can lie on the far "
        "side. Cross each plane whose gap is no more than that distance, and check the signs of both."
    ),
    lambda c: c.gap >= c.reach: (
        "It turns back at a plane whose gap is exactly r. The boundary counts, so cross on <=."
    ),
    lambda c: c.gap <= c.reach: (
        "It crosses the planes that are out of reach, and turns back at those within reach. The test is the "
        "wrong way round."
    ),
    lambda c: c.route.sides(c.node)[0] is None: (
        "It skips the far child whenever the near child is missing. A node can have one child, on either "
        "side, and its plane must still be tested."
    ),
    lambda c: c.node is c.route.root: "It never crosses the root's plane. Back up all the way.",
    lambda c: c.far is c.node.left: "It never crosses a plane from right to left. Treat both sides alike.",
    lambda c: c.far is c.node.right: "It never crosses a plane from left to right. Treat both sides alike.",
    lambda c: c.route.goal.k not in (1, None) and c.reach == math.inf: (
        "It turns back while it holds fewer than k points. Until it holds k, nothing is too far away: "
        "every point goes in, and every plane must be crossed."
    ),
    lambda c: c.route.goal.k not in (1, None) and c.gap >= c.nearest: (
        "It turns back when the gap is more than the nearest distance so far. A point gets in by beating the "
        "farthest of the k, so that is the distance to compare with."
    ),
    lambda c: c.node.row in c.route.goal.barred: (
        "It never crosses the plane of a node with the label to avoid. That node cannot be the answer, but a "
        "point below it can."
    ),
    lambda c: len(c.route.goal.barred) > 0 and c.gap >= c.nearest: (
        "It turns back when the gap is more than the distance to a point with the label to avoid. Such a "
        "point cannot be the best, so it must not shorten the distance to beat."
    ),
    lambda c: c.gap > c.reach**2: (
        "Where it turns back shows that it compares a plane's gap with a squared distance. Below 1, "
        "squaring makes a number smaller, so that prunes too much. Square both, or neither."
    ),
    lambda c: c.gap**2 > c.reach: (
        "Where it turns back shows that it compares a squared gap with a plain distance. Square "
        "both, or neither."
    ),
    lambda c: c.looked and c.gap_to_far(c.node.axis) > c.reach: (
        "It reads the far child's coordinate, and turns back if that is out of reach. But the plane passes "
        "through this node's own point, and points beyond it can be much nearer than that child is."
    ),
    lambda c: c.looked and c.gap_to_far(c.far.axis) > c.reach: (
        "It reads the far child's own plane, and turns back if that is out of reach. The plane to test is "
        "the one being crossed: this node's point, along this node's axis."
    ),
    lambda c: c.looked and math.dist(c.route.query, c.far.point) > c.reach: (
        "It reads the far child's point, and turns back if that is out of reach. That child can be far away "
        "while a point below it is near. Measure to the plane: nothing beyond it is nearer than it is."
    ),
    lambda c: math.dist(c.route.query, c.node.point) > c.reach: (
        "It turns back when the node's own point is out of reach. Measure to the node's plane, along its "
        "axis only."
    ),
}


def own_side(routes: list[Route]) -> str:
    """What to say to a search that skips the query's own side."""
    far_sides = (
        (route, route.sides(node)[1]) for route in routes for node in route.entered if route.offset(node)
    )
    return SWAPPED if all(far in route.entered for route, far in far_sides if far) else OWN_SIDE


def reasons(routes: list[Route]) -> list[Reason]:
    """One reason, or two, that account for every wrong turning back and are belied by no crossing."""
    skips = [choice for route in routes for choice in skips_of(route)]
    crossings = list(_tested_crossings(routes))
    explained = {
        reason: {turn for turn, choices in enumerate(skips) if any(map(reason, choices))}
        for reason in REASONS
        if not any(all(map(reason, choices)) for choices in crossings)
    }
    for group in [*itertools.combinations(explained, 1), *itertools.combinations(explained, 2)]:
        if len(set().union(*map(explained.__getitem__, group))) == len(skips) > 1:
            return sorted(group, key=lambda reason: -len(explained[reason]))
    return []


def skips_of(route: Route) -> list[list[Choice]]:
    """Each time that it wrongly turned back from a far side."""
    return [_choices(route, top) for top in route.skipped if route.is_far(top)]


def skips_for(reason: Reason, route: Route) -> bool:
    """Whether it lost the nearest missed point by turning back for this reason."""
    top = route.turned_from
    return top is not None and route.is_far(top) and any(map(reason, _choices(route, top)))


def _tested_crossings(routes: list[Route]) -> Iterator[list[Choice]]:
    """The crossings made with a distance to beat. Before there is one, the test may not be made."""
    for route in routes:
        for far in filter(route.is_far, route.entered):
            choices = _choices(route, far)
            if choices[0].gap > 0 and all(choice.reach < math.inf for choice in choices):
                yield choices


def _choices(route: Route, far: Node) -> list[Choice]:
    """One decision, as each right order of work would have met it. Reads do not show which order it was."""
    entered, above = route.entered, route.path(far)[:-1]
    node = above[-1]
    below = [other for other in entered if node in route.path(other)]
    earlier = entered[: entered.index(far) if far in entered else entered.index(below[-1]) + 1]
    finished = [other for other in earlier if other not in above]
    passed = [route.parent[step] for step in [*above, far] if route.is_far(step)]
    measured = (
        finished,  # A node is measured after both its sides,
        finished + passed,  # or between them,
        earlier,  # or before them.
        [other for other in below if other in earlier],  # Each call starts with no best.
        entered[: entered.index(node) + 1],  # The test comes before the near side is searched,
        entered,  # or after everything else.
    )
    gap, choices = abs(route.offset(node)), []
    for known in measured:
        reach = route.reach(known)
        nearest = min((math.dist(other.point, route.query) for other in known), default=math.inf)
        for slack in (1 - ROUNDING, 1 + ROUNDING):  # A test may be < or <=.
            choices.append(Choice(route, node, far, gap, reach * slack, nearest * slack))
    return choices
