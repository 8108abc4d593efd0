"""Every cell of the table, parsed by pandas and checked for rows of the wrong shape."""

import re
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from kdlearn.tables.files import MAX_CELLS, check_size
from kdlearn.tables.layout import Layout
from kdlearn.tables.names import distinct_names
from kdlearn.tables.numerals import MISSING, find_decimal, is_ambiguous, mostly_numbers
from kdlearn.tables.shapes import (
    check_quotes,
    check_short_rows,
    check_wide_rows,
    has_row_names,
    open_quote,
    wrong_width,
)

MAX_COLUMNS = 20_000
IS_OLD_PANDAS = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
LONG_NUMBER = re.compile(r"[\d.,]{17}|\de[+-]?\d", re.IGNORECASE)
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


def read_grid(layout: Layout, decimal: str | None) -> Grid:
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
        position: "category" if not numeric[position] and 2 * len(set(sample)) < len(sample) else "object"
        for position, sample in enumerate(samples)
        if (not numeric[position] and not MISSING.issuperset(sample))
        or (decimal is None and any(is_ambiguous(cell, layout.separator) for cell in sample))
    }
    frame = _parse(layout, widest, decimal, as_text)
    # Where pandas met a word it has made some cells numbers and left others as text. Get them as written.
    if mixed := [at for at, kind in frame.dtypes.items() if kind.kind not in "iuf" and at not in as_text]:
        del frame
        frame = _parse(layout, widest, decimal, as_text | dict.fromkeys(mixed, "object"))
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
    columns, header = _trim(columns[: layout.width], layout.header)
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
                **(_old_pandas_options(layout) if IS_OLD_PANDAS else {}),
            )
        except pd.errors.ParserError as error:
            if wide := re.search(r"in line (\d+), saw (\d+)", str(error)):
                raise wrong_width(int(wide[1]), int(wide[2]), layout) from None
            if unclosed := re.search(r"inside string starting at row (\d+)", str(error)):
                raise open_quote(int(unclosed[1]) + 1) from None
            raise


def _old_pandas_options(layout: Layout) -> dict[str, object]:
    """Before 3.1, pandas misses a wide row at the start of a chunk, and rounds long numbers wrongly."""
    # The exact converter is several times slower, and the quick one is exact up to 15 digits.
    exact = layout.text.line_count < 100_000 or any(
        LONG_NUMBER.search(cell) for row in layout.rows for cell in row
    )
    return {"low_memory": False, "float_precision": "round_trip" if exact else "high"}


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


def _trim(columns: list[pd.Series], header: list[str] | None) -> tuple[list[pd.Series], list[str] | None]:
    """Drop the blank margins to the left and right of the table."""

    def is_used(position: int) -> bool:
        return bool(header and header[position]) or bool(columns[position].notna().any())

    first = next(filter(is_used, range(len(columns))))
    last = next(filter(is_used, reversed(range(len(columns)))))
    return columns[first : last + 1], header and header[first : last + 1]
