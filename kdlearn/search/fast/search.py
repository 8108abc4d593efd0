"""The kernel that answers a batch of queries. It lays out the scratch memory, and calls `walk` for each."""

from typing import Any

from numba import int64

from .jit import address, prefetch, reuse, short_loops, spliced
from .layout import FRAME, LEAF_SIZE, ROOT, Shortlist, Tree
from .metric import metric_for
from .repeats import look_up
from .walk import walk

# After about this many coordinates the kernel returns, so that Python can hear Ctrl-C.
EFFORT_PER_CALL = 8_000_000


def search(
    nodes: Any, boxes: Any, rows: Any, coordinates: Any, next_equal: Any, rows_before: Any,
    shared: Any, slots: Any, heads: Any, d: int, height: int, squares_are_safe: bool,
    order: Any, homes: Any, root: int, p: float, k: int, ends: Any,
    radius: float, found: Any, queries: Any, best_distances: Any, best_rows: Any, scratch: Any,
) -> tuple[int, int, float]:  # fmt: skip
    """Search below `root` for the queries at the positions in `order`.

    Each gets its k nearest within the radius, or, given `ends`, as many as fit its part of the result.
    Given `homes`, each starts from its own node. Given `found`, each carries on from that many points,
    found below other roots. Return how many were done, the effort, and the largest distance found.
    """
    short_loops()
    effort, farthest = 0, 0.0
    tree = Tree(
        nodes, address(boxes, 0), address(rows, 0), address(coordinates, 0),
        address(next_equal, 0), address(rows_before, 0), len(next_equal) > 0,
    )  # fmt: skip
    metric = metric_for(d, p, squares_are_safe)
    keys = address(scratch, LEAF_SIZE + FRAME * height)
    room = (len(scratch) - LEAF_SIZE - FRAME * height) // 5
    spots, spare = reuse(address(keys, room), int64), address(keys, 2 * room)
    for done in range(len(order)):
        position = order[done]
        query = address(queries, position * d)
        if effort > EFFORT_PER_CALL or not is_finite(query, d):
            return done, effort, farthest
        start, wanted = position * k, k
        if len(ends):
            start, wanted = ends[position], ends[position + 1] - ends[position]
            if wanted == 0:
                continue
        # In tree order, queries and answers are scattered through memory. Send for them early.
        prefetch(address(queries, order[min(done + 2, len(order) - 1)] * d))
        for cell in (start, start + wanted - 1):
            prefetch(address(best_distances, cell))
            prefetch(address(best_rows, cell))
        shortlist = Shortlist(
            wanted, keys, spots, spare, address(best_distances, start), address(best_rows, start)
        )
        if (
            tree.has_repeats
            and wanted
            and root == ROOT
            and look_up(query, d, shared, slots, heads, tree, shortlist)
        ):
            effort += d + 32 * wanted
            continue
        so_far = found[position] if len(found) else 0
        home = homes[done] if len(homes) else root
        so_far, measured = walk(
            tree, home, root, query, metric, radius, shortlist, so_far, address(scratch, 0)
        )
        if len(found):
            found[position] = so_far
        if wanted and so_far:
            farthest = max(farthest, shortlist.distances[so_far - 1])
        effort += measured * d + 32 * wanted
    return len(order), effort, farthest


@spliced
def is_finite(query: Any, d: int) -> bool:
    """Whether a query can be searched for. `shortcut` leaves this check to the kernel."""
    total = 0.0
    for axis in range(d):
        total += query[axis] * 0.0
    return total == 0
