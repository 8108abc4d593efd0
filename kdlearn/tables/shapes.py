"""Rows of the wrong shape, whose cells pandas would put in the wrong columns without a word."""

from itertools import islice

import numpy as np
import pandas as pd

from kdlearn.tables.layout import Layout
from kdlearn.tables.numerals import is_number, is_word, tidy
from kdlearn.tables.separators import SEPARATOR_NAMES, split

LINES_CHECKED_FOR_LENGTH = 20_000


def wrong_width(line: int, cells: int, layout: Layout) -> ValueError:
    """The error for a row with too many cells or too few."""
    expected = f"{'the header has' if layout.header else 'other lines have'} {layout.width}"
    advice = f"Look for stray {SEPARATOR_NAMES[layout.separator]}, and put quotes round a cell that has one."
    if cells < layout.width:
        advice = "Write NA for a missing cell, and put quotes round a name that has a space."
    return ValueError(f"line {line} has {cells} cells, but {expected}. {advice}")


def open_quote(line: int) -> ValueError:
    """The error for a quote that is never closed."""
    return ValueError(f'line {line} opens a quote (") and does not close it. Close it or remove it.')


def check_quotes(frame: pd.DataFrame, layout: Layout) -> None:
    """A cell may hold a line break, but not the rows that two stray quotes have swallowed."""
    for _, column in frame.select_dtypes(exclude="number").items():
        for line, cell in column.dropna().items():
            for row in split(cell.splitlines()[1:], layout.separator) if "\n" in cell else ():
                if len(row) == layout.width and any(is_number(tidy(part)) for part in row):
                    raise open_quote(line)


def has_row_names(columns: list[pd.Series], layout: Layout) -> bool:
    """Whether each row starts with a name that has nothing above it in the header, as R writes them."""
    if len(layout.header or []) < 2:
        return False
    if not all(len(row) == layout.width + 1 and row[-1].strip() for row in layout.rows):
        return False
    names = layout.sample(0)
    counts = any(names == [str(first + row) for row in range(len(names))] for first in (0, 1))
    quoted = all(map(str.isdecimal, names)) and any(
        line.startswith(f'"{names[0]}"') for line in layout.text.head()
    )
    return (counts or quoted or all(map(is_word, names))) and columns[0].is_unique


def check_wide_rows(columns: list[pd.Series], layout: Layout) -> None:
    """Refuse a row with something in a cell past the table's last column."""
    if extra := columns[layout.width :]:
        filled = pd.concat(extra, axis=1).notna().to_numpy()
        if len(wide := np.flatnonzero(filled.any(axis=1))):
            cells = layout.width + 1 + np.flatnonzero(filled[wide[0]])[-1]
            raise wrong_width(extra[0].index[wide[0]], cells, layout)


def check_short_rows(columns: list[pd.Series], layout: Layout) -> list[str]:
    """Refuse a short row between spaces, where an empty cell leaves no trace. Elsewhere, return a note."""
    spaced = layout.separator == " "
    most = None if spaced else LINES_CHECKED_FOR_LENGTH
    last = columns[layout.width - 1].iloc[:most]
    if suspects := set(last.index[last.isna()].tolist()):
        with layout.text.open() as file:
            for number, line in enumerate(islice(file, most), start=1):
                if number not in suspects:
                    continue
                if spaced and (cells := len(split([line], " ")[0])) < layout.width:
                    raise wrong_width(number, cells, layout)
                if not spaced and line.count(layout.separator) < layout.width - 1 and '"' not in line:
                    return [f"Check: line {number} has too few cells; the last ones were taken to be missing"]
    return []
