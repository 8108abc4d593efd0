"""The points that a search has kept so far."""

import heapq
import math
from typing import Literal

Outcome = Literal["push", "replace", "reject"]


class Candidates:
    """The `k` nearest points offered so far that lie within `radius`, in a bounded max-heap.

    `reach` is how far away a point can be and still get in. It shrinks once there are `k`.
    """

    def __init__(self, k: float = math.inf, radius: float = math.inf) -> None:
        self.k = k
        self.reach = radius
        # heapq keeps the smallest on top, so both numbers are negated to put the worst there.
        self._heap: list[tuple[float, int]] = []

    def offer(self, distance: float, row: int) -> Outcome:
        """Keep the point if it belongs, and say what was done."""
        if distance > self.reach:
            return "reject"
        entry = (-distance, -row)
        outcome: Outcome
        if len(self._heap) < self.k:
            heapq.heappush(self._heap, entry)
            outcome = "push"
        else:
            outcome = "reject" if heapq.heappushpop(self._heap, entry) is entry else "replace"
        if len(self._heap) == self.k:
            self.reach = -self._heap[0][0]
        return outcome

    def nearest_first(self) -> list[tuple[float, int]]:
        """The (distance, row) pairs, sorted by distance and then by row."""
        return sorted((-distance, -row) for distance, row in self._heap)
