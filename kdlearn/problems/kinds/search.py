"""Chapters 5 and 6: search a tree. One plane at least is crossed, to some purpose, and one is pruned."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ...search.textbook.node import Node, inorder
from ...search.textbook.search import Event
from ...search.textbook.tree import KDTree
from ..dice import Dice, Point
from ..drawing import kd_diagram, plane
from ..notation import (
    AXES,
    LETTERS,
    has_ties,
    lettered,
    listed,
    one_line,
    point_table,
    root,
    squared_distance,
)
from ..page import Typed
from ..problem import Problem, Step
from ..reading import NUMBER, Unreadable, spelt_out, with_letters, words

OFFERS, TESTS = ("push", "replace", "reject"), ("cross", "prune")
VERB = r"(push|replac|reject|cross|prun|keep|descend)(?:e|ed|es|s)?"


def make_nearest(dice: Dice) -> Problem | None:
    """Seven points. The nearest lies across a plane."""
    return _make(dice, count=7, largest=9, k=1, visits=(4, 5, 6))


def make_k_nearest(dice: Dice) -> Problem | None:
    """Ten points. One plane lies beyond the best point held, and yet within reach of the worst."""
    return _make(dice, count=10, largest=12, k=3, visits=(7, 8))


def _make(dice: Dice, count: int, largest: int, k: int, visits: Sequence[int]) -> Problem | None:
    query, *points = dice.points(count + 1, largest)
    if has_ties([squared_distance(point, query) for point in points]):
        return None
    tree = KDTree(points)
    trace = tree.trace(query, k)
    measured = {LETTERS[event.node.row] for event in trace}
    if len(measured) not in visits or not _teaches(trace, k):
        return None

    steps = _steps(trace, query, k)
    unseen = [letter for letter in LETTERS[:count] if letter not in measured]
    wanted = "the point nearest" if k == 1 else f"the k = {k} points nearest"
    offering = "push (the first), replace or reject" if k == 1 else "push, replace or reject"
    return Problem(
        title="Find the nearest point" if k == 1 else "Find the k nearest",
        question=[
            Typed(
                f"Find {wanted} to the query {query} by Euclidean distance. "
                "The root splits on x, and the tree is",
                one_line(lettered(tree.root)),
            ),
            point_table(points, is_pictured=True),
            [plane(points, largest, query=query, tree=tree.root), kd_diagram(tree.root, points)],
            "Descend, then back up, offering each node's point before you test its plane. Give the steps in "
            f"order: {offering} for each point that you measure, and cross or prune for each plane that "
            f"has a subtree beyond it. End with the answer{'' if k == 1 else ', nearest first'}.",
        ],
        example=f"push P, reject Q, cross Q, ..., answer {'P' if k == 1 else 'R P S'}",
        answer=", ".join(step.answer for step in steps),
        steps=steps,
        read=partial(_read, points=points),
        after_steps=[
            f"The search never measured {listed(unseen)}. The circle is its final reach.",
            [
                plane(points, largest, query=query, tree=tree.root, radii=[trace[-1].best[-1][0]]),
                kd_diagram(tree.root, points, faded=unseen),
            ],
        ],
    )


def _teaches(trace: Sequence[Event], k: int) -> bool:
    kinds = [event.kind for event in trace]
    tests = [event for event in trace if event.kind in TESTS]
    if any(math.isclose(test.distance, test.reach) for test in tests):
        return False
    if not {"replace", "reject", "cross", "prune"} <= set(kinds):
        return False
    descent = {event.node.row for event in trace[: kinds.index("push")]}
    if {row for _, row in trace[-1].best} <= descent:
        return False
    return k == 1 or any(test.best[0][0] < test.distance < test.reach < math.inf for test in tests)


def _steps(trace: Sequence[Event], query: Point, k: int) -> list[Step]:
    steps: list[Step] = []
    descent: list[str] = []
    held: tuple[tuple[float, int], ...] = ()
    for event in trace:
        if event.kind == "descend":
            descent.append(LETTERS[event.node.row])
            continue
        asks = f"the one after {steps[-1].answer!r}" if steps else "the first point to be measured"
        if event.kind in TESTS:
            steps.append(_test(event, asks, query))
        else:
            arrival = f"Descend to {', then '.join(descent)}." if descent else "Back up."
            steps.append(_offer(event, asks, arrival, held, k))
        descent, held = [], event.best
    found = [LETTERS[row] for _, row in held]
    distances = listed(f"{LETTERS[row]} at {distance:.2f}" for distance, row in held)
    working = f"No node is waiting, so the search is over. It holds {distances}."
    steps.append(Step(f"the one after {steps[-1].answer!r}", f"answer {' '.join(found)}", working))
    return [steps[0], *map(_expecting_no_test, steps, steps[1:])]


def _expecting_no_test(before: Step, step: Step) -> Step:
    """The step, with a word for the learner who tests a plane that has nothing beyond it."""
    verb, name = before.answer.split()
    if verb in TESTS or step.answer.startswith(TESTS):
        return step
    words = f"{name} has no subtree beyond its plane, so there is nothing to cross or prune."
    return replace(step, slips={**step.slips, **{t + n: words for t in TESTS for n in ("", f" {name}")}})


def _offer(event: Event, asks: str, arrival: str, held: Sequence[tuple[float, int]], k: int) -> Step:
    name = LETTERS[event.node.row]
    if event.kind == "push":
        outcome = "It is the best so far" if k == 1 else "The heap has room"
    elif event.kind == "replace":
        outcome = f"That beats the reach, {event.reach:.2f}, so it replaces {LETTERS[held[-1][1]]}"
    else:
        outcome = f"That does not beat the reach, {event.reach:.2f}"
    if event.kind != "reject" and len(event.best) == k:
        outcome += f", and the reach becomes {event.best[-1][0]:.2f}"
    working = f"{arrival} {name} is {root(round(event.distance**2))} away. {outcome}."
    # With one place to fill, pushing and replacing are both just keeping.
    keeping = [f"{verb} {name}" for verb in ("push", "replace", "keep")] if k == 1 else []
    mistaken = f"{name} is the right point to measure next. Compare its distance with the reach."
    slips = {f"{verb} {name}": mistaken for verb in OFFERS}
    if event.kind == "replace":
        leaver = LETTERS[held[-1][1]]
        slips[f"replace {leaver}"] = f"{leaver} is indeed the one to leave, but name the point that comes in."
    return Step(asks, f"{event.kind} {name}", working, keeping if event.kind != "reject" else (), slips)


def _test(event: Event, asks: str, query: Point) -> Step:
    node, name = event.node, LETTERS[event.node.row]
    beyond = _names(node.right if query[node.axis] < node.point[node.axis] else node.left)
    start = f"{name}'s plane, {AXES[node.axis]} = {node.point[node.axis]:g}, is {event.distance:g} away."
    mistaken = "Compare the reach with the gap to the plane, and not with the distance to any point."
    if len(event.best) > 1:
        mistaken = (
            "Compare the gap to the plane with the reach, which is the distance of the worst point held."
        )
    if event.reach == math.inf:
        outcome = "The heap is not full, so the reach is infinite: cross."
        mistaken = "How far does the search reach while it holds fewer than k points?"
    elif event.kind == "cross":
        outcome = f"That is within the reach, {event.reach:.2f}: cross."
    else:
        outcome = f"That is beyond the reach, {event.reach:.2f}: prune {listed(beyond)}."
    # The chapters name a test after its plane's node, and also after what lies beyond it.
    namings = ["", f" {name}", f" {' '.join(beyond)}", *(f" {letter}" for letter in beyond)]
    opposite = TESTS[event.kind == "cross"]
    slips = {opposite + naming: mistaken for naming in namings}
    return Step(asks, f"{event.kind} {name}", f"{start} {outcome}", [event.kind + n for n in namings], slips)


def _names(subtree: Node | None) -> list[str]:
    return sorted(LETTERS[node.row] for node in inorder(subtree))


def _read(text: str, points: Sequence[Point]) -> list[str]:
    """Steps written as "reject B, cross B", as "B reject, B cross", or as "reject B cross"."""
    letters = LETTERS[: len(points)]
    text = re.sub(rf"{NUMBER}|\b(?:and|then|the|is|are|to|at)\b", " ", with_letters(text, points))
    work, *ending = re.split(r"answer|nearest", text, maxsplit=1)
    work = re.sub(r"\b([a-j]) +replaces +[a-j]\b", r", replace \1,", work)
    work = re.sub(r"\breplace +[a-j] +(?:with|by) +([a-j])\b", r", replace \1,", work)
    steps = []
    for part in re.split(r"[,;>→\n]", work):
        steps += _read_steps(words(part), letters)
    if ending:
        steps.append(" ".join(["answer", *spelt_out(words(ending[0]), letters)]))
    return steps


def _read_steps(given: list[str], letters: str) -> list[str]:
    steps: list[tuple[str, list[str]]] = []
    name_first, name = bool(given) and given[0] in list(letters), ""
    for word in given:
        if match := re.fullmatch(VERB, word):
            verb = {"replac": "replace", "prun": "prune"}.get(match[1], match[1])
            steps.append((verb, [name] if name else []))
        elif word not in list(letters):
            raise Unreadable(f"{word!r} is neither a point nor one of {listed(OFFERS + TESTS)}.")
        elif name_first:
            name = word
        else:
            steps[-1][1].append(word)
    if given and (not steps or name_first and given[-1] == name):
        raise Unreadable(f"Say what happens at {given[-1]}: {', '.join(OFFERS + TESTS)} or answer.")
    return [" ".join([verb, *sorted(names)]) for verb, names in steps if verb != "descend"]
