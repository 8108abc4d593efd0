"""Choosing the quickest exact search for the work in hand. The choice never changes an answer."""

from typing import Any

import numpy as np

from ..validation import Floats, Rows
from . import products
from .base import Index
from .blocks import WORTH_A_THREAD_SECONDS
from .fast import cache, costs
from .fast.cache import kernels
from .fast.price import kernels_cost_under, kernels_earned
from .fast.tree import FastKDTree
from .products import ProductScan
from .rounded import rounding_seconds
from .scan import LinearScan
from .split import SplitTable
from .textbook.tree import KDTree

# A tree is built on trial when it would add no more than this share to the time taken without it.
TRIAL_SHARE = 0.15
PROBES = 7
FEWEST_COLUMNS_TO_TRY = 6


class AutoIndex(ProductScan):
    """An index that answers each batch by scanning, by matrix products or with the compiled tree.

    The tree has to be built, and its kernels loaded. Each price is paid once the time lost by doing without
    has grown as large, in one batch or over many.

    >>> AutoIndex([[0, 0], [3, 4], [1, 0]]).query([0, 0], k=2)
    (array([0., 1.]), array([0, 2]))
    """

    # Threads may race on these without harm: at worst a tree is built twice, or a little late.
    _lost_without_tree = 0.0
    _spent_without_tree = 0.0
    _tree: FastKDTree | None = None
    # How many points a query really measures, as a share of what it would if they were evenly spread.
    _share_measured: float | None = None

    def __getstate__(self) -> dict[str, Any]:
        # All else can be rebuilt, and the process that reads this may have no kernels.
        stored = self._stored
        return {**self._description(), "_stored": stored.copy() if isinstance(stored, SplitTable) else stored}

    def _search(self, queries: Floats, k: int, p: float, workers: int, measured: bool) -> tuple[Floats, Rows]:
        m, n, d = len(queries), len(self), self.dimensions
        seconds = _shared(products.seconds(m, n, d, k, measured), m, workers)
        if self._rounded is None:
            seconds += max(0, _shared(rounding_seconds(n, d), n, workers) - self._spent_without_tree)
        if p != 2 or products.fallback_seconds(m, n, d, k, p) < seconds:
            return self._fallback(m, k, p, workers)._nearest(queries, k, p, workers)
        self._try_tree(queries, k, seconds, workers)
        if tree := self._tree_if_quicker(seconds, m, k, p, workers):
            return tree._nearest(queries, k, p, workers)
        return super()._search(queries, k, p, workers, measured)

    def _fallback(self, m: int, k: int, p: float, workers: int) -> Index:
        seconds = products.fallback_seconds(m, len(self), self.dimensions, k, p)
        return self._tree_if_quicker(seconds, m, k, p, workers) or super()._fallback(m, k, p, workers)

    def _measuring_is_slow(self, pair_count: int) -> bool:
        compiled = is_warm() and isinstance(self._source(pair_count), np.ndarray)
        return not compiled and super()._measuring_is_slow(pair_count)

    def _measure_pairs(self, queries: Floats, query: Rows, rows: Rows) -> Floats:
        source = self._source(len(rows))
        if not (is_warm() and isinstance(source, np.ndarray)):
            return super()._measure_pairs(queries, query, rows)
        distances = np.empty(len(rows))
        kernels().measure_pairs(np.ascontiguousarray(queries), query, source, rows, distances)
        return distances

    def _tree_if_quicker(self, seconds: float, m: int, k: int, p: float, workers: int) -> FastKDTree | None:
        """The tree, if it beats a search that takes `seconds` and has earned its price."""
        n, d = len(self), self.dimensions
        gain = seconds - _shared(m * costs.query_seconds(n, d, k, p, self._share_measured or 1), m, workers)
        if self._tree is None:
            self._spent_without_tree += seconds
            self._lost_without_tree += max(gain, 0)
            surplus = min(gain, self._lost_without_tree - costs.build_seconds(n, d))
            if surplus > 0 and kernels_earned(surplus):
                self._tree = FastKDTree._of_prepared(self._points())
        return self._tree if gain > 0 else None

    def _try_tree(self, queries: Floats, k: int, seconds: float, workers: int) -> None:
        """Real tables often lie close to a surface of few dimensions. Only a trial can tell."""
        m, n, d = len(queries), len(self), self.dimensions
        if self._share_measured is not None or d < FEWEST_COLUMNS_TO_TRY:
            return
        spare = TRIAL_SHARE * (self._spent_without_tree + seconds)
        if isinstance(self._stored, SplitTable):
            spare -= rounding_seconds(n, d)  # Restoring the points takes about as long.
        if kernels_cost_under(spare - costs.build_seconds(n, d) - PROBES * costs.scan_seconds(n, d, 2)):
            tree = self._tree or FastKDTree._of_prepared(self._points())
            effort = tree._effort(queries[:: -(-m // PROBES)], k, 2.0)
            self._share_measured = costs.share_measured(effort, n, d, k)
            if _shared(m * costs.query_seconds(n, d, k, 2, self._share_measured), m, workers) < seconds:
                self._tree = tree


_INDEXES: dict[str, type[Index]] = {
    "auto": AutoIndex,
    "brute": LinearScan,
    "kd_tree": FastKDTree,
    "textbook": KDTree,
}
ALGORITHMS = tuple(_INDEXES)


def index_class(algorithm: str) -> type[Index]:
    """The index behind an estimator's `algorithm` option."""
    return _INDEXES[algorithm]


def warm_up() -> None:
    """Get the compiled kernels ready: in under a second if `is_compiled()`, and otherwise in several."""
    kernels()


def is_warm() -> bool:
    """Whether this process has the compiled kernels ready."""
    return cache.is_loaded()


def is_compiled() -> bool:
    """Whether `warm_up` has no compiling to do. Asking does not import numba."""
    return cache.is_loaded() or cache.is_cached()


def _shared(seconds: float, m: int, workers: int) -> float:
    return min(seconds, seconds / min(workers, m) + WORTH_A_THREAD_SECONDS)
