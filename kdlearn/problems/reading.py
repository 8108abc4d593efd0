"""Reading what a learner types. Case, spacing and most punctuation make no difference."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from .dice import Point
from .notation import LETTERS

LONGEST_ANSWER = 2000
NUMBER = r"\d*\.\d+|\d+"
# Words that label a part of the answer, as in "p = 2:", "A = 7" and "A: 7".
LABEL = (
    r"\b[kp] *= *(?:\d+|inf\w*|∞)|\b[a-z] *(?:=|:(?= *(?:\d|√|sqrt)))"
    r"|\b(?:and|then|nearest|wins?|accuracy|heirs?|tree)\b"
)


class Unreadable(ValueError):
    """An answer that is not in the form asked for."""


def as_typed(answer: object) -> str:
    """An answer as lower-case text, with a Chinese keyboard's wide commas and brackets made plain."""
    if answer is None or answer is ...:
        return ""
    if isinstance(answer, Iterable) and not isinstance(answer, str):
        parts = ", ".join(map(as_typed, answer))
        return parts and f"({parts})"
    text = unicodedata.normalize("NFKC", str(answer)).lower()
    text = re.sub(r"(?m)^ *\d+[.)] ", "", text)  # the numbers of a numbered list
    return text.translate(str.maketrans("–—−【】、⁄", "---[],/"))


def with_letters(text: str, points: Sequence[Point]) -> str:
    """The text with each point that is given by its coordinates, such as (5, 4), given by its letter."""

    def letter(match: re.Match[str]) -> str:
        point = int(match[2]), int(match[3])
        if point not in points:
            raise Unreadable(f"{point} is not one of the points.")
        name = LETTERS[points.index(point)].lower()
        if match[1] not in (None, name):
            raise Unreadable(f"{point} is {name.upper()}, not {match[1].upper()}.")
        return f" {name} "

    return re.sub(r"(?:\b([a-j]) ?)?\( *(\d{1,3}) *[, ] *(\d{1,3}) *\)", letter, text)


def words(text: str, pattern: str = NUMBER) -> list[str]:
    """The words of an answer, and whatever else fits the pattern. Single letters come out as capitals."""
    if len(text) > LONGEST_ANSWER:
        raise Unreadable(f"It is longer than {LONGEST_ANSWER:,} characters.")
    found = re.findall(rf"{pattern}|[^\W\d_]+", text)
    return [word.upper() if len(word) == 1 else word for word in found]


def spelt_out(given: list[str], letters: str) -> list[str]:
    """The words, with letters that were run together, such as "cab", taken apart."""
    return [
        part for word in given for part in (word.upper() if set(word.upper()) <= set(letters) else [word])
    ]


def fitted(given: list[str], form: Sequence[tuple[str, str]]) -> list[str]:
    """The words, if each fits its place in the form: a pattern, and what to call it."""
    for number, (word, (pattern, name)) in enumerate(zip(given, form, strict=False), 1):
        if not re.fullmatch(pattern, word):
            raise Unreadable(f"Item {number} should be {name}, and is {word!r}.")
    return given


def unlabelled(text: str) -> str:
    """The text without the words that only label its parts."""
    return re.sub(LABEL, " ", text)
