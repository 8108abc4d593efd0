"""A kd-tree, built one node at a time."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..plot import plane, style
from ..plot.diagram import Diagram
from ..plot.trees import HALO, Labels, draw_partition, hollow, label_tree, names_of, split_entries, tree_view
from ..search.textbook.build import AXIS_RULES
from ..search.textbook.node import Node, inorder
from ..search.textbook.tree import KDTree
from .base import Explorer, Frame, filling, panel_axes
from .controls import Stepper, choice
from .editing import Editor, Points
from .pointer import Pointer
from .words import Words

__all__ = ["tree_building"]

MAX_POINTS = 1_000
PANEL = 380, 360


def tree_building(
    points: ArrayLike,
    *,
    labels: Labels = None,
    axis_rule: str = "cyclic",
    names: Sequence[object] | None = None,
) -> Explorer:
    """The partition beside the tree, with the median just chosen. `labels` holds a text for each point.

    The controls are `step` (how many nodes are placed), `play` and `axis_rule`.
    """
    table, axis_names = plane.as_plane(points, "points", MAX_POINTS), plane.axis_names(names, points)
    short_names = [style.shorten(name, 20) for name in axis_names]
    editor = Editor(Points(table, tags_of(labels, len(table))), MAX_POINTS)
    pointer, stepper, rule = (
        Pointer(editor=editor),
        Stepper(len(table)),
        choice("axis rule", AXIS_RULES, axis_rule),
    )
    stepper.follow([editor], lambda: len(editor.value.table))
    view = filling(tree_view(KDTree(table).preorder(), ()), PANEL)
    legend = [*split_entries(short_names), ("new node", {**HALO, "ms": 11}), ("not placed yet", hollow(8))]

    def stage(figure: Figure) -> Frame:
        ax, tree_ax = panel_axes(figure, True, False)
        plane.frame(ax, view, axis_names, None)
        pointer.ax = ax

        def frame(points: Points, axis_rule: str, step: int) -> Words:
            tree = KDTree(points.table, axis_rule=axis_rule)
            nodes = tree.preorder()
            texts, current = names_of(nodes, points.tags), nodes[step - 1] if step else None
            draw_partition(ax, label_tree(ax, nodes, texts), nodes, step, current=current, shade=current)
            pointer.diagrams = [Diagram(tree_ax, tree, texts, axis_names)]
            pointer.diagrams[0].draw_built(step, current)
            heading, sentence = describe(current, texts, short_names, axis_rule)
            sentence += " The tree is complete." * (step == len(nodes))
            status = f"{axis_rule.replace('_', ' ')} rule, step {step} of {len(nodes)}"
            return Words(heading, sentence, status, legend=legend)

        return frame

    controls, rows = {**stepper.controls, "axis_rule": rule}, [stepper.row, [rule]]
    return Explorer(
        "tree building",
        controls,
        stage,
        size=PANEL,
        panels=2,
        rows=rows,
        main=["step", "axis_rule"],
        pointer=pointer,
    )


def tags_of(labels: Labels, count: int) -> list[str] | None:
    """The label of each row, if there are any."""
    return None if labels is None else [*names_of([Node((), row) for row in range(count)], labels).values()]


def describe(
    node: Node | None, texts: Mapping[Node, str], names: Sequence[str], rule: str
) -> tuple[str, str]:
    """A heading and a few sentences on how this node was chosen."""
    if node is None:
        return (
            "Start",
            "One box holds all the points. Each step picks an axis and splits a box at its median.",
        )
    if node.size == 1:
        return (
            f"{texts[node]} is a leaf",
            "It is alone in the shaded box, so there is nothing left to divide.",
        )
    inside, axis = sorted(inorder(node), key=lambda other: other.key(node.axis)), names[node.axis]
    spread = np.var([other.point for other in inside], axis=0)
    reason = {
        "cyclic": f"The axes take turns, and this level is for {axis}.",
        "variance": f"Here the variance is {spread[0]:.3g} in {names[0]} and {spread[1]:.3g} in {names[1]}.",
        "global_variance": f"The axes take turns, most varied first, and this level is for {axis}.",
    }[rule]
    middle = inside.index(node)
    places = [other.point[node.axis] for other in inside]
    digits = plane.digits_for(places)
    values = [f"{place:.{digits}g}" for place in places]
    values[middle] = f"[{values[middle]}]"
    if len(values) > 7:
        values = ["…", *values[middle - 1 : middle + 2], "…"]
    return f"Split on {axis} at {texts[node]}", (
        f"{reason} Sorted by {axis}, the {len(inside)} points in the shaded box are at {', '.join(values)}. "
        f"The median becomes the node, with {middle} to its left in the tree and {len(inside) - middle - 1} "
        "to its right."
    )
