"""Line charts."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter, PercentFormatter
from numpy.typing import ArrayLike, NDArray

from . import style
from .figure import axes_for

if TYPE_CHECKING:
    from ..learn.selection import KSelection

__all__ = ["curves", "k_scores"]


def curves(
    x: ArrayLike,
    lines: Mapping[Any, ArrayLike],
    xlabel: str = "x",
    ylabel: str = "y",
    *,
    logx: bool = False,
    logy: bool = False,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """A line for each entry of `lines`, which maps a name to its values at each `x`. NaN leaves a gap."""
    if not isinstance(lines, Mapping):
        raise TypeError('lines must be a dict from each name to its values, like {"errors": [3, 2, 4]}.')
    if not 1 <= len(lines) <= len(style.COLOURS):
        raise ValueError(f"One chart holds from 1 to {len(style.COLOURS)} lines, not {len(lines)}.")
    xs = np.asarray(x, dtype=float)
    series = {name: np.asarray(values, dtype=float) for name, values in lines.items()}
    for name, ys in series.items():
        if xs.ndim != 1 or ys.shape != xs.shape:
            raise ValueError(
                f"{name!r} needs one value for each x, but has shape {ys.shape}, and x {xs.shape}."
            )

    ax = axes_for(ax, (7 if len(lines) > 1 else 5.6, 3.5))
    _draw_lines(ax, xs, series, xlabel, ylabel, title, logx, logy)
    style.legend(ax, _line_entries(series, len(xs)) if len(series) > 1 else [])
    return ax


def k_scores(
    result: KSelection,
    *,
    training: ArrayLike | None = None,
    logx: bool = False,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The cross-validated score of each k from `select_k`, with the best one ringed.

    `training` adds a second line: the score of each k on the rows that the model was fitted to.
    """
    if not hasattr(result, "best_k"):
        raise TypeError(f"k_scores draws the result of select_k(X, y), not a {type(result).__name__}.")
    order = np.argsort(result.ks)
    ks, scores = np.asarray(result.ks)[order], np.asarray(result.scores)[order]
    lines = {"cross-validated": scores}
    if training is not None:
        if np.shape(training) != ks.shape:
            raise ValueError(f"training needs {len(ks)} scores, one for each k, not {np.size(training)}.")
        lines["on the training rows"] = np.asarray(training)[order]
    measure = "accuracy" if result.task == "classification" else "mean squared error"
    ax = axes_for(ax, (7, 3.5))
    _draw_lines(ax, ks, lines, "k, the number of neighbours", measure, title, logx)
    if result.task == "classification":
        ax.yaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))
        ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0 if np.ptp(ax.get_ylim()) > 0.06 else 1))
    ring = style.marker("o", "none", 12, mec=style.INK, mew=1.3)
    style.mark(ax, (result.best_k, scores[ks == result.best_k][0]), ring, gid="best", clip_on=False)
    style.legend(ax, [*_line_entries(lines, len(ks)), (f"best: k = {result.best_k}", ring)])
    return ax


def _draw_lines(
    ax: Axes,
    xs: NDArray[Any],
    series: Mapping[Any, ArrayLike],
    xlabel: str,
    ylabel: str,
    title: str | None,
    logx: bool,
    logy: bool = False,
) -> None:
    style.dress(ax, xlabel, ylabel, title)
    ax.grid(axis="y", color=style.FAINT, linewidth=0.8)
    ax.set_axisbelow(True)
    for name, look in _line_entries(series, len(xs)):
        ax.plot(xs, series[name], **look)
    if logx:
        ax.set_xscale("log")
        _plain_log_ticks(ax.xaxis)
    else:
        ax.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=not (xs % 1).any()))
    if logy:
        ax.set_yscale("log")
        _plain_log_ticks(ax.yaxis)


def _line_entries(names: Iterable[Any], length: int) -> list[tuple[Any, dict[str, Any]]]:
    return [
        (
            name,
            style.marker(style.MARKERS[slot] if length <= 40 else "", style.COLOURS[slot], 5.5)
            | style.line(slot),
        )
        for slot, name in enumerate(names)
    ]


def _plain_log_ticks(axis: Axis) -> None:
    low, high = axis.get_view_interval()
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 300 * low else (1,)))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.7g}"))
    axis.set_minor_formatter(NullFormatter())
