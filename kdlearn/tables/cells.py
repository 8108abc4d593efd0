"""Cutting lines into cells, and finding what stands between the cells."""

import codecs
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from kdlearn.tables.files import with_plain_line_ends
from kdlearn.tables.numerals import is_number, tidy

Row = list[str]
SEPARATOR_NAMES = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
END_OF_ROW = "\x1e"
VOTING_CELLS = 200


def split(content: bytes, separator: str) -> list[Row]:
    """The cells of each row, as they were written. A blank row is empty, and an unfinished one is dropped."""
    cells = np.concatenate(list(_cells(content, separator)))
    rows = np.split(cells, np.flatnonzero(cells == END_OF_ROW) + 1)[:-2]
    line_break = f"{separator}{END_OF_ROW}{separator}"
    found = ([cell.replace(line_break, "\n") for cell in row.tolist()[:-1]] for row in rows)
    return [row if any(map(str.strip, row)) else [] for row in found]


def count_cells(content: bytes, separator: str) -> NDArray[np.intp]:
    """How many cells each row has, up to any quote that is never closed."""
    ends = np.concatenate([cells == END_OF_ROW for cells in _cells(content, separator)])
    return np.diff(np.flatnonzero(ends), prepend=-1)[:-1] - 1


def _cells(content: bytes, separator: str) -> Iterator[NDArray[np.object_]]:
    # Read as a table, a short row would be padded out. Read as one long column, it keeps its length.
    content = with_plain_line_ends(content.removeprefix(codecs.BOM_UTF8))
    content += b'"."\n'  # One last row, or else the end of a row whose quote was still open.
    if separator == " ":
        content = content.replace(b"\t", b" ")
    with pd.read_csv(
        io.BytesIO(content.replace(b"\n", f"{separator}{END_OF_ROW}{separator}".encode())),
        lineterminator=separator,
        sep="\x1f",
        names=["cell"],
        dtype=object,
        na_filter=False,
        skipinitialspace=separator != " ",
        skip_blank_lines=separator == " ",
        chunksize=1_000_000,
    ) as chunks:
        yield from (chunk["cell"].to_numpy() for chunk in chunks)


def close_gaps(content: bytes) -> bytes:
    """Put one tab in place of each gap that lines columns up: tabs, or more than the one space of a name."""
    return b"\n".join(re.sub(rb"[ \t]{2,}", b"\t", line.strip()) for line in content.splitlines())


def usual_width(rows: Sequence[Row]) -> int:
    """The commonest number of cells in a row that is not blank."""
    widths = Counter(len(row) for row in reversed(rows) if row)
    return max(widths, key=widths.__getitem__, default=0)


def find_separator(head: bytes) -> str:
    """The separator that cuts the lines most evenly, and leaves the most digits in cells that are numbers."""
    if declared := re.match(rb'(?:\xef\xbb\xbf)?"?sep=([\t;,|])"?\r?\n', head):
        return declared[1].decode()
    cuts = {each: _judge(split(head, each)) for each in SEPARATOR_NAMES if each.encode() in head}
    spaces = cuts.pop(" ", (0, 0))
    scores = {each: evenness * (1 + digits) for each, (evenness, digits) in cuts.items() if evenness}
    if not scores:
        return " " if spaces[0] else ","
    best, *others = sorted(scores, key=scores.__getitem__, reverse=True)
    if others and cuts[best] == cuts[others[0]]:
        names = f"{SEPARATOR_NAMES[best]} or {SEPARATOR_NAMES[others[0]]}"
        raise ValueError(f"either {names} could part its cells. Say which, with sep={best!r} or another.")
    # Text is full of spaces, so they win only by doing as well on both counts, and better on one.
    return " " if spaces[0] >= cuts[best][0] and spaces[1] > cuts[best][1] else best


def has_uneven_gaps(head: bytes, separator: str) -> bool:
    """Whether the columns were lined up for the eye, so that the rows are more even with the gaps closed."""
    return separator in "\t " and _judge(split(close_gaps(head), "\t"))[0] > _judge(split(head, separator))[0]


def _judge(rows: list[Row]) -> tuple[float, float]:
    """The share of rows that have the usual width, and the digits in such a row's numbers."""
    width = usual_width(rows)
    if width < 2:
        return 0, 0
    even = [row for row in rows if len(row) == width]
    voters = even[-max(2, VOTING_CELLS // width) :]
    numbers = [cell for row in voters for cell in map(tidy, row) if is_number(cell) and cell[-1] != ","]
    return len(even) / sum(map(bool, rows)), sum(map(str.isdigit, "".join(numbers))) / len(voters)
