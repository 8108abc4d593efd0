"""Predictions as a CSV file, beside the rows that they are for."""

import os
from pathlib import Path

import pandas as pd

from ..tables.grid import as_written
from ..tables.numerals import find_decimal, is_number
from ..tables.table import Table, counted
from .settings import SettingsError

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def check_save_as(path: str | os.PathLike[str] | None, new: Table | None) -> None:
    """Refuse a name under which predictions for `new` could not be saved."""
    if path is None:
        return
    file = Path(path).expanduser()
    if new is None:
        raise SettingsError(
            "SAVE_AS names a file for predictions, but there are no new rows. Set NEW_FILE too."
        )
    if file.suffix.lower() not in (".csv", ".txt"):
        raise SettingsError(
            f"SAVE_AS must end in .csv, unlike {file.name!r}. Any spreadsheet opens a CSV file."
        )
    if not file.parent.is_dir():
        raise SettingsError(f"There is no folder {file.parent.absolute()}. Make it, or change SAVE_AS.")


def save_predictions(answers: pd.DataFrame, new: Table, path: str | os.PathLike[str]) -> None:
    """Write the new file's own columns and then `answers`, and say so. A file is never replaced."""
    check_save_as(path, new)
    layout = new._layout
    own = (
        as_written(layout)
        .loc[new.lines, : layout.span[-1]]
        .iloc[:, 0 if layout.has_row_names else layout.span[0] :]
    )
    own.columns = [""] * (own.shape[1] - len(layout.names)) + layout.names
    added = answers.set_axis(own.index)
    words = added.select_dtypes(exclude=["number", "bool"]).map(_as_label)
    table = pd.concat([own.map(_as_text), added.assign(**words)], axis=1).rename(columns=_as_text)
    # A spreadsheet that saves semicolons expects them back, and its own decimal mark.
    separator = ";" if layout.separator == ";" else ","
    decimal = (separator == ";" and find_decimal(own.head(250).to_numpy().ravel(), separator)) or "."
    content = table.to_csv(index=False, sep=separator, decimal=decimal, lineterminator="\r\n").encode(
        "utf-8-sig"
    )
    file = Path(path).expanduser()
    try:
        with file.open("xb") as stream:
            stream.write(content)
    except FileExistsError:
        if not file.is_file() or file.read_bytes() != content:
            print(f"Nothing was saved: {path} exists already. Choose another name for SAVE_AS.")
            return
    except OSError as error:
        raise SettingsError(f"{path} cannot be written ({error.strerror}). Change SAVE_AS.") from error
    print(f"Saved {counted(len(table), 'prediction')} in {path}.")


def _as_text(cell: str) -> str:
    """A spreadsheet would run text such as =A1 as a formula, unless an apostrophe comes first."""
    is_formula = cell.startswith(FORMULA_STARTS) and len(cell) > 1 and not is_number(cell)
    return f"'{cell}" if is_formula else cell


def _as_label(label: str) -> str:
    """It would also turn the class 01 into a number, and 1-2 into a date."""
    return f"'{label}" if label[:1].isdigit() and not any(map(str.isalpha, label)) else _as_text(label)
