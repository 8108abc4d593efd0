"""Finding the exercises."""

import difflib
import importlib
import pkgutil

from . import chapters
from .exercise import Exercise


def catalogue() -> dict[str, Exercise]:
    """Every exercise by name, in the order of the chapters.

    >>> catalogue()["k_nearest"].signature
    'k_nearest(root, query, k)'
    """
    found: dict[str, Exercise] = {}
    for name in sorted(module.name for module in pkgutil.iter_modules(chapters.__path__)):
        for exercise in importlib.import_module(f"{chapters.__name__}.{name}").EXERCISES:
            if found.setdefault(exercise.name, exercise) is not exercise:
                raise ValueError(f"Two exercises are called {exercise.name!r}. Rename the one in {name}.py.")
    return found


def find(name: str) -> Exercise:
    """The course's exercise of this name."""
    exercises = catalogue()
    if not isinstance(name, str):
        raise TypeError(
            'check takes the name of the exercise first, in quotes, or an Exercise: kd.check("vote", vote).'
        )
    if name not in exercises:
        guess = "".join(
            f" Did you mean {close!r}?" for close in difflib.get_close_matches(name, exercises, 1)
        )
        raise ValueError(
            f"There is no exercise called {name!r}.{guess} The exercises are: {', '.join(exercises)}."
        )
    return exercises[name]
