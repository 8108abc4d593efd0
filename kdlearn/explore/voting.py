"""One vote, with the query, k and p in the learner's hands."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..plot import plane, style
from ..plot.scatter import draw_vote, outcome
from ..plot.style import settings_text
from .base import Explorer, Frame, filling, panel_axes
from .controls import k_slider, p_slider, query_sliders
from .editing import Editor, Points
from .pointer import Pointer
from .words import Count, Tally, Words

__all__ = ["vote"]

PANEL = 500, 400


def vote(
    X: ArrayLike,
    y: ArrayLike,
    query: ArrayLike | None = None,
    k: int = 3,
    *,
    p: float = 2,
    names: Sequence[object] | None = None,
) -> Explorer:
    """The neighbours of a query, the ball through the farthest of them, and the tally.

    The controls are `k`, `p`, `query_x`, `query_y` and `new_class`. Without a `query`, it starts amid the
    points.
    """
    table, axis_names = plane.as_plane(X), plane.axis_names(names, X)
    classes = plane.as_classes(y, len(table))
    if query is None:
        decimals = 1 - np.floor(np.log10(np.ptp(plane.view(table), axis=0).max() / 3))
        query = table.mean(axis=0).round(int(decimals))
    start = plane.as_query(query, X)
    box = filling(plane.view(np.vstack([table, start]), margin=0.35 if len(table) < 15 else 0.1), PANEL)
    sliders = query_sliders(start, box)
    controls = {"k": k_slider(k, len(table)), "p": p_slider(p), **sliders}
    editor = Editor(Points(table, classes.codes.tolist()), plane.MAX_POINTS, controls["k"], classes)
    pointer = Pointer([*sliders.values()], editor)

    def stage(figure: Figure) -> Frame:
        (ax,) = panel_axes(figure, True)
        plane.frame(ax, box, axis_names, None)
        pointer.ax = ax

        def frame(points: Points, k: int, p: float, query_x: float, query_y: float) -> Words:
            here = np.array([query_x, query_y])
            tally, winner = draw_vote(ax, points.table, classes.recoded(points.tags), here, k, p)
            counts = [
                Count(style.shorten(name), str(votes), votes / k, look)
                for (name, look), votes in zip(classes.entries(), tally, strict=True)
            ]
            heading = f"{settings_text(k, p, always_p=True)}: {outcome(classes, tally, winner)}"
            return Words(heading, tally=Tally("Votes", counts))

        return frame

    return Explorer("one vote", controls, stage, size=PANEL, main=["k", "p"], pointer=pointer)
