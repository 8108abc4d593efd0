"""Checks on what callers pass in. Each returns the clean value or says what to change."""

import math
import numbers
import os
import sys
from collections.abc import Collection, Hashable, Sized
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Rows = NDArray[np.intp]

MAX_RESULT_BYTES = 4 * 2**30
_LARGEST_EXACT_INTEGER = 2**53


def as_numbers(values: ArrayLike, name: str, *, allow_infinite: bool = False) -> Floats:
    """One point (d,) or a table of points (n, d), as C-ordered float64. It may be the caller's own array."""
    array = _as_array(values, name)
    if array.ndim not in (1, 2):
        raise ValueError(
            f"{name} must be one point, like [1, 2], or a table with a row for each point, "
            f"like [[1, 2], [3, 4]], but it has {array.ndim} dimensions."
        )
    if array.dtype != np.float64:
        array = _as_float64(array, name)
    usable = ~np.isnan(array) if allow_infinite else np.isfinite(array)
    if not usable.all():
        cell = _first_cell(~usable)
        found = "NaN (a missing value)" if np.isnan(array[cell]) else str(array[cell])
        raise ValueError(f"{name} has {found} {_describe(cell)}. Fill that cell in, or leave its row out.")
    return np.ascontiguousarray(array)


def as_points(values: ArrayLike, name: str = "points") -> Floats:
    """A table of finite numbers with at least one row and one column. It may be the caller's own array."""
    points = as_numbers(values, name)
    if len(points) == 0:
        raise ValueError(f"{name} is empty: it has 0 rows, and at least 1 is needed.")
    if points.ndim == 1:
        raise ValueError(
            f"{name} must be a table with a row for each point, but it is a flat list of {len(points)} "
            f"numbers. Reshape your data: [{name}] is one point, and np.reshape({name}, (-1, 1)) is "
            f"{len(points)} points with one column."
        )
    if points.shape[1] == 0:
        raise ValueError(
            f"{name} has no columns: 0 feature(s) (shape={points.shape}) while a minimum of 1 is required."
        )
    return points


def as_table(values: ArrayLike, name: str) -> NDArray[Any]:
    """Like `as_points`, but a table of floats or small integers stays as it is, with its cells unchecked."""
    array = _as_array(values, name)
    plain = array.dtype == np.float64 or np.can_cast(array.dtype, np.float32)
    return array if plain and array.ndim == 2 and array.size else as_points(array, name)


def as_point(values: ArrayLike, name: str, *, allow_infinite: bool = False) -> Floats:
    """A single point, of shape (d,)."""
    point = as_numbers(values, name, allow_infinite=allow_infinite)
    if point.ndim != 1 or len(point) == 0:
        raise ValueError(f"{name} must be one point, like [1, 2], but its shape is {point.shape}.")
    return point


def check_width(array: Floats, name: str, width: int, other: str) -> None:
    """Refuse points whose number of coordinates differs from that of `other`."""
    if array.shape[-1] != width:
        raise ValueError(
            f"Each point needs one number for each column, but there are {array.shape[-1]} in {name} "
            f"and {width} in {other}."
        )


def column_names(values: object) -> list[Hashable] | None:
    """The names on a DataFrame's columns or on one of its rows, if it has any but the default 0, 1, 2."""
    labels = getattr(values, "columns", None)
    if labels is None and hasattr(values, "iloc"):
        labels = getattr(values, "index", None)
        if labels is not None and labels.dtype.kind in "iu":
            return None
    if labels is None or list(labels) == list(range(len(labels))):
        return None
    return list(labels)


def check_columns(values: object, name: str, expected: list[Hashable] | None) -> None:
    """Refuse named columns that are not the expected ones in the expected order."""
    if expected is not None and (found := column_names(values)) not in (None, expected):
        raise ValueError(
            f"The columns of {name} are {found}, but they must be {expected}, in that order. "
            f"Select them with {name}[{expected}]."
        )


def check_count(value: object, name: str) -> int:
    """A whole number of at least 1."""
    if isinstance(value, bool) or not isinstance(value, int | np.integer):
        error = ValueError if isinstance(value, float | np.floating) else TypeError
        raise error(f"{name} must be a whole number (an int) of at least 1, not {value!r}.")
    if value < 1:
        raise ValueError(f"{name} must be at least 1, not {value}.")
    return int(value)


def check_k(k: object, point_count: int, name: str = "k") -> int:
    """A number of neighbours that `point_count` points can supply."""
    count = check_count(k, name)
    if count > point_count:
        raise ValueError(
            f"{name} = {count} asks for more neighbours than there are points (n_samples = {point_count}). "
            f"Lower {name}, or add points."
        )
    return count


def check_p(p: object, width: int = 1) -> float:
    """An exponent above 0, or inf, at which distances over `width` columns can be held in a float."""
    exponent = _as_real(p, "p", "a number above 0, such as 1, 2 or np.inf")
    if not exponent > 0:
        raise ValueError(f"p must be above 0, such as 1, 2 or np.inf, not {p}.")
    if exponent < 1 and exponent <= (smallest := math.log(width) / math.log(sys.float_info.max)):
        raise ValueError(
            f"At p = {p}, distances over {width} columns overflow: they pass the largest float. "
            f"Use a p above {smallest * 1.1:.2g}."
        )
    return exponent


def check_radius(r: object) -> float:
    """A radius of 0 or more; inf is allowed."""
    radius = _as_real(r, "r", "one number, 0 or more")
    if not radius >= 0:
        raise ValueError(f"The radius r must be 0 or more, not {r}.")
    return radius


def check_choice(value: object, name: str, choices: Collection[str]) -> str:
    """One of a few named options."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
    return value


def check_workers(workers: object, name: str = "workers") -> int:
    """The most threads to use: -1 is every core, -2 all but one, and None is 1."""
    if workers is None:
        return 1
    if isinstance(workers, int | np.integer) and workers < 0:
        return max(1, _CORES + 1 + int(workers))
    try:
        return min(check_count(workers, name), _CORES)
    except (TypeError, ValueError) as error:
        raise type(error)(f"{error} Use -1 for every core.") from None


def check_result_size(byte_count: float, what: str, *, at_least: bool = False) -> None:
    """Refuse a result over MAX_RESULT_BYTES before its memory is taken."""
    if byte_count > MAX_RESULT_BYTES:
        raise ValueError(
            f"{what} would need {'at least ' * at_least}{byte_count / 2**30:,.1f} GiB of memory, and the "
            f"limit for one result is {MAX_RESULT_BYTES / 2**30:g} GiB. Ask for less, or pass the rows a "
            "part at a time."
        )


_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _as_real(value: object, name: str, wanted: str) -> float:
    if isinstance(value, bool) or not isinstance(value, float | int | numbers.Real):
        raise TypeError(f"{name} must be {wanted}, not {value!r}.")
    return float(value)


def _as_array(values: Any, name: str) -> NDArray[Any]:
    if type(values) is np.ndarray:
        return values
    if hasattr(values, "toarray"):
        return _as_dense(values, name)
    if isinstance(values, np.ma.MaskedArray):
        return np.where(values.mask, np.nan, values.data) if values.mask.any() else values.data
    try:
        array = np.asarray(values)
    except ValueError as error:
        widths = [len(row) if isinstance(row, Sized) else 1 for row in values]
        odd = next((row for row, width in enumerate(widths) if width != widths[0]), None)
        detail = (
            "a cell holds a list" if odd is None else f"row 0 has {widths[0]} and row {odd} has {widths[odd]}"
        )
        raise ValueError(f"Every row of {name} must hold equally many numbers, but {detail}.") from error
    if array.ndim == 0 and array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must be a list or array of numbers, not {type(values).__name__}.")
    if array.dtype == np.float64 and getattr(values, "dtype", None) != np.float64:
        _check_exact(values, array, name)  # NumPy and pandas round whole numbers as they join them to floats.
    return array


def _as_dense(matrix: Any, name: str) -> NDArray[Any]:
    if (byte_count := 8 * math.prod(matrix.shape)) > MAX_RESULT_BYTES:
        raise ValueError(
            f"{name} is a sparse matrix of shape {matrix.shape}. With its zeros written out it would need "
            f"{byte_count / 2**30:,.1f} GiB of memory, and the limit is {MAX_RESULT_BYTES / 2**30:g} GiB. "
            "Use fewer rows or columns: scikit-learn's TruncatedSVD makes a few columns out of many."
        )
    return matrix.toarray()


def _as_float64(array: NDArray[Any], name: str) -> Floats:
    kind = array.dtype.kind
    if kind == "c":
        raise ValueError(f"Complex data not supported: {name} must hold real numbers.")
    if kind in "mMV":
        raise TypeError(f"{name} holds {array.dtype} values. Turn them into plain numbers first.")
    try:
        floats = array.astype(np.float64)
    except (TypeError, ValueError, OverflowError):
        for cell in np.ndindex(array.shape):
            _check_cell(array.item(cell), name, cell)
        raise
    if kind in "iuO":
        _check_exact(array, floats, name)
    return floats


def _check_cell(value: Any, name: str, cell: tuple[int, ...]) -> None:
    try:
        np.float64(value)
    except (TypeError, ValueError, OverflowError) as error:
        refusal = TypeError if isinstance(error, TypeError) else ValueError
        raise refusal(
            f"{name} has {value!r:.40} {_describe(cell)}, where a number is needed. "
            f"Correct that cell, or leave its column out. ({error})"
        ) from None


def _check_exact(values: Any, floats: Floats, name: str) -> None:
    """Refuse a whole number among the caller's values that has changed on becoming one of these floats."""
    if (
        floats.ndim not in (1, 2)
        or max(floats.max(initial=0), -floats.min(initial=0)) < _LARGEST_EXACT_INTEGER
    ):
        return
    large = np.abs(floats) >= _LARGEST_EXACT_INTEGER
    given = np.asarray(values.astype(object) if hasattr(values, "astype") else values, dtype=object)
    for position, (value, held) in enumerate(zip(given[large], floats[large].tolist(), strict=True)):
        if isinstance(value, int | np.integer) and int(value) != held:
            raise ValueError(
                f"{name} has {value} {_describe(tuple(np.argwhere(large)[position]))}, which a float would "
                "round. Subtract the same base value from that column in the points and the queries."
            )


def _first_cell(mask: NDArray[np.bool_]) -> tuple[int, ...]:
    return tuple(int(index) for index in np.unravel_index(mask.argmax(), mask.shape))


def _describe(cell: tuple[int, ...]) -> str:
    row, column = cell if len(cell) == 2 else (0, cell[0])
    return f"in row {row}, column {column} (counting from 0)"
