"""Predicting a number as the mean of the nearest neighbours' values."""

from collections.abc import Iterator, Sequence
from typing import Any, Self

from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin

from ..validation import Floats
from .base import KNNBase
from .targets import Labels, as_column, as_values
from .voting import means


class KNNRegressor(RegressorMixin, KNNBase):
    """A scikit-learn regressor: the mean value of the `n_neighbors` nearest rows.

    The parameters are those of `KNNClassifier`.

    >>> KNNRegressor(2).fit([[0], [1], [9]], [10, 20, 90]).predict([[0.4]])
    array([15.])
    """

    def partial_fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Add rows, with the same answers afterwards as one `fit` on all the rows so far."""
        if not self.__sklearn_is_fitted__():
            return self.fit(X, y)
        points = self._as_queries(X)
        self._append(points, as_values(as_column(y, len(points))), self._targets)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """The mean of the neighbours' values, for each row of `X`."""
        return self._predict_encoded(X)

    def _encode(self, y: Labels) -> tuple[Floats, dict[str, Any]]:
        return as_values(y), {}

    def _decide(self, targets: Floats, weights: Floats | None, ks: Sequence[int]) -> Iterator[Floats]:
        return means(targets, weights, ks)
