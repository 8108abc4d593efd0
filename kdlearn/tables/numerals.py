"""What one cell says: nothing, a number or a word."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

import numpy as np
from numpy.typing import NDArray

MISSING = frozenset({"", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan"})
# These could be the names of classes, so they count as missing only among numbers.
MISSING_NUMBER = MISSING | {"na", "NAN", "None", "NULL", "null"}


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+"
    digits = rf"(?:{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+"
    return re.compile(rf"[+-]?(?:(?:{digits})(?:e[+-]?\d+)?|inf|infinity)", re.ASCII | re.IGNORECASE)


NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
TO_PYTHON = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}
MARK_NAMES = {".": "point", ",": "comma"}
TWO_READINGS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
WHOLE = re.compile(r"[+-]?\d+", re.ASCII)
UNIT = re.compile(r"(?:US|R)?[$€£¥₹₩₽]|%$")
LARGEST_EXACT = 2**53


def tidy(cell: str) -> str:
    """Drop surrounding spaces, and make full-width digits and typographic minus signs plain."""
    return (cell if cell.isascii() else unicodedata.normalize("NFKC", cell).replace("−", "-")).strip()


def to_number(cell: str, decimal: str) -> float | None:
    """The value of a tidy cell, or None if it is not a number with this decimal mark.

    >>> to_number("1.234,5", ","), to_number("1,234.5", "."), to_number("12,34", ".")
    (1234.5, 1234.5, None)
    """
    return float(cell.translate(TO_PYTHON[decimal])) if NUMBER[decimal].fullmatch(cell) else None


def is_number(cell: str) -> bool:
    """Whether a tidy cell is a number with either decimal mark."""
    return bool(NUMBER["."].fullmatch(cell) or NUMBER[","].fullmatch(cell))


def is_rounded(cell: str) -> bool:
    """Whether a tidy cell is a whole number with more digits than a float holds.

    >>> is_rounded("9007199254740993"), is_rounded("9007199254740992"), is_rounded("1e30")
    (True, False, False)
    """
    return len(cell) > 15 and bool(WHOLE.fullmatch(cell)) and Decimal(cell) != Decimal(float(cell))


def is_whole(values: NDArray) -> bool:
    """Whether every value that is not missing is a whole number that a float holds exactly."""
    parts = (values[:100], values) if values.dtype.kind == "f" else ()  # The first few usually settle it.
    return not any(
        ((np.abs(part - np.rint(part)) > 0) | (np.abs(part) > LARGEST_EXACT)).any() for part in parts
    )


def is_word(cell: str) -> bool:
    """Whether a tidy cell is neither a number nor missing."""
    return cell not in MISSING_NUMBER and not is_number(cell)


def mostly_numbers(cells: Iterable[str]) -> bool:
    """Whether numbers make up at least half of the tidy cells that are not missing."""
    numeric = [is_number(cell) for cell in cells if cell not in MISSING_NUMBER]
    return 2 * sum(numeric) >= len(numeric) > 0


def is_ambiguous(cell: str, separator: str) -> bool:
    """Whether a cell such as 1,234 could be a little over one or over a thousand.

    A point is in doubt only between semicolons, the separator of countries that write 1.234,5.
    """
    return ("," in cell or separator == ";") and bool(TWO_READINGS.fullmatch(cell))


def find_decimal(cells: Iterable[str], separator: str) -> str | None:
    """The decimal mark that these tidy cells use, or None if none of them settles it.

    >>> find_decimal(["1,234", "0,5"], ";"), find_decimal(["1,234", "5"], ";")
    (',', None)
    """
    points = commas = likely_points = 0
    for cell in cells:
        if TWO_READINGS.fullmatch(cell):
            likely_points += not is_ambiguous(cell, separator)
        elif "." in cell or "," in cell:
            points += bool(NUMBER["."].fullmatch(cell))
            commas += bool(NUMBER[","].fullmatch(cell))
    if points == commas == 0:
        return None
    return "," if commas > points + likely_points else "."
