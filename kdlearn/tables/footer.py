"""The totals, averages and notes that people put below a table."""

import re

import numpy as np
import pandas as pd

from kdlearn.tables.numerals import is_word, tidy

MOST_FOOTER_ROWS = 12
AVERAGE = "average|avg|mean|平均[值数]?|均值"
SUMMARY = re.compile(rf"((grand|sub|overall)[ -]?)?(totals?|sums?|{AVERAGE}|合计|总计|总和)\W*", re.I)
# Max may be somebody's name, so these mark a row only beside a summary.
STATISTIC = re.compile(r"(count|n|min(imum)?|max(imum)?|median|mode|sd|std?\.? ?(dev\w*)?)\W*", re.I)


def footer_rows(frame: pd.DataFrame, numeric: list[bool]) -> int:
    """How many of the last rows are no data. `numeric` says which columns hold numbers."""
    start, has_summary = len(frame), False
    for at in range(len(frame) - 1, 0, -1)[:MOST_FOOTER_ROWS]:
        row = frame.iloc[at].dropna()
        words = {place: cell for place, cell in row.items() if isinstance(cell, str) and is_word(tidy(cell))}
        if _is_labelled(frame, words, SUMMARY) or _sums_up(frame, at, numeric, words):
            start, has_summary = at, True
        elif _is_labelled(frame, words, STATISTIC):
            start = at if has_summary else start
        elif has_summary or not words or row.index[0] not in words or len(row) > max(1, frame.shape[1] // 2):
            break
        elif len(row) == 1 and numeric[row.index[0]] and " " in row.iloc[0] and at == start - 1:
            start = at  # A sentence where a number belongs.
    return len(frame) - start


def _is_labelled(frame: pd.DataFrame, words: dict[int, str], label: re.Pattern[str]) -> bool:
    """A word that recurs is no label but a category, as Average is among Poor, Average and Good."""
    return any(label.fullmatch(tidy(word)) and (frame[at] == word).sum() == 1 for at, word in words.items())


def _sums_up(frame: pd.DataFrame, row: int, numeric: list[bool], words: dict[int, str]) -> bool:
    """Whether a row's numbers are the sums of the columns above it or, if it says so, their means."""
    is_mean = any(
        re.match(rf"({AVERAGE})\b.", word, re.I) and (frame[at] == word).sum() == 1
        for at, word in words.items()
    )
    matches = 0
    for place in np.flatnonzero(frame.iloc[row].notna().to_numpy() & numeric):
        column = (
            frame[place] if frame[place].dtype.kind in "iuf" else pd.to_numeric(frame[place], errors="coerce")
        )
        value, above = column.iloc[row], column.iloc[:row]
        expected = above.mean() if is_mean else above.sum()
        if abs(value - expected) > (0.01 if is_mean else 1e-5) * abs(expected):
            return False
        matches += bool(abs(value) > 0)
    # One number alone could match by chance.
    return row >= 4 and matches >= (1 if is_mean or any(map(SUMMARY.match, words.values())) else 2)
