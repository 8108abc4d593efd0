"""The unit ball as p changes, and what that does to which point is nearer."""

import math

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..plot import plane, style
from ..plot.figure import describe
from ..plot.metrics import ORIGIN, ball_text, draw_ball, draw_nearer, inward, nearer_view
from ..plot.style import p_text
from ..search.textbook.text import point_text
from .base import Explorer, Frame, panel_axes
from .controls import p_slider, query_sliders
from .pointer import Pointer
from .words import Words

__all__ = ["unit_balls"]


def unit_balls(
    origin: ArrayLike = (1, 1), candidates: ArrayLike = ((5, 1), (4, 4)), *, p: float = 2
) -> Explorer:
    """The unit ball, and beside it the ball around `origin` that reaches the nearer of two `candidates`.

    The controls are `p`, and `query_x` and `query_y`, which move the origin.
    """
    table, centre = plane.as_plane(candidates, "candidates"), plane.as_query(origin, candidates, "origin")
    if len(table) != 2:
        raise ValueError(f"candidates must be 2 points, not {len(table)}. plot.nearer takes up to 10.")
    texts = [point_text(tuple(point)) for point in table]
    if max(map(len, texts)) > 12:
        texts = ["A", "B"]
    view = nearer_view(centre, table, 1)
    sliders = query_sliders(centre, view)
    pointer = Pointer([*sliders.values()])

    def stage(figure: Figure) -> Frame:
        left, right = panel_axes(figure, True, True)
        plane.frame(left, plane.view([(-1, -1), (1, 1)]), "xy", "Every point at distance 1")
        for landmark in (1, 2, math.inf):
            draw_ball(left, np.zeros(2), 1, landmark, style.RULE, fill=False, lw=0.8, ls=":", gid="landmark")
        style.mark(left, (0, 0), ORIGIN)
        plane.frame(right, view, "xy", "Which is nearer to the star?")
        plane.label_points(right, table, texts, avoid=inward(table, centre))
        pointer.ax = right

        def frame(p: float, query_x: float, query_y: float) -> Words:
            draw_ball(left, np.zeros(2), 1, p, style.PURPLE, lw=2)
            describe(left, f"The unit ball: {ball_text(p)}.")
            distances, verdict = draw_nearer(right, np.array([query_x, query_y]), table, texts, p)
            both = [f"{text} is {distance:.5g} away" for text, distance in zip(texts, distances, strict=True)]
            return Words(f"{p_text(p)}: {verdict}", status=";  ".join(both))

        return frame

    return Explorer(
        "unit balls", {"p": p_slider(p), **sliders}, stage, size=(360, 360), panels=2, pointer=pointer
    )
