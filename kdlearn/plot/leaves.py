"""A tree with a bucket of points in each leaf, and the buckets that one search opens."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ..validation import Floats, check_choice, check_count
from . import plane, style
from .figure import axes_for, describe
from .metrics import ball_outline
from .trees import fill_boxes

__all__ = ["buckets"]

TESTS = ("planes", "boxes")
MEASURED, SKIPPED = style.marker("o", style.BLUE, 3.4, mew=0), style.marker("o", style.MUTED, 2.4, mew=0)
BALL = {"color": style.GREEN, "lw": 1.6}
LEGEND: list[tuple[object, object]] = [
    ("query", plane.QUERY),
    ("measured", {**MEASURED, "ms": 6}),
    ("not measured", {**SKIPPED, "ms": 5}),
    ("final reach", BALL),
]


@dataclass(frozen=True, eq=False)
class Bucket:
    """A subtree's points, the cell that the planes give it, and the tight box around those points."""

    points: Floats
    cell: Floats
    box: Floats
    axis: int = 0
    children: tuple["Bucket", ...] = ()

    def leaves(self) -> list["Bucket"]:
        """The leaves, from left to right."""
        return [leaf for child in self.children for leaf in child.leaves()] or [self]


def buckets(
    points: ArrayLike,
    query: ArrayLike,
    size: int = 32,
    *,
    test: str = "planes",
    names: Sequence[object] | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The buckets, of at most `size` points, that a search for the nearest point opens.

    `test` is "planes" to prune as the textbook does, or "boxes" to prune by tight bounding boxes.
    """
    table, centre = plane.as_plane(points, "points"), plane.as_query(query, points)
    view, test = view_of(table, centre), check_choice(test, "test", TESTS)
    root = grow(table, view, check_count(size, "size"))
    ax = axes_for(ax)
    draw_leaves(ax, root, test)
    summary = draw_search(ax, root, centre, test)
    plane.frame(ax, view, plane.axis_names(names, points), summary if title is None else title)
    style.legend(ax, LEGEND)
    return ax


def view_of(points: Floats, query: Floats) -> Floats:
    """The part of the plane to show."""
    return plane.view(np.vstack([points, query]), margin=0.04)


def grow(points: Floats, cell: Floats, size: int) -> Bucket:
    """Split at the median of the widest axis until no more than `size` points are left."""
    box = np.array([points.min(axis=0), points.max(axis=0)])
    if len(points) <= size:
        return Bucket(points, cell, box)
    axis, half = int(np.argmax(box[1] - box[0])), len(points) // 2
    points = points[points[:, axis].argsort(kind="stable")]
    below, above = cell.copy(), cell.copy()
    below[1, axis] = above[0, axis] = points[half, axis]
    return Bucket(
        points, cell, box, axis, (grow(points[:half], below, size), grow(points[half:], above, size))
    )


def draw_leaves(ax: Axes, root: Bucket, test: str) -> None:
    """Every point, and the outlines that the test goes by."""
    fill_boxes(ax, _outlines(root.leaves(), test), fc="none", ec=style.RULE, lw=0.7, gid="buckets")
    style.mark(ax, root.points, SKIPPED, gid="points")


def draw_search(ax: Axes, root: Bucket, query: Floats, test: str) -> str:
    """The opened buckets, the query and its ball. Return a summary in words."""
    opened: list[Bucket] = []
    reach = _search(root, query, test, math.inf, opened)
    measured = np.vstack([leaf.points for leaf in opened])
    fill_boxes(ax, _outlines(opened, test), fc=(style.BLUE, 0.13), ec=style.BLUE, lw=0.9, gid="opened")
    style.mark(ax, measured, MEASURED, zorder=5, gid="measured")
    style.mark(ax, ball_outline(query, reach, 2), BALL, zorder=6, gid="ball")
    style.mark(ax, query, plane.QUERY, gid="query")
    counts = (
        f"{len(opened):,} of {len(root.leaves()):,} buckets, {len(measured):,} of {len(root.points):,} points"
    )
    describe(ax, f"A search from {plane.place_text(query)} opens {counts}. The nearest is {reach:.3g} away.")
    return f"{test.capitalize()}: {counts}"


def _outlines(leaves: list[Bucket], test: str) -> list[Floats]:
    return [leaf.box if test == "boxes" else leaf.cell for leaf in leaves]


def _search(node: Bucket, query: Floats, test: str, reach: float, opened: list[Bucket]) -> float:
    if test == "boxes" and math.dist(query, np.clip(query, *node.box)) > reach:
        return reach
    if not node.children:
        opened.append(node)
        return min(reach, np.hypot(*(node.points - query).T).min())
    gap = query[node.axis] - node.children[1].cell[0, node.axis]
    near, far = node.children if gap < 0 else node.children[::-1]
    reach = _search(near, query, test, reach, opened)
    return _search(far, query, test, reach, opened) if abs(gap) <= reach else reach
