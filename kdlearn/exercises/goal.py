"""What a search is looking for."""

import math
from collections.abc import Set
from dataclasses import dataclass

from ..search.textbook.candidates import Candidates, Outcome
from ..search.textbook.node import Node
from ..search.textbook.search import search
from ..validation import Floats


@dataclass(frozen=True)
class Goal:
    """The `k` nearest points within `radius`, or all of them if `k` is None. `barred` rows do not count."""

    k: int | None = 1
    radius: float = math.inf
    barred: Set[int] = frozenset()

    def rows(self, root: Node, query: Floats) -> list[int]:
        """What the course's own search finds, nearest first."""
        best = _Choosy(self)
        search(root, tuple(query.tolist()), 2, best)
        return [row for _, row in best.nearest_first()]


class _Choosy(Candidates):
    def __init__(self, goal: Goal) -> None:
        super().__init__(goal.k or math.inf, goal.radius)
        self.barred = goal.barred

    def offer(self, distance: float, row: int) -> Outcome:
        return "reject" if row in self.barred else super().offer(distance, row)
