"""The regression curve under k and weights, with two errors beside it."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..learn.voting import WEIGHTS
from ..plot import plane
from ..plot import regression_curve as curve
from ..plot.style import settings_text
from .base import Explorer, Frame, panel_axes
from .controls import choice, coordinate_slider, k_slider
from .pointer import Pointer
from .scores import FOLDS, held_out_scores, scores
from .words import Words

__all__ = ["regression"]

MAX_POINTS = 1_000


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
    rows, axis_names = curve.as_rows(x, y, limit=MAX_POINTS), plane.axis_names(names)
    if len(rows) < FOLDS:
        raise ValueError(f"Scoring on {FOLDS} folds needs {FOLDS} rows or more, not {len(rows)}.")
    feature, targets = rows[:, :1], rows[:, 1]
    start = curve.as_place(np.sort(feature, axis=0)[len(rows) // 2] if query is None else query)
    box = curve.regression_view(rows, span, start)
    controls = {
        "k": k_slider(k, len(rows)),
        "weights": choice("weights", WEIGHTS, weights),
        "query": coordinate_slider("query", start, box[:, 0]),
    }
    x_digits, y_digits = map(plane.digits_for, rows.T)
    ks = range(1, len(rows) + 1)
    held_out = {
        option: held_out_scores(feature, targets, ks, weights=option, task="regression") for option in WEIGHTS
    }
    # A full bar is the error of always answering with the mean, unless some k does worse than that.
    worst = max(targets.var(), *(max(errors.values()) for errors in held_out.values())) or 1
    pointer = Pointer([controls["query"]])

    def stage(figure: Figure) -> Frame:
        (ax,) = panel_axes(figure, True)
        plane.frame(ax, box, axis_names, None, equal=False)
        curve.draw_rows(ax, rows)
        pointer.ax = ax

        def fitted(k: int, weights: str) -> Frame:
            model = curve.fit(rows, k, weights)
            training = float(np.mean((curve.draw_curve(ax, model, rows) - targets) ** 2))
            errors = scores("Mean squared error", training, held_out[weights].get(k), full=worst, form=".3g")
            description = str(ax.get_label())

            def frame(query: float) -> Words:
                predicted = curve.draw_query(ax, model, rows, query, description)
                answer = f"at {query:.{x_digits + 2}g}, the prediction is {predicted:.{y_digits}g}"
                legend = curve.legend_entries(with_query=True)
                return Words(settings_text(k, weights=weights), status=answer, tally=errors, legend=legend)

            return frame

        return fitted

    return Explorer("regression", controls, stage, size=(540, 380), main=["k", "weights"], pointer=pointer)
