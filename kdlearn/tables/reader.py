"""Read a learner's own table. docs/tables.md gives the rules."""

import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from kdlearn.tables.columns import Column, Values, as_labels
from kdlearn.tables.features import Selection
from kdlearn.tables.files import check_file, open_text
from kdlearn.tables.grid import read_grid
from kdlearn.tables.layout import Layout, find_layout
from kdlearn.tables.names import ColumnKey
from kdlearn.tables.options import Options, as_list
from kdlearn.tables.table import FeatureNames, Table, counted, lines_listed, listed
from kdlearn.tables.workbooks import is_workbook, open_sheet

GUESSED_ENCODING = (
    'The encoding is a guess: if a word looks garbled, pass encoding="cp1252" (Western), '
    'encoding="gb18030" (Chinese) or another'
)


def load_table(
    path: str | os.PathLike[str],
    target: ColumnKey | None,
    features: Iterable[ColumnKey] | None = None,
    *,
    mixed: bool = False,
    categories: Iterable[ColumnKey] = (),
    missing: Iterable[str] = (),
    not_missing: Iterable[str] = (),
    header: bool | int | None = None,
    row_names: bool = False,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Table:
    """Read features and a target from a text file or a workbook. Print the result to see what was read.

    `target` and `features` are column names, or positions (0 is the first and -1 the last). By default the
    features are the numeric columns, less identifiers and other leaks, and a row with a gap is left out.
    With `mixed=True`, `X` is a data frame of numbers and categories, and only a gap in the target costs its
    row. For a file of new rows, pass `target=None, features=data.feature_names`.

    The other options settle what a file leaves in doubt. `categories` lists columns whose numbers are codes.
    `missing` lists more cells that mark a gap, and `not_missing` those, such as "NA", that do not. `header`
    is True, False or the line of the column names. `row_names` says that each row starts with a name that
    the header lacks. `sep` parts the cells, `decimal` is "." or ",", `encoding` is a name such as "cp1252",
    and `sheet` names a sheet of a workbook.

    >>> from kdlearn.paths import DATA
    >>> data = load_table(DATA / "penguins.csv", "species", ["bill_length_mm", "body_mass_g"])
    >>> data.X.shape, data.X[0].tolist(), str(data.y[0])
    ((342, 2), [39.1, 3750.0], 'Adelie')
    """
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f'path must be the name of a file, such as "data.csv", not a {type(path).__name__}.')
    chosen = features if features is None or isinstance(features, list) else as_list(features, "features")
    if chosen == []:
        raise ValueError(
            "features is empty. Name at least one column, or pass None for all that can be used."
        )
    options = Options(
        mixed=mixed,
        categories=as_list(categories, "categories"),
        missing=[*map(str, as_list(missing, "missing"))],
        not_missing=as_list(not_missing, "not_missing"),
        header=header,
        row_names=row_names,
        sep=sep,
        decimal=decimal,
        encoding=encoding,
        sheet=sheet,
    )
    file = Path(path).expanduser()
    try:
        check_file(file)
        return _load(file, target, chosen, options)
    except UnicodeError:
        raise ValueError(f'{file.name}: it is not all {encoding} text. Save it as "CSV UTF-8".') from None
    except ValueError as error:
        # The modules below say what is wrong, and this says with which file.
        raise ValueError(f"{file.name}: {error}") from None


def _load(path: Path, target: ColumnKey | None, chosen: list[ColumnKey] | None, options: Options) -> Table:
    wanted = [column for column in [target, *(chosen or [])] if isinstance(column, str)]
    if is_workbook(path):
        text, options = open_sheet(path, options.sheet, wanted), replace(options, sep=",")
    elif options.sheet is not None:
        raise ValueError("sheet= is for workbooks, and this is a text file.")
    else:
        text = open_text(path, options.encoding)
    layout = find_layout(text, wanted, options)
    try:
        selection = Selection(layout, target, chosen, options)
    except ValueError as error:
        is_garbled = text.is_guess and not "".join(layout.names).isascii()
        raise ValueError(f"{error} {GUESSED_ENCODING}." if is_garbled else error) from None
    grid = read_grid(layout, options, selection.target, selection.categories)
    columns = [Column(grid, position) for position in range(len(layout.names))]
    target_name = None if selection.target is None else layout.names[selection.target]
    targets = None if selection.target is None else columns[selection.target].target()
    features = selection.read(columns, targets, grid.notes)

    gaps = {name: pd.isna(values) for name, values in features.items()}
    required = [] if options.mixed else list(gaps)
    if target_name is not None:
        gaps[target_name] = pd.isna(targets)
        required.append(target_name)
    lines = grid.frame.index.to_numpy(dtype=np.intp)
    kept = _complete_rows(gaps, required, lines, grid.notes)
    return Table(
        X=_as_frame(features, kept) if options.mixed else _as_array(features, kept, len(lines[kept])),
        y=np.empty(0) if targets is None else as_labels(targets[kept]),
        feature_names=_remember(features, layout.names, target_name),
        target_name=target_name,
        lines=lines[kept],
        source=path.name,
        notes=[
            _describe(layout, grid.decimal),
            *[GUESSED_ENCODING] * text.is_guess,
            *selection.notes,
            *grid.notes,
        ],
        _layout=layout.in_memory() if options.mixed and target is None else None,
    )


def _as_frame(features: dict[str, Values], kept: NDArray[np.bool_] | slice) -> pd.DataFrame:
    types = {
        name: "category" if isinstance(values, pd.Categorical) else float for name, values in features.items()
    }
    return pd.DataFrame(
        {name: values[kept].astype(types[name]) for name, values in features.items()}, copy=False
    )


def _as_array(features: dict[str, Values], kept: NDArray[np.bool_] | slice, rows: int) -> NDArray[np.float64]:
    # Stored column by column, as pandas has them, because turning a large table round is slow.
    X = np.empty((rows, len(features)), order="F")
    for position, numbers in enumerate(features.values()):
        X[:, position] = numbers[kept]
    return X


def _remember(features: dict[str, Values], columns: list[str], target: str | None) -> FeatureNames:
    names = FeatureNames(features)
    words = {name: values for name, values in features.items() if isinstance(values, pd.Categorical)}
    names.categories = {name: values.categories.tolist() for name, values in words.items()}
    names.layouts = [columns, [name for name in columns if name != target]]
    return names


def _describe(layout: Layout, decimal: str | None) -> str:
    form = layout.text.form
    parts = [f"{form} with {layout.between} between cells" if form.endswith(" text") else form]
    parts += ["decimal commas"] if decimal == "," else []
    parts.append(f"column names on line {len(layout.above)}" if layout.header else "no column names")
    if titles := sum(map(bool, layout.above)) - bool(layout.header):
        parts.append(f"{counted(titles, 'line')} above the table skipped")
    return f"Read as: {'; '.join(parts)}"


def _complete_rows(
    gaps: dict[str, NDArray[np.bool_]], required: Iterable[str], lines: NDArray[np.intp], notes: list[str]
) -> NDArray[np.bool_] | slice:
    """The rows that have every required cell."""
    counts = Counter({name: count for name, cells in gaps.items() if (count := np.count_nonzero(cells))})
    where = listed([f"{name} ({count:,})" for name, count in counts.most_common()], most=5)
    incomplete = np.logical_or.reduce([gaps[name] for name in required if name in counts])
    if incomplete.all():
        raise ValueError(f"every row has a missing cell, in: {where}. Use other columns.")
    if incomplete.any():
        lost = lines[incomplete]
        notes.append(f"Left out {counted(len(lost), 'row')} with a missing cell: {lines_listed(lost)}")
    notes += [f"Missing cells: {where}"] if counts else []
    return ~incomplete if incomplete.any() else slice(None)
