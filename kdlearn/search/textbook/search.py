"""The search of chapters 05 and 06. Every query, trace and count of visits runs this one function."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from ...distances import lp_distance
from .candidates import Candidates
from .node import Node, Point

Kind = Literal["descend", "push", "replace", "reject", "cross", "prune"]
Watcher = Callable[[Kind, Node, float], object]


def search(root: Node | None, query: Point, p: float, best: Candidates, watch: Watcher | None = None) -> None:
    """Offer `best` every point that could belong in it, telling `watch` of each step."""
    path: list[tuple[Node, Node | None, float]] = []
    node = root
    while node is not None or path:
        if node is not None:
            # Descend on the query's side of the plane, and remember the other side.
            offset = query[node.axis] - node.point[node.axis]
            near, far = (node.left, node.right) if offset < 0 else (node.right, node.left)
            path.append((node, far, abs(offset)))
            if watch:
                watch("descend", node, abs(offset))
            node = near
        else:
            # Back up one node, and offer its point.
            parent, far, gap = path.pop()
            distance = lp_distance(query, parent.point, p)
            outcome = best.offer(distance, parent.row)
            # Nothing beyond the plane is nearer than the plane, whatever p is.
            if gap <= best.reach:
                node = far
            if watch:
                watch(outcome, parent, distance)
                if far is not None:
                    watch("cross" if node is far else "prune", parent, gap)


@dataclass(frozen=True, slots=True)
class Event:
    """One step of a search, with the two numbers that it compares.

    `kind` is "descend" (arrive at `node`), "push", "replace" or "reject" (offer its point), or "cross" or
    "prune" (test its plane, if there is a subtree beyond). `distance` runs from the query to the point
    for an offer, and to the plane otherwise. `reach` is the k-th best distance before the step: inf until
    k points are held. `best` holds the (distance, row) pairs kept after the step, nearest first.
    """

    kind: Kind
    node: Node
    distance: float
    reach: float
    best: tuple[tuple[float, int], ...]

    def __repr__(self) -> str:
        return (
            f"Event({self.kind!r}, {self.node.point}, distance={self.distance:.5g}, reach={self.reach:.5g})"
        )


def trace(root: Node | None, query: Point, k: int, p: float) -> list[Event]:
    """Run the search and record its steps."""
    best = Candidates(k)
    events: list[Event] = []

    def record(kind: Kind, node: Node, distance: float) -> None:
        before = events[-1].best if events else ()
        reach = before[-1][0] if len(before) == k else math.inf
        after = tuple(best.nearest_first()) if kind in ("push", "replace") else before
        events.append(Event(kind, node, distance, reach, after))

    search(root, query, p, best, record)
    return events


def count_visits(root: Node | None, query: Point, k: int, p: float) -> int:
    """Run the search and count the nodes that it reaches."""
    visited: set[int] = set()
    search(root, query, p, Candidates(k), lambda kind, node, distance: visited.add(node.row))
    return len(visited)
