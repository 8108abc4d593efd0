"""Each step of a search, in words."""

import math
from collections.abc import Mapping, Sequence

from ..plot.steps import Moment, sides
from ..search.textbook.node import Node
from ..search.textbook.search import Event


def narrate(
    before: Moment, after: Moment, texts: Mapping[Node, str], names: Sequence[str], digits: int
) -> tuple[str, str]:
    """A heading for the step between two moments, and a sentence with the numbers that it compares.

    Coordinates get `digits` digits.
    """
    event = after.event
    if event is None:
        x, y = after.query
        wanted = "the point" if after.k == 1 else f"the {after.k} points"
        query = f"({x:.{digits + 2}g}, {y:.{digits + 2}g})"
        return "Start", f"Find {wanted} nearest to {query}. Begin at the root, with an empty heap."
    name = texts[event.node]
    if event.kind == "descend":
        return f"Descend to {name}", _descent(event.node, after, name, names[event.node.axis])
    if event.kind in ("cross", "prune"):
        axis = event.node.axis
        return _plane_test(event, after, name, f"{names[axis]} = {event.node.point[axis]:.{digits}g}")
    return _offer(event, before, after, texts)


def conclusion(moment: Moment, texts: Mapping[Node, str]) -> str:
    """The answer, once the search is over."""
    distance, node = moment.best[-1]
    if moment.k == 1:
        return f"Done: {texts[node]} is nearest, at {distance:.4g}."
    return f"Done: the heap holds the {moment.k} nearest."


def _descent(node: Node, moment: Moment, name: str, axis: str) -> str:
    if node.size == 1:
        return f"{name} is a leaf, so the way down ends here. Now measure it, and back up."
    value, plane = moment.query[node.axis], node.point[node.axis]
    side = "left" if value < plane else "right"
    missing = "" if sides(node, moment.query)[0] else f" There is no {side} child, so the way down ends here."
    numbers = _compare(value, plane)
    return f"{name} splits on {axis}. Compare the query's {axis} with it: {numbers}, so go {side}.{missing}"


def _offer(event: Event, before: Moment, after: Moment, texts: Mapping[Node, str]) -> tuple[str, str]:
    name = texts[event.node]
    measured = f"{name} is {event.distance:.4g} from the query."
    if event.kind == "push":
        full = " The heap is now full, and its farthest point sets the ball." * (len(after.best) == after.k)
        return f"Push {name}", f"{measured} The heap has room, so keep it.{full}"
    worst = texts[before.best[-1][1]]
    rival = f"{worst}, the {'best so far' if after.k == 1 else 'farthest in the heap'}"
    numbers = _compare(event.distance, event.reach)
    if event.distance == event.reach:
        reason = f"That ties with {rival}: {numbers}. The lower row wins"
    elif _ties_by_hand(event, after):
        hair = "nearer" if event.kind == "replace" else "farther"
        reason = f"By hand that ties with {rival}, but the computer's rounding makes it a hair {hair}"
    else:
        reason = f"That is {'nearer' if event.kind == 'replace' else 'farther'} than {rival}: {numbers}"
    if event.kind == "reject":
        return f"Reject {name}", f"{measured} {reason}. The heap stays as it is."
    shrinks = ", and the ball shrinks" * (not math.isclose(after.best[-1][0], event.reach, rel_tol=1e-12))
    return f"Replace {worst} with {name}", f"{measured} {reason}. It takes that point's place{shrinks}."


def _plane_test(event: Event, moment: Moment, name: str, plane: str) -> tuple[str, str]:
    measured = f"The plane {plane} is {event.distance:.4g} from the query."
    numbers = _compare(event.distance, event.reach)
    touches = f"By hand the ball just touches it, as its radius is {event.distance:.4g} too"
    if event.kind == "prune":
        reason = f"The ball falls short of it: {numbers}."
        if _ties_by_hand(event, moment):
            reason = f"{touches}, but the computer's rounding leaves it a hair short."
        skipped = moment.cut[-1].size
        return f"Prune the far side of {name}", (
            f"{measured} {reason} Nothing beyond can be nearer, so "
            f"{'1 point is' if skipped == 1 else f'{skipped} points are'} never measured."
        )
    if len(moment.best) < moment.k:
        reason = f"The heap holds only {len(moment.best)} of {moment.k}, so any point would be kept."
    elif _ties_by_hand(event, moment):
        reason = f"{touches}, so an equally near point could lie on it."
    else:
        reason = f"The ball reaches it: {numbers}, so a better point could lie beyond."
    return f"Cross the plane of {name}", f"{measured} {reason} The far side has to be searched."


def _ties_by_hand(event: Event, moment: Moment) -> bool:
    """Whether the two distances differ by no more than rounding the coordinates and the sums can explain."""
    rounding = 4 * math.ulp(max(map(abs, moment.query))) + 1e-13 * event.distance
    return abs(event.distance - event.reach) <= rounding


def _compare(first: float, second: float) -> str:
    """Two numbers and the sign between them, with enough digits to tell them apart."""
    digits = next((n for n in range(4, 18) if f"{first:.{n}g}" != f"{second:.{n}g}"), 4)
    sign = "<" if first < second else ">" if first > second else "="
    return f"{first:.{digits}g} {sign} {second:.{digits}g}"
