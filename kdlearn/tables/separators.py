"""What stands between the cells of a line."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from kdlearn.tables.names import fold
from kdlearn.tables.numerals import is_number, is_word, tidy

SEPARATOR_NAMES = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
# What lines columns up for the eye: several tabs, or more than the one space that a name may hold.
GAP = re.compile(r"[ \t]{2,}|\t")
VOTING_CELLS = 600


def split(lines: Iterable[str], separator: str) -> list[list[str]]:
    """The cells of each row, as they were written. An empty line gives an empty row."""
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    try:
        return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error:  # One enormous cell: this is not the separator, or a quote was never closed.
        return []


def close_gaps(line: str) -> str:
    """Put one tab in place of each gap in a line."""
    return GAP.sub("\t", line.strip()) + "\n"


def usual_width(rows: Sequence[Sequence[str]]) -> int:
    """The commonest number of cells in a row."""
    return Counter(map(len, reversed(rows))).most_common(1)[0][0] if rows else 0


def find_separator(lines: Sequence[str], wanted: Sequence[str]) -> str:
    """The separator that cuts the lines most evenly, and leaves the most digits in cells that are numbers."""
    lines = [line for line in lines if line.strip()]
    if lines and (declared := re.fullmatch(r'"?sep=([\t;,|])"?', lines[0].strip("\r\n"))):
        return declared[1]
    if (
        len(wanted) == 1
        and lines
        and fold(lines[0].strip('"\r\n')) == fold(wanted[0])
        and not any(map(is_word, map(tidy, lines[1:])))
    ):
        return "\t"  # One column: a space in its name, or a decimal comma, parts nothing.
    lines = lines[-40:]
    scores = {separator: _score(split(lines, separator)) for separator in "\t;,|"}
    best = max(scores, key=lambda separator: scores[separator])
    if scores[best] == 0:
        return " "
    if best == "," and _commas_are_decimal(lines):
        return " "
    if best != "," and scores[best] <= 1 < _score(split(lines, " ")):
        return " "  # Spaces part the numbers, and the other separator only comes with a label.
    return best


def _score(rows: list[list[str]]) -> float:
    width = usual_width(rows)
    if width < 2:
        return 0
    even = [row for row in rows if len(row) == width]
    voters = even[-max(2, VOTING_CELLS // width) :]
    digits = sum(sum(map(str.isdigit, cell)) for row in voters for cell in row if is_number(tidy(cell)))
    return len(even) / len(rows) * (1 + digits / len(voters))


def _commas_are_decimal(lines: Sequence[str]) -> bool:
    rows = split(lines, " ")
    width = usual_width(rows)
    with_commas = (cell for row in rows if len(row) == width for cell in row if "," in cell)
    # A cell that still has a space in it was in quotes.
    return width > 1 and all(
        is_number(tidy(cell)) or (" " in cell and cell[-1] != ",") for cell in with_commas
    )
