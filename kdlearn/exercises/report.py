"""Turning a failed attempt into a verdict."""

from typing import Any

from ..search.textbook.node import Node
from ..search.textbook.text import axis_name, point_text
from .attempt import Attempt, Trial
from .route import Route
from .text import clipped, labelled, show
from .trees import Tree, balanced
from .values import plain
from .verdict import Replay, Verdict

SUMMARIES = {
    "wrong": "gave a wrong answer.",
    "none": "returned None.",
    "raised": "raised an error.",
    "endless": "did not finish.",
    "greedy": "used too much memory.",
    "changed": "changed its input.",
    "wasteful": "gives right answers, but visits a node that it should not.",
    "repeats": "gives right answers, but is slow.",
}


def report(trial: Trial, failure: Attempt, hint: str = "") -> Verdict:
    """Show the input, what came back and what is right. `hint` takes the place of the fault's own."""
    fault = failure.fault
    assert fault
    example = example_of(trial, failure)
    facts, detail = list(example.pop("facts")), fault.text
    if fault.kind == "raised":
        facts.append(("Error", fault.text))
        detail = ""
    elif fault.kind in ("wrong", "none"):
        facts += _answers(failure, trial.exercise.expected(failure.case))
    if failure.printed.strip():
        facts.append(("It printed", clipped(failure.printed, lines=12)))
    if fault.kind == "wrong" and trial.exercise.goal:
        route = trial.route(failure)
        if route.is_well_formed and route.missed:
            where, plane = where_lost(route, route.missed[0])
            detail += f" {where}"
            example |= _picture(route, route.missed[0], plane)
    summary = f"{trial.name} {SUMMARIES[fault.kind]}"
    return Verdict("Not yet", summary, detail, tuple(facts), hint or fault.hint, **example)


def example_of(trial: Trial, attempt: Attempt) -> dict[str, Any]:
    """The parts of a verdict that give an attempt's input, and that let a search be replayed on it."""
    named = dict(zip(trial.exercise.parameters, attempt.case, strict=True))
    is_search = [*named][:2] == ["root", "query"] and isinstance(named["root"], Tree)
    return {
        "facts": (("Input", "\n".join(_assignment(name, value) for name, value in named.items())),),
        "arguments": trial.arguments(attempt.case),
        "replay": Replay(trial, attempt.case) if is_search else None,
    }


def where_lost(route: Route, missed: Node) -> tuple[str, Node | None]:
    """A sentence on where the search lost a node, and the node whose plane it should have crossed, if any."""
    if missed in route.entered:
        return f"The search did reach row {missed.row}, but did not keep it.", None
    top = next(node for node in route.path(missed) if node not in route.entered)
    if top is route.root:
        return "The search never went below the root.", None
    node = route.parent[top]
    axis = axis_name(node.axis, len(route.query))
    plane = f"the plane {axis} = {show(node.point[node.axis])}"
    if node.row not in route.visits.axes:
        return (
            f"Row {node.row} splits on {axis}, and the search went the wrong way there without reading that.",
            None,
        )
    if not route.is_far(top):
        return (
            f"Row {missed.row} is on the query's own side of {plane}, but the search did not go there.",
            None,
        )
    gap = show(abs(route.offset(node)), digits=6)
    return (
        f"To reach row {missed.row}, the search must cross {plane}, whose gap from the query is {gap}.",
        node,
    )


def _answers(failure: Attempt, expected: Any) -> list[tuple[str, str]]:
    digits = 12 if show(failure.answer, digits=6) == show(expected, digits=6) else 6
    right = ("A right answer", clipped(show(expected, digits=digits), lines=40))
    if isinstance(failure.answer, Node) and not isinstance(expected, Node | None):
        return [("You returned", f"the node of row {failure.answer.row}"), right]
    if failure.error is None:
        return [("You returned", clipped(show(failure.answer, digits=digits), lines=40)), right]
    return [right]


def _assignment(name: str, value: Any) -> str:
    if not isinstance(value, Tree):
        return f"{name} = {show(plain(value))}"
    root, points = value.fresh_root(), show(plain(value.points))
    if root is None:
        return f"{name} = None"
    source = f"kd.KDTree({points}).root" if value.build is balanced else f"this tree of the points {points}"
    return (
        labelled(f"{name} = {source}", clipped(show(root), lines=40))
        if root.size > 1
        else f"{name} = {source}"
    )


def _picture(route: Route, missed: Node, uncrossed: Node | None) -> dict[str, Any]:
    """The parts of a verdict that draw and describe a miss in the plane."""
    if len(route.query) != 2:
        return {}

    def place(node: Node) -> str:
        return f"row {node.row} at {point_text(node.point)}"

    description = (
        f"The tree's points, and the query at {point_text(tuple(route.query))}. The search returned "
        f"{' and '.join(map(place, route.returned)) or 'nothing'}, and missed {place(missed)}."
    )
    if uncrossed:
        description += f" It did not cross the plane through {place(uncrossed)}."
    try:
        from ..plot.feedback import miss_picture  # Matplotlib is slow to import, and a browser has none.
    except ImportError:
        return {"description": description}
    return {
        "description": description,
        "png": miss_picture(route.root, route.query, missed, route.returned, uncrossed),
    }
