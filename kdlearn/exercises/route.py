"""The way that a search took through a tree, set against the way that it had to take."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..search.textbook.node import Node
from ..validation import Floats
from .goal import Goal
from .neighbours import is_nearer
from .trees import nodes
from .visits import Visits


@dataclass(frozen=True, eq=False)
class Route:
    """One call of a search. It has entered a node once it has asked for that node's children."""

    root: Node
    query: Floats
    goal: Goal
    visits: Visits
    answer: Any

    @cached_property
    def by_row(self) -> dict[int, Node]:
        """Every node of the tree."""
        return {node.row: node for node in nodes(self.root)}

    @cached_property
    def parent(self) -> dict[Node, Node]:
        """The parent of every node but the root."""
        return {child: node for node in self.by_row.values() for child in (node.left, node.right) if child}

    @cached_property
    def distance(self) -> dict[Node, float]:
        """How far each node that may be in the answer is from the query."""
        wanted = (node for row, node in self.by_row.items() if row not in self.goal.barred)
        return {node: math.dist(node.point, self.query) for node in wanted}

    @cached_property
    def returned(self) -> list[Node]:
        """The nodes whose rows are in the answer."""
        return [self.by_row[row] for row in self._rows if type(row) is int and row in self.by_row]

    @property
    def is_well_formed(self) -> bool:
        """Whether the answer is a choice among the rows, good or bad, and nothing else."""
        return len(self.distance.keys() & self.returned) == len(self._rows)

    @property
    def _rows(self) -> Sequence[Any]:
        if isinstance(self.answer, list | tuple):
            return self.answer
        return [] if self.answer in (None, -1) else [self.answer]  # The usual ways to say "none yet".

    @cached_property
    def entered(self) -> list[Node]:
        """The nodes entered, in order."""
        return list(dict.fromkeys([*map(self.by_row.__getitem__, self.visits.entries), *self.returned]))

    @cached_property
    def missed(self) -> list[Node]:
        """The nodes that the answer lacks, nearest first."""
        reach = self.reach(self.returned)
        return [
            node
            for node in self.best(self.distance)
            if node not in self.returned
            and (is_nearer(self.distance[node], reach) or reach == self.goal.radius)
        ]

    @cached_property
    def skipped(self) -> dict[Node, Node]:
        """The top of each subtree that was not entered, with the nearest missed node in it."""
        found: dict[Node, Node] = {}
        for node in self.missed:
            if node not in self.entered:
                found.setdefault(next(top for top in self.path(node) if top not in self.entered), node)
        return found

    @property
    def turned_from(self) -> Node | None:
        """The child that was not entered, on the way to the nearest missed node."""
        tops = (top for top, node in self.skipped.items() if node is self.missed[0])
        return next((top for top in tops if top is not self.root), None)

    @cached_property
    def wasted(self) -> dict[Node, float]:
        """The top of each subtree that was entered though it was out of reach, with the reach at the time.

        A search may measure a node before, between or after its subtrees, so the nodes above do not count.
        """
        found: dict[Node, float] = {}
        for turn, node in enumerate(self.entered):
            *above, _ = self.path(node)
            if above and node is self.sides(above[-1])[1] and not found.keys() & above:
                reach = self.reach(set(self.entered[:turn]).difference(above))
                if is_nearer(reach, abs(self.offset(above[-1]))):
                    found[node] = reach
        return found

    @cached_property
    def risked(self) -> list[Node]:
        """The top of each subtree that was never looked at, though its cell is within reach of the answer."""
        seen, reach = {*self.entered, *map(self.by_row.get, self.visits.rows)}, self.reach(self.returned)
        tops = (node for node, parent in self.parent.items() if parent in seen and node not in seen)
        return [top for top in tops if is_nearer(self._cell_distance(top), reach)]

    def _cell_distance(self, node: Node) -> float:
        gaps = [0.0] * len(self.query)
        for crossed in (self.parent[step] for step in self.path(node) if self.is_far(step)):
            gaps[crossed.axis] = max(gaps[crossed.axis], abs(self.offset(crossed)))
        return math.hypot(*gaps)

    def path(self, node: Node) -> list[Node]:
        """The nodes from the root down to this one."""
        path = [node]
        while path[-1] in self.parent:
            path.append(self.parent[path[-1]])
        return path[::-1]

    def offset(self, node: Node) -> float:
        """The gap from a node's plane to the query: negative on the left."""
        return float(self.query[node.axis] - node.point[node.axis])

    def sides(self, node: Node) -> tuple[Node | None, Node | None]:
        """A node's child on the query's side of its plane, and the child on the far side."""
        return (node.left, node.right) if self.offset(node) < 0 else (node.right, node.left)

    def is_far(self, node: Node) -> bool:
        """Whether a node is beyond its parent's plane. For a query on the plane, either side may be."""
        parent = self.parent.get(node)
        return parent is not None and (node is self.sides(parent)[1] or self.offset(parent) == 0)

    def best(self, among: Iterable[Node]) -> list[Node]:
        """What a right search would keep of these nodes, nearest first."""
        within = [node for node in among if node in self.distance and self.distance[node] <= self.goal.radius]
        return sorted(within, key=lambda node: (self.distance[node], node.row))[: self.goal.k]

    def reach(self, among: Iterable[Node]) -> float:
        """The distance to beat, once these nodes have been measured."""
        best = self.best(among)
        return self.distance[best[-1]] if len(best) == self.goal.k else self.goal.radius
