"""Checking a learner's function against an exercise."""

import inspect
from dataclasses import replace
from functools import cache

import numpy as np

from .attempt import Attempt, Trial
from .catalogue import find
from .exercise import Exercise, Function
from .hints import diagnose
from .pruning import judge_pruning
from .report import report
from .sandbox import settings_restored
from .shrink import shrink
from .stubs import is_stub
from .values import as_array, as_python
from .verdict import Verdict

OTHER_FORMS: dict[Function, str] = {
    as_array: "It needs its lists as NumPy arrays, so it was given arrays.",
    as_python: "It needs tuples and lists in place of NumPy arrays, so it was given those.",
}


def check(exercise: str | Exercise, function: Function, *, explain: bool = True) -> Verdict:
    """Try your function on many inputs. If it fails, the verdict shows a small input on which it does.

    `exercise` is the name of one of the course's exercises, or a teacher's own `Exercise`.
    `explain=False` is quicker: it decides the same way, but gives a failure no example, picture or hint.

    >>> check("vote", lambda labels: max(labels, key=labels.count)).passed
    True
    >>> check("vote", lambda labels: labels[0]).passed
    False
    """
    exercise = _sound(exercise) if isinstance(exercise, Exercise) else find(exercise)
    if not callable(function):
        raise TypeError(
            f"check needs the function itself, not a value of type {type(function).__name__}. "
            'Write its name with no brackets after it, as in kd.check("vote", my_vote).'
        )
    trial = Trial(exercise, function)
    if is_stub(function):
        return Verdict("Not attempted yet", f"write the body of {trial.name}, then check it again.")
    if not takes(function, exercise.parameters):
        return Verdict("Not yet", f"{trial.name} must take the arguments ({', '.join(exercise.parameters)}).")
    with settings_restored(), np.errstate(all="ignore"):
        trial, attempts = _best_trial(trial)
        if not explain and any(attempt.fault for attempt in attempts):
            return Verdict("Not yet", f"{trial.name} failed on an input.")
        return _verdict(trial, attempts)


@cache
def _sound(exercise: Exercise) -> Exercise:
    """The exercise, if its own model answer passes. A slip in it must not be blamed on the learner."""
    trial = Trial(exercise, exercise.solve)
    with settings_restored():
        if not exercise.checked_cases:
            raise ValueError(f"The exercise {exercise.name} has no cases, or `allows` turns them all away.")
        last = _until_failure(trial)[-1]
        if last.fault:
            raise ValueError(
                f"The exercise {exercise.name} is at fault, and not your function: its model answer does not "
                f"pass. An answer must be made of numbers, text, collections or nodes.\n{report(trial, last)}"
            )
    return exercise


def takes(function: Function, parameters: list[str]) -> bool:
    """Whether the function can be called with these arguments."""
    try:
        inspect.signature(function, follow_wrapped=False).bind(*parameters)
    except TypeError:
        return False
    except ValueError:  # Some built-in functions have no signature to inspect.
        pass
    return True


def _best_trial(trial: Trial) -> tuple[Trial, list[Attempt]]:
    """A solution written for other containers is still a solution, so take the form that gets furthest."""
    attempts = _until_failure(trial)
    for form in OTHER_FORMS:
        last, other = attempts[-1], replace(trial, form=form)
        if not last.fault or last.fault.kind not in ("raised", "wrong"):
            break
        retry = other.attempt(last.case)
        if not retry.fault or (last.error and not retry.error):
            others = _until_failure(other)
            if _progress(others) > _progress(attempts):
                trial, attempts = other, others
    return trial, attempts


def _until_failure(trial: Trial) -> list[Attempt]:
    """Attempts up to the first failure. A needless visit does not end them: a wrong answer matters more."""
    attempts = []
    for case in trial.exercise.checked_cases + trial.exercise.pruning_cases:
        attempts.append(trial.attempt(case))
        if _has_failed(attempts):
            break
    return attempts


def _has_failed(attempts: list[Attempt]) -> bool:
    return attempts[-1].fault is not None and attempts[-1].fault.kind != "wasteful"


def _progress(attempts: list[Attempt]) -> tuple[int, bool]:
    return len(attempts) - _has_failed(attempts), attempts[-1].error is None


def _verdict(trial: Trial, attempts: list[Attempt]) -> Verdict:
    if _has_failed(attempts):
        return report(trial, *diagnose(trial, attempts))

    verdict = Verdict("Passed", "")
    if trial.exercise.pruning_cases:
        verdict = judge_pruning(trial, attempts)
    if not verdict.passed:
        return verdict
    if wasteful := next((attempt for attempt in attempts if attempt.fault), None):
        return report(trial, shrink(trial, wasteful))
    detail = f"{verdict.detail} {OTHER_FORMS.get(trial.form, '')}".strip()
    return replace(verdict, summary=f"{trial.name} was right on all {len(attempts)} inputs.", detail=detail)
