"""A workbook's sheet as comma-separated text, so that the same rules then apply to both."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Sequence
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from kdlearn.tables.files import HEAD_LINES, MAX_BYTES, Text, check_size
from kdlearn.tables.names import fold
from kdlearn.tables.numerals import TWO_READINGS, is_number
from kdlearn.tables.table import listed

MAX_SHEET_CELLS = 20_000_000
ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(path: Path) -> bool:
    """Whether the file starts as a workbook does, whatever its extension."""
    with path.open("rb") as file:
        return file.read(4) in (ZIP, OLD_EXCEL)


def open_sheet(path: Path, sheet: str | None, wanted: Sequence[str]) -> Text:
    """Return the named sheet, or else the first that holds the table."""
    try:
        _check_unpacked_size(path)
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        names = _sheet_names(book, sheet)
        name = names[0]
        if len(names) > 1:
            name = max(names, key=lambda name: _promise(_rows(book, name, HEAD_LINES), wanted))
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(_rows(book, name))
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(
            "this binary file is not a workbook that can be read. It may be a zip archive or a document, "
            'or be damaged or locked by a password. Save the table as "CSV UTF-8" or as .xlsx.'
        ) from error
    others = [other for other in names if other != name]
    choice = f" (sheet= can choose another: {listed(others)})" if others else ""
    return Text(text.getvalue().encode(), f"the sheet {name}{choice}")


def _check_unpacked_size(path: Path) -> None:
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        check_size(sum(member.file_size for member in archive.infolist()), MAX_BYTES, "bytes once unpacked")
        for member in archive.infolist():
            if member.filename.startswith("xl/worksheets/") and not member.flag_bits & 1:
                with archive.open(member) as file:
                    corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', file.read(4096))
                # One stray cell in a far corner makes calamine set aside the whole rectangle.
                if corner:
                    width = sum((letter - 64) * 26**place for place, letter in enumerate(corner[1][::-1]))
                    unit = f"cells in a sheet that reaches {corner[1].decode()}{corner[2].decode()}"
                    check_size(width * int(corner[2]), MAX_SHEET_CELLS, unit)


def _sheet_names(book: CalamineWorkbook, sheet: str | None) -> list[str]:
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    if sheet is None:
        names = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
    else:
        names = [each.name for each in sheets if fold(each.name) == fold(str(sheet))]
    if not names:
        problem = "no sheet is visible" if sheet is None else f"there is no sheet called {sheet!r}"
        raise ValueError(f"{problem}. The sheets are: {listed(book.sheet_names)}.")
    return names


def _rows(book: CalamineWorkbook, name: str, most: int | None = None) -> list[list[str]]:
    with warnings.catch_warnings():
        # The option for merged cells that new versions ask for does not exist in older ones.
        warnings.filterwarnings("ignore", "The default load_merged_cells")
        rows = book.get_sheet_by_name(name).to_python(skip_empty_area=False, nrows=most)
    return [[_cell_text(cell) for cell in row] for row in rows]


def _cell_text(cell: object) -> str:
    if not isinstance(cell, float):
        return " ".join(str(cell).splitlines())
    text = repr(cell).removesuffix(".0")
    # A stored number has one reading, so its text must too.
    return text + "0" if TWO_READINGS.fullmatch(text) else text


def _promise(rows: list[list[str]], wanted: Sequence[str]) -> tuple[int, bool, bool]:
    cells = {fold(cell) for row in rows for cell in row}
    numeric_rows = sum(any(map(is_number, row)) for row in rows)
    return sum(fold(name) in cells for name in wanted), numeric_rows >= 5, numeric_rows > 0
