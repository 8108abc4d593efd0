"""One query's distances to random points, as the number of dimensions grows."""

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure

from ..plot import style
from ..plot.spread import NEAREST, draw_histogram, frame_histogram
from ..validation import Floats
from .base import Explorer, Frame
from .controls import labelled
from .page import Page

__all__ = ["distances"]

DIMENSIONS = (1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 70, 100, 200, 300, 500, 1000)
SIZES = (10, 30, 100, 300, 1000, 3000, 10_000)


def distances(d: int = 2, N: int = 1000) -> Explorer:
    """The Euclidean distances from a random query to N random points in a cube of d dimensions.

    The controls are `d`, with stops from 1 to 1,000, and `N`, with stops from 10 to 10,000. The points stay
    the same throughout: a larger d gives each of them more coordinates, and a larger N adds more of them.
    """
    controls = {"d": _slider("d", d, DIMENSIONS, "dimensions"), "N": _slider("N", N, SIZES, "points")}
    by_dimension = _measure()

    def stage(figure: Figure) -> Frame:
        page = Page(figure)
        ax = page.axes(48, 70, 680, 230)
        frame_histogram(ax, None)
        page.legend(48, 46, [("the nearest point", NEAREST)])

        def frame(d: int, N: int) -> None:
            lengths = by_dimension[d][:N]
            nearest, farthest = lengths.min(), lengths.max()
            draw_histogram(ax, lengths)
            page.heading(
                f"d = {d:,}, N = {N:,}: the nearest is {nearest / farthest:.0%} as far as the farthest"
            )
            page.write(
                728, 58, f"nearest {nearest:.3g};  farthest {farthest:.3g}", 9.5, style.MUTED, ha="right"
            )

        return frame

    return Explorer("distances", controls, stage, size=(760, 352))


def _slider(name: str, value: int, stops: tuple[int, ...], counted: str) -> widgets.SelectionSlider:
    if value not in stops:
        raise ValueError(f"{name} must be one of the slider's stops, {stops}, not {value!r}.")
    return widgets.SelectionSlider(
        options=stops, value=value, tooltip=f"The number of {counted}", **labelled(name)
    )


def _measure() -> dict[int, Floats]:
    """Every point's distance at each stop. Coordinates are drawn an axis at a time, and never stored."""
    rng, squares, by_dimension = np.random.default_rng(0), np.zeros(SIZES[-1]), {}
    for d in range(1, DIMENSIONS[-1] + 1):
        axis = rng.random(1 + len(squares))  # The query's coordinate comes first.
        squares += (axis[1:] - axis[0]) ** 2
        if d in DIMENSIONS:
            by_dimension[d] = np.sqrt(squares)
    return by_dimension
