"""Dividing rows into folds, and preparing the rows of one."""

import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.model_selection import KFold, LeaveOneOut, StratifiedKFold, check_cv
from sklearn.preprocessing import StandardScaler
from sklearn.utils import _safe_indexing

from ..validation import Floats, Rows, as_points
from .targets import Labels


def make_splitter(
    cv: Any, row_count: int, classes: Labels | None, targets: Labels, random_state: int | None
) -> Any:
    """The scikit-learn splitter that `cv` stands for. `targets` index `classes`, which regression lacks."""
    if isinstance(cv, str) and cv == "loo":
        return LeaveOneOut()
    if isinstance(cv, int | np.integer):
        if not 2 <= cv <= row_count:
            raise ValueError(f"cv = {cv} folds cannot be made: it must be from 2 to the {row_count} rows.")
        # StratifiedKFold refuses data in which no class has a row for every fold.
        stratify = classes is not None and np.bincount(targets).max() >= cv
        splitter = (StratifiedKFold if stratify else KFold)(int(cv), shuffle=True, random_state=random_state)
    elif not isinstance(cv, str) and (hasattr(cv, "split") or isinstance(cv, Iterable)):
        splitter = check_cv(cv)
    else:
        raise ValueError(
            f"cv must be a whole number of folds, 'loo', or a scikit-learn splitter, not {cv!r}."
        )
    if classes is not None and isinstance(splitter, KFold | StratifiedKFold):
        _warn_of_rare_classes(classes, np.bincount(targets), splitter.n_splits)
    return splitter


def prepare_fold(
    table: Any, y: Labels, train: Rows, test: Rows, transform: Any, standardize: bool
) -> tuple[Floats, Floats]:
    """A fold's training rows and its queries, transformed and scaled by what the training rows alone show."""
    known, queries = _safe_indexing(table, train), _safe_indexing(table, test)
    if queries.shape[0] == 0:
        raise ValueError("cv gave a fold with no rows to score. Use fewer folds.")
    if transform is not None:
        fitted = clone(transform)
        known = as_points(fitted.fit_transform(known, y[train]), "The transformed X")
        queries = as_points(fitted.transform(queries), "The transformed X")
    return standardise(known, queries) if standardize else (known, queries)


def standardise(train: Floats, test: Floats) -> tuple[Floats, Floats]:
    """Both tables in units of the training rows' standard deviation, measured from their mean."""
    # The scaler squares its input. An exact change of unit keeps extreme columns in range.
    exponents = np.frexp(np.abs(train).max(axis=0))[1]
    if (extreme := np.abs(exponents) > 400).any():
        train, test = (np.ldexp(table, -exponents * extreme) for table in (train, test))
    scaler = StandardScaler().fit(train)
    return (train - scaler.mean_) / scaler.scale_, (test - scaler.mean_) / scaler.scale_


def _warn_of_rare_classes(classes: Labels, counts: Rows, fold_count: int) -> None:
    rare = np.flatnonzero(counts < fold_count)
    if len(rare):
        named = ", ".join(f"{classes.item(code)!r} has {counts[code]}" for code in rare[:10])
        more = f", and {len(rare) - 10} more classes" if len(rare) > 10 else ""
        warnings.warn(
            f"Some classes have fewer rows than the {fold_count} folds ({named}{more}), so the score says "
            "little about them. Use fewer folds, or cv='loo'.",
            stacklevel=4,
        )
