"""Choosing the quickest exact search for the job in hand. Every path gives the same bits."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..validation import Floats, Rows
from .base import Index
from .fast import loader
from .fast.packed import PackedTree, query_cost
from .fast.tree import FastKDTree
from .matches import Matches
from .pairwise import coordinate_cost, has_kernel
from .products import ProductScan, has_products, product_cost
from .scan import LinearScan, RowScan, checked_copy
from .textbook.tree import KDTree

# The probe builds a tree on one row in 16, or on this many rows if that is more, and asks it a few queries.
PROBE_ROWS, PROBE_QUERIES = 1024, 8


class Job(NamedTuple):
    """The k nearest to m queries, among n points of d columns. For a radius, k is 0."""

    n: int
    d: int
    m: int
    k: int
    p: float
    measured: bool = True  # Whether the distances are wanted, or only the rows.
    first: bool = False  # Whether this is the index's first batch, which may be its last.


def costs(job: Job, compiled: bool, share: float = 1) -> dict[type[Index], float]:
    """Roughly how many nanoseconds each path takes.

    Only a first batch is charged for building, as a second is taken for one of many. `compiled` says whether
    the kernels may be used, and `share` is the most of the points that a tree would measure.
    """
    n, d, m, k, p, measured, first = job
    pair = 3 + d * (0.1 if compiled and has_kernel(p) else coordinate_cost(p))
    found: dict[type[Index], float] = {RowScan: 3e4 + 0.3 * n * d + m * (n * pair + 50 * k)}
    if k and has_products(p, compiled):
        each = product_cost(n, d, k, compiled) + (3 * k * d if measured and not compiled else 0)
        found[ProductScan] = (1e5 if compiled else 3e5) + first * (2e5 + n * (10 + d)) + m * each
    if compiled:
        each = query_cost(n, d, k, share) * (1 if has_kernel(p) else 5)
        found[FastKDTree] = first * n * (20 + 3 * d) + m * each
    return found


def choose(job: Job, compiled: bool, share: float = 1) -> type[Index]:
    """The path that costs least."""
    found = costs(job, compiled, share)
    return min(found, key=found.__getitem__)


def repays_a_probe(job: Job) -> bool:
    """Whether a tree that pruned well would be far quicker, and trying one would add little to the job."""
    if job.k == 0 or job.n < 2 * PROBE_ROWS or job.m < PROBE_QUERIES:
        return False
    found, probe = costs(job, True), 1e5 + 5 * job.d * max(PROBE_ROWS, job.n / 16)
    pruning = costs(job, True, share=0)[FastKDTree]
    return found.pop(FastKDTree) > min(found.values()) > max(2 * pruning, 12 * probe)


def kernels_gain(job: Job) -> float:
    """Roughly how many nanoseconds the kernels would save."""
    without, compiled = (min(costs(job, ready).values()) for ready in (False, True))
    return max(without - compiled, without / 10)  # The probe may find that a tree does better.


class AutoIndex(Index):
    """An index that answers each batch with a scan, products of rounded points or the compiled tree.

    This is what `algorithm="auto"` uses, and the index to take when in doubt: it suits few columns and many.
    Its answers are those of the other indexes, whichever path it takes.

    >>> AutoIndex([[0, 0], [3, 4], [1, 0]]).query([0, 0], k=2)
    (array([0., 1.]), array([0, 2]))
    """

    # Threads may race on these without harm: at worst an index is built twice.
    _paths: dict[type[Index], Index]
    _share: float | None = None
    _asked = False

    def __len__(self) -> int:
        return len(next(iter(self._paths.values())))

    def __getstate__(self) -> dict[str, Any]:
        # All else can be rebuilt, and the process that reads this may have no kernels.
        return {**self._description(), "_stored": self._table()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._paths = {RowScan: RowScan.around(self.__dict__.pop("_stored"))}

    def _store(self, table: NDArray[Any], metric: str, name: str, workers: int) -> None:
        self._paths = {RowScan: RowScan.around(checked_copy(table, metric, name, workers))}

    def _build(self, points: Floats) -> None:
        self._paths = {RowScan: RowScan.around(points.copy())}

    def _points(self) -> Floats:
        return np.asarray(self._table(), dtype=np.float64)

    def _nearest(self, queries: Floats, k: int, p: float, workers: int) -> tuple[Floats, Rows]:
        return self._path(queries, k, p)._nearest(queries, k, p, workers)

    def _nearest_rows(self, queries: Floats, k: int, p: float, workers: int) -> tuple[Floats, Rows]:
        return self._path(queries, k, p, measured=False)._nearest_rows(queries, k, p, workers)

    def _within(self, queries: Floats, r: float, p: float, workers: int) -> Matches:
        return self._path(queries, 0, p)._within(queries, r, p, workers)

    def _count_within(self, queries: Floats, r: float, p: float, workers: int) -> Rows:
        return self._path(queries, 0, p)._count_within(queries, r, p, workers)

    def _path(self, queries: Floats, k: int, p: float, measured: bool = True) -> Index:
        """The index that is to answer this batch, built if need be."""
        job = Job(len(self), self.dimensions, len(queries), k, p, measured, first=not self._asked)
        self._asked = True
        compiled = loader.is_loaded() or loader.load_to_gain(kernels_gain(job))
        kind = choose(job, compiled, self._share or 1)
        if compiled and self._share is None and repays_a_probe(job):
            self._share = self._probe(queries, k, p)
            kind = choose(job, compiled, self._share)
        paths = self._paths
        if kind not in paths:
            if issubclass(kind, RowScan):
                paths = self._paths = {**paths, kind: kind.around(self._table())}
            else:  # The tree has the points, so the table need not be kept.
                paths = self._paths = {kind: kind._of_prepared(self._points())}
        return paths[kind]

    def _probe(self, queries: Floats, k: int, p: float) -> float:
        """The share of the points that a tree measures. Real tables often lie close to a flat or curved
        surface, where that is far less than their shape suggests. A tree on a sample errs on the high side.
        """
        step = min(16, len(self) // PROBE_ROWS)
        sample, asked = self._table()[::step], queries[:: len(queries) // PROBE_QUERIES]
        tree = PackedTree(np.ascontiguousarray(sample, dtype=np.float64))
        *_, measured = tree.nearest(np.ascontiguousarray(asked), math.ceil(k / step), p, 1)
        return max(measured, 1) / (len(asked) * len(sample))

    def _table(self) -> NDArray[Any]:
        index = [*self._paths.values()][-1]
        return index._stored if isinstance(index, RowScan) else index._points()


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
    """Get the compiled kernels ready: in under a second if `is_compiled()`, and otherwise in several.

    Where numba cannot run this does nothing, and `AutoIndex` uses NumPy.
    """
    loader.load()


def is_warm() -> bool:
    """Whether this process has the compiled kernels ready."""
    return loader.is_loaded()


def is_compiled() -> bool:
    """Whether `warm_up` has no compiling to do. Asking does not import numba."""
    return loader.is_cached()
