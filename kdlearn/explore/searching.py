"""A search, one step at a time: the plane, the tree and the heap together."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..plot import plane, steps, style
from ..plot.diagram import Diagram
from ..plot.trees import Labels, label_tree, names_of, points_of, tree_view
from ..search.textbook.node import Node
from ..search.textbook.tree import KDTree
from ..validation import Floats
from .base import Explorer, Frame, filling, panel_axes
from .building import MAX_POINTS, PANEL, tags_of
from .controls import Stepper, k_slider, p_slider, query_sliders
from .editing import Editor, Points
from .narration import conclusion, narrate
from .pointer import Pointer
from .words import EMPTY, Count, Tally, Words

__all__ = ["search_steps"]

MOST_CARDS = 24


class Story(NamedTuple):
    """A search as steps from 0 to `last`. `at(step)` gives how things then stand, and what to say."""

    last: int
    at: Callable[[int], tuple[steps.Moment, Words]]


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
    short_names = [style.shorten(name, 20) for name in plane.axis_names(names, points)]

    def story(tree: KDTree, texts: Mapping[Node, str], query: Floats, k: int, p: float) -> Story:
        nodes, events = tree.preorder(), tree.trace(query, k, p=p)
        digits = plane.digits_for(points_of(nodes))

        def at(step: int) -> tuple[steps.Moment, Words]:
            before, moment = (
                steps.replay(nodes, events[:end], query, k, p) for end in (max(step - 1, 0), step)
            )
            heading, sentence = narrate(before, moment, texts, short_names, digits)
            if step == len(events):
                sentence += f" {conclusion(moment, texts)}"
            status = (
                f"{style.p_text(p)}, step {step} of {len(events)}, {moment.measured} of {len(nodes)} measured"
            )
            return moment, Words(heading, sentence, status, heap_of(moment, texts))

        return Story(len(events), at)

    return search_explorer(
        "search steps",
        points,
        query,
        story,
        k=k,
        p=p,
        labels=labels,
        build=partial(KDTree, axis_rule=axis_rule),
        names=names,
    )


def search_explorer(
    name: str,
    points: ArrayLike,
    query: ArrayLike,
    story: Callable[[KDTree, Mapping[Node, str], Floats, int, float], Story],
    *,
    k: int | None = None,
    p: float | None = None,
    labels: Labels = None,
    build: Callable[[Floats], KDTree] = KDTree,
    names: Sequence[object] | None = None,
) -> Explorer:
    """An explorer of any search. `story(tree, texts, query, k, p)` runs again when one of those changes.

    k and p get sliders if they are given, and are otherwise 1 and 2.
    """
    table, axis_names = plane.as_plane(points, "points", MAX_POINTS), plane.axis_names(names, points)
    start, first = plane.as_query(query, points), Points(table, tags_of(labels, len(table)))
    question = {} if k is None else {"k": k_slider(k, len(table))}
    question |= {} if p is None else {"p": p_slider(p)}
    editor = Editor(first, MAX_POINTS, question.get("k"))

    @lru_cache(maxsize=1)
    def grow(points: Points) -> tuple[KDTree, dict[Node, str]]:
        tree = build(points.table)
        return tree, names_of(tree.preorder(), points.tags)

    @lru_cache(maxsize=1)
    def tell(points: Points, query_x: float, query_y: float, k: int = 1, p: float = 2) -> Story:
        return story(*grow(points), np.array([query_x, query_y]), k, p)

    def told() -> Story:
        return tell(editor.value, **{name: control.value for name, control in question.items()})

    first_tree = grow(first)[0]
    room = steps.surroundings(start, first_tree.trace(start, k or 1, p=p or 2), p or 2)
    view = filling(tree_view(first_tree.preorder(), room), PANEL)
    sliders = query_sliders(start, view)
    question |= sliders
    pointer, stepper = Pointer([*sliders.values()], editor), Stepper(told().last)
    stepper.follow([editor, *question.values()], lambda: told().last)

    def stage(figure: Figure) -> Frame:
        ax, tree_ax = panel_axes(figure, True, False)
        plane.frame(ax, view, axis_names, None)
        pointer.ax = ax

        def scene(points: Points) -> Frame:
            tree, texts = grow(points)
            diagram = Diagram(tree_ax, tree, texts, axis_names)
            boxes = label_tree(ax, diagram.nodes, texts, room)
            steps.draw_planes(ax, boxes)
            diagram.draw_bare()
            pointer.diagrams = [diagram]

            def frame(step: int, query_x: float, query_y: float, k: int = 1, p: float = 2) -> Words:
                moment, words = told().at(step)
                steps.draw_in_plane(ax, boxes, texts, moment)
                steps.draw_in_diagram(diagram, moment)
                return replace(words, legend=words.legend or steps.entries(mid_search=True))

            return frame

        return scene

    controls, rows = (
        {**stepper.controls, **question},
        [stepper.row, [question[key] for key in "kp" if key in question]],
    )
    return Explorer(name, controls, stage, size=PANEL, panels=2, rows=rows, pointer=pointer)


def heap_of(moment: steps.Moment, texts: Mapping[Node, str]) -> Tally:
    """The heap as cards, with the point that would leave next at the front."""
    cards = [Count(texts[node], f"{distance:.4g}") for distance, node in reversed(moment.best)]
    title = f"Heap: {len(cards)} of {moment.k}" + ", farthest first" * (moment.k > 1)
    if (hidden := len(cards) - MOST_CARDS) > 1:
        cards[MOST_CARDS // 2 : -MOST_CARDS // 2] = [Count(f"{hidden} more", "")]
    return Tally(title, cards + [EMPTY] * min(moment.k - len(moment.best), MOST_CARDS - len(cards)))
