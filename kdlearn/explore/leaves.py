"""A search among buckets, as their size, the pruning test and the query change."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..plot import leaves, plane
from ..validation import check_count
from .base import Explorer, Frame
from .controls import StopSlider, choice, query_sliders
from .page import Page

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

    def stage(figure: Figure, size: int, test: str) -> Frame:
        page, root = Page(figure), leaves.grow(table, view, size)
        ax = page.axes(66, 46, 670, 298)
        plane.frame(ax, view, axis_names, None)
        leaves.draw_leaves(ax, root, test)
        page.legend(66, 402, leaves.LEGEND, columns=4)

        def frame(query_x: float, query_y: float) -> None:
            page.heading(leaves.draw_search(ax, root, np.array([query_x, query_y]), test))

        return frame

    return Explorer("buckets", controls, stage, size=(760, 432))
