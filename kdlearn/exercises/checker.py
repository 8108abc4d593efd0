"""Checking a learner's function against an exercise."""

import difflib
import dis
import inspect
from dataclasses import replace

import numpy as np

from .attempt import Attempt, Trial
from .catalogue import catalogue
from .exercise import Exercise, Function
from .hints import known_mistake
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
MEMORY_HINT = (
    "It seems to remember earlier calls, so this input may work when tried alone. Look for a global "
    "variable, or a default such as best=[], which is made once and then shared by every call."
)
SLOW = ("wasteful", "repeats")


def check(name: str, function: Function) -> Verdict:
    """Try your function on many inputs. If it fails, the verdict shows a small input on which it does.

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
    unattempted = Verdict("Not attempted yet", f"write {exercise.signature}, then run this cell again.")
    if _is_empty(function):
        return replace(unattempted, detail="For now it only returns None.")
    if not _takes(function, exercise.parameters):
        return Verdict("Not yet", f"the function's parameters must fit the call {exercise.signature}.")
    with settings_restored(), np.errstate(all="ignore"):
        trial, attempts = _best_trial(exercise, function)
        if len(attempts) == 1 and isinstance(attempts[0].error, NotImplementedError):
            return unattempted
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


def _best_trial(exercise: Exercise, function: Function) -> tuple[Trial, list[Attempt]]:
    """A solution written for other containers is still a solution, so take the form that gets furthest."""
    trial = Trial(exercise, function)
    attempts = _until_failure(trial)
    for form in OTHER_FORMS:
        fault = attempts[-1].fault
        if fault and fault.kind in ("raised", "wrong"):
            other = replace(trial, form=form)
            others = _until_failure(other)
            if _progress(others) > _progress(attempts):
                trial, attempts = other, others
    return trial, attempts


def _until_failure(trial: Trial) -> list[Attempt]:
    """Attempts up to the first failure. Being slow does not end them: a wrong answer matters more."""
    attempts = []
    for case in trial.exercise.checked_cases + trial.exercise.pruning_cases:
        attempts.append(attempt := trial.attempt(case))
        if attempt.fault and (attempt.error or attempt.fault.kind not in SLOW):
            break
    return attempts


def _progress(attempts: list[Attempt]) -> tuple[int, bool]:
    return sum(not a.fault or a.fault.kind in SLOW for a in attempts), attempts[-1].error is None


def _verdict(trial: Trial, attempts: list[Attempt]) -> Verdict:
    exercise, last = trial.exercise, attempts[-1]
    if last.fault and last.fault.kind not in SLOW:
        if _remembers(trial, attempts):
            return report(trial, last, hint=MEMORY_HINT)
        hint = known_mistake(trial) if last.fault.kind == "wrong" else ""
        return report(trial, shrink(trial, last), hint=hint)

    verdict = Verdict("Passed", "")
    if exercise.pruning_cases and last.error is None:
        verdict = judge_pruning(exercise, attempts[-len(exercise.pruning_cases) :])
    if not verdict.passed:
        return verdict
    if slow := next((attempt for attempt in attempts if attempt.fault), None):
        return report(trial, shrink(trial, slow))
    detail = f"{verdict.detail} {OTHER_FORMS.get(trial.form, '')}".strip()
    return replace(
        verdict, summary=f"{exercise.name} was right on all {len(attempts)} inputs.", detail=detail
    )


def _remembers(trial: Trial, attempts: list[Attempt]) -> bool:
    """Whether a default has filled up, or an input that passed a moment ago now fails."""
    defaults = getattr(trial.function, "__defaults__", None) or ()
    if any(isinstance(default, list | dict | set) and default for default in defaults):
        return True
    return any(trial.attempt(earlier.case).fault for earlier in attempts[:10] if not earlier.fault)
