"""The unit ball as p changes, and what that does to which point is nearer."""

import math

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..plot import plane, style
from ..plot.metrics import ORIGIN, draw_ball, draw_nearer, inward, nearer_view
from ..plot.style import p_text
from ..search.textbook.text import point_text
from .base import Explorer, Frame
from .controls import p_slider
from .page import Page

__all__ = ["unit_balls"]


def unit_balls(
    origin: ArrayLike = (1, 1), candidates: ArrayLike = ((5, 1), (4, 4)), *, p: float = 2
) -> Explorer:
    """The unit ball, and beside it the ball around `origin` that reaches the nearer of two `candidates`.

    The one control is `p`.
    """
    table, centre = plane.as_plane(candidates, "candidates"), plane.as_query(origin, candidates, "origin")
    if len(table) != 2:
        raise ValueError(f"candidates must be 2 points, not {len(table)}. plot.nearer takes up to 10.")
    start, *texts = (point_text(tuple(point)) for point in (centre, *table))
    if max(map(len, [start, *texts])) > 12:
        start, *texts = "the star", "A", "B"

    def stage(figure: Figure) -> Frame:
        page = Page(figure)
        left, right = page.axes(66, 72, 290, 290), page.axes(444, 72, 290, 290)
        plane.frame(left, plane.view([(-1, -1), (1, 1)]), "xy", "Every point at distance 1")
        for landmark in (1, 2, math.inf):
            draw_ball(left, np.zeros(2), 1, landmark, style.RULE, fill=False, lw=0.8, ls=":", gid="landmark")
        style.mark(left, (0, 0), ORIGIN)
        plane.frame(right, nearer_view(centre, table, 1), "xy", f"Which is nearer to {start}?")
        plane.label_points(right, table, texts, avoid=inward(table, centre))

        def frame(p: float) -> None:
            draw_ball(left, np.zeros(2), 1, p, style.PURPLE, lw=2)
            distances, verdict = draw_nearer(right, centre, table, texts, p)
            both = [f"{text} is {distance:.5g} away" for text, distance in zip(texts, distances, strict=True)]
            page.heading(f"{p_text(p)}: {verdict}", ";  ".join(both))

        return frame

    return Explorer("unit balls", {"p": p_slider(p)}, stage, size=(760, 412))
