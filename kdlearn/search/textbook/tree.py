"""The textbook kd-tree as an index."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ... import validation as check
from ...distances import report, search_p
from ...progress import with_progress
from ...validation import Floats, Rows
from ..base import Index
from ..matches import Matches, gather
from ..scan import LinearScan
from . import edit, search, text
from .box import rows_in_box
from .build import AxisRule, build
from .candidates import Candidates
from .node import Node, Point, inorder, preorder


class KDTree(Index):
    """The kd-tree of the textbooks: one point in each node, split at the upper median.

    `axis_rule` is "cyclic" (the axes in turn), "variance" (the most spread-out axis at each node) or
    "global_variance" (in turn, ordered by their spread over the first points). `rebalance=False` lets
    inserts and removals deform the tree. It is plain Python, so it uses one thread whatever `workers` is.
    With `metric="cosine"` its nodes hold the points scaled to length 1.

    >>> tree = KDTree([(2, 3), (5, 4), (9, 6), (4, 7), (8, 1), (7, 2)])
    >>> print(tree)
    (7, 2) splits on x
    ├─ left:  (5, 4) splits on y
    │  ├─ left:  (2, 3)
    │  └─ right: (4, 7)
    └─ right: (9, 6) splits on y
       ├─ left:  (8, 1)
       └─ right: -
    >>> tree.query((2, 4.5), k=1)
    (array([1.5]), array([0]))
    """

    root: Node | None
    axis_rule, _rebalance = "cyclic", True

    def __init__(
        self,
        points: ArrayLike,
        *,
        axis_rule: str = "cyclic",
        metric: str = "minkowski",
        rebalance: bool = True,
    ) -> None:
        self.axis_rule = axis_rule
        self._rebalance = rebalance
        super().__init__(points, metric=metric)

    @property
    def height(self) -> int:
        """The number of nodes on the longest path down from the root."""
        return max((depth + 1 for _, depth in preorder(self.root)), default=0)

    def preorder(self) -> list[Node]:
        """The nodes, each before its left subtree and then its right."""
        return [node for node, _ in preorder(self.root)]

    def inorder(self) -> list[Node]:
        """The nodes, each between its left subtree and its right."""
        return list(inorder(self.root))

    def trace(self, query: ArrayLike, k: int = 1, *, p: float = 2) -> list[search.Event]:
        """The steps that `query` takes for one point, as a list of `Event`.

        For cosine, the numbers are those that the search compares: distances between unit vectors.
        """
        k, p = check.check_k(k, len(self)), search_p(p, self.metric, self.dimensions)
        check.check_result_size(64 * k * k, f"A trace at k = {k:,}")
        events = search.trace(self.root, self._as_point(query, "query"), k, p)
        report(np.array(events[-1].best[-1][0]), self.metric)  # Refuses an answer that overflowed.
        return events

    def count_visits(self, queries: ArrayLike, k: int = 1, *, p: float = 2) -> Any:
        """How many nodes `query` visits, which is how many distances it measures: m counts, or one int."""
        table, single = self._as_queries(queries)
        k, p = check.check_k(k, len(self)), search_p(p, self.metric, self.dimensions)
        counts = [search.count_visits(self.root, query, k, p) for query in _each(table)]
        return counts[0] if single else np.array(counts, dtype=np.intp)

    def query_box(self, low: ArrayLike, high: ArrayLike) -> Rows:
        """The sorted rows of the points from `low` to `high` on every axis, bounds included.

        Use -inf or inf to leave a side open.
        """
        if self.metric == "cosine":
            raise ValueError("A cosine tree keeps only directions. Use metric='minkowski' for box queries.")
        least, most = self._as_corner(low, "low"), self._as_corner(high, "high")
        for axis in range(self.dimensions):
            if least[axis] > most[axis]:
                raise ValueError(
                    f"low is above high on axis {axis}: {least[axis]} > {most[axis]}. Swap them."
                )
        return np.array(sorted(rows_in_box(self.root, least, most)), dtype=np.intp)

    def insert(self, point: ArrayLike) -> int:
        """Add a point and return its row number. A number is never used twice."""
        leaf = Node(self._as_point(point, "point"), self._next_row)
        path = [leaf] if self.root is None else edit.insert(self.root, leaf, self._choose_axis)
        self._point_of[leaf.row] = leaf.point
        self._next_row += 1
        self._reroot(path)
        return leaf.row

    def remove(self, row: int) -> None:
        """Take out the point with this row number. The other points keep theirs."""
        if isinstance(row, bool) or not isinstance(row, int | np.integer):
            raise TypeError(f"remove takes a row number, as given by query or insert, not {row!r}.")
        if self.root is None or row not in self._point_of:
            reason = "it has been removed" if 0 <= row < self._next_row else "no point ever had that number"
            raise ValueError(f"Row {row} is not in the tree: {reason}.")
        self._reroot(edit.remove(self.root, Node(self._point_of.pop(row), row)))

    def __len__(self) -> int:
        return len(self._point_of)

    def __str__(self) -> str:
        return text.draw(self.root)

    def __getstate__(self) -> dict[str, Any]:
        # pickle and deepcopy recurse through links, which an unbalanced tree has too many of.
        flat = [(n.point, n.row, n.axis, n.size, bool(n.left), bool(n.right)) for n in self.preorder()]
        return {**self.__dict__, "root": flat}

    def __setstate__(self, state: dict[str, Any]) -> None:
        subtrees: list[Node] = []
        for point, row, axis, size, has_left, has_right in reversed(state["root"]):
            left = subtrees.pop() if has_left else None
            right = subtrees.pop() if has_right else None
            subtrees.append(Node(point, row, axis, left, right, size))
        self.__dict__.update(state, root=subtrees[0] if subtrees else None)

    def _build(self, points: Floats) -> None:
        self._choose_axis = AxisRule(self.axis_rule, points)
        self._point_of: dict[int, Point] = dict(enumerate(map(tuple, points.tolist())))
        self._next_row = len(points)
        self.root = build([Node(point, row) for row, point in self._point_of.items()], self._choose_axis)

    def _points(self) -> Floats:
        return np.array(list(self._point_of.values()))

    def _nearest(self, queries: Floats, k: int, p: float, workers: int) -> tuple[Floats, Rows]:
        distances, rows = np.empty((len(queries), k)), np.empty((len(queries), k), dtype=np.intp)
        for position, query in enumerate(_each(queries)):
            distances[position], rows[position], _ = self._collect(query, p, Candidates(k))
        return distances, rows

    def _within(self, queries: Floats, r: float, p: float, workers: int) -> Matches:
        return gather(self._collect(query, p, Candidates(radius=r)) for query in _each(queries))

    def _count_within(self, queries: Floats, r: float, p: float, workers: int) -> Rows:
        return np.concatenate([self._collect(query, p, Candidates(radius=r))[2] for query in _each(queries)])

    def _refuse_too_many(self, queries: Floats, r: float, p: float, workers: int) -> None:
        # This tree would take many minutes to count up to the limit.
        LinearScan._of_prepared(self._points())._refuse_too_many(queries, r, p, workers)

    def _collect(self, query: Point, p: float, best: Candidates) -> Matches:
        search.search(self.root, query, p, best)
        found = best.nearest_first()
        rows = np.array([row for _, row in found], dtype=np.intp)
        return np.array([distance for distance, _ in found]), rows, np.array([len(found)], dtype=np.intp)

    def _reroot(self, path: list[Node]) -> None:
        self.root = path[0] if path else None
        if path and self._rebalance:
            self.root = edit.rebalance(path, self._choose_axis)

    def _as_point(self, values: ArrayLike, name: str) -> Point:
        table, single = self._as_queries(values, name)
        if not single:
            raise ValueError(f"{name} must be one point, like [1, 2], not a table of shape {table.shape}.")
        return tuple(table[0].tolist())

    def _as_corner(self, values: ArrayLike, name: str) -> Point:
        check.check_columns(values, name, self._columns)
        corner = check.as_point(values, name, allow_infinite=True)
        check.check_width(corner, name, self.dimensions, "the stored points")
        return tuple(corner.tolist())


def _each(queries: Floats) -> Iterator[Point]:
    return (tuple(query.tolist()) for query in with_progress(queries, len(queries), "Searching"))
