"""Searching a kd-tree: a search replayed from its trace, a box query, and the heap."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ..search.textbook.node import Node, preorder
from ..search.textbook.search import Event
from ..search.textbook.tree import KDTree
from ..validation import Floats, as_point
from . import plane, style
from .diagram import Diagram
from .figure import axes_for, describe
from .metrics import ball_outline, draw_ball
from .trees import (
    EVERYWHERE,
    HALO,
    LIT,
    Labels,
    boxes_of,
    check_step,
    children,
    draw_splits,
    fill_boxes,
    frame_tree,
    hollow,
    names_of,
    nodes_of,
    points_of,
)

__all__ = ["box_query", "heap", "search"]

OFFERS = ("push", "replace", "reject")
PRUNED_BOX = {"fc": (style.MUTED, 0.16), "lw": 0}
FLAGGED_BOX = {"fc": (style.RED, 0.1), "ec": style.RED, "lw": 1.6}
PRUNED_SWATCH = style.swatch(PRUNED_BOX["fc"], 11)
MAX_HEAP = 15


def search(
    tree: KDTree,
    query: ArrayLike,
    k: int = 1,
    p: float = 2,
    step: int | None = None,
    *,
    labels: Labels = None,
    names: Sequence[object] | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The plane after the first `step` events of `tree.trace(query, k, p=p)`, or when the search is over.

    It shows the points measured, the best so far with the ball through them, and the boxes pruned.
    """
    nodes, names, centre = nodes_of(tree), plane.axis_names(names), plane.as_query(query)
    if tree.metric == "cosine":
        raise ValueError(
            "A cosine search runs on a circle, not in the plane. Draw a tree with the default metric."
        )
    events, texts = tree.trace(query, k, p=p), names_of(nodes, labels)
    moment = replay(nodes, events[: check_step(step, len(events))], centre, k, p, mid_search=step is not None)
    if title is None:
        title = f"{moment.measured} of {len(nodes):,} points measured" if step is None else f"Step {step}"
        title += f": {moment.event.kind}" if moment.event else ""
    ax = axes_for(ax)
    boxes = frame_tree(ax, nodes, texts, names, title, surroundings(centre, events, p))
    draw_planes(ax, boxes)
    draw_in_plane(ax, boxes, texts, moment)
    unstarted = [("query", plane.QUERY), ("not measured yet", hollow(8))]
    style.legend(ax, unstarted if step == 0 else entries(mid_search=step is not None))
    return ax


@dataclass(frozen=True)
class Moment:
    """How things stand part of the way through a search.

    `states` puts each node under one of the names in `looks`. `best` is the heap, nearest first. `reached`
    holds the nodes descended to, and `cut` the top node of each pruned subtree. `radius` fixes the ball,
    and `flagged` holds the tops of subtrees that a faulty search was wrong to skip or to enter.
    """

    query: Floats
    k: int
    p: float
    event: Event | None
    states: dict[str, list[Node]]
    best: list[tuple[float, Node]]
    reached: list[Node]
    cut: list[Node]
    radius: float | None = None
    flagged: Sequence[Node] = ()

    @property
    def measured(self) -> int:
        """How many distances have been measured."""
        return len(self.states["measured"]) + len(self.states["best"])


def replay(
    nodes: Sequence[Node],
    events: Sequence[Event],
    query: Floats,
    k: int,
    p: float,
    *,
    mid_search: bool = True,
) -> Moment:
    """The moment after these events. With `mid_search`, the last of them is the one on show."""
    offered = {event.node.row: event.node for event in events if event.kind in OFFERS}
    best = [(distance, offered[row]) for distance, row in events[-1].best] if events else []
    reached = [event.node for event in events if event.kind == "descend"]
    cut = [far for event in events if event.kind == "prune" and (far := sides(event.node, query)[1])]
    state = dict.fromkeys(offered.values(), "measured") | {node: "best" for _, node in best}
    state |= {node: "pruned" for top in cut for node, _ in preorder(top)}
    states: dict[str, list[Node]] = {"waiting": [], "pruned": [], "measured": [], "best": []}
    for node in nodes:
        states[state.get(node, "waiting")].append(node)
    return Moment(query, k, p, events[-1] if events and mid_search else None, states, best, reached, cut)


def surroundings(query: Floats, events: Sequence[Event], p: float) -> Floats:
    """What the picture needs room for: the query, and the final ball unless it has spikes."""
    ball = ball_outline(query, events[-1].best[-1][0] if p >= 1 else 0, p)
    # The ways to the planes are within the picture already. Listing them keeps the labels off them.
    feet = [foot(event.node, query) for event in events if event.kind in ("cross", "prune")]
    return np.vstack([query, ball, *(np.linspace(query, end, 20) for end in feet)])


def foot(node: Node, query: Floats) -> Floats:
    """The place on a node's plane that is nearest to the query."""
    return np.where(np.arange(2) == node.axis, node.point, query)


def sides(node: Node, query: Floats) -> tuple[Node | None, Node | None]:
    """A node's child on the query's side of its plane, and the child on the far side."""
    return (node.left, node.right) if query[node.axis] < node.point[node.axis] else (node.right, node.left)


def looks(size: float) -> dict[str, dict[str, Any]]:
    """The marker for each state of a node."""
    return {
        "waiting": hollow(size),
        "pruned": style.marker("x", "none", size * 0.6, mec=style.tint(style.MUTED, 0.65), mew=size / 7),
        "measured": style.marker("o", style.BLUE, max(size, 5)),
        "best": style.marker("D", style.GREEN, max(size * 1.25, 7), zorder=7.5),
        "needless": style.marker("v", style.ORANGE, max(size, 5)),
        "missed": style.marker("s", style.RED, max(size * 1.25, 7), zorder=7.5),
    }


def entries(*, mid_search: bool) -> list[tuple[object, Any]]:
    """The legend of a search."""
    look = looks(8)
    under_way = [("not measured yet", look["waiting"]), ("current node", {**HALO, "ms": 11})]
    return [
        ("query", plane.QUERY),
        ("best so far" if mid_search else "nearest", look["best"]),
        ("measured", look["measured"]),
        ("pruned", look["pruned"] | PRUNED_SWATCH),
        *(under_way if mid_search else []),
    ]


def draw_planes(ax: Axes, boxes: Mapping[Node, Floats]) -> None:
    """Draw the lines that have a subtree beside them, quietly."""
    width = plane.marker_size(len(boxes)) / 9
    draw_splits(ax, boxes, [node for node in boxes if node.size > 1], colors=style.RULE, lw=width)


def draw_in_plane(ax: Axes, boxes: Mapping[Node, Floats], texts: Mapping[Node, str], moment: Moment) -> None:
    """Draw the points, the ball, the pruned boxes, and the distance that is being compared."""
    size, event, query = plane.marker_size(len(boxes)) * 0.9, moment.event, moment.query
    fill_boxes(ax, [boxes[node] for node in moment.cut], gid="pruned boxes", **PRUNED_BOX)
    fill_boxes(ax, [boxes[node] for node in moment.flagged], gid="flagged boxes", **FLAGGED_BOX)
    if moment.radius is not None or len(moment.best) == moment.k:
        radius = moment.best[-1][0] if moment.radius is None else moment.radius
        draw_ball(ax, query, radius, moment.p, style.GREEN)
    for state, look in looks(size).items():
        style.mark(ax, points_of(moment.states.get(state, [])), look, gid=state)
    style.mark(ax, query, plane.QUERY, ms=max(12, size * 1.7), mew=size / 8, gid="query")
    held = [f"{texts[node]} at {distance:.4g}" for distance, node in moment.best]
    describe(
        ax,
        f"A search from {plane.place_text(query)} among {plane.counted(len(boxes), 'point')}, with "
        f"{moment.measured:,} measured and {len(moment.states['pruned']):,} pruned. "
        f"Nearest found: {plane.listed(held, 6) or 'none'}.",
    )
    if event is None:
        return
    node, end = event.node, np.array(event.node.point)
    style.mark(ax, end, HALO, ms=max(13, size * 1.95), gid="current")
    lit = {"descend": node, "cross": sides(node, query)[1]}.get(event.kind)
    if lit:
        fill_boxes(ax, [boxes[lit]], fc=LIT, gid="entered")
    if event.kind not in OFFERS and node.size > 1:
        draw_splits(ax, boxes, [node], colors=style.ORANGE, lw=2.4, zorder=3)
    if event.kind in ("cross", "prune"):
        # The test is against the whole plane, which runs on beyond the node's box.
        draw_splits(ax, {node: next(iter(boxes.values()))}, [node], colors=style.ORANGE, lw=1, ls="--")
        end = foot(node, query)
    if event.kind != "descend":
        style.mark(ax, [query, end], {"color": style.INK, "lw": 1.4, "zorder": 3.8}, gid="compared")


def draw_in_diagram(diagram: Diagram, moment: Moment) -> None:
    """Colour the tree's nodes as their points are coloured in the plane, and trace the way taken."""
    plates: dict[str, dict[str, Any]] = {
        "waiting": {"fc": "white", "ec": style.MUTED, "lw": 1},
        "pruned": {"fc": style.FAINT, "ec": style.RULE, "ls": "--", "ink": style.MUTED},
        "measured": {"fc": style.tint(style.BLUE), "ec": style.BLUE, "lw": 1.8},
        "best": {"fc": "#00805d", "ec": "#00805d", "ink": "white"},
        "needless": {"fc": style.tint(style.ORANGE), "ec": style.ORANGE, "lw": 1.8},
        "missed": {"fc": style.tint(style.RED), "ec": style.RED, "lw": 1.8},
    }
    diagram.branches(moment.reached, colors=style.BLUE, lw=2.2 if diagram.has_text else 1.4)
    for state, dot in looks(diagram.dot_size).items():
        diagram.draw_nodes(moment.states.get(state, []), dot, **plates[state])
    if moment.event:
        diagram.ring(moment.event.node)
    reached = plane.listed(diagram.texts[node] for node in moment.reached)
    describe(diagram.ax, f"{diagram.shape(diagram.nodes)} Reached so far: {reached or 'none'}.")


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
    low, high = corners = np.array([low, high], dtype=float)
    # A box query visits just those nodes whose own boxes touch it.
    unbounded = boxes_of(nodes, EVERYWHERE)
    visited = {node for node, own in unbounded.items() if ((own[0] <= high) & (low <= own[1])).all()}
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
    inside = plane.listed(texts[node] for node in states["best"])
    describe(
        ax,
        f"A box from {plane.place_text(low)} to {plane.place_text(high)}. In it: {inside or 'nothing'}. "
        f"{len(states['pruned']):,} of {len(nodes):,} points are pruned.",
    )
    return ax


def heap(values: ArrayLike, *, highlight: int = 0, title: str | None = None, ax: Axes | None = None) -> Axes:
    """A list of numbers as a binary tree, in which position i has the children 2i + 1 and 2i + 2.

    `highlight` is the position to pick out.
    """
    numbers = as_point(values, "values")
    plane.check_size(len(numbers), MAX_HEAP, "numbers")
    count = np.arange(1, len(numbers) + 1)
    depths = np.log2(count).astype(int)
    places = np.column_stack([(count + 0.5) / 2**depths - 1, -depths])

    ax = axes_for(ax, (5, 0.9 + 0.7 * depths[-1]))
    style.dress(ax, title=title)
    ax.set(xlim=(-0.03, 1.03), ylim=(-depths[-1] - 0.6, 0.4))
    ax.set_axis_off()
    for position, (x, y) in enumerate(places):
        if position:
            style.mark(ax, places[[position, (position - 1) // 2]], {"color": style.RULE}, zorder=2)
        colour, edge = (style.RED, 2.6) if position == highlight else (style.BLUE, 1.2)
        style.mark(ax, (x, y), style.marker("o", style.tint(colour, 0.15), 24, mec=colour, mew=edge))
        style.write(ax, x, y, f"{numbers[position]:.3g}", ha="center", gid="value")
        style.write(ax, x, y - 0.41, f"[{position}]", 8, style.MUTED, ha="center")
    levels = [
        ", ".join(f"{number:.3g}" for number in numbers[depths == depth]) for depth in np.unique(depths)
    ]
    describe(
        ax, f"A heap as a tree, level by level: {plane.listed(levels)}. Position {highlight} is picked out."
    )
    return ax
