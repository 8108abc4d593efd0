"""A kd-tree under inserts and removals."""

from collections.abc import Iterable, Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..plot import plane, style
from ..plot.diagram import Diagram
from ..plot.trees import (
    HALO,
    Labels,
    children,
    draw_partition,
    hollow,
    label_tree,
    names_of,
    points_of,
    split_entries,
    tree_view,
)
from ..search.textbook.node import Node, inorder
from .base import Explorer, Frame, filling, panel_axes
from .controls import Stepper, checkbox
from .history import Change, Script, ScriptEditor, Snapshot, as_script, snapshot
from .pointer import Pointer
from .words import Words

__all__ = ["tree_changes"]

MAX_POINTS = MAX_CHANGES = 200
PANEL = 320, 320
REMOVED = style.marker("x", "none", 11, mec=style.INK, mew=1.8, zorder=5)
REBUILT = (style.ORANGE, 0.3)
MARKS = [
    ("new, or moved up", {**HALO, "ms": 11}),
    ("just removed", REMOVED | {"ms": 7}),
    ("not in the tree", hollow(8)),
    ("rebuilt", style.swatch(REBUILT, 9)),
]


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
    each row, the inserted ones too. A point that is added or removed in the picture is one more change.
    """
    table, axis_names = plane.as_plane(points, "points", MAX_POINTS), plane.axis_names(names, points)
    short_names, changes = [style.shorten(name, 20) for name in axis_names], list(changes)
    if not 1 <= len(changes) <= MAX_CHANGES:
        raise ValueError(f"This explorer shows from 1 to {MAX_CHANGES} changes, not {len(changes):,}.")
    script, stepper, switch = (
        as_script(table, changes, labels),
        Stepper(len(changes)),
        checkbox("rebalance", rebalance),
    )
    editor = ScriptEditor(script, 2 * MAX_CHANGES, stepper.step)
    stepper.follow([editor], lambda: len(editor.value.changes))
    pointer, view = Pointer(editor=editor), filling(tree_view(script.nodes(), ()), PANEL)

    def stage(figure: Figure) -> Frame:
        ax, *tree_axes = panel_axes(figure, True, False, False)
        plane.frame(ax, view, axis_names, None)
        pointer.ax = ax

        def frame(points: Script, step: int, rebalance: bool) -> Words:
            now, every_node = snapshot(points, step, rebalance=rebalance), points.nodes()
            texts = list(names_of(every_node, points.tags).values())
            named = {
                node: texts[node.row] for node in every_node + now.before.preorder() + now.tree.preorder()
            }
            before, after = (
                Diagram(tree_ax, tree, named, axis_names)
                for tree_ax, tree in zip(tree_axes, (now.before, now.tree), strict=True)
            )
            _draw(ax, before, after, now, every_node)
            pointer.diagrams = [before, after]
            heading = f"{now.action.capitalize()} {texts[now.row]}" if step else "Start"
            heights = f"height {after.height} (least possible: {len(now.tree).bit_length()})"
            coming = [f"Next: {action} {texts[row]}." for action, row in points.changes[step : step + 1]]
            sentence = " ".join(_describe(now, texts, short_names) + coming)
            status = f"{heights}, step {step} of {len(points.changes)}"
            return Words(heading, sentence, status, legend=[*split_entries(short_names), *MARKS])

        return frame

    controls, rows = {**stepper.controls, "rebalance": switch}, [[*stepper.row, switch]]
    return Explorer(
        "tree changes",
        controls,
        stage,
        size=PANEL,
        panels=3,
        rows=rows,
        main=["step", "rebalance"],
        pointer=pointer,
    )


def _draw(ax: Axes, before: Diagram, after: Diagram, now: Snapshot, every_node: Sequence[Node]) -> None:
    by_row = {node.row: node for node in after.nodes}
    absent = [node for node in every_node if node.row not in by_row]
    rebuilt_rows = {node.row for node in inorder(now.scapegoat)}
    titles = (
        ("Before the rebuild", "After it")
        if now.scapegoat
        else ("Before the change", "After it" if now.action else "Now")
    )
    for diagram, title in zip((before, after), titles, strict=True):
        # A subtree's top comes first in preorder.
        rebuilt = [node for node in diagram.nodes if node.row in rebuilt_rows]
        diagram.branches(rebuilt[1:], colors=[REBUILT], lw=9, capstyle="round", gid="rebuilt")
        diagram.draw_built(len(diagram.nodes))
        diagram.head(title)
    boxes = label_tree(ax, after.nodes, after.texts, unplaced=absent)
    draw_partition(ax, boxes, after.nodes + absent, len(after.nodes), shade=rebuilt[0] if rebuilt else None)
    style.mark(ax, points_of([node for node in absent if node.row == now.row]), REMOVED, gid="removed")
    ringed = [by_row[row] for row in (now.row, *(heir.row for heir in now.heirs)) if row in by_row]
    style.mark(ax, points_of(ringed), HALO, ms=16, gid="current")
    for node in ringed:
        after.ring(node)


def _describe(now: Snapshot, texts: Sequence[str], names: Sequence[str]) -> list[str]:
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
