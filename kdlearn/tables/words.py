"""Cells that are words: which columns hold categories, and which spellings are one category."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from kdlearn.tables.numerals import UNIT, is_number

DATE = re.compile(
    r"(\d{4}[-/.年]\d\d?[-/.月]\d\d?|\d\d?[-/. ](\d\d?|[A-Za-z]{3})[-/. ]\d{2,4}|\d\d?:\d\d)(?!\d).*"
)
QUANTITY = re.compile(r"[+-]?[\d.,]+ ?[^\d]{1,8}\d?")
REMARKS = re.compile("(note|comment|remark|description)s?|备注", re.IGNORECASE)
MOST_WORDS_IN_A_CATEGORY = 8
# In a genotype such as Aa or AAbb, case is the meaning.
GENOTYPE = re.compile(r"(([a-z])\2)+", re.IGNORECASE)


def why_no_categories(name: str, uses: Counter[str]) -> str | None:
    """Why a column with these tidy cells holds no categories, or None if it does."""
    rows, example = uses.total(), next(iter(uses))

    def mostly(found: Iterable[str]) -> bool:
        return 2 * sum(uses[cell] for cell in found) > rows

    if mostly(filter(DATE.fullmatch, uses)):
        return f"dates or times, such as {example[:20]!r}"
    if REMARKS.fullmatch(name) or mostly(
        cell for cell in uses if cell.count(" ") >= MOST_WORDS_IN_A_CATEGORY
    ):
        return "free text"
    # Categories recur, and a longer table has room for more of them.
    if len(uses) < rows and len(uses) <= max(5, min(rows / 2, 4 * math.sqrt(rows))):
        return None
    amounts = [
        cell for cell in uses if (QUANTITY.fullmatch(cell) or UNIT.search(cell)) and not is_number(cell)
    ]
    if mostly(amounts):
        return f"numbers with units, such as {amounts[0][:20]!r}: remove the units to use it"
    return "text that seldom recurs"


def spelling_key(label: str) -> str:
    """What the spellings of one label share. Case counts only where it may be the meaning.

    >>> [spelling_key(label) for label in ("Rose", "ROSE.", "No", "A", "mW", "Type A", "2.0")]
    ['rose', 'rose', 'no', 'A', 'mW', 'type A', '2']
    """
    text = " ".join(unicodedata.normalize("NFKC", label).split())
    text = re.sub(r"(?<=\d)\.0+$|(?<=\w)\.$", "", text)
    if GENOTYPE.fullmatch(text) or (sum(map(str.isalpha, text)) < 3 and text.lower() not in ("no", "ok")):
        return text
    return re.sub(r"[^\W\d_]{2,}", lambda word: word[0].casefold(), text)


def usual_spellings(uses: Counter[str], known: Iterable[str]) -> dict[str, str]:
    """For each label, its spelling among the `known` ones, or else its commonest."""
    usual = {spelling_key(label): label for label in known}
    return {label: usual.setdefault(spelling_key(label), label) for label, _ in uses.most_common()}
