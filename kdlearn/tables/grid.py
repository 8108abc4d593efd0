"""Every cell of the table, parsed by pandas and checked for rows of the wrong shape."""

import re
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from kdlearn.tables.files import MAX_CELLS, check_size
from kdlearn.tables.header import Row
from kdlearn.tables.layout import Layout
from kdlearn.tables.names import ColumnKey, distinct_names
from kdlearn.tables.numerals import LARGEST_EXACT, MISSING, WHOLE, find_decimal, is_ambiguous, mostly_numbers
from kdlearn.tables.shapes import (
    check_quotes,
    check_short_rows,
    check_wide_rows,
    has_row_names,
    open_quote,
    wrong_width,
)

MAX_COLUMNS = 20_000
SMALL_FILE_LINES = 10_000
# Before 3.1, pandas by default misses a wide row at the start of a chunk, and rounds long numbers wrongly.
IS_OLD_PANDAS = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
EXACT = {"low_memory": False, "float_precision": "round_trip"} if IS_OLD_PANDAS else {}
TOTAL = re.compile(r"(grand )?(totals?|sum)\W*|合计|总计", re.IGNORECASE)


@dataclass(frozen=True)
class Grid:
    """The rows below the header. Each column holds numbers or text, and its index holds the line numbers."""

    columns: list[pd.Series]
    header: list[str] | None
    names: list[str]
    separator: str
    decimal: str | None
    notes: list[str]

    @property
    def lines(self) -> NDArray[np.intp]:
        return self.columns[0].index.to_numpy(dtype=np.intp)


def read_grid(layout: Layout, decimal: str | None, target: ColumnKey | None) -> Grid:
    """Parse the rows that the layout points to, less empty rows and a last row of totals."""
    if not layout.rows:
        raise ValueError("there are column names, but no rows of data below them.")
    widest = max(layout.width, *map(len, layout.rows))
    check_size(widest, MAX_COLUMNS, "columns")
    check_size(widest * layout.text.line_count, MAX_CELLS, "cells")
    samples = [layout.sample(position) for position in range(widest)]
    numeric = [mostly_numbers(sample) for sample in samples]
    if decimal is None:
        cells = (cell for sample, keep in zip(samples, numeric, strict=True) if keep for cell in sample)
        decimal = find_decimal(cells, layout.separator)
    as_text = {
        position: "category" if not numeric[position] and _repeats(sample) else "object"
        for position, sample in enumerate(samples)
        if (not numeric[position] and not MISSING.issuperset(sample))
        or (decimal is None and any(is_ambiguous(cell, layout.separator) for cell in sample))
    }
    # A target that may hold classes is kept as written too, so that 01 and 1 stay apart.
    at = None if target is None else layout.likely_position(target)
    if (
        at is not None
        and numeric[at]
        and (layout.text.line_count < SMALL_FILE_LINES or _repeats(samples[at]))
    ):
        as_text[at] = "object"
    frame = _parse(layout, widest, decimal, as_text)
    if again := [at for at in frame if at not in as_text and _needs_its_text(frame[at], samples[at])]:
        del frame
        frame = _parse(layout, widest, decimal, as_text | dict.fromkeys(again, "object"))
    for position in frame.select_dtypes("category"):
        # From 3.1, pandas turns the categories True and False into booleans.
        frame[position] = frame[position].cat.rename_categories(str)
    frame.index += layout.start + 1
    if layout.start + len(frame) < layout.text.line_count:
        check_quotes(frame, layout)
    notes: list[str] = []
    frame = _drop_empty_rows(frame)
    if frame.empty:
        raise ValueError("every cell below the column names is missing.")
    if _ends_with_totals(frame):
        notes.append(f"Left out line {frame.index[-1]:,}, which holds totals")
        frame = frame.iloc[:-1]
    columns = [column for _, column in frame.items()]
    if has_row_names(columns, layout):
        notes.append("Left out the row names that start each line")
        columns = columns[1:]
    check_wide_rows(columns, layout)
    notes += check_short_rows(columns, layout)
    columns, header = _trim(columns[: layout.width], layout)
    if header is None and columns[-1].name < layout.width - 1:
        notes.append(
            f"Check: every line ends with an empty cell, so position -1 is column {len(columns) - 1}"
        )
    names = distinct_names(header or [""] * len(columns))
    return Grid(columns, header, names, layout.separator, decimal, notes)


def _parse(layout: Layout, width: int, decimal: str | None, types: dict[int, str]) -> pd.DataFrame:
    text = layout.text
    with text.open(newline="") as probe:
        has_bare_returns = bool(re.search(r"\r[^\n]", probe.read(10_000)))
    # Given a path, pandas can read on several cores. A stream gets its line ends mended by Python.
    by_path = isinstance(text.content, Path) and text.encoding == "utf-8-sig" and not has_bare_returns
    with text.open() as stream, warnings.catch_warnings():
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)
        try:
            return pd.read_csv(
                text.content if by_path else stream,
                encoding="utf-8" if by_path else None,
                compression=None,
                sep=r"\s+" if layout.separator == " " else layout.separator,
                decimal=decimal or ".",
                skiprows=layout.start,
                header=None,
                names=range(width),
                index_col=False,
                dtype=types,
                na_values=sorted(MISSING),
                keep_default_na=False,
                skipinitialspace=True,
                skip_blank_lines=False,  # They keep the line numbers true.
                **EXACT,
            )
        except pd.errors.ParserError as error:
            if wide := re.search(r"in line (\d+), saw (\d+)", str(error)):
                raise wrong_width(int(wide[1]), int(wide[2]), layout) from None
            if unclosed := re.search(r"inside string starting at row (\d+)", str(error)):
                raise open_quote(int(unclosed[1]) + 1) from None
            raise


def _repeats(sample: Row) -> bool:
    return 2 * len(set(sample)) < len(sample)


def _needs_its_text(column: pd.Series, sample: Row) -> bool:
    """Whether pandas met a word among numbers, or has made floats of whole numbers too long for them."""
    if column.dtype.kind != "f":
        return column.dtype.kind not in "iu"
    whole = all(WHOLE.fullmatch(cell) or cell in MISSING for cell in sample)
    return whole and bool((np.abs(column.to_numpy()) >= LARGEST_EXACT).any())


def _drop_empty_rows(frame: pd.DataFrame) -> pd.DataFrame:
    empty = np.flatnonzero(frame[0].isna())
    if len(empty):
        empty = empty[frame.iloc[empty].isna().all(axis=1)]
    if not len(empty):
        return frame
    keep = np.ones(len(frame), dtype=bool)
    keep[empty] = False
    return frame.iloc[: empty[0]] if empty[0] == len(frame) - len(empty) else frame[keep]


def _ends_with_totals(frame: pd.DataFrame) -> bool:
    return len(frame) > 1 and any(
        isinstance(cell, str) and TOTAL.fullmatch(cell.strip()) and (frame[position] == cell).sum() == 1
        for position, cell in frame.iloc[-1].items()
    )


def _trim(columns: list[pd.Series], layout: Layout) -> tuple[list[pd.Series], list[str] | None]:
    """Drop the blank margins to the left and right of the table. A column of NA is no margin."""
    header = layout.header

    def is_used(position: int) -> bool:
        return layout.is_written(position) or bool(columns[position].notna().any())

    first = next(filter(is_used, range(len(columns))))
    last = next(filter(is_used, reversed(range(len(columns)))))
    return columns[first : last + 1], header and header[first : last + 1]
