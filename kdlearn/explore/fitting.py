"""The regression curve under k and weights, with two errors beside it."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..learn.selection import select_k
from ..learn.voting import WEIGHTS
from ..plot import fits, plane, style
from ..validation import Floats
from .base import Explorer, Frame
from .controls import choice, k_slider, query_sliders
from .page import Page

__all__ = ["regression"]

MAX_POINTS, FOLDS = 1_000, 5
SIDE, BAR_WIDTH = 572, 170


def regression(
    x: ArrayLike,
    y: ArrayLike,
    k: int = 5,
    *,
    weights: str = "uniform",
    query: float | None = None,
    span: tuple[float, float] | None = None,
    names: Sequence[object] | None = None,
) -> Explorer:
    """What `KNNRegressor` predicts from one feature, and its training and cross-validated error.

    The controls are `k`, `weights` and `query`, a value of x that starts at a middling row if none is given.
    `span` is a lowest and a highest x to keep in view. The errors are mean squared errors, and the folds are
    those of `select_k`.
    """
    rows, axis_names = fits.as_rows(x, y, limit=MAX_POINTS), plane.axis_names(names)
    if len(rows) < FOLDS:
        raise ValueError(f"Scoring on {FOLDS} folds needs {FOLDS} rows or more, not {len(rows)}.")
    feature, targets = rows[:, :1], rows[:, 1]
    start = fits.as_place(np.sort(feature, axis=0)[len(rows) // 2] if query is None else query)
    box = fits.regression_view(rows, span, start)
    controls = {
        "k": k_slider(k, len(rows)),
        "weights": choice("weights", WEIGHTS, weights),
        "query": query_sliders(np.array([start, targets[0]]), box)["query_x"],
    }
    controls["k"].layout.width = "760px"  # Long, so that a mouse can tell k = 1 from k = 3.
    controls["query"].description, controls["query"].layout.width = "query", "500px"
    ks = range(1, len(rows) - math.ceil(len(rows) / FOLDS) + 1)

    @cache
    def held_out_errors(weights: str) -> Floats:
        return select_k(feature, targets, ks=ks, cv=FOLDS, weights=weights, task="regression").scores

    # A full bar is the error of always answering with the mean, unless some k does worse than that.
    worst = max(targets.var(), *(held_out_errors(choice).max() for choice in WEIGHTS)) or 1

    def stage(figure: Figure) -> Frame:
        page = Page(figure)
        ax = page.axes(68, 44, 480, 320)
        plane.frame(ax, box, axis_names, None, equal=False)
        fits.draw_rows(ax, rows)
        page.legend(SIDE - 4, 226, fits.legend_entries(with_query=True))
        page.write(SIDE, 58, "Mean squared error", 10, style.MUTED)
        for top, name in ((88, "training rows"), (144, "cross-validated")):
            page.write(SIDE, top, name)
            page.box(SIDE, top + 9, BAR_WIDTH, 11, style.FAINT)

        def frame(k: int, weights: str, query: float) -> None:
            model = fits.fit(rows, k, weights)
            at_rows = fits.draw_curve(ax, model, rows)
            predicted = fits.draw_query(ax, model, rows, query)
            page.heading(fits.settings_text(k, weights), f"at {query:.6g}, the prediction is {predicted:.4g}")
            errors = np.mean((at_rows - targets) ** 2), held_out_errors(weights)[k - 1] if k in ks else None
            for top, error, colour in zip((88, 144), errors, (style.RULE, style.INK), strict=True):
                if error is None:
                    page.write(SIDE, top + 38, "k is too large for the folds", 8.5, style.MUTED)
                else:
                    page.box(SIDE, top + 9, BAR_WIDTH * min(error / worst, 1), 11, colour)
                    page.write(SIDE + BAR_WIDTH, top, f"{error:.3g}", 11, ha="right", gid="error")

        return frame

    return Explorer("regression", controls, stage, size=(760, 416))
