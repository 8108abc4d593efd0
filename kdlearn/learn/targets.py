"""Checks on y, the column to be predicted."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.validation import column_or_1d

from ..validation import Floats, Rows, as_numbers

Labels = NDArray[Any]

# Beyond this a squared error would overflow.
LARGEST_VALUE = 1e150


def as_column(y: ArrayLike | None, row_count: int | None = None) -> Labels:
    """One entry for each row of X, in the caller's own types."""
    if y is None:
        raise ValueError("Learning requires y to be passed, but the target y is None. Give one for each row.")
    column = np.asarray(y)
    if isinstance(y, np.ma.MaskedArray) and np.ma.is_masked(y):
        column = np.where(y.mask, np.array(None), column)
    elif column.ndim == 1 and isinstance(y, list | tuple):
        # NumPy would turn a NaN or a number among texts into a text, and very large integers into floats.
        kind = column.dtype.kind
        mixed = kind == "U" and not all(isinstance(label, str) for label in y)
        if mixed or (kind == "f" and all(isinstance(label, int | np.integer) for label in y)):
            column = np.array(y, dtype=object)
    if column.ndim == 2 and column.shape[1] == 1:
        column = column_or_1d(column, warn=True)
    if column.ndim != 1:
        raise ValueError(f"y should be a 1d array, one entry for each row, but its shape is {column.shape}.")
    if row_count is not None and len(column) != row_count:
        raise ValueError(f"X has {row_count} rows but y has {len(column)} entries. Each row needs just one.")
    return column


def encode_labels(labels: Labels) -> tuple[Labels, Rows]:
    """The sorted classes, and the position of each label among them."""
    codes, classes = pd.factorize(labels, sort=True)
    if len(codes) and codes.min() < 0:
        raise ValueError(
            f"y has a missing label (NaN or None) in row {codes.argmin()} (counting from 0). "
            "Fill it in, or leave that row out."
        )
    if classes.dtype == object and not all(is_text := [isinstance(label, str) for label in classes]):
        if any(is_text):
            raise TypeError(
                f"y mixes text, such as {classes[is_text.index(True)]!r}, with other labels, such as "
                f"{classes[is_text.index(False)]!r}. Make them all text or all numbers."
            )
        classes = pd.Index(classes, tupleize_cols=False).infer_objects().to_numpy(copy=True)
    if classes.dtype.kind == "f" and (odd := np.isinf(classes) | (classes != np.round(classes))).any():
        raise ValueError(
            f"Unknown label type: continuous. y holds {classes[odd][0]}, which looks like a measurement and "
            "not a class. To predict numbers use KNNRegressor, or task='regression' in select_k."
        )
    return classes, codes


def as_values(column: Labels) -> Floats:
    """Finite numbers to be averaged, in an array of their own."""
    try:
        values = as_numbers(column.reshape(-1, 1), "y")[:, 0].copy()
    except ValueError as error:
        if column.dtype.kind in "OU" and isinstance(column[0], str):
            raise ValueError(f"{error} To predict classes, use KNNClassifier.") from None
        raise
    if abs(values[row := np.abs(values).argmax()]) > LARGEST_VALUE:
        raise ValueError(
            f"y has {values[row]:g} in row {row}, and the limit is {LARGEST_VALUE:g}. Divide y by a constant."
        )
    return values
