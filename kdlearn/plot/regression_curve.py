"""The curve that the neighbours make when they predict a number from one feature."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from ..validation import Floats, as_point, check_k
from . import plane, style
from .figure import axes_for, describe
from .style import settings_text

if TYPE_CHECKING:
    from ..learn.regressor import KNNRegressor

__all__ = ["regression"]

MAX_POINTS = 2_000
CURVE_STEPS = 600
CURVE = {"color": style.RED, "lw": 1.3, "zorder": 6}


def regression(
    x: ArrayLike,
    y: ArrayLike,
    k: int = 5,
    *,
    weights: str = "uniform",
    query: float | None = None,
    span: tuple[float, float] | None = None,
    names: Sequence[object] | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The targets `y` against one feature `x`, and what `KNNRegressor` predicts at every x.

    `query` is a value of x whose neighbours and prediction are marked. `span` is a lowest and a highest x
    to keep in view, and may lie beyond the data.
    """
    rows, names = as_rows(x, y), plane.axis_names(names)
    place = None if query is None else as_place(query)
    box, model = regression_view(rows, span, place), fit(rows, k, weights)

    ax = axes_for(ax, (7, 3.6))
    plane.frame(ax, box, names, settings_text(k, weights=weights) if title is None else title, equal=False)
    draw_rows(ax, rows)
    draw_curve(ax, model, rows)
    if place is not None:
        draw_query(ax, model, rows, place, str(ax.get_label()))
    style.legend(ax, legend_entries(with_query=place is not None))
    return ax


def as_rows(x: ArrayLike, y: ArrayLike, limit: int = MAX_POINTS) -> Floats:
    """The feature and the target, side by side."""
    return plane.as_plane(plane.side_by_side(x=x, y=y), "x", limit)


def as_place(query: ArrayLike) -> float:
    """One value of the feature."""
    if np.size(query) != 1:
        raise ValueError(f"query must be one value of x, not {np.size(query)}.")
    return float(as_point(np.ravel(query), "query")[0])


def regression_view(rows: Floats, span: ArrayLike | None, query: float | None) -> Floats:
    """A box that holds the rows, the span and the query."""
    extras = [*([] if span is None else as_point(span, "span")), *([] if query is None else [query])]
    return plane.view([*rows, *((x, rows[0, 1]) for x in extras)], equal=False, margin=0.06)


def fit(rows: Floats, k: int, weights: str) -> KNNRegressor:
    """A regressor of the second column on the first, which never waits for the compiler."""
    from ..learn.regressor import KNNRegressor  # Pictures of trees start sooner without scikit-learn.

    return KNNRegressor(check_k(k, len(rows)), weights=weights, algorithm="brute").fit(
        rows[:, :1], rows[:, 1]
    )


def draw_rows(ax: Axes, rows: Floats) -> None:
    """The training rows, pale enough for the curve to show over them."""
    style.mark(ax, rows, _row_look(plane.marker_size(len(rows))), gid="rows")


def draw_curve(ax: Axes, model: KNNRegressor, rows: Floats) -> Floats:
    """Draw the prediction from one side of the Axes to the other. Return its value at each row."""
    # With distance weights the curve has a narrow spike at each row, which a grid alone would miss.
    across = np.union1d(np.linspace(*ax.get_xlim(), CURVE_STEPS), rows[:, 0])
    heights = model.predict(across[:, None])
    style.mark(ax, np.column_stack([across, heights]), CURVE, gid="curve")
    describe(
        ax,
        f"{plane.counted(len(rows), 'row')}, and the curve that they predict. "
        f"It runs from {heights[0]:.3g} on the left to "
        f"{heights[-1]:.3g} on the right, and stays between {heights.min():.3g} and {heights.max():.3g}.",
    )
    return heights[np.searchsorted(across, rows[:, 0])]


def draw_query(ax: Axes, model: KNNRegressor, rows: Floats, query: float, curve: str) -> float:
    """Mark the query's neighbours and return its prediction. `curve` is the description so far."""
    (distances,), (neighbours,) = model.kneighbors([[query]])
    predicted = float(model.predict([[query]])[0])
    left, right = np.clip([query - distances[-1], query + distances[-1]], *ax.get_xlim())
    bottom, top = ax.get_ylim()
    # Translucent, because an explorer lays it over the rows.
    band = Rectangle((left, bottom), right - left, top - bottom, fc=style.RULE, alpha=0.2, lw=0, gid="band")
    ax.add_artist(band)
    style.mark(
        ax, rows[neighbours], _neighbour_look(plane.marker_size(len(rows))), gid="neighbours", zorder=5
    )
    style.mark(ax, (query, predicted), plane.QUERY, gid="query")
    describe(ax, f"{curve} At the query, {query:.6g}, it is {predicted:.4g}.")
    return predicted


def legend_entries(*, with_query: bool) -> list[tuple[object, Any]]:
    """What the marks mean."""
    marked = [("the query's neighbours", _neighbour_look(7)), ("the query's prediction", plane.QUERY)]
    return [("training rows", _row_look(7)), ("prediction", CURVE), *marked * with_query]


def _row_look(size: float) -> dict[str, Any]:
    return style.marker("o", style.tint(style.BLUE, 0.45), size)


def _neighbour_look(size: float) -> dict[str, Any]:
    return style.marker("o", style.BLUE, size, mec=style.INK)
