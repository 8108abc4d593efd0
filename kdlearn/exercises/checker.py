"""Checking a learner's function against an exercise."""

import difflib
import dis
import inspect
from dataclasses import replace

import numpy as np

from .attempt import Attempt, Trial
from .catalogue import catalogue
from .exercise import Exercise, Function
from .hints import memory_hint, mistake_hint
from .pruning import judge_pruning
from .report import report
from .sandbox import settings_restored
from .shrink import shrink
from .values import as_array, as_python
from .verdict import Verdict

OTHER_FORMS: dict[Function, str] = {
    as_array: "It needs its lists as NumPy arrays, so it was given arrays.",
    as_python: "It needs tuples and lists in place of NumPy arrays, so it was given those.",
}


def check(name: str, function: Function, *, explain: bool = True) -> Verdict:
    """Try your function on many inputs. If it fails, the verdict shows a small input on which it does.

    `explain=False` is quicker: it decides the same way, but gives a failure no example, picture or hint.

    >>> check("vote", lambda labels: max(labels, key=labels.count)).passed
    True
    >>> check("vote", lambda labels: labels[0]).passed
    False
    """
    exercise = _find(name)
    if not callable(function):
        raise TypeError(
            f"check needs the function itself, not a value of type {type(function).__name__}. "
            f'Write its name with no brackets after it: kd.check("{name}", {name}).'
        )
    trial = Trial(exercise, function)
    unattempted = Verdict("Not attempted yet", f"write the body of {trial.name}, then run this cell again.")
    if _is_empty(function):
        return replace(unattempted, detail="For now it only returns None.")
    if not _takes(function, exercise.parameters):
        return Verdict("Not yet", f"{trial.name} must take the arguments ({', '.join(exercise.parameters)}).")
    with settings_restored(), np.errstate(all="ignore"):
        trial, attempts = _best_trial(trial)
        if len(attempts) == 1 and isinstance(attempts[0].error, NotImplementedError):
            return unattempted
        if not explain and any(attempt.fault for attempt in attempts):
            return Verdict("Not yet", f"{trial.name} failed on an input.")
        return _verdict(trial, attempts)


def _find(name: str) -> Exercise:
    exercises = catalogue()
    if not isinstance(name, str):
        raise TypeError('check takes the name of the exercise first, in quotes: kd.check("vote", vote).')
    if name not in exercises:
        guess = "".join(
            f" Did you mean {close!r}?" for close in difflib.get_close_matches(name, exercises, 1)
        )
        raise ValueError(
            f"There is no exercise called {name!r}.{guess} The exercises are: {', '.join(exercises)}."
        )
    return exercises[name]


def _is_empty(function: Function) -> bool:
    """Whether the body is only a docstring, `pass` or `...`. The source is not always there to read."""
    if not inspect.isfunction(function) or function.__name__ == "<lambda>":
        return False
    steps = [step for step in dis.get_instructions(function) if step.opname not in ("RESUME", "NOP")]
    return len(steps) <= 2 and steps[0].opname.endswith("_CONST") and steps[0].argval is None


def _takes(function: Function, parameters: list[str]) -> bool:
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
        if hint := memory_hint(trial, attempts):
            return report(trial, attempts[-1], hint=hint)
        failure = shrink(trial, attempts[-1])
        return report(trial, failure, hint=mistake_hint(trial, failure))

    verdict = Verdict("Passed", "")
    if count := len(trial.exercise.pruning_cases):
        verdict = judge_pruning(trial, attempts[-count:])
    if not verdict.passed:
        return verdict
    if wasteful := next((attempt for attempt in attempts if attempt.fault), None):
        return report(trial, shrink(trial, wasteful))
    detail = f"{verdict.detail} {OTHER_FORMS.get(trial.form, '')}".strip()
    return replace(verdict, summary=f"{trial.name} was right on all {len(attempts)} inputs.", detail=detail)
