"""Finding the exercises."""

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
