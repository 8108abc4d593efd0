"""What the classifier and the regressor share: storing rows, and finding a query's neighbours."""

from abc import ABCMeta, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

from .. import validation as check
from ..distances import prepare, report, search_p
from ..progress import with_progress
from ..search.auto import ALGORITHMS, index_class
from ..search.growing import GrowingIndex
from ..search.matches import NEIGHBOUR_BYTES
from ..validation import Floats, Rows
from .targets import Labels, as_column
from .voting import WEIGHTS, neighbour_weights

# Predictions are made a block of queries at a time, so that they never hold more neighbours than this.
BLOCK_NEIGHBOURS = 2**21


class KNNBase(BaseEstimator, metaclass=ABCMeta):
    """The parameters, the stored rows and the search behind both estimators."""

    # One entry for each stored row, then spare room for partial_fit.
    _targets: NDArray[Any]

    def __init__(
        self,
        n_neighbors: int = 5,
        *,
        p: float = 2,
        metric: str = "minkowski",
        weights: str = "uniform",
        algorithm: str = "auto",
        n_jobs: int | None = -1,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.p = p
        self.metric = metric
        self.weights = weights
        self.algorithm = algorithm
        self.n_jobs = n_jobs

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Store a copy of the rows `X` and their targets `y`, in place of any stored before."""
        points = check.as_table(X, "X")
        _, workers = self._check_options(points.shape[1])
        index = GrowingIndex(index_class(self.algorithm)._of_table(points, self.metric, "X", workers))
        targets, learnt = self._encode(as_column(y, len(points)))
        validate_data(self, X, skip_check_array=True)
        self._index, self._targets, self._columns = index, targets, check.column_names(X)
        self._fitted_with = self.metric, self.algorithm
        self.__dict__.update(learnt, n_samples_fit_=len(points), n_features_in_=points.shape[1])
        return self

    def kneighbors(
        self, X: ArrayLike | None = None, n_neighbors: int | None = None, *, return_distance: bool = True
    ) -> Any:
        """The distances and rows of each query's nearest stored rows, both of shape (len(X), k).

        Without `X`, the queries are the stored rows, and none is its own neighbour.
        """
        queries = None if X is None else self._as_queries(X)
        self._check_fitted()
        k = self._check_k(n_neighbors, queries)
        shape = self.n_samples_fit_ if queries is None else len(queries), k
        check.check_result_size(NEIGHBOUR_BYTES * shape[0] * k, "The neighbours")
        distances, rows = np.empty(shape), np.empty(shape, dtype=np.intp)
        for span, block_distances, block_rows in self._neighbours(queries, k, measured=return_distance):
            distances[span], rows[span] = block_distances, block_rows
        return (distances, rows) if return_distance else rows

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_index")

    @abstractmethod
    def _encode(self, y: Labels) -> tuple[NDArray[Any], dict[str, Any]]:
        """The targets as they are stored, and any attributes learnt from them."""

    @abstractmethod
    def _decide(self, targets: NDArray[Any], weights: Floats | None, ks: Sequence[int]) -> Iterator[Any]:
        """The encoded predictions for each k, from the neighbours' encoded targets."""

    def _append(self, points: Floats, targets: NDArray[Any], stored: NDArray[Any]) -> None:
        start, end = self.n_samples_fit_, self.n_samples_fit_ + len(points)
        if end > len(stored) or not stored.flags.writeable:
            stored = np.concatenate([stored[:start], np.zeros(end, dtype=stored.dtype)])
        stored[start:end] = targets
        self._index.add(points)
        self._targets = stored
        self.n_samples_fit_: int = end

    def _predict_encoded(self, X: ArrayLike) -> NDArray[Any]:
        queries = self._as_queries(X)
        k = self._check_k(None, queries)
        voters = self._voters(queries, k)
        return np.concatenate([next(self._decide(targets, weights, [k])) for _, targets, weights in voters])

    def _voters(self, queries: Floats | None, k: int) -> Iterator[tuple[slice, Any, Any]]:
        """For each block of queries: its span, and its neighbours' targets and weights."""
        for span, distances, rows in self._neighbours(queries, k, measured=self.weights != "uniform"):
            yield span, self._targets[rows], neighbour_weights(distances, self.weights)

    def _neighbours(
        self, queries: Floats | None, k: int, measured: bool
    ) -> Iterator[tuple[slice, Floats, Rows]]:
        p, workers = self._check_options(self.n_features_in_)
        table = self._index.points() if queries is None else queries
        step = max(1, BLOCK_NEIGHBOURS // k)
        starts = range(0, len(table), step)
        for start in with_progress(starts, len(starts), "Predicting"):
            span = slice(start, start + step)
            lengths, rows = self._index.nearest(table[span], k + (queries is None), p, workers, measured)
            if queries is None:
                others = rows != np.arange(start, start + len(rows))[:, None]
                # Duplicates in lower rows can crowd a row out of its own list. Then the last one goes.
                others[others.all(axis=1), -1] = False
                lengths, rows = lengths[others].reshape(-1, k), rows[others].reshape(-1, k)
            yield span, report(lengths, self.metric), rows

    def _as_queries(self, X: ArrayLike) -> Floats:
        self._check_fitted()
        if named := hasattr(X, "columns"):
            validate_data(self, X, reset=False, skip_check_array=True)
            check.check_columns(X, "X", self._columns)  # scikit-learn compares only names that are text.
        points = check.as_points(X, "X")
        # The call costs more than a small query, so a plain array skips it unless it has something to say.
        if not named and (self._columns is not None or points.shape[1] != self.n_features_in_):
            validate_data(self, points, reset=False, skip_check_array=True)
        return prepare(points, self.metric, "X")

    def _check_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self, msg="This %(name)s is not fitted yet. Call fit(X, y) first.")
        if (self.metric, self.algorithm) != self._fitted_with:
            raise ValueError("metric or algorithm has changed since fit. Call fit(X, y) again.")

    def _check_k(self, k: int | None, queries: Floats | None) -> int:
        available = self.n_samples_fit_ - (queries is None)
        return check.check_k(self.n_neighbors if k is None else k, available, "n_neighbors")

    def _check_options(self, width: int) -> tuple[float, int]:
        check.check_count(self.n_neighbors, "n_neighbors")
        check.check_choice(self.weights, "weights", WEIGHTS)
        check.check_choice(self.algorithm, "algorithm", ALGORITHMS)
        return search_p(self.p, self.metric, width), check.check_workers(self.n_jobs, "n_jobs")
