"""Making a problem of a given kind."""

import random
from collections.abc import Callable
from dataclasses import replace
from numbers import Integral

from ..validation import check_choice
from .dice import Dice
from .kinds import build, cross_validation, distances, heap, remove, search, vote
from .problem import Problem

KINDS: dict[str, Callable[[Dice], Problem | None]] = {
    "vote": vote.make,
    "distances": distances.make,
    "cross_validation": cross_validation.make,
    "build": build.make,
    "nearest": search.make_nearest,
    "heap": heap.make,
    "k_nearest": search.make_k_nearest,
    "remove": remove.make,
}


def practice(kind: str, *, seed: int | None = None) -> Problem:
    """A problem for pencil and paper. A seed gives the same problem everywhere; with none, you get a new one.

    `kind` is "vote", "distances", "cross_validation", "build", "nearest", "heap", "k_nearest" or "remove".
    The problem displays as its question. `problem.check(answer)` says at which step an answer first goes
    wrong, and `problem.solution` shows the working.

    >>> problem = practice("nearest", seed=7)
    >>> problem.check(problem.answer).passed
    True
    """
    make = KINDS[check_choice(kind, "kind", tuple(KINDS))]
    if seed is None:
        seed = random.SystemRandom().randrange(100_000)
    if isinstance(seed, bool) or not isinstance(seed, Integral):
        raise TypeError(f"seed must be a whole number, such as 7, not {seed!r}.")
    if seed < 0:
        raise ValueError(f"seed must be 0 or more, not {seed}.")
    dice = Dice(int(seed))
    while (problem := make(dice)) is None:
        pass
    return replace(problem, kind=kind, seed=int(seed))
