"""Chapter 12's Settings, checked at once, with errors in the words of that cell."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..paths import DATA
from ..tables.numerals import is_word, tidy
from ..tables.reader import load_table
from ..tables.table import Table

FEWEST_ROWS = 10
MOST_NUMBERED_CLASSES = 20
OPTIONS = ("missing", "not_missing", "header", "row_names", "sep", "decimal", "encoding", "sheet")
OPTION = re.compile(rf"""\b({"|".join(OPTIONS)})=("[^"]*"|'[^']*'|\[.*?['"]\]|\w*)""")


class SettingsError(ValueError):
    """A mistake that can be mended in the Settings cell, or in a file that it names."""

    def _render_traceback_(self) -> list[str]:
        # IPython shows these lines in place of a traceback, which would lead into our code.
        return [
            str(self),
            "",
            "Mend that in Settings, the cell above, or in your file. Then run all the cells again.",
        ]


@contextmanager
def plain_errors(options: str = "OPTIONS") -> Iterator[None]:
    """Show an error without its traceback, and with any option written as the Settings cell has it."""
    try:
        yield
    except SettingsError:
        raise
    except (ValueError, TypeError, OSError) as error:
        message = OPTION.sub(lambda found: f'{options} = {{"{found[1]}": {found[2] or "..."}}}', str(error))
        message = re.sub(
            r"\b(features|categories)(=|(?= must| is empty))", lambda found: found[1].upper(), message
        )
        if "keyword argument" in message:
            message += f". The entries of {options} can be: {', '.join(OPTIONS)}."
        raise SettingsError(re.sub(r"\b([Pp]ass) (?=[A-Z_]+ =)", "set ", message)) from error


def find_task(data: Table, task: str) -> str:
    """Check that a table suits a task. "auto" takes text, or a few whole numbers that recur, for classes."""
    if task not in ("auto", "classification", "regression"):
        raise SettingsError(f'TASK must be "auto", "classification" or "regression", not {task!r}.')
    if data.target_name is None:
        raise SettingsError("TARGET must be the name or the position of the column to predict.")
    y, values = data.y, np.unique(data.y)
    if len(y) < FEWEST_ROWS:
        raise SettingsError(
            f"{data.source} has {len(y)} rows to learn from. This chapter needs {FEWEST_ROWS}."
        )
    if len(values) == 1:
        raise SettingsError(
            f"{data.target_name!r} is {y[0]} in every row. Set TARGET to a column that varies."
        )
    is_text = y.dtype.kind in "UOb"
    if task == "auto":
        are_codes = y.dtype.kind in "iu" and len(values) <= min(MOST_NUMBERED_CLASSES, len(y) / 3)
        task = "classification" if is_text or are_codes else "regression"
    if task == "regression" and is_text:
        row = next((row for row, label in enumerate(y) if is_word(tidy(str(label)))), 0)
        raise SettingsError(
            f"{_place(data, row)} is not a number, so regression cannot average it. Correct it, or set "
            f'OPTIONS = {{"missing": [{str(y[row])!r}]}} if it marks a gap, or set TASK = "classification".'
        )
    if task == "classification" and y.dtype.kind == "f":
        row = int(np.argmax(y != np.round(y)))
        raise SettingsError(f'{_place(data, row)} is a measurement, not a class. Set TASK = "regression".')
    if is_text and len(values) > max(MOST_NUMBERED_CLASSES, len(y) / 2):
        raise SettingsError(
            f"{_place(data, 0)} is one of {len(values):,} different texts in {len(y):,} rows, "
            "too many to be classes. Write quantities as plain numbers, or else change TARGET."
        )
    return task


def load_new_rows(
    path: str | os.PathLike[str] | None, data: Table, options: dict[str, Any], new_options: dict[str, Any]
) -> Table | None:
    """The rows to predict, read with the options of `data` and then their own. None if there are none."""
    is_example = data.source == "penguins.csv" and data.target_name == "species"
    if path is None or (path == DATA / "new_penguins.csv" and not is_example):
        return None
    # A sheet's name and a line's number say nothing about another table.
    shared = {name: value for name, value in options.items() if name != "sheet" and type(value) is not int}
    with plain_errors("NEW_OPTIONS"):
        new = load_table(path, None, data.feature_names, mixed=True, **shared | new_options)
    if data.target_name in new._layout.names and _holds_every_row(new, data):
        raise SettingsError(
            f"NEW_FILE, {Path(path).name}, gave the very rows that the model learns from. {new.notes[0]}. "
            'Name another file or, for another sheet of a workbook, set NEW_OPTIONS = {"sheet": "its name"}.'
        )
    return new


def _holds_every_row(new: Table, data: Table) -> bool:
    first, second = (pd.util.hash_pandas_object(table.X, index=False) for table in (data, new))
    return bool(first.isin(second).all())


def _place(data: Table, row: int) -> str:
    return f"{data.source}: line {data.lines[row]}, column {data.target_name!r}: {str(data.y[row])!r}"
