"""Every cell of the table, parsed by pandas and checked for rows of the wrong shape."""

import io
import warnings
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from kdlearn.tables.cells import Row, count_cells, usual_width
from kdlearn.tables.files import check_size
from kdlearn.tables.footer import footer_rows
from kdlearn.tables.header import column_sample
from kdlearn.tables.layout import Layout
from kdlearn.tables.numerals import (
    LARGEST_EXACT,
    WHOLE,
    find_decimal,
    is_ambiguous,
    is_number,
    mostly_numbers,
)
from kdlearn.tables.options import Options
from kdlearn.tables.table import counted, lines_listed

MAX_CELLS = 100_000_000
MAX_COLUMNS = 20_000
SMALL_FILE_LINES = 10_000
# Before 3.1, pandas by default misses a wide row at the start of a chunk, and rounds long numbers wrongly.
IS_OLD_PANDAS = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
EXACT = {"low_memory": False, "float_precision": "round_trip"} if IS_OLD_PANDAS else {}


@dataclass(frozen=True)
class Grid:
    """The rows of data. Each column holds numbers or text, and the index holds the line numbers."""

    layout: Layout
    options: Options
    frame: pd.DataFrame
    decimal: str | None
    notes: list[str]


def read_grid(layout: Layout, options: Options, target: int | None, categories: Collection[int]) -> Grid:
    """Parse the rows that the layout points to, less blank rows, a footer and rows that may have shifted."""
    width, line_count = _widest(layout), layout.text.count("\n")
    check_size(width, MAX_COLUMNS, "columns")
    check_size(width * line_count, MAX_CELLS, "cells")
    samples = [column_sample(layout.rows, position) for position in range(width)]
    numeric = [mostly_numbers(sample) for sample in samples]
    numbers = (cell for sample, keep in zip(samples, numeric, strict=True) if keep for cell in sample)
    decimal = options.decimal or find_decimal(numbers, layout.separator)

    types = {layout.span[column]: "object" for column in categories}
    for position, sample in enumerate(samples):
        if not numeric[position] and not options.gaps().issuperset(sample):
            types.setdefault(position, "category" if _repeats(sample) else "object")
        elif decimal is None and any(is_ambiguous(cell, layout.separator) for cell in sample):
            types[position] = "object"
    # A target that may hold classes is kept as written too, so that 01 and 1 stay apart.
    if target is not None and (line_count < SMALL_FILE_LINES or _repeats(samples[layout.span[target]])):
        types.setdefault(layout.span[target], "object")
    parsing = {"decimal": decimal or ".", "na_values": sorted(options.gaps()), "keep_default_na": False}
    frame = _parse(layout, dtype=types, **parsing)
    if again := [at for at in frame if at not in types and _needs_its_text(frame[at], samples[at])]:
        frame = _parse(layout, dtype=types | dict.fromkeys(again, "object"), **parsing)
    if len(layout.above) + len(frame) < line_count:
        _check_quotes(frame, layout)

    notes = ["Left out the row names that start each line"] if layout.has_row_names else []
    must_keep = options.mixed and target is None  # Every new row is owed a prediction.
    rows = _without_blank_rows(frame, layout, must_keep)
    if footer := footer_rows(rows, numeric):
        notes.append(
            f"Left out the totals, averages or notes below the table: {lines_listed(rows.index[-footer:])}"
        )
        rows = rows.iloc[:-footer]
    _check_wide_rows(rows, layout)
    if rows[layout.span[-1]].hasnans and not _has_every_separator(frame, layout, decimal):
        rows = _without_uneven_rows(rows, layout, notes, must_keep)
    if rows.empty:
        raise ValueError("every cell below the column names is missing.")
    if layout.header is None and layout.span.stop < layout.width:
        notes.append(f"Check: every line ends with an empty cell, so position -1 is {layout.names[-1]}")
    return Grid(layout, options, rows, decimal, notes)


def as_written(layout: Layout) -> pd.DataFrame:
    """Every cell as the text that the file has."""
    return _parse(layout, dtype=object, na_filter=False)


def _parse(layout: Layout, **parsing: Any) -> pd.DataFrame:
    """Every row from the first of data on, with its line number."""
    width, source = _widest(layout), layout.text.source
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            frame = pd.read_csv(
                source if isinstance(source, Path) else io.BytesIO(source),
                compression=None,
                sep=r"\s+" if layout.separator == " " else layout.separator,
                skiprows=len(layout.above),
                header=None,
                names=range(width),
                index_col=False,
                skipinitialspace=True,
                skip_blank_lines=False,  # They keep the line numbers true.
                **parsing,
                **EXACT,
            )
    except pd.errors.ParserError:
        counts = count_cells(layout.text.read(), layout.separator)
        for row in np.flatnonzero(counts[len(layout.above) :] > width)[:1] + len(layout.above):
            raise _wrong_width(row + 1, counts[row], layout) from None
        raise _open_quote(len(counts) + 1) from None
    frame.index += len(layout.above) + 1
    return frame


def _widest(layout: Layout) -> int:
    return max(layout.width, *map(len, layout.rows))


def _repeats(sample: Row) -> bool:
    return 2 * len(set(sample)) < len(sample)


def _needs_its_text(column: pd.Series, sample: Row) -> bool:
    """Whether pandas met a word among numbers, or has made floats of whole numbers too long for them."""
    if column.dtype.kind != "f":
        return column.dtype.kind not in "iu"
    whole = all(WHOLE.fullmatch(cell) for cell in filter(is_number, sample))
    return whole and bool((np.abs(column.to_numpy()) >= LARGEST_EXACT).any())


def _without_blank_rows(frame: pd.DataFrame, layout: Layout, must_keep: bool) -> pd.DataFrame:
    # A column of numbers is the quickest to look through.
    quickest = next((at for at, kind in frame.dtypes.items() if kind.kind in "iuf"), 0)
    suspects = frame[frame[quickest].isna()]
    blank = suspects.index[suspects.isna().all(axis=1)]
    if must_keep and len(blank):
        blank = blank[(as_written(layout).loc[blank] == "").all(axis=1)]
    return frame.drop(blank) if len(blank) else frame


def _check_quotes(frame: pd.DataFrame, layout: Layout) -> None:
    """A cell may hold a line break, but not the rows that two stray quotes have swallowed."""
    for _, column in frame.select_dtypes(exclude="number").items():
        for line, cell in column.dropna().items():
            for row in (part.split(layout.separator) for part in str(cell).splitlines()[1:]):
                if len(row) == layout.width and any(map(is_number, row)):
                    raise _open_quote(line)


def _check_wide_rows(rows: pd.DataFrame, layout: Layout) -> None:
    filled = rows.iloc[:, layout.width :].notna().to_numpy()
    for row in np.flatnonzero(filled.any(axis=1))[:1]:
        raise _wrong_width(rows.index[row], layout.width + 1 + np.flatnonzero(filled[row])[-1], layout)


def _has_every_separator(frame: pd.DataFrame, layout: Layout, decimal: str | None) -> bool:
    """A quick proof that no row is short: the file holds as many separators as full rows would."""
    separator = layout.separator
    if separator in (" ", decimal):
        return False
    expected = len(frame) * (frame.shape[1] - 1)
    expected += b"".join(layout.text.head().splitlines()[: len(layout.above)]).count(separator.encode())
    if layout.text.count('"'):
        for _, column in frame.select_dtypes(exclude="number").items():
            expected += "".join(map(str, column.dropna().tolist())).count(separator)
    return layout.text.count(separator) == expected


def _without_uneven_rows(
    rows: pd.DataFrame, layout: Layout, notes: list[str], must_keep: bool
) -> pd.DataFrame:
    """A row that lacks a cell, or spills into an empty last one, may have cells under the wrong names."""
    counts = count_cells(layout.text.read(), layout.separator)[rows.index - 1]
    usual = max(layout.span.stop, usual_width(layout.rows))
    uneven = (counts > usual) | ((counts < usual) & rows[layout.span[-1]].isna().to_numpy())
    if not uneven.any():
        return rows
    if must_keep or layout.separator == " " or uneven.all() or uneven.sum() > max(5, len(rows) / 20):
        raise _wrong_width(rows.index[uneven][0], counts[uneven][0], layout)
    lost = rows.index[uneven]
    notes.append(f"Left out {counted(len(lost), 'row')} with too few cells or too many: {lines_listed(lost)}")
    return rows[~uneven]


def _wrong_width(line: int, cells: int, layout: Layout) -> ValueError:
    names = layout.width - layout.has_row_names
    expected = f"the header has {names}" if layout.header else f"other lines have {layout.width}"
    if cells <= layout.width:
        advice = "Write NA for each missing cell, and put quotes round a name that has a space."
    else:
        advice = (
            f"Look for stray {layout.between}, as in a thousands mark or a decimal comma, and put "
            "quotes round such cells. Or the header may lack a name. If each line starts with a row name, "
            "as R writes them, pass row_names=True."
        )
    return ValueError(f"line {line} has {cells} cells, but {expected}. {advice}")


def _open_quote(line: int) -> ValueError:
    return ValueError(f'line {line} opens a quote (") and does not close it. Close it or remove it.')
