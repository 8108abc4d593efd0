"""Chapter 2: three Lp distances. Each makes a different point the nearest."""

import math
import re

from ..dice import Dice
from ..drawing import plane
from ..notation import LETTERS, has_ties, point_table, root
from ..problem import Problem, Step
from ..reading import NUMBER, fitted, unlabelled, words

LARGEST, PS = 12, ("1", "2", "∞")
ROOT = r"(?:\d+ *\* *|\d+)?(?:sqrt|root|√) *\(? *\d+"
Gaps = tuple[int, int]


def make(dice: Dice) -> Problem | None:
    """Three points and a query."""
    # Nearest for p = 1 is a point that lies almost along an axis, and for p = ∞ one near a diagonal.
    longer, shorter = sorted(dice.sample(range(4, 12), 3)), sorted(dice.sample(range(9), 3))
    gaps = dice.sample(zip(longer, reversed(shorter), strict=True), 3)
    sizes = [[_size(pair, p) for pair in gaps] for p in PS]
    nearest = [row.index(min(row)) for row in sizes]
    if has_ties(nearest) or any(map(has_ties, sizes)):
        return None
    gaps = [pair if dice.below(2) else (pair[1], pair[0]) for pair in gaps]
    (query,) = dice.points(1, LARGEST)
    places = [[_places(start, gap) for start, gap in zip(query, pair, strict=True)] for pair in gaps]
    if not all(map(all, places)):
        return None
    points = [tuple(dice.sample(choices, 1)[0] for choices in pair) for pair in places]

    steps: list[Step] = []
    for p, row in zip(PS, nearest, strict=True):
        steps += (_measure(LETTERS[each], pair, p) for each, pair in enumerate(gaps))
        working = f"For p = {p}, the smallest of the three distances is {LETTERS[row]}'s."
        steps.append(Step(f"the nearest point for p = {p}", LETTERS[row], working))
    return Problem(
        title="Which is nearest?",
        question=[
            f"The query is {query}. For p = 1, give its Lp distances to A, B and C, and then the nearest "
            "of the three. Do the same for p = 2 and for p = ∞. Round a root to one or two decimal places, "
            "or leave it as sqrt(20).",
            point_table(points),
            [plane(points, LARGEST, query=query)],
        ],
        example="5 6 7 A; 4.1 sqrt(20) 5 A; 2 3 4 A",
        answer="; ".join(" ".join(step.answer for step in steps[start : start + 4]) for start in (0, 4, 8)),
        steps=steps,
        read=_read,
        after_steps=[
            "Each p has a different nearest point. A small p prefers a point that is close on one axis and "
            "far off on the other. A large p prefers one that is a little off on both."
        ],
    )


def _size(gaps: Gaps, p: str) -> int:
    """The distance, or its square for p = 2."""
    return {"1": sum(gaps), "2": gaps[0] ** 2 + gaps[1] ** 2, "∞": max(gaps)}[p]


def _places(start: int, gap: int) -> list[int]:
    return [place for place in (start - gap, start + gap) if 1 <= place <= LARGEST]


def _measure(letter: str, gaps: Gaps, p: str) -> Step:
    asks, size = f"the distance to {letter} for p = {p}", _size(gaps, p)
    start = f"{letter}'s gaps are {gaps[0]} and {gaps[1]}."
    if p == "1":
        return Step(asks, str(size), f"{start} For p = 1, add them: {size}.")
    if p == "∞":
        return Step(asks, str(size), f"{start} For p = ∞, take the larger: {size}.")
    exact = math.sqrt(size)
    rounded = [round(exact, places) for places in (1, 2, 3, 4)]
    cut_short = [math.floor(exact * 10**places) / 10**places for places in (2, 3, 4)]
    return Step(
        asks,
        _plain(round(exact, 2)),
        f"{start} For p = 2, take the root of {gaps[0]}² + {gaps[1]}²: {root(size)}.",
        also=list(map(_plain, rounded + cut_short)),
        slips={
            str(round(exact)): "Give at least one decimal place.",
            str(size): "That is the sum of the squares. The distance is its square root.",
        },
    )


def _read(text: str) -> list[str]:
    text = re.sub(rf"({ROOT}\)?) *[=≈] *(?:{NUMBER})", r"\1", unlabelled(text))
    given = words(re.sub(r"\b(?:np|math)\.", "", text), f"{ROOT}|-?(?:{NUMBER})")
    fitted(given, ([(f"{ROOT}|-?(?:{NUMBER})", "a distance")] * 3 + [("[ABC]", "A, B or C")]) * len(PS))
    return list(map(_evaluated, given))


def _evaluated(word: str) -> str:
    if re.fullmatch(ROOT, word):
        *factor, square = map(float, re.findall(r"\d+", word))
        return _plain(math.prod(factor) * math.sqrt(square))
    return word if word.isalpha() else _plain(float(word))


def _plain(number: float) -> str:
    return f"{round(number, 4):g}"
