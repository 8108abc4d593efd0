"""Choosing k by cross-validation, with one search in each fold."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.model_selection import LeaveOneOut
from sklearn.utils import indexable

from .. import validation as check
from ..distances import prepare
from ..progress import with_progress
from ..validation import Floats, Rows
from .base import KNNBase
from .classifier import KNNClassifier
from .folds import make_splitter, prepare_fold
from .regressor import KNNRegressor
from .targets import as_column, as_values, encode_labels

TASKS = ("classification", "regression")


@dataclass(frozen=True, eq=False)
class KSelection:
    """What `select_k` found. `fold_scores` has a row for each fold and a column for each of `ks`.

    Scores are accuracies, or mean squared errors when `task` is "regression".
    """

    ks: Rows
    fold_scores: Floats
    task: str

    @property
    def scores(self) -> Floats:
        """The mean score over the folds, for each of `ks`."""
        return self.fold_scores.mean(axis=0)

    @property
    def best_score(self) -> float:
        """The highest mean accuracy, or the lowest mean squared error."""
        return float(self.scores.min() if self.task == "regression" else self.scores.max())

    @property
    def best_k(self) -> int:
        """The smallest k that reaches the best score."""
        # Equal scores can differ in their last bits when the folds add up in another order.
        return int(self.ks[np.isclose(self.scores, self.best_score, rtol=1e-12, atol=0)].min())

    def __repr__(self) -> str:
        measure = "mean squared error" if self.task == "regression" else "accuracy"
        return (
            f"KSelection(best_k={self.best_k}, {measure} {self.best_score:.4g}, "
            f"from {len(self.ks)} values of k on {len(self.fold_scores)} folds)"
        )


def select_k(
    X: ArrayLike,
    y: ArrayLike,
    *,
    ks: Iterable[int] = range(1, 31),
    cv: Any = 5,
    p: float = 2,
    metric: str = "minkowski",
    weights: str = "uniform",
    standardize: bool = False,
    transform: Any = None,
    task: str = "classification",
    random_state: int | None = 0,
    n_jobs: int | None = -1,
) -> KSelection:
    """Score each of `ks` by cross-validation. Pass training rows only, and keep the test rows for after.

    `cv` is a number of folds (shuffled by `random_state`, and stratified for classes), "loo" for
    leave-one-out, or a scikit-learn splitter. `standardize=True` scales inside each fold, by that fold's
    training rows. `transform` is any scikit-learn transformer, such as a pipeline that fills gaps and encodes
    categories. It too is fitted afresh in each fold, before any standardising, and `X` is then whatever it
    accepts. `task` is "classification" or "regression". The other options are the estimators'.

    >>> select_k([[0], [1], [2], [10], [11], [12]], list("aaabbb"), ks=[1, 3, 5], cv="loo").scores
    array([1., 1., 0.])
    """
    table = check.as_points(X, "X") if transform is None else _as_transformable(X, transform)
    column = as_column(y, table.shape[0])
    regression = check.check_choice(task, "task", TASKS) == "regression"
    classes, targets = (None, as_values(column)) if regression else encode_labels(column)
    candidates = _as_ks(ks, len(column))
    rising, positions = np.unique(candidates, return_inverse=True)
    splitter = make_splitter(cv, len(column), classes, targets, random_state)
    fold_count = splitter.get_n_splits(table, targets)
    check.check_result_size(8 * fold_count * len(candidates), "The scores of every fold")
    fits_each_fold = standardize or transform is not None
    if not fits_each_fold:
        prepare(table, metric, "X")  # Names a zero vector by its row in X, not its row in some fold.

    model = (KNNRegressor if regression else KNNClassifier)(
        p=p, metric=metric, weights=weights, n_jobs=n_jobs
    )
    if isinstance(splitter, LeaveOneOut) and not fits_each_fold:
        # Nothing is fitted to a fold, so one search that skips each row's own entry serves them all.
        blocks = _row_scores(model.fit(table, targets), None, targets, rising.tolist())
        fold_scores = np.hstack(list(blocks)).T.astype(float)
    else:
        with warnings.catch_warnings():
            # make_splitter has said these in a learner's words, with the classes' names.
            warnings.filterwarnings("ignore", "The least populated class|The number of unique classes")
            scores = []
            for train, test in with_progress(splitter.split(table, targets), fold_count, "Folds"):
                _check_fits(rising[-1], len(train))
                known, queries = prepare_fold(table, column, train, test, transform, standardize)
                model.fit(known, targets[train])
                blocks = _row_scores(model, model._as_queries(queries), targets[test], rising.tolist())
                scores.append(np.sum([block.sum(axis=1) for block in blocks], axis=0) / len(test))
            fold_scores = np.array(scores)
    if len(fold_scores) == 0:
        raise ValueError("cv gave no folds. Give a number of folds, 'loo', or a scikit-learn splitter.")
    return KSelection(candidates, fold_scores[:, positions], task)


def _as_transformable(X: Any, transform: Any) -> Any:
    if isinstance(transform, type) or not (
        hasattr(transform, "fit_transform") and hasattr(transform, "transform")
    ):
        raise TypeError(
            f"transform must be a scikit-learn transformer, such as StandardScaler(), not {transform!r}."
        )
    return indexable(X)[0] if hasattr(X, "shape") else np.array(X, dtype=object)


def _as_ks(ks: Iterable[int], row_count: int) -> Rows:
    if not isinstance(ks, Iterable):
        raise TypeError(f"ks must list the values of k to try, like [1, 3, 5] or range(1, 31), not {ks!r}.")
    if isinstance(ks, range) and ks:
        _check_fits(max(ks[0], ks[-1]), row_count - 1)  # Before a vast range is written out.
    candidates = [check.check_count(k, "Each k in ks") for k in ks]
    if not candidates:
        raise ValueError("ks is empty. List the values of k to try, like [1, 3, 5] or range(1, 31).")
    _check_fits(max(candidates), row_count - 1)
    return np.array(candidates)


def _check_fits(k: int, training_rows: int) -> None:
    if k > training_rows:
        raise ValueError(
            f"k = {k} is too large: a fold leaves no more than {training_rows} rows to train on. "
            "Pass smaller values in ks."
        )


def _row_scores(model: KNNBase, queries: Floats | None, truth: NDArray[Any], ks: list[int]) -> Iterator[Any]:
    """For each block of queries, whether each is right or its squared error, with a row for each k."""
    for span, targets, weights in model._voters(queries, ks[-1]):
        predicted = np.array(list(model._decide(targets, weights, ks)))
        if isinstance(model, KNNClassifier):
            yield model.classes_[predicted] == truth[span]
        else:
            yield np.square(predicted - truth[span])
