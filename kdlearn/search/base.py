"""What every index shares: the checks on its input and the shapes of its answers."""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import validation as check
from ..distances import METRICS, prepare, report, search_p, search_radius
from ..validation import Floats, Rows
from . import blocks
from .matches import NEIGHBOUR_BYTES, Matches, by_query


class Index(ABC):
    """A store of points that finds those nearest to a query.

    Neighbours are sorted by their reported distance, then by row number. An index keeps its own copy of
    the points. Subclasses see only checked float64 tables and Lp distances: cosine is dealt with here.
    """

    def __init__(self, points: ArrayLike, *, metric: str = "minkowski") -> None:
        self.metric = check.check_choice(metric, "metric", METRICS)
        table = check.as_table(points, "points")
        self.dimensions: int = table.shape[1]
        self._columns = check.column_names(points)
        self._store(table, metric, "points", check.check_workers(-1))

    def query(
        self, queries: ArrayLike, k: int = 1, *, p: float = 2, workers: int = -1
    ) -> tuple[Floats, Rows]:
        """The distances and rows of the `k` nearest points, nearest first.

        Queries of shape (m, d) give two arrays of shape (m, k); one query of shape (d,) gives two of
        shape (k,). `workers` is the most threads to use, and -1 means every core.
        """
        table, single = self._as_queries(queries)
        k = check.check_k(k, len(self))
        p, workers = search_p(p, self.metric, self.dimensions), check.check_workers(workers)
        check.check_result_size(NEIGHBOUR_BYTES * len(table) * k, "The neighbours")
        if len(table) == 0:
            return np.empty((0, k)), np.empty((0, k), dtype=np.intp)
        lengths, rows = self._nearest(table, k, p, workers)
        distances = report(lengths, self.metric)
        return (distances[0], rows[0]) if single else (distances, rows)

    def query_radius(
        self, queries: ArrayLike, r: float, *, p: float = 2, workers: int = -1
    ) -> tuple[Any, Any]:
        """The distances and rows of all points within `r`, boundary included, nearest first.

        Queries of shape (m, d) give two lists of m arrays; one query of shape (d,) gives two arrays.
        Distances come first, as in `query`; scikit-learn's method of this name puts the rows first.
        """
        table, single = self._as_queries(queries)
        options = self._radius_options(r, p, workers)
        if len(table) == 0:
            return [], []
        if NEIGHBOUR_BYTES * len(table) * len(self) > check.MAX_RESULT_BYTES:
            self._refuse_too_many(table, *options)
        lengths, rows, counts = self._within(table, *options)
        distances = report(lengths, self.metric)
        return (distances, rows) if single else by_query(distances, rows, counts)

    def count_radius(self, queries: ArrayLike, r: float, *, p: float = 2, workers: int = -1) -> Any:
        """How many points lie within `r`, boundary included: an array of m counts, or one int."""
        table, single = self._as_queries(queries)
        options = self._radius_options(r, p, workers)
        counts = self._count_within(table, *options) if len(table) else np.empty(0, dtype=np.intp)
        return int(counts[0]) if single else counts

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self):,} points, d = {self.dimensions}, {self.metric}>"

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def _build(self, points: Floats) -> None:
        """Store a copy of the points, which may be the caller's own array."""

    @abstractmethod
    def _points(self) -> Floats:
        """The stored points in row order, for reading only."""

    @abstractmethod
    def _nearest(self, queries: Floats, k: int, p: float, workers: int) -> tuple[Floats, Rows]: ...

    @abstractmethod
    def _within(self, queries: Floats, r: float, p: float, workers: int) -> Matches: ...

    @abstractmethod
    def _count_within(self, queries: Floats, r: float, p: float, workers: int) -> Rows: ...

    def _nearest_rows(self, queries: Floats, k: int, p: float, workers: int) -> tuple[Floats, Rows]:
        """`_nearest`, for a caller that needs only the rows. Any finite distance may be given as 0."""
        return self._nearest(queries, k, p, workers)

    def _store(self, table: NDArray[Any], metric: str, name: str, workers: int) -> None:
        """Check the cells of a table from `as_table`, prepare it for the metric, and build on it."""
        self._build(prepare(check.as_points(table, name), metric, name))

    @classmethod
    def _of_table(cls, table: NDArray[Any], metric: str, name: str, workers: int) -> Self:
        """An index of a table from `as_table`, for a caller that prepares its own queries."""
        index = cls._empty(table.shape[1])
        index._store(table, metric, name, workers)
        return index

    @classmethod
    def _of_prepared(cls, points: Floats) -> Self:
        """An index of points that another index has already checked."""
        index = cls._empty(points.shape[1])
        index._build(points)
        return index

    @classmethod
    def _empty(cls, dimensions: int) -> Self:
        index = cls.__new__(cls)
        index.metric, index.dimensions, index._columns = "minkowski", dimensions, None
        return index

    def _refuse_too_many(self, queries: Floats, r: float, p: float, workers: int) -> None:
        """If a sample suggests a result over the limit, count the matches before any are listed."""
        sample = queries[:: -(-len(queries) // 32)]
        typical = float(self._count_within(sample, r, p, workers).mean())
        if NEIGHBOUR_BYTES * len(queries) * typical > check.MAX_RESULT_BYTES:
            total = 0
            for span in blocks.spans(len(queries), len(queries) // 64):
                total += int(self._count_within(queries[span], r, p, workers).sum())
                check.check_result_size(NEIGHBOUR_BYTES * total, "The points within r", at_least=True)

    def _description(self) -> dict[str, Any]:
        """What a pickle needs besides the points."""
        return {"metric": self.metric, "dimensions": self.dimensions, "_columns": self._columns}

    def _as_queries(self, queries: ArrayLike, name: str = "queries") -> tuple[Floats, bool]:
        """The prepared queries as a table, and whether the caller gave a single point."""
        check.check_columns(queries, name, self._columns)
        array = check.as_numbers(queries, name)
        check.check_width(array, name, self.dimensions, "the stored points")
        return prepare(array.reshape(-1, self.dimensions), self.metric, name), array.ndim == 1

    def _radius_options(self, r: float, p: float, workers: int) -> tuple[float, float, int]:
        radius = search_radius(check.check_radius(r), self.metric)
        return radius, search_p(p, self.metric, self.dimensions), check.check_workers(workers)
