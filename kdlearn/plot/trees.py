"""A kd-tree in the plane: its nodes' names, and the boxes into which they divide it."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import starmap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from numpy.typing import ArrayLike

from ..search.textbook.node import Node
from ..search.textbook.text import point_text
from ..search.textbook.tree import KDTree
from ..validation import Floats
from . import plane, style
from .figure import axes_for, describe

__all__ = ["partition"]

# Fills are translucent, so that an explorer can lay them over the labels in its backdrop.
LIT = (style.ORANGE, 0.13)
HALO = style.marker("o", style.tint(style.ORANGE, 0.45), 20, mec=style.ORANGE, mew=1.5, zorder=3.5)
MAX_NODES = 5_000
MAX_NAMED_NODES = 31
EVERYWHERE = np.array([(-np.inf, -np.inf), (np.inf, np.inf)])

Labels = Sequence[object] | Mapping[int, object] | None


def partition(
    tree: KDTree,
    step: int | None = None,
    *,
    labels: Labels = None,
    shade: Node | None = None,
    names: Sequence[object] | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The tree's points and the line through each. A leaf's line is dotted, as it divides no points.

    `step` draws only the first so many nodes' lines, in preorder, and rings the latest. `shade` is a node
    whose box is coloured in. `labels` holds a text for each row.
    """
    nodes, names = nodes_of(tree), plane.axis_names(names)
    done, texts = check_step(step, len(nodes)), names_of(nodes, labels)
    if shade is not None and not (isinstance(shade, Node) and shade in texts):
        raise ValueError("shade must be a node of this tree, such as tree.root.left.")
    ax = axes_for(ax)
    boxes = frame_tree(ax, nodes, texts, names, title)
    draw_partition(ax, boxes, nodes, done, current=nodes[done - 1] if step else None, shade=shade)
    style.legend(ax, split_entries(names))
    return ax


def frame_tree(
    ax: Axes,
    nodes: Sequence[Node],
    texts: Mapping[Node, str],
    names: Sequence[str],
    title: str | None,
    others: ArrayLike = (),
) -> dict[Node, Floats]:
    """Frame and label a tree's points, leaving room for `others` too. Returns each node's box."""
    plane.frame(ax, tree_view(nodes, others), names, title)
    return label_tree(ax, nodes, texts, others)


def label_tree(
    ax: Axes,
    nodes: Sequence[Node],
    texts: Mapping[Node, str],
    others: ArrayLike = (),
    unplaced: Sequence[Node] = (),
) -> dict[Node, Floats]:
    """Name a tree's points and the `unplaced`, clear of its lines and `others`. Returns each node's box."""
    boxes, named = boxes_of(nodes, plane.view_shown(ax)), [*nodes, *unplaced]
    if len(named) <= MAX_NAMED_NODES:
        avoid = np.vstack([np.reshape(others, (-1, 2)), line_places(boxes.items())])
        plane.label_points(ax, points_of(named), [texts[node] for node in named], avoid)
    return boxes


def tree_view(nodes: Sequence[Node], others: ArrayLike) -> Floats:
    """A box that shows a tree's points, their labels, and `others`."""
    roomy = plane.view(points_of(nodes), margin=0.15 if len(nodes) <= MAX_NAMED_NODES else 0.02)
    return plane.view(np.vstack([roomy, np.reshape(others, (-1, 2))]), margin=0.03)


def draw_partition(
    ax: Axes,
    boxes: Mapping[Node, Floats],
    nodes: Sequence[Node],
    done: int,
    *,
    current: Node | None = None,
    shade: Node | None = None,
) -> None:
    """Draw the points, and the lines of the first `done` nodes."""
    size = plane.marker_size(len(nodes)) * 0.85
    if shade:
        fill_boxes(ax, [boxes[shade]], fc=LIT, gid="shaded")
    for axis in (0, 1):
        colour, placed = style.COLOURS[axis], [node for node in nodes[:done] if node.axis == axis]
        splits = [node for node in placed if node.size > 1]
        widths = [size * (0.07 + 0.2 * (node.size / len(nodes)) ** 0.4) for node in splits]
        draw_splits(ax, boxes, splits, colors=colour, lw=widths or 1, gid=f"splits {axis}")
        leaves = [node for node in placed if node.size == 1]
        draw_splits(ax, boxes, leaves, colors=colour, lw=size / 9, ls=":", gid=f"leaves {axis}")
    style.mark(ax, points_of(nodes[:done]), style.marker("o", style.INK, size), gid="placed")
    style.mark(ax, points_of(nodes[done:]), hollow(size), gid="waiting")
    if current:
        style.mark(ax, current.point, HALO, ms=max(12, size * 2), gid="current")
    cuts = [f"{'xy'[node.axis]} = {node.point[node.axis]:.4g}" for node in nodes[:done] if node.size > 1]
    describe(
        ax,
        plane.whereabouts(points_of(nodes)),
        f"The tree holds {done:,} of them" if done < len(nodes) else "",
        f"The plane is divided in turn at {plane.listed(cuts, 7)}" if cuts else "The plane is not divided",
        f"The box of {plane.place_text(shade.point)} is shaded: {_bounds(nodes, shade)}" if shade else "",
    )


def _bounds(nodes: Sequence[Node], node: Node) -> str:
    """The sides of a node's box that planes make. The others are only the edges of the picture."""
    box = boxes_of(nodes, EVERYWHERE)[node]
    sides = [
        f"{name} {word} {end:.4g}"
        for name, ends in zip("xy", box.T, strict=True)
        for word, end in zip(("from", "up to"), ends, strict=True)
        if np.isfinite(end)
    ]
    return ", ".join(sides) or "the whole plane"


def draw_splits(ax: Axes, boxes: Mapping[Node, Floats], nodes: Sequence[Node], **look: Any) -> None:
    """Draw the line through each of these nodes."""
    if lines := [split_line(node, boxes[node]) for node in nodes]:
        ax.add_collection(LineCollection(lines, **{"zorder": 1.5, **look}), autolim=False)


def fill_boxes(ax: Axes, boxes: Sequence[Floats], **look: Any) -> None:
    """Colour in boxes, behind everything else."""
    if corners := [box[[[0, 0], [1, 0], [1, 1], [0, 1]], [0, 1]] for box in boxes]:
        ax.add_collection(PolyCollection(corners, **{"lw": 0, "zorder": 0.5, **look}), autolim=False)


def hollow(size: float) -> dict[str, Any]:
    """The marker of a point whose turn has not come."""
    return style.marker("o", "white", size * 0.8, mec=style.MUTED, mew=size / 8)


def split_entries(names: Sequence[str]) -> list[tuple[object, Any]]:
    """The legend's words for the two colours of line."""
    return [(f"split on {name}", {"color": style.COLOURS[axis], "lw": 2}) for axis, name in enumerate(names)]


def nodes_of(tree: KDTree, *, flat: bool = True) -> list[Node]:
    """The nodes in the order they were built. With `flat`, they must lie in the plane."""
    if not isinstance(tree, KDTree):
        raise TypeError(f"This picture draws a KDTree, not a {type(tree).__name__}. Pass KDTree(points).")
    if flat and tree.dimensions != 2:
        raise ValueError(
            f"A picture of the plane needs 2 columns, but the tree's points have {tree.dimensions}. "
            "Build a tree on two columns, or draw this one's shape with plot.tree."
        )
    if len(tree) == 0:
        raise ValueError("The tree is empty, so there is nothing to draw. Insert a point first.")
    plane.check_size(len(tree), MAX_NODES)
    return tree.preorder()


def points_of(nodes: Sequence[Node]) -> Floats:
    """The nodes' points as a table."""
    return np.array([node.point for node in nodes]).reshape(-1, 2)


def names_of(nodes: Sequence[Node], labels: Labels) -> dict[Node, str]:
    """What each node is called: its row's label, or else its coordinates if short, or else its row."""
    if labels is None:
        names = {node: point_text(node.point) for node in nodes}
        short = len(nodes) <= 15 and max(map(len, names.values())) <= 12
        return names if short else {node: f"#{node.row}" for node in nodes}
    by_row = labels if isinstance(labels, Mapping) else dict(enumerate(labels))
    if missing := [node.row for node in nodes if node.row not in by_row]:
        raise ValueError(
            f"labels needs a text for each row, but has {len(by_row)}, and none for row {missing[0]}."
        )
    return {node: style.shorten(by_row[node.row], 16) for node in nodes}


def line_places(boxes: Iterable[tuple[Node, Floats]]) -> Floats:
    """Places along each node's line in its box, for labels to keep clear of."""
    return np.reshape([np.linspace(start, end, 25) for start, end in starmap(split_line, boxes)], (-1, 2))


def children(node: Node) -> list[Node]:
    """None, one or both of a node's children."""
    return [child for child in (node.left, node.right) if child]


def boxes_of(nodes: Sequence[Node], view: Floats) -> dict[Node, Floats]:
    """The lower and upper corners of the part of `view` that each node divides."""
    boxes = dict.fromkeys(nodes[:1], view)
    for node in nodes:
        for child, corner in ((node.left, 1), (node.right, 0)):
            if child:
                boxes[child] = boxes[node].copy()
                boxes[child][corner, node.axis] = node.point[node.axis]
    return boxes


def split_line(node: Node, box: Floats) -> Floats:
    """The two ends of a node's plane, within its box."""
    ends = box.copy()
    ends[:, node.axis] = node.point[node.axis]
    return ends


def check_step(step: object, last: int) -> int:
    """A step from 0 to `last`. None stands for the last."""
    if step is None:
        return last
    if isinstance(step, bool) or not isinstance(step, int | np.integer) or not 0 <= step <= last:
        raise ValueError(f"step must be a whole number from 0 to {last}, not {step!r}.")
    return int(step)
