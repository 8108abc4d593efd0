"""A box query, and the part of the tree that it visits."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ..search.textbook.tree import KDTree
from . import plane, style
from .boxes import fill_boxes, frame_tree
from .figure import axes_for
from .nodes import Labels, boxes_of, children, names_of, nodes_of, points_of
from .steps import PRUNED_BOX, PRUNED_SWATCH, draw_planes, looks

__all__ = ["box_query"]


def box_query(
    tree: KDTree,
    low: ArrayLike,
    high: ArrayLike,
    *,
    labels: Labels = None,
    names: Sequence[object] | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The box of `tree.query_box(low, high)`, the points in it, the others visited, and the boxes pruned."""
    nodes, names = nodes_of(tree), plane.axis_names(names)
    texts, rows = names_of(nodes, labels), set(tree.query_box(low, high).tolist())
    corners = np.array([low, high], dtype=float)
    # A box query visits just those nodes whose own boxes touch it.
    unbounded = boxes_of(nodes, np.array([[-np.inf] * 2, [np.inf] * 2]))
    visited = {
        node
        for node, own in unbounded.items()
        if (own[0] <= corners[1]).all() and (corners[0] <= own[1]).all()
    }
    if title is None:
        title = f"{len(rows):,} in the box; {len(visited):,} of {len(nodes):,} visited"

    ax = axes_for(ax)
    walls = np.where(np.isfinite(corners), corners, nodes[0].point)
    boxes = frame_tree(ax, nodes, texts, names, title, walls)
    draw_planes(ax, boxes)
    cut = [child for node in nodes if node in visited for child in children(node) if child not in visited]
    fill_boxes(ax, [boxes[node] for node in cut], gid="pruned boxes", **PRUNED_BOX)
    # An open side is drawn well outside the picture, so that it shows no wall.
    view = boxes[nodes[0]]
    shown = np.clip(corners, 2 * view[0] - view[1], 2 * view[1] - view[0])
    fill_boxes(ax, [shown], fc=(style.GREEN, 0.13), ec=style.GREEN, lw=1.6, zorder=2, gid="box")
    states = {
        "pruned": [node for node in nodes if node not in visited],
        "measured": [node for node in nodes if node in visited and node.row not in rows],
        "best": [node for node in nodes if node.row in rows],
    }
    for state, members in states.items():
        style.mark(ax, points_of(members), looks(plane.marker_size(len(nodes)) * 0.9)[state], gid=state)
    key = looks(8)
    pruned = key["pruned"] | PRUNED_SWATCH
    style.legend(ax, [("in the box", key["best"]), ("visited, outside", key["measured"]), ("pruned", pruned)])
    return ax
