"""A search among buckets, as their size, the pruning test and the query change."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..plot import leaves, plane
from ..validation import check_count
from .base import Explorer, Frame, panel_axes
from .controls import StopSlider, choice, query_sliders
from .pointer import Pointer
from .words import Words

__all__ = ["buckets"]

MAX_POINTS = 5000
SIZES = (1, 2, 4, 8, 16, 32, 64, 128, 256)


def buckets(points: ArrayLike, query: ArrayLike, *, names: Sequence[object] | None = None) -> Explorer:
    """The buckets that a search for the nearest point opens.

    The controls are `size` (of a bucket), `test` ("planes" or "boxes"), `query_x` and `query_y`.
    """
    table, start = plane.as_plane(points, "points", MAX_POINTS), plane.as_query(query, points)
    view, axis_names = leaves.view_of(table, start), plane.axis_names(names, points)
    controls = {
        "size": StopSlider(
            "size", 16, SIZES, partial(check_count, name="size"), "The most points in a bucket"
        ),
        "test": choice("test", leaves.TESTS, "planes"),
        **query_sliders(start, view),
    }
    pointer = Pointer([controls["query_x"], controls["query_y"]])

    def stage(figure: Figure, size: int, test: str) -> Frame:
        (ax,), root = panel_axes(figure, True), leaves.grow(table, view, size)
        plane.frame(ax, view, axis_names, None)
        leaves.draw_leaves(ax, root, test)
        pointer.ax = ax

        def frame(query_x: float, query_y: float) -> Words:
            return Words(
                leaves.draw_search(ax, root, np.array([query_x, query_y]), test), legend=leaves.LEGEND
            )

        return frame

    return Explorer("buckets", controls, stage, size=(680, 400), main=["size", "test"], pointer=pointer)
