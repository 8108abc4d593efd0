"""Turning a failed attempt into a verdict."""

from typing import Any

from ..search.textbook.node import Node
from ..search.textbook.text import axis_name
from .attempt import Attempt, Trial
from .text import clipped, labelled, show
from .trees import Tree, balanced, nodes
from .values import plain
from .verdict import Verdict

SUMMARIES = {
    "wrong": "gave a wrong answer.",
    "none": "returned None.",
    "raised": "raised an error.",
    "endless": "did not finish.",
    "changed": "changed its input.",
    "wasteful": "gives right answers, but visits a node that it should not.",
    "repeats": "gives right answers, but is slow.",
}


def report(trial: Trial, failure: Attempt, *, hint: str = "") -> Verdict:
    """Show the input, what came back and what is right. `hint` takes the place of the fault's own."""
    exercise, fault = trial.exercise, failure.fault
    assert fault
    named = dict(zip(exercise.parameters, failure.case, strict=True))
    facts = [("Input", "\n".join(_assignment(name, value) for name, value in named.items()))]
    detail, png = fault.text, None
    if fault.kind == "raised":
        facts.append(("Error", fault.text))
        detail = ""
    elif fault.kind in ("wrong", "none"):
        expected = exercise.expected(failure.case)
        digits = 12 if show(failure.answer, digits=6) == show(expected, digits=6) else 6
        if isinstance(failure.answer, Node) and not isinstance(expected, Node | None):
            facts.append(("You returned", f"the node of row {failure.answer.row}"))
        elif failure.error is None:
            facts.append(("You returned", clipped(show(failure.answer, digits=digits), lines=40)))
        facts.append(("A right answer", clipped(show(expected, digits=digits), lines=40)))
    if failure.printed.strip():
        facts.append(("It printed", clipped(failure.printed, lines=12)))
    if fault.missed is not None:
        where, png = _explain_miss(named["root"].fresh_root(), named["query"], fault.missed, failure)
        detail += where
    summary = f"{trial.name} {SUMMARIES[fault.kind]}"
    return Verdict(
        "Not yet", summary, detail, tuple(facts), hint or fault.hint, png, trial.arguments(failure.case)
    )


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


def _explain_miss(root: Node, query: Any, row: int, failure: Attempt) -> tuple[str, bytes | None]:
    """A sentence on the plane that hid the missed row, and in two dimensions a picture."""
    by_row = {node.row: node for node in nodes(root)}
    plane = _uncrossed_plane(root, query, by_row[row], failure)
    sentence = ""
    if plane:
        position = plane.point[plane.axis]
        gap = float(abs(query[plane.axis] - position))
        sentence = (
            f" To reach row {row}, the search must cross the plane {axis_name(plane.axis, len(query))} = "
            f"{show(position)}, whose gap from the query is {show(gap, digits=6)}."
        )
    if len(query) != 2:
        return sentence, None
    from ..plot.feedback import miss_picture  # Matplotlib is slow to import, and rarely needed.

    returned = failure.answer if isinstance(failure.answer, list | tuple) else [failure.answer]
    return sentence, miss_picture(root, query, by_row[row], [by_row[r] for r in returned], plane)


def _uncrossed_plane(root: Node, query: Any, missed: Node, failure: Attempt) -> Node | None:
    """The node at which the search should have gone to the far side to reach `missed`, but did not."""
    node = root
    while node is not missed:
        goes_left = missed.key(node.axis) < node.key(node.axis)
        child = node.left if goes_left else node.right
        assert child
        offset = query[node.axis] - node.point[node.axis]
        if not failure.visits.entries[child.row]:
            return node if offset == 0 or (offset < 0) != goes_left else None
        node = child
    return None
