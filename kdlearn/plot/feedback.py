"""The picture in an exercise's verdict: the neighbour that a search missed."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import style as matplotlib_style
from matplotlib.axes import Axes

from ..search.textbook.node import Node, preorder
from ..validation import Floats
from . import plane, style
from .figure import Picture
from .metrics import ball_outline, draw_ball
from .steps import draw_planes
from .trees import draw_splits, frame_tree, hollow, points_of

MISSED = style.marker("s", style.RED, 10, zorder=6)
RETURNED = style.marker("D", style.GREEN, 10, zorder=6)
UNCROSSED: dict[str, Any] = {"color": style.ORANGE, "lw": 2.4, "zorder": 3}


def draw_miss(
    ax: Axes, root: Node, query: Floats, missed: Node, returned: Sequence[Node], uncrossed: Node | None
) -> None:
    """Draw a tree with the points returned, the point missed, and the plane that should have been crossed.

    The ball reaches the farthest point returned, or the missed one if that is farther still.
    """
    nodes = [node for node, _ in preorder(root)]
    reach = max(math.dist(node.point, query) for node in [missed, *returned])
    texts = {node: f"row {node.row}" for node in nodes}
    boxes = frame_tree(ax, nodes, texts, ["x", "y"], None, np.vstack([query, ball_outline(query, reach, 2)]))
    draw_planes(ax, boxes)
    draw_ball(ax, query, reach, 2, style.MUTED)
    style.mark(ax, points_of(nodes), hollow(8), gid="points")
    marks: list[tuple[str, Any, dict[str, Any]]] = [
        ("query", query, plane.QUERY),
        ("returned", points_of(returned), RETURNED),
        ("missed", missed.point, MISSED),
    ]
    entries: list[tuple[object, Any]] = []
    for name, points, look in marks:
        if len(points):
            style.mark(ax, points, look, gid=name)
            entries.append((name, look))
    if uncrossed:
        draw_splits(ax, {uncrossed: boxes[root]}, [uncrossed], gid="uncrossed", **UNCROSSED)
        entries.append(("plane not crossed", UNCROSSED))
    style.legend(ax, entries, loc="upper center", bbox_to_anchor=(0.5, -0.2), ncols=2)


def miss_picture(
    root: Node, query: Floats, missed: Node, returned: Sequence[Node], uncrossed: Node | None
) -> bytes:
    """`draw_miss` as a PNG on white, whatever style the learner has set. It leaves no figure open."""
    with matplotlib_style.context("default"):
        figure = Picture(figsize=(3.2, 3.6), facecolor="white")
        draw_miss(figure.add_subplot(), root, query, missed, returned, uncrossed)
        return figure.png()
