"""One query's distances to random points, as the number of dimensions grows."""

from functools import lru_cache

import numpy as np
from matplotlib.figure import Figure

from ..plot.dimensions import NEAREST, draw_histogram, frame_histogram
from ..validation import Floats, check_count
from .base import Explorer, Frame, panel_axes
from .controls import StopSlider
from .words import Words

__all__ = ["distances"]

DIMENSIONS = (1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 70, 100, 200, 300, 500, 1000)
SIZES = (10, 30, 100, 300, 1000, 3000, 10_000)


def distances(d: int = 2, N: int = 1000) -> Explorer:
    """The Euclidean distances from a random query to N random points in a cube of d dimensions.

    The controls are `d`, up to 1,000, and `N`, up to 10,000. The points stay the same throughout:
    a larger d gives each of them more coordinates, and a larger N adds more of them.
    """
    controls = {"d": _slider("d", d, DIMENSIONS, "dimensions"), "N": _slider("N", N, SIZES, "points")}

    def stage(figure: Figure) -> Frame:
        (ax,) = panel_axes(figure, True)
        frame_histogram(ax, None)

        def frame(d: int, N: int) -> Words:
            lengths = _measure(d)[:N]
            nearest, farthest = lengths.min(), lengths.max()
            draw_histogram(ax, lengths)
            heading = f"d = {d:,}, N = {N:,}: the nearest is {nearest / farthest:.0%} as far as the farthest"
            status = f"nearest {nearest:.3g};  farthest {farthest:.3g}"
            return Words(heading, status=status, legend=[("the nearest point", NEAREST)])

        return frame

    return Explorer("distances", controls, stage, size=(680, 300), main=["d", "N"])


def _slider(name: str, value: int, stops: tuple[int, ...], counted: str) -> StopSlider:
    def check(count: int) -> int:
        if check_count(count, name) > stops[-1]:
            raise ValueError(f"This explorer takes {name} up to {stops[-1]:,}, not {count:,}.")
        return int(count)

    return StopSlider(name, value, stops, check, f"The number of {counted}")


@lru_cache(maxsize=2 * len(DIMENSIONS))
def _measure(d: int) -> Floats:
    """Every point's distance. Coordinates are drawn an axis at a time, and never stored."""
    rng, squares = np.random.default_rng(0), np.zeros(SIZES[-1])
    for _ in range(d):
        axis = rng.random(1 + len(squares))  # The query's coordinate comes first.
        squares += (axis[1:] - axis[0]) ** 2
    return np.sqrt(squares)
