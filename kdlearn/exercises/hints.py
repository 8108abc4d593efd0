"""Working out why a function failed, and which of its failures shows that best."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from ..search.textbook.node import Node, preorder
from . import keeping, skipping
from .attempt import Attempt, Trial
from .exercise import Case, Exercise, Function
from .outside import filled_defaults, spied_on
from .route import Route
from .shrink import shrink
from .values import fresh, is_finite, plain, same, size

LARGEST_PROBE = 100
# Two versions of one mistake still differ now and then, mostly at ties.
LIKENESS = 0.7

AXIS = (
    "It never reads node.axis. Not every tree takes the axes in turn, so the depth does not say which axis "
    "a node splits on: use node.axis."
)
NOT_A_NUMBER = (
    "A nan or an inf usually comes of dividing by 0, the mean of an empty list, or the root of a negative "
    "number. Find the step that first makes one on this input."
)


class Finding(NamedTuple):
    """A hint, and a test of whether a wrong answer is an example of it."""

    hint: str
    shows: Callable[[Attempt], object]


def diagnose(trial: Trial, attempts: list[Attempt]) -> tuple[Attempt, str]:
    """A small failure, and a hint that is true of it. The last of the attempts has failed."""
    failure = attempts[-1]
    fault = failure.fault
    assert fault
    if fault.kind == "greedy":  # Running it again could take yet more memory.
        return failure, fault.hint
    outside = _outside_variables(trial, failure)
    if hint := _remembers(trial, attempts, outside):
        return failure, hint
    if fault.kind in ("wrong", "none") and not any(map(_is_data, outside.values())):
        survey = _survey(trial)
        for hint, shows in _findings(trial, failure, survey):
            if example := next(filter(shows, filter(_is_wrong, [failure, *survey])), None):
                return shrink(trial, example, shows), hint
        # A judge's hint is about one case, such as a tie. It would mislead if most failures are others.
        hints = [attempt.fault.hint for attempt in survey if attempt.fault]
        if not trial.exercise.goal and hints.count("") > hints.count(fault.hint):
            failure = next(attempt for attempt in survey if attempt.fault and not attempt.fault.hint)
    return _with_own_hint(trial, failure, outside)


def _with_own_hint(trial: Trial, failure: Attempt, outside: dict[str, Any]) -> tuple[Attempt, str]:
    """The failure made small, with what its judge or its error says. Shrinking must not change that."""
    fault = failure.fault
    assert fault
    failure = shrink(trial, failure, lambda attempt: attempt.fault and attempt.fault.hint == fault.hint)
    names = [name for name, value in outside.items() if _is_data(value) or not fault.hint]
    if names and fault.kind != "endless":
        return failure, (
            f"It uses {names[0]}, a variable from outside the function. That keeps whatever the notebook, "
            "or an earlier call, last put in it. Use only the arguments and variables of your own."
        )
    return failure, fault.hint or ("" if is_finite(failure.answer) else NOT_A_NUMBER)


def _outside_variables(trial: Trial, failure: Attempt) -> dict[str, Any]:
    function, read = spied_on(trial.function)
    replace(trial, function=function).attempt(failure.case)
    return read


def _is_data(value: Any) -> bool:
    """A number or a word from the notebook may be a harmless setting. A table or a tree seldom is."""
    return not isinstance(value, int | float | str)


def _remembers(trial: Trial, attempts: list[Attempt], outside: dict[str, Any]) -> str:
    """A hint if a default has filled up, or a variable outside makes an input fail that passed before."""
    warning = "It remembers earlier calls, so this input may work when tried alone."
    if names := filled_defaults(trial.function):
        return f"{warning} The default of {names[0]} is made once, and then shared by every call."
    if outside and any(trial.attempt(each.case).fault for each in attempts[:10] if not each.fault):
        return f"{warning} It uses {' and '.join(outside)}, from outside itself. Start afresh in each call."
    return ""


def _is_wrong(attempt: Attempt) -> bool:
    return attempt.fault is not None and attempt.fault.kind in ("wrong", "none")


def _survey(trial: Trial) -> list[Attempt]:
    """What the function does with the small inputs, where it gives an answer."""
    survey: list[Attempt] = []
    for case in trial.exercise.checked_cases:
        if size(case) <= LARGEST_PROBE:
            attempt = trial.attempt(case)
            if attempt.fault and attempt.fault.kind in ("endless", "greedy", "repeats"):
                break
            # Where a second fault makes the function break down, nothing can be learnt about the first.
            if attempt.error is None and is_finite(attempt.answer):
                survey.append(attempt)
    return survey


def _findings(trial: Trial, failure: Attempt, survey: list[Attempt]) -> Iterator[Finding]:
    """The findings that fit the survey, the most telling first."""
    assert failure.fault
    if mistake := _known_mistake(trial.exercise, survey):
        yield Finding(trial.exercise.mistakes[mistake], partial(_agrees, mistake))
    if not any(attempt.visits.axes for attempt in survey):
        yield Finding(AXIS, partial(_met_an_axis_out_of_turn, trial))
    if trial.exercise.goal:
        routes = [route for route in map(trial.route, survey) if route.is_well_formed]
        # A function that lacks its return has chosen nothing, however well it searched.
        if failure.answer is not None or any(route.returned for route in routes):
            for hint, shows in _search_findings(
                routes, vague=failure.answer is None or not failure.fault.hint
            ):
                yield Finding(hint, partial(_on_route, trial, shows))


def _on_route(trial: Trial, shows: Callable[[Route], object], attempt: Attempt) -> object:
    return attempt.error is None and (route := trial.route(attempt)).is_well_formed and shows(route)


def _search_findings(routes: list[Route], *, vague: bool) -> Iterator[tuple[str, Callable[[Route], object]]]:
    """What the ways taken through the trees say, each with a test of whether one way shows it."""
    if not any(route.visits.entries for route in routes):
        yield skipping.NOT_STARTED, lambda r: r.root.size > 1 and not r.visits.entries
    if measure := keeping.measure_used(routes):
        yield keeping.MEASURES[measure], lambda r: keeping.misjudged(r) and keeping.keeps_by(measure, r)
    own_side = skipping.own_side(routes)
    yield own_side, lambda r: r.turned_from and not any(map(r.is_far, r.path(r.turned_from)))
    for reason in skipping.reasons(routes):
        yield skipping.REASONS[reason], partial(skipping.skips_for, reason)
    # Beyond a plane, the own side can also be lost to the test of that plane, so the reasons come first.
    yield own_side, lambda r: r.turned_from and not r.is_far(r.turned_from)
    yield keeping.TOO_MANY, lambda r: r.goal.k and len(r.returned) > r.goal.k
    yield keeping.TOO_FEW, lambda r: (r.goal.k or 0) > 1 and len(r.returned) < len(r.best(r.entered))
    yield keeping.NOTHING, lambda r: r.goal.k == 1 and r.best(r.entered) and not r.returned
    if vague:
        yield keeping.UNEXPLAINED, lambda r: keeping.misjudged(r) and not r.skipped
        yield skipping.UNEXPLAINED, skipping.skips_of


def _met_an_axis_out_of_turn(trial: Trial, attempt: Attempt) -> bool:
    """Whether it skipped part of a tree, at a node whose depth does not give its axis."""
    root, rows = fresh(attempt.case[0]), attempt.visits.rows
    if not (isinstance(root, Node) and 0 < len(attempt.visits.entries) < root.size and len(rows) < root.size):
        return False
    if not Trial(trial.exercise, trial.exercise.solve).attempt(attempt.case).visits.axes:
        return False  # The exercise has no use for axes.
    if trial.exercise.goal:  # Here it is known at which node the search went wrong.
        route = trial.route(attempt)
        rows = {route.parent[route.turned_from].row} if route.is_well_formed and route.turned_from else set()
    return any(
        node.row in rows and node.size > 1 and node.axis != depth % len(node.point)
        for node, depth in preorder(root)
    )


def _known_mistake(exercise: Exercise, survey: list[Attempt]) -> Function | None:
    """The exercise's own mistake that goes wrong on the same inputs, in the same way."""
    likeness = {mistake: _likeness(exercise, mistake, survey) for mistake in exercise.mistakes}
    best = max(likeness, key=likeness.__getitem__, default=None)
    return best if best and likeness[best] >= LIKENESS else None


def _likeness(exercise: Exercise, mistake: Function, survey: list[Attempt]) -> float:
    """Of the inputs that the learner or the mistake gets wrong, the share with one answer."""
    shared = sum(_agrees(mistake, attempt) for attempt in survey if _is_wrong(attempt))
    if not shared:
        return 0
    either = sum(
        _is_wrong(attempt) or exercise.fault(_answer(mistake, attempt.case), attempt.case) is not None
        for attempt in survey
    )
    return shared / either


def _agrees(mistake: Function, attempt: Attempt) -> bool:
    return same(attempt.answer, _answer(mistake, attempt.case), margin=1e-12)


def _answer(mistake: Function, case: Case) -> Any:
    try:
        return plain(mistake(*fresh(case)))
    except (ArithmeticError, LookupError, ValueError):  # A mistake may well raise on some inputs.
        return None
