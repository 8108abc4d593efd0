"""A kd-tree as a diagram of nodes and branches."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from ..search.textbook.node import Node, preorder
from ..search.textbook.text import axis_name
from ..search.textbook.tree import KDTree
from . import plane, style
from .figure import axes_for, describe
from .lettering import letter, width_of
from .trees import (
    HALO,
    MAX_NAMED_NODES,
    Labels,
    boxes_of,
    check_step,
    children,
    fill_boxes,
    hollow,
    names_of,
    nodes_of,
)

__all__ = ["tree"]

RING = 14  # The radius of the ring round a node, in points.
POINTED = style.marker("o", "none", 18, mec=style.PURPLE, mew=2.2, zorder=9, clip_on=False)


def tree(
    tree: KDTree,
    step: int | None = None,
    *,
    labels: Labels = None,
    names: Sequence[object] | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The tree with its root at the top, and under each branching node the axis that it splits on.

    `step` draws only the first so many nodes, in preorder, and rings the latest. `labels` holds a text
    for each row. Where the texts would not fit, the nodes are dots.
    """
    nodes = nodes_of(tree, flat=False)
    done, texts = check_step(step, len(nodes)), names_of(nodes, labels)
    if names is None:
        names = [axis_name(axis, tree.dimensions) for axis in range(tree.dimensions)]
    axis_names = plane.as_labels(names, tree.dimensions, "names")
    ax = axes_for(ax, (float(np.clip(0.6 * len(nodes), 4.5, 8)), min(0.5 + 0.7 * tree.height, 4.5)))
    style.dress(ax, title=title)
    Diagram(ax, tree, texts, axis_names).draw_built(done, current=nodes[done - 1] if step else None)
    return ax


class Diagram:
    """Where each node stands on an Axes: across by its place in order, and down by its depth."""

    def __init__(
        self,
        ax: Axes,
        tree: KDTree,
        texts: Mapping[Node, str],
        names: Sequence[str],
    ) -> None:
        self.ax, self.texts, self.names = ax, texts, names
        depths = dict(preorder(tree.root))
        self.nodes = list(depths)
        self.places = {node: (across, -depths[node]) for across, node in enumerate(tree.inorder())}
        self.parents = {child: node for node in self.nodes for child in children(node)}
        self.height = max(depths.values(), default=-1) + 1
        levels = max(self.height, 3)
        tall = ax.get_position(original=True).height * ax.figure.bbox.height * 72 / ax.figure.dpi
        # However close the levels are, the root and the lowest leaf have room for a ring.
        margin = max(tall / levels / 2, min(RING, tall / 4))
        level = (tall - 2 * margin) / (levels - 1)
        ax.set_axis_off()
        ax.set(xlim=(-1, len(tree)), ylim=(1 - levels - margin / level, margin / level))
        # Two nodes on one level are at least two places apart, with an ancestor between them.
        room = 2 * 0.92 * style.width_in_points(ax) / (len(tree) + 1)
        named = self.nodes if len(tree) <= MAX_NAMED_NODES else []
        widest = max((width_of(texts[node], 1) for node in named), default=math.inf)
        self.font_size = min(10, room / (max(widest, 1) + 1), level / 1.8)
        self.has_text = self.font_size >= 6
        self.has_axis_names = self.has_text and len(names) > 1 and level >= 3.2 * self.font_size
        self.dot_size = float(np.clip(room * 0.7, 2.5, 9))

    def draw_bare(self) -> None:
        """Draw the branches and the names of the axes, for a search to colour the nodes in."""
        self.branches(self.nodes, colors=style.RULE, lw=self.dot_size / 8)
        self.name_axes(self.nodes, style.MUTED)

    def draw_built(self, done: int, current: Node | None = None) -> None:
        """Draw the first `done` nodes in the colours of their axes, and a trace of those to come."""
        built, waiting = self.nodes[:done], self.nodes[done:]
        self.branches(waiting, colors=style.RULE, lw=0.8, ls=":")
        self.dots(waiting, hollow(self.dot_size), mec=style.RULE)
        self.branches(built, colors=style.RULE, lw=self.dot_size / 7)
        for axis in {node.axis for node in built}:
            slot, nodes = axis % len(style.COLOURS), [node for node in built if node.axis == axis]
            colour = style.COLOURS[slot]
            dot = style.marker(style.MARKERS[slot], colour, self.dot_size, mew=0)
            self.draw_nodes(nodes, dot, fc=style.tint(colour, 0.1), ec=colour)
            self.name_axes(nodes, colour)
        if current:
            self.ring(current)
        describe(self.ax, self.shape(built) + f" {len(waiting):,} are still to come." * bool(waiting))

    def shape(self, nodes: Sequence[Node]) -> str:
        """The tree in words, with the children of the first few of `nodes`."""
        families = [
            self.texts[node]
            + (f" splits on {self.names[node.axis]}, with " if len(self.names) > 1 else " has ")
            + " and ".join(
                f"{self.texts[child] if child else 'nothing'} on its {side}"
                for side, child in (("left", node.left), ("right", node.right))
            )
            for node in nodes
            if node.size > 1
        ]
        size = f"A tree of {plane.counted(len(self.nodes), 'node')} and height {self.height}."
        return f"{size} From the root: {plane.listed(families, 7)}." if families else size

    def branches(self, nodes: Collection[Node], **look: Any) -> None:
        """Join each of these nodes to its parent."""
        ends = [
            (self.places[self.parents[node]], self.places[node]) for node in nodes if node in self.parents
        ]
        if ends:
            self.ax.add_collection(LineCollection(ends, zorder=1, **look), autolim=False)

    def dots(self, nodes: Collection[Node], look: dict[str, Any], **more: Any) -> None:
        """Draw nodes as markers."""
        style.mark(self.ax, [self.places[node] for node in nodes], look, clip_on=False, **more)

    def draw_nodes(
        self, nodes: Collection[Node], dot: dict[str, Any], ink: str = style.INK, **box: Any
    ) -> None:
        """Draw nodes as text in a rounded `box`, or as the marker `dot` where text would not fit."""
        if not self.has_text:
            self.dots(nodes, dot)
        for node in nodes if self.has_text else ():
            self._plate(node, ink, 0.4, box).set_gid("node")

    def ring(self, node: Node) -> None:
        """Make one node stand out. Among dots, it gets its name."""
        if self.has_text:
            box = {"fc": HALO["mfc"], "ec": HALO["mec"], "lw": HALO["mew"]}
            self._plate(node, "none", 0.75, box).set(zorder=3, gid="current")
        else:
            self.dots([node], HALO, ms=max(12, self.dot_size * 2), gid="current")
            self._tag(node, HALO["mec"])

    def head(self, title: str) -> None:
        """Write a title that can change from frame to frame."""
        letter(self.ax, (0.5, 1), title, 10, style.MUTED, shift=(0, 6), transform=self.ax.transAxes)
        describe(self.ax, title, self.ax.get_label())

    def point_out(self, row: int) -> None:
        """Outline the node of a row, if the tree has one."""
        for node in (node for node in self.nodes if node.row == row):
            if self.has_text:
                self._plate(node, "none", 0.6, {"fc": "none", "ec": POINTED["mec"], "lw": 2.2}).set_gid(
                    "pointed"
                )
            else:
                self.dots([node], POINTED, ms=12, gid="pointed")
                self._tag(node, POINTED["mec"])

    def show_box(self, row: int, ax: Axes) -> None:
        """Outline the box of a row's node, on an Axes that shows the plane."""
        boxes = [box for node, box in boxes_of(self.nodes, plane.view_shown(ax)).items() if node.row == row]
        fill_boxes(ax, boxes, fc=(POINTED["mec"], 0.12), ec=POINTED["mec"], lw=2.2, gid="pointed box")

    def name_axes(self, nodes: Collection[Node], colour: str) -> None:
        """Write under each branching node which axis it splits on."""
        for node in nodes:
            if self.has_axis_names and node.size > 1:
                name, below = style.shorten(self.names[node.axis], 12), (0, -self.font_size * 2.1)
                letter(self.ax, self.places[node], name, self.font_size * 0.9, colour, shift=below)

    def _tag(self, node: Node, colour: str) -> None:
        """Write a dot's name beside it, towards the middle of the picture."""
        side = 1 if self.places[node][0] < len(self.nodes) / 2 else -1
        box = {"boxstyle": "round,pad=0.25", "fc": "white", "ec": colour}
        letter(self.ax, self.places[node], self.texts[node], 9, shift=(side * 12, 0), bbox=box)

    def _plate(self, node: Node, ink: str, pad: float, box: dict[str, Any]) -> Any:
        box = {"boxstyle": f"round,pad={pad},rounding_size={pad + 0.35}", "lw": 1.2, **box}
        return letter(self.ax, self.places[node], self.texts[node], self.font_size, ink, bbox=box)
