"""Classifying by the vote of the nearest neighbours."""

from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin

from ..validation import Floats, Rows, check_result_size
from .base import KNNBase
from .targets import Labels, as_column, encode_labels
from .voting import class_shares, winners


class KNNClassifier(ClassifierMixin, KNNBase):
    """A scikit-learn classifier: the `n_neighbors` nearest rows vote.

    `p` (above 0, or inf) picks the Lp distance; `metric="cosine"` compares directions instead, and
    "euclidean", "manhattan" and "chebyshev" stand for p = 2, 1 and inf, whatever `p` is. `weights` is
    "uniform", or "distance" for votes worth 1 / distance, with any exact matches sharing all the weight.
    `algorithm` is "auto", "brute", "kd_tree" (the compiled tree) or "textbook"; it changes only the speed.
    `n_jobs` is the most threads to use, and -1 means every core.

    Equally near rows are taken in row order, and a tied vote goes to the first tied class in `classes_`.

    >>> model = KNNClassifier(3).fit([[0], [1], [2], [9]], ["low", "low", "high", "high"])
    >>> model.predict([[0.5], [8]]).tolist()
    ['low', 'high']
    """

    classes_: Labels

    def partial_fit(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        """Add rows, with the same answers afterwards as one `fit` on all the rows so far.

        New classes may appear at any time. `classes` adds some to `classes_` before they have any rows.
        """
        announced = [] if classes is None or np.size(classes) == 0 else [encode_labels(as_column(classes))[0]]
        if not self.__sklearn_is_fitted__():
            merged = _union([encode_labels(as_column(y))[0], *announced])
            self.fit(X, y)
            self._targets, self.classes_ = self._recoded(merged), merged
            return self
        points = self._as_queries(X)
        seen, codes = encode_labels(as_column(y, len(points)))
        merged = _union([self.classes_, seen, *announced])
        self._append(points, _positions(seen, merged)[codes], self._recoded(merged))
        self.classes_ = merged
        return self

    def predict(self, X: ArrayLike) -> Labels:
        """The winning class for each row of `X`."""
        codes = self._predict_encoded(X)
        return self.classes_[codes]

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each class's share of the vote: a row for each query, and columns in the order of `classes_`."""
        queries = self._as_queries(X)
        k, class_count = self._check_k(None, queries), len(self.classes_)
        check_result_size(8 * len(queries) * class_count, "The class probabilities")
        shares = np.empty((len(queries), class_count))
        for span, codes, weights in self._voters(queries, k):
            shares[span] = next(class_shares(codes, weights, class_count, [k]))
        return shares

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The share of the rows of `X` whose predicted class is the one in `y`."""
        classes, codes = encode_labels(as_column(y))  # scikit-learn refuses numbers held as objects.
        return super().score(X, classes[codes], sample_weight)

    def _encode(self, y: Labels) -> tuple[Rows, dict[str, Any]]:
        classes, codes = encode_labels(y)
        return codes, {"classes_": classes}

    def _decide(self, targets: Rows, weights: Floats | None, ks: Sequence[int]) -> Iterator[Rows]:
        return winners(targets, weights, len(self.classes_), ks)

    def _recoded(self, classes: Labels) -> Rows:
        """The stored codes as positions in a list of classes that holds all the present ones."""
        if len(classes) == len(self.classes_):
            return self._targets
        return _positions(self.classes_, classes)[self._targets]


def _union(groups: list[Labels]) -> Labels:
    # NumPy would join numbers to texts as texts, and int64 to uint64 as floats. As objects they stay whole.
    alike = len({group.dtype.kind for group in groups}) == 1
    return encode_labels(np.concatenate(groups, dtype=None if alike else object))[0]


def _positions(labels: Labels, classes: Labels) -> Rows:
    return np.searchsorted(classes, labels.astype(classes.dtype))
