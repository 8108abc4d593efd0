"""Read a learner's own table. docs/tables.md gives the rules."""

import os
from collections import Counter
from collections.abc import Iterable
from numbers import Integral
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kdlearn.tables.columns import Column
from kdlearn.tables.doubts import feature_doubts, label_doubts, spelling_doubts, total_doubts
from kdlearn.tables.files import check_encoding, check_file, open_text
from kdlearn.tables.grid import Grid, read_grid
from kdlearn.tables.layout import Layout, find_layout
from kdlearn.tables.names import ColumnKey, find_column
from kdlearn.tables.separators import SEPARATOR_NAMES
from kdlearn.tables.table import Table, counted, listed
from kdlearn.tables.workbooks import is_workbook, open_sheet

GUESSED_ENCODING = (
    'The encoding is a guess: if a name looks garbled, pass encoding="cp1252" (Western), '
    'encoding="gb18030" (Chinese) or another'
)


def load_table(
    path: str | os.PathLike[str],
    target: ColumnKey | None,
    features: Iterable[ColumnKey] | None = None,
    *,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Table:
    """Read features and a target from a text file or a workbook. Print the result to see what was read.

    `target` and `features` are column names, or positions (0 is the first and -1 the last). By default the
    features are the numeric columns, less row identifiers. A row that lacks a cell in one of the columns
    in use is left out. For a file of new rows, pass `target=None, features=data.feature_names`.

    `decimal` is "." or ",", for a file that leaves it in doubt. `encoding`, such as "cp1252", is for a text
    file whose names come out garbled. `sheet` names a sheet of a workbook.

    >>> from kdlearn.paths import DATA
    >>> data = load_table(DATA / "penguins.csv", "species", ["bill_length_mm", "body_mass_g"])
    >>> data.X.shape, data.X[0].tolist(), str(data.y[0])
    ((342, 2), [39.1, 3750.0], 'Adelie')
    """
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f'path must be the name of a file, such as "data.csv", not a {type(path).__name__}.')
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')
    chosen = _check_columns(target, features)
    codec = None if encoding is None else check_encoding(encoding)
    file = Path(path).expanduser()
    try:
        return _load(file, target, chosen, decimal, codec, sheet)
    except UnicodeError:
        problem = f"it is not all {encoding} text" if encoding else "it mixes text encodings"
        raise ValueError(f'{file.name}: {problem}. Save it as "CSV UTF-8".') from None
    except ValueError as error:
        # The modules below say what is wrong, and this says with which file.
        raise ValueError(f"{file.name}: {error}") from None


def _check_columns(target: object, features: Iterable[ColumnKey] | None) -> list[ColumnKey] | None:
    if features is not None and (isinstance(features, str | set) or not isinstance(features, Iterable)):
        raise TypeError(f'features must be a list of columns, such as ["height", "age"], not {features!r}.')
    chosen = None if features is None else list(features)
    if chosen == []:
        raise ValueError("features is empty. Name at least one column, or pass None for every numeric one.")
    for column in (chosen or []) + ([] if target is None else [target]):
        if isinstance(column, bool) or not isinstance(column, str | Integral):
            raise TypeError(f"A column is given by its name or its position, not by {column!r}.")
    return chosen


def _load(
    path: Path,
    target: ColumnKey | None,
    chosen: list[ColumnKey] | None,
    decimal: str | None,
    encoding: str | None,
    sheet: str | None,
) -> Table:
    check_file(path)
    wanted = [column for column in [target, *(chosen or [])] if isinstance(column, str)]
    if is_workbook(path):
        text, form = open_sheet(path, sheet, wanted)
    elif sheet is not None:
        raise ValueError("sheet= is for workbooks, and this is a text file.")
    else:
        text, form = open_text(path, encoding), None
    layout = find_layout(text, wanted)
    grid = read_grid(layout, decimal, target)
    notes = [_describe(layout, grid, form), *grid.notes]
    is_guess = encoding is None and form is None
    if is_guess and not text.encoding.startswith("utf"):
        notes.append(GUESSED_ENCODING)
    advice = f"{GUESSED_ENCODING}." if is_guess and not "".join(grid.names).isascii() else ""

    columns = [Column(grid, position) for position in range(len(grid.names))]
    label = None if target is None else columns[find_column(target, grid.names, advice)]
    if chosen is None:
        features = _default_features(columns, label, notes)
    else:
        features = _chosen_features(columns, label, chosen, notes, advice)

    values = [column.numbers for column in features]
    missing = {column.name: np.isnan(numbers) for column, numbers in zip(features, values, strict=True)}
    if label is not None:
        missing[label.name] = label.missing_targets()
    lines = grid.lines
    kept = _complete_rows(missing, lines, notes)
    lines = lines[kept]
    # Stored column by column, as pandas has them, because turning a large table round is slow.
    X = np.empty((len(lines), len(values)), order="F")
    for position, numbers in enumerate(values):
        X[:, position] = numbers[kept]
    y = np.empty(0) if label is None else label.targets(kept)

    notes += total_doubts(X, lines)
    if chosen is None:
        notes += feature_doubts(features, X)
    if label is not None:
        notes += spelling_doubts(label, y)
        notes += label_doubts(label.labels, len(y)) if y.dtype.kind in "UO" else []
    return Table(
        X=X,
        y=y,
        feature_names=[column.name for column in features],
        target_name=None if label is None else label.name,
        lines=lines,
        source=path.name,
        notes=notes,
    )


def _describe(layout: Layout, grid: Grid, form: str | None) -> str:
    if form is None:
        encoding = layout.text.encoding.removesuffix("-sig").upper()
        form = f"{encoding} text with {SEPARATOR_NAMES[layout.separator]} between cells"
    parts = [form, *(["decimal commas"] if grid.decimal == "," else [])]
    parts.append(f"column names on line {layout.start}" if layout.header else "no column names")
    if layout.titles:
        parts.append(f"{counted(layout.titles, 'line')} above the table skipped")
    return f"Read as: {'; '.join(parts)}"


def _default_features(columns: list[Column], label: Column | None, notes: list[str]) -> list[Column]:
    reasons = {column: column.why_not_a_feature() for column in columns if column is not label}
    left_out = [f"{column.name} ({reason})" for column, reason in reasons.items() if reason]
    if len(left_out) == len(reasons):
        found = f"The others are: {listed(left_out)}."
        if not left_out:
            found = "Each line is one cell: are there commas, semicolons, tabs or spaces between the cells?"
        raise ValueError(f"there is no numeric column to use as a feature. {found}")
    if left_out:
        notes.append(f"Left out {counted(len(left_out), 'column')}: {listed(left_out)}")
    return [column for column, reason in reasons.items() if not reason]


def _chosen_features(
    columns: list[Column], label: Column | None, chosen: list[ColumnKey], notes: list[str], advice: str
) -> list[Column]:
    grid = columns[0].grid
    named_elsewhere = any(isinstance(key, str) and key not in grid.names for key in chosen)
    if label is None and grid.header is None and named_elsewhere:
        features = [column for column in columns if len(columns) == len(chosen) or column.is_numeric()]
        if len(features) != len(chosen):
            raise ValueError(
                f"it has no column names, and {counted(len(features), 'numeric column')} for "
                f"{counted(len(chosen), 'feature')}. Add a first line with the names: {listed(chosen)}."
            )
        notes.append(f"Took the columns to be, in order: {listed(chosen)}")
    else:
        features = [columns[find_column(key, grid.names, advice)] for key in chosen]
    if label in features:
        raise ValueError(f"{label.name!r} is the target, so as a feature it would give the answer away.")
    (commonest, uses), *_ = Counter(features).most_common(1)
    if uses > 1:
        raise ValueError(f"features lists {commonest.name!r} more than once.")
    used = {label, *features}
    if unused := [column.name for column in columns if column not in used]:
        notes.append(f"Left out {counted(len(unused), 'column')} not asked for: {listed(unused)}")
    return features


def _complete_rows(
    missing: dict[str, NDArray[np.bool_]], lines: NDArray[np.intp], notes: list[str]
) -> NDArray[np.bool_] | slice:
    counts = Counter({name: count for name, cells in missing.items() if (count := np.count_nonzero(cells))})
    if not counts:
        return slice(None)
    incomplete = np.logical_or.reduce([missing[name] for name in counts])
    where = listed([f"{name} ({count:,})" for name, count in counts.most_common()], most=5)
    if incomplete.all():
        raise ValueError(f"every row has a missing cell, in: {where}. features= can leave a column out.")
    lost = lines[incomplete]
    place = f"{'line' if len(lost) == 1 else 'lines'} {listed(lost, most=5)}"
    notes += [f"Left out {counted(len(lost), 'row')} with a missing cell: {place}", f"Missing cells: {where}"]
    return ~incomplete
