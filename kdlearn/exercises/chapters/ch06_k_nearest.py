"""Chapter 6: the bounded heap, and the searches for several neighbours."""

import heapq
import math
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...search.textbook.node import Node
from ...validation import Floats
from ..exercise import Case, Exercise, Fault, Random
from ..goal import Goal
from ..inputs import between, large_tree_and_queries, pick, table, trees_and_queries
from ..neighbours import distances_in_tree, is_nearer, judge_nearest_rows, judge_rows, ranked
from ..text import show
from ..trees import Tree, nodes
from .ch05_nearest import judge_nearest

Heap = list[tuple[float, int]]


def bounded_heap(heap: Heap, distance: float, row: int, k: int) -> Heap:
    """Return the heap of (-distance, -row) pairs, holding the k nearest that have been offered."""
    (heapq.heappush if len(heap) < k else heapq.heappushpop)(heap, (-distance, -row))
    return heap


def k_nearest(root: Node, query: Floats, k: int) -> list[int]:
    """Return the rows of the k nearest points, nearest first."""
    return Goal(k).rows(root, query)


def radius(root: Node, query: Floats, r: float) -> list[int]:
    """Return the rows of the points within r of the query, boundary included, in any order."""
    return sorted(Goal(None, r).rows(root, query))


def best_first(root: Node, query: Floats) -> int:
    """Return the row of the nearest point, always visiting next the node with the lowest bound."""
    waiting, best = [(0.0, root.row, root)], (math.inf, root.row)
    while waiting and waiting[0][0] < best[0]:
        bound, _, node = heapq.heappop(waiting)
        best = min(best, (math.dist(node.point, query), node.row))
        for child, lowest in _bounded_children(node, query, bound):
            heapq.heappush(waiting, (lowest, child.row, child))
    return best[1]


def _bounded_children(node: Node, query: Floats, bound: float) -> list[tuple[Node, float]]:
    offset = query[node.axis] - node.point[node.axis]
    return [(child, max(bound, gap)) for child, gap in [(node.left, offset), (node.right, -offset)] if child]


def _worth_visiting(root: Node, query: Floats) -> set[int]:
    reach = min(distances_in_tree(root, query).values())
    reached = [(root, 0.0)]
    for node, bound in reached:
        reached += [pair for pair in _bounded_children(node, query, bound) if not is_nearer(reach, pair[1])]
    return {node.row for node, _ in reached}


def _heap_cases(random: Random) -> Iterator[Case]:
    for k in [1, 2, 3] * 6 + [4, 5, 6, 7, 8, 15] * 3:
        heap: Heap = []
        distances = np.abs(table(random, 2 * k + 3, 1, (0, 10, 0) if k < 3 else None)).ravel().tolist()
        for distance, row in zip(distances, random.permutation(len(distances)).tolist(), strict=True):
            yield list(heap), distance, row, k
            bounded_heap(heap, distance, row, k)


def _k_cases(random: Random) -> Iterator[Case]:
    for tree, query in trees_and_queries(random, 600):
        yield tree, query, between(random, 1, min(len(tree.points), pick(random, [1, 3, 6, 40])))


def _radius_cases(random: Random) -> Iterator[Case]:
    for tree, query in trees_and_queries(random, 400):
        distance = pick(random, sorted(math.dist(point, query) for point in tree.points)[:12])
        yield tree, query, float(f"{distance * pick(random, [0.6, 1, 1.1, 1.3]):.2g}")
    for _ in range(200):  # Whole numbers and quarters, with points and planes exactly on the boundary.
        unit = pick(random, [1, 1, 0.25])
        drawn = table(random, between(random, 2, 14), between(random, 1, 3), (-3, 4, 0)) * unit
        yield Tree(drawn[1:]), drawn[0], float(between(random, 0, 5) * unit)


def _has_clear_boundary(root: Node, query: Floats, r: float) -> bool:
    """Whether each point is clearly inside or outside, or else on the boundary with no rounding at all."""
    for node in nodes(root):
        if math.isclose(math.dist(node.point, query), r, rel_tol=1e-7):
            is_exact = all(abs(x) < 1e6 and (4 * x).is_integer() for x in [*node.point, *query.tolist(), r])
            if not is_exact or np.square(node.point - query).sum() != r * r:
                return False
    return r >= 0


def _judge_heap(answer: Any, heap: Heap, distance: float, row: int, k: int) -> Fault | None:
    offered, pairs = [*heap, (-distance, -row)], [tuple(pair) for pair in answer]
    if Counter(pairs) - Counter(offered):
        return Fault("The heap may hold only the pairs that were in it and (-distance, -row), each once.")
    if len(pairs) != min(k, len(offered)):
        return Fault(
            f"The heap's length should now be {min(k, len(offered))}, not {len(pairs)}.",
            "While the heap holds fewer than k, every point goes in. After that, one out for each one in.",
        )
    if sorted(pair[0] for pair in pairs) != sorted(pair[0] for pair in offered)[-k:]:
        return Fault(
            "It kept a farther point and let a nearer one go.",
            "The distances are negated, so heap[0] is the farthest point held, at distance -heap[0][0]. "
            "A new point gets in only if it is nearer than that.",
        )
    if any(pair < pairs[(position - 1) // 2] for position, pair in enumerate(pairs) if position):
        return Fault(
            "These are the right pairs, but the list is no longer a heap.",
            "Change the list only through heapq, which keeps the smallest pair at the front.",
        )
    return None


def _judge_radius(answer: Any, root: Node, query: Floats, r: float) -> Fault | None:
    distances = distances_in_tree(root, query)
    if fault := judge_rows(answer, distances):
        return fault
    for row in ranked(distances):
        place = f"Row {row} is at distance {show(distances[row], digits=6)}"
        if distances[row] > r and row in answer:
            return Fault(f"{place}, which is beyond r.")
        if distances[row] <= r and row not in answer:
            return Fault(f"{place}, so it belongs in the answer.")
    return None


EXERCISES = [
    Exercise(bounded_heap, _heap_cases, judge=_judge_heap, may_change="heap"),
    Exercise(
        k_nearest,
        _k_cases,
        allows=lambda root, query, k: k <= root.size,
        judge=lambda answer, root, query, k: judge_nearest_rows(answer, distances_in_tree(root, query), k),
        shrink=["k", "root"],
        coordinates="root query",
        must_prune=lambda random: ((*case, 3) for case in large_tree_and_queries(random)),
        goal=lambda root, query, k: Goal(k),
    ),
    Exercise(
        radius,
        _radius_cases,
        allows=_has_clear_boundary,
        judge=_judge_radius,
        shrink=["root"],
        coordinates="root query r",
        must_prune=lambda random: ((*case, 2.125) for case in large_tree_and_queries(random)),
        goal=lambda root, query, r: Goal(None, r),
    ),
    Exercise(
        best_first,
        lambda random: trees_and_queries(random, 600),
        judge=judge_nearest,
        shrink=["root"],
        coordinates="root query",
        must_prune=large_tree_and_queries,
        pruning_hint="A far child's bound is at least its plane's gap. Stop at a bound above the best.",
        may_visit=_worth_visiting,
        goal=lambda root, query: Goal(),
    ),
]
