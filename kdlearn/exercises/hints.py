"""Recognising a known mistake by the wrong answers that it gives."""

from typing import Any

from .attempt import Attempt, Trial
from .exercise import Case, Exercise, Function
from .values import fresh, plain, same, size

ENOUGH_FAILURES = 25
LARGEST_PROBE = 100
# Two versions of one mistake still differ now and then, mostly at ties.
LIKENESS = 0.7


def known_mistake(trial: Trial) -> str:
    """The hint for the mistake that goes wrong on the same inputs, in the same way; or no hint."""
    exercise = trial.exercise
    if not exercise.mistakes:
        return ""
    right: list[Attempt] = []
    wrong: list[Attempt] = []
    for case in exercise.checked_cases:
        if size(case) <= LARGEST_PROBE:
            attempt = trial.attempt(case)
            kind = attempt.fault.kind if attempt.fault else None
            if kind == "endless" or len(wrong) == ENOUGH_FAILURES:
                break
            if attempt.error is None:
                (wrong if kind in ("wrong", "none") else right).append(attempt)
    scores = {mistake: _likeness(exercise, mistake, right, wrong) for mistake in exercise.mistakes}
    best = max(scores, key=scores.__getitem__)
    return exercise.mistakes[best] if scores[best] >= LIKENESS else ""


def _likeness(exercise: Exercise, mistake: Function, right: list[Attempt], wrong: list[Attempt]) -> float:
    """Of the inputs on which the learner or the mistake is wrong, the share where they give one answer."""
    shared = sum(same(attempt.answer, _answer(mistake, attempt.case), margin=1e-12) for attempt in wrong)
    if not wrong or shared < LIKENESS * len(wrong):
        return 0
    others = sum(bool(exercise.fault(_answer(mistake, attempt.case), attempt.case)) for attempt in right)
    return shared / (len(wrong) + others)


def _answer(mistake: Function, case: Case) -> Any:
    try:
        return plain(mistake(*fresh(case)))
    except (ArithmeticError, LookupError, ValueError):  # A mistake may well raise on some inputs.
        return None
