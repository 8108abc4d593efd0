"""A kd-tree under inserts and removals."""

from collections.abc import Iterable, Mapping, Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..plot import plane, style
from ..plot.diagram import Diagram
from ..plot.trees import (
    HALO,
    MAX_NAMED_NODES,
    Labels,
    boxes_of,
    children,
    draw_partition,
    hollow,
    line_places,
    names_of,
    points_of,
    split_entries,
    tree_view,
)
from ..search.textbook.node import Node, inorder
from ..validation import Floats
from .base import Explorer, Frame
from .controls import Stepper, checkbox
from .history import Change, Snapshot, history
from .page import Page

__all__ = ["tree_changes"]

MAX_POINTS = MAX_CHANGES = 200
REMOVED = style.marker("x", "none", 11, mec=style.INK, mew=1.8, zorder=5)
REBUILT = (style.ORANGE, 0.3)


def tree_changes(
    points: ArrayLike,
    changes: Iterable[Change],
    *,
    rebalance: bool = True,
    labels: Labels = None,
    names: Sequence[object] | None = None,
) -> Explorer:
    """The tree of `points` after each of the `changes`, which are ("insert", point) or ("remove", row).

    The controls are `step` (how many changes are made), `play` and `rebalance`. `labels` holds a text for
    each row, the inserted ones too.
    """
    table, axis_names = plane.as_plane(points, "points", MAX_POINTS), plane.axis_names(names, points)
    short_names, changes = [style.shorten(name, 20) for name in axis_names], list(changes)
    if not 1 <= len(changes) <= MAX_CHANGES:
        raise ValueError(f"This explorer shows from 1 to {MAX_CHANGES} changes, not {len(changes):,}.")
    snapshots = {setting: history(table, changes, rebalance=setting) for setting in (False, True)}
    every_node = list({node.row: node for now in snapshots[False] for node in now.tree.preorder()}.values())
    texts = {node.row: text for node, text in names_of(every_node, labels).items()}
    stepper = Stepper(len(changes))
    switch = checkbox("rebalance", rebalance)

    def stage(figure: Figure) -> Frame:
        page, view = Page(figure), tree_view(every_node, ())
        ax, tree_ax = page.axes(62, 100, 325, 305), page.axes(400, 100, 390, 290)
        plane.frame(ax, view, axis_names, None)
        tree_ax.set_axis_off()
        if len(every_node) <= MAX_NAMED_NODES:
            boxes = boxes_of(snapshots[False][0].tree.preorder(), view)
            lines = line_places((node, box) for node, box in boxes.items() if node.size > 1)
            plane.label_points(ax, points_of(every_node), [texts[node.row] for node in every_node], lines)
        marks = [
            ("new, or moved up", {**HALO, "ms": 11}),
            ("just removed", REMOVED | {"ms": 7}),
            ("not in the tree", hollow(8)),
            ("rebuilt", style.swatch(REBUILT, 9)),
        ]
        page.legend(405, 414, [*split_entries(short_names), *marks], columns=3)

        def frame(step: int, rebalance: bool) -> None:
            now, *later = snapshots[rebalance][step:]
            named = {node: texts[node.row] for node in every_node + now.tree.preorder()}
            _draw(ax, Diagram(tree_ax, now.tree, named, axis_names), view, now, every_node)
            heading = f"{now.action.capitalize()} {texts[now.row]}" if step else "Start"
            heights = f"height {now.tree.height} (least possible: {len(now.tree).bit_length()})"
            page.heading(heading, f"{heights};  step {step} of {len(changes)}")
            coming = [f"Next: {after.action} {texts[after.row]}." for after in later[:1]]
            page.explain(" ".join(_describe(now, texts, short_names) + coming))

        return frame

    controls = {**stepper.controls, "rebalance": switch}
    return Explorer("tree changes", controls, stage, size=(800, 460), rows=[stepper.row, [switch]])


def _draw(ax: Axes, diagram: Diagram, view: Floats, now: Snapshot, every_node: Sequence[Node]) -> None:
    nodes = diagram.nodes
    by_row = {node.row: node for node in nodes}
    absent = [node for node in every_node if node.row not in by_row]
    # A subtree's top comes first in preorder.
    rebuilt_rows = {node.row for node in inorder(now.scapegoat)}
    rebuilt = [node for node in nodes if node.row in rebuilt_rows]
    boxes = boxes_of(nodes, view) if nodes else {}
    draw_partition(ax, boxes, nodes + absent, len(nodes), shade=rebuilt[0] if rebuilt else None)
    diagram.branches(rebuilt[1:], colors=[REBUILT], lw=9, capstyle="round", gid="rebuilt")
    diagram.draw_built(len(nodes))
    style.mark(ax, points_of([node for node in absent if node.row == now.row]), REMOVED, gid="removed")
    ringed = [by_row[row] for row in (now.row, *(heir.row for heir in now.heirs)) if row in by_row]
    style.mark(ax, points_of(ringed), HALO, ms=16, gid="current")
    for node in ringed:
        diagram.ring(node)


def _describe(now: Snapshot, texts: Mapping[int, str], names: Sequence[str]) -> list[str]:
    """A sentence or two on what the change did to the tree."""
    if not now.action:
        return ["Each step inserts a point or removes one."]
    if not now.path:
        return [
            "It is the root of a new tree." if len(now.tree) else "It was the last point: the tree is empty."
        ]
    if now.action == "insert":
        parent = now.path[-1]
        side = "left" if parent.left and parent.left.row == now.row else "right"
        sentences = [f"Its descent ends at {texts[parent.row]}, and it becomes that node's {side} child."]
    elif now.heirs:
        moves = [f"{texts[heir.row]}, its heir on {names[heir.axis]}" for heir in now.heirs]
        sentences = [f"Its hole is filled by {moves[0]}."]
        sentences += [f"That leaves a hole, filled by {move}." for move in moves[1:3]]
        sentences += ["And so on, down to a leaf."] * (len(moves) > 3)
    else:
        sentences = ["It is a leaf, so it is just cut off."]
    if lopsided := now.scapegoat:
        heaviest = max(child.size for child in children(lopsided))
        sentences.append(
            f"Now {texts[lopsided.row]} is lopsided, with {heaviest} of its subtree's {lopsided.size} "
            f"nodes on one side, so those {lopsided.size} are rebuilt."
        )
    return sentences
