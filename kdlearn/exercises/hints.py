"""Working out why a function failed, from the answers that it gives and the variables that it uses."""

import dis
import inspect
from collections.abc import Iterator
from types import CodeType
from typing import Any

from .attempt import Attempt, Trial
from .exercise import Case, Exercise, Function
from .values import fresh, plain, same, size
from .wrong_searches import NEVER_CROSSES

ENOUGH_FAILURES = 20
LARGEST_PROBE = 100
# Two versions of one mistake still differ now and then, mostly at ties.
LIKENESS = 0.7


def memory_hint(trial: Trial, attempts: list[Attempt]) -> str:
    """A hint if a default has filled up, or an input that passed a moment ago now fails."""
    defaults = getattr(trial.function, "__defaults__", None) or ()
    has_filled = any(isinstance(default, list | dict | set) and default for default in defaults)
    if has_filled or any(trial.attempt(earlier.case).fault for earlier in attempts[:10] if not earlier.fault):
        return (
            "It seems to remember earlier calls, so this input may work when tried alone. Look for a global "
            "variable, or a default such as best=[], which is made once and then shared by every call."
        )
    return ""


def mistake_hint(trial: Trial, failure: Attempt) -> str:
    """The most telling hint that there is for this failure."""
    fault = failure.fault
    assert fault
    known = _known_mistake(trial) if fault.kind in ("wrong", "none") else ""
    lost = ""
    if fault.missed is not None and failure.visits.entries[fault.missed]:
        lost = (
            f"The search did reach row {fault.missed}, but did not keep it. Check that the result of every "
            "recursive call is used, and how a point's distance is measured and compared."
        )
    # Crossing a plane and dropping what is found there gives the same answers as never crossing.
    if known and not (lost and known == NEVER_CROSSES):
        return known
    return fault.hint or _outside_variable(trial.function) or lost


def _known_mistake(trial: Trial) -> str:
    """The hint for the mistake that goes wrong on the same inputs, in the same way."""
    exercise = trial.exercise
    if not exercise.mistakes:
        return ""
    right: list[Attempt] = []
    wrong: list[Attempt] = []
    for case in exercise.checked_cases:
        if size(case) <= LARGEST_PROBE:
            attempt = trial.attempt(case)
            kind = attempt.fault.kind if attempt.fault else None
            if kind in ("endless", "repeats") or len(wrong) == ENOUGH_FAILURES:
                break
            if attempt.error is None:
                (wrong if kind in ("wrong", "none") else right).append(attempt)
    best, hint = 0.0, ""
    for mistake, its_hint in exercise.mistakes.items():
        likeness = _likeness(exercise, mistake, right, wrong, at_least=max(best, LIKENESS))
        if likeness > best:
            best, hint = likeness, its_hint
        if best == 1:
            break
    return hint


def _likeness(
    exercise: Exercise, mistake: Function, right: list[Attempt], wrong: list[Attempt], *, at_least: float
) -> float:
    """Of the inputs that the learner or the mistake gets wrong, the share with one answer; 0 if too few."""
    shared = sum(same(attempt.answer, _answer(mistake, attempt.case), margin=1e-12) for attempt in wrong)
    either = max(len(wrong), 1)
    for attempt in right:
        if shared < at_least * either:
            break
        answer = _answer(mistake, attempt.case)
        either += not same(answer, attempt.answer) and exercise.fault(answer, attempt.case) is not None
    return shared / either if shared >= at_least * either else 0


def _answer(mistake: Function, case: Case) -> Any:
    try:
        return plain(mistake(*fresh(case)))
    except (ArithmeticError, LookupError, ValueError):  # A mistake may well raise on some inputs.
        return None


def _outside_variable(function: Function) -> str:
    if not inspect.isfunction(function):
        return ""
    for name in _global_names(function.__code__):
        value = function.__globals__.get(name, print)
        if not (callable(value) or inspect.ismodule(value) or name.isupper() or name in ("inf", "pi")):
            return (
                f"It uses {name}, a variable from outside the function. That keeps whatever the notebook, "
                "or an earlier call, last put in it. Use only the arguments and variables of your own."
            )
    return ""


def _global_names(code: CodeType) -> Iterator[str]:
    for step in dis.get_instructions(code):
        if step.opname == "LOAD_GLOBAL":
            yield step.argval
        elif isinstance(step.argval, CodeType):
            yield from _global_names(step.argval)
