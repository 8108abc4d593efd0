"""A search, one step at a time: the plane, the tree and the heap together."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..plot import plane, steps, style
from ..plot.diagram import Diagram
from ..plot.style import p_text
from ..plot.trees import Labels, frame_tree, names_of, points_of, tree_view
from ..search.textbook.node import Node
from ..search.textbook.tree import KDTree
from .base import Explorer, Frame
from .building import MAX_POINTS
from .controls import Stepper, k_slider, p_slider, query_sliders
from .narration import conclusion, narrate
from .page import MARGIN, Page

__all__ = ["search_steps"]

HEAP_LEFT, HEAP_TOP, SLOTS, SLOT_WIDTH = 436, 362, 5, 70


def search_steps(
    points: ArrayLike,
    query: ArrayLike,
    k: int = 1,
    *,
    p: float = 2,
    labels: Labels = None,
    axis_rule: str = "cyclic",
    names: Sequence[object] | None = None,
) -> Explorer:
    """Replay `KDTree(points).trace(query, k)`. `labels` holds a text for each point.

    The controls are `step` (how many events have happened), `play`, `k`, `p`, `query_x` and `query_y`.
    """
    tree = KDTree(plane.as_plane(points, "points", MAX_POINTS), axis_rule=axis_rule)
    nodes, start, axis_names = tree.preorder(), plane.as_query(query, points), plane.axis_names(names, points)
    texts, short_names = names_of(nodes, labels), [style.shorten(name, 20) for name in axis_names]
    digits = plane.digits_for(points_of(nodes))
    first = tree.trace(start, k, p=p)
    room, stepper = steps.surroundings(start, first, p), Stepper(len(first))
    question = {
        "k": k_slider(k, len(tree)),
        "p": p_slider(p),
        **query_sliders(start, tree_view(nodes, room)),
    }
    trace = lru_cache(maxsize=1)(lambda k, p, query_x, query_y: tree.trace((query_x, query_y), k, p=p))

    def count_steps(change: object) -> None:
        stepper.set_last(len(trace(*(control.value for control in question.values()))))

    # These observers come before the explorer's own, so the step is in range by the time it draws.
    for control in question.values():
        control.observe(count_steps, "value")

    def stage(figure: Figure) -> Frame:
        page = Page(figure)
        ax = page.axes(62, 100, 345, 305)
        boxes = frame_tree(ax, nodes, texts, axis_names, None, room)
        steps.draw_planes(ax, boxes)
        diagram = Diagram(page.axes(425, 96, 362, 232), tree, texts, axis_names)
        diagram.branches(nodes, colors=style.RULE, lw=diagram.dot_size / 8)
        diagram.name_axes(nodes, style.MUTED)
        page.legend(62, 456, steps.entries(mid_search=True), columns=6)

        def frame(step: int, k: int, p: float, query_x: float, query_y: float) -> None:
            events, here = trace(k, p, query_x, query_y), np.array([query_x, query_y])
            before, moment = (
                steps.replay(nodes, events[:end], here, k, p) for end in (max(step - 1, 0), step)
            )
            steps.draw_in_plane(ax, boxes, moment)
            steps.draw_in_diagram(diagram, moment)
            draw_heap(page, moment, texts)
            heading, sentence = narrate(before, moment, texts, short_names, digits)
            page.heading(
                heading, f"step {step} of {len(events)}  ·  {moment.measured} of {len(nodes)} measured"
            )
            page.explain(f"{sentence} {conclusion(moment, texts)}" if step == len(events) else sentence)

        return frame

    rows = [stepper.row, list(question.values())]
    return Explorer("search steps", {**stepper.controls, **question}, stage, size=(800, 484), rows=rows)


def draw_heap(page: Page, moment: steps.Moment, texts: Mapping[Node, str]) -> None:
    """The heap as a row of slots, with the point that would leave next at the front."""
    held = moment.best[::-1]
    title = f"Heap: {len(held)} of {moment.k}" + ", farthest first" * (moment.k > 1)
    page.write(HEAP_LEFT, HEAP_TOP - 9, title, 9.5, style.MUTED)
    radius = f"radius {held[0][0]:.4g}" if len(held) == moment.k else "no ball yet"
    page.write(
        page.width - MARGIN, HEAP_TOP - 9, f"{p_text(moment.p)}, {radius}", 9.5, style.MUTED, ha="right"
    )
    width = min(100, SLOTS * SLOT_WIDTH / min(moment.k, SLOTS))
    for slot in range(min(moment.k, SLOTS)):
        left, middle = HEAP_LEFT + slot * width, HEAP_LEFT + (slot + 0.5) * width - 3
        if slot == SLOTS - 1 and moment.k > SLOTS:
            page.write(middle, HEAP_TOP + 26, f"{moment.k - slot} more", 9, style.MUTED, ha="center")
        elif slot >= len(held):
            page.box(left, HEAP_TOP, width - 6, 43, "white", ec=style.RULE, lw=1, ls="--")
            page.write(middle, HEAP_TOP + 26, "empty", 9, style.MUTED, ha="center")
        else:
            distance, node = held[slot]
            page.box(left, HEAP_TOP, width - 6, 43, style.tint(style.GREEN, 0.13), ec=style.GREEN, lw=1.2)
            name = style.shorten(texts[node], int(width / 7))
            page.write(middle, HEAP_TOP + 18, name, 9, ha="center", gid="held")
            page.write(middle, HEAP_TOP + 35, f"{distance:.4g}", 9, style.MUTED, ha="center", gid="held")
