"""One vote, with the query, k and p in the learner's hands."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..plot import plane, style
from ..plot.scatter import draw_vote, outcome
from ..plot.style import settings_text
from .base import Explorer, Frame
from .controls import k_slider, p_slider, query_sliders
from .page import Page

__all__ = ["vote"]

PLANE_SIZE = 440, 340
TALLY_LEFT, BAR_WIDTH = 548, 165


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

    The controls are `k`, `p`, `query_x` and `query_y`. The query starts amid the points if none is given.
    """
    table, axis_names = plane.as_plane(X), plane.axis_names(names, X)
    classes = plane.as_classes(y, len(table))
    if query is None:
        decimals = 1 - np.floor(np.log10(np.ptp(plane.view(table), axis=0).max() / 3))
        query = table.mean(axis=0).round(int(decimals))
    start = plane.as_query(query, X)
    box = plane.view(np.vstack([table, start]), margin=0.35 if len(table) < 50 else 0.08)
    # Widen the box to the shape of its place on the page, to leave the ball more room.
    half = (np.ptp(box, axis=0) / PLANE_SIZE).max() * np.array(PLANE_SIZE) / 2
    box = box.mean(axis=0) + np.array([-half, half])
    controls = {"k": k_slider(k, len(table)), "p": p_slider(p), **query_sliders(start, box)}

    def stage(figure: Figure) -> Frame:
        page = Page(figure)
        ax = page.axes(68, 48, *PLANE_SIZE)
        plane.frame(ax, box, axis_names, None)
        page.write(TALLY_LEFT - 10, 62, "Votes", 10, style.MUTED)
        tops = 88 + min(52, 325 / len(classes.names)) * np.arange(len(classes.names))
        for top, (name, look) in zip(tops, classes.entries(), strict=True):
            style.mark(page.ax, (TALLY_LEFT - 4, top - 4), look)
            page.write(TALLY_LEFT + 8, top, style.shorten(name, 22))
            page.box(TALLY_LEFT + 8, top + 6, BAR_WIDTH, 11, style.FAINT)

        def frame(k: int, p: float, query_x: float, query_y: float) -> None:
            tally, winner = draw_vote(ax, table, classes, np.array([query_x, query_y]), k, p)
            page.heading(f"{settings_text(k, p, always_p=True)}: {outcome(classes, tally, winner)}")
            for top, votes, look in zip(tops, tally, classes.looks, strict=True):
                page.box(TALLY_LEFT + 8, top + 6, BAR_WIDTH * votes / k, 11, look["mfc"])
                page.write(TALLY_LEFT + 8 + BAR_WIDTH, top, f"{votes}", ha="right", gid="votes")

        return frame

    return Explorer("one vote", controls, stage, size=(760, 440))
