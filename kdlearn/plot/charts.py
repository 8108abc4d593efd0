"""Charts of scores and amounts: lines, bars, a confusion matrix, and the rows that each fold holds out."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import LinearSegmentedColormap, ListedColormap
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter, PercentFormatter
from numpy.typing import ArrayLike, NDArray

from ..validation import as_point, as_points, check_count
from . import plane, style
from .figure import axes_for, describe

if TYPE_CHECKING:
    from ..learn.selection import KSelection

__all__ = ["bars", "confusion", "curves", "folds", "k_scores"]

MAX_BARS = 64
MAX_CONFUSED_CLASSES = 30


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
    describe(ax, ax.get_label(), f"The best k is {result.best_k}")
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
    describe(ax, "A line chart", *(_line_text(name, xs, np.asarray(ys)) for name, ys in series.items()))
    if logx:
        ax.set_xscale("log")
        _plain_log_ticks(ax.xaxis)
    else:
        ax.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=not (xs % 1).any()))
    if logy:
        ax.set_yscale("log")
        _plain_log_ticks(ax.yaxis)


def _line_text(name: object, xs: NDArray[Any], ys: NDArray[Any]) -> str:
    """Where a line starts and ends, and any higher or lower point between."""
    xs, ys = xs[np.isfinite(ys)], ys[np.isfinite(ys)]
    if not len(ys):
        return f"{name} has no values."
    text = f"{name} runs from {ys[0]:.4g} at {xs[0]:g} to {ys[-1]:.4g} at {xs[-1]:g}"
    for word, at in (("highest", ys.argmax()), ("lowest", ys.argmin())):
        if ys[at] not in (ys[0], ys[-1]):
            text += f", and is {word}, {ys[at]:.4g}, at {xs[at]:g}"
    return f"{text}."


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


def bars(
    labels: Sequence[object],
    values: ArrayLike,
    xlabel: str = "",
    *,
    ylabel: str = "",
    form: str = "g",
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """A bar for each label, with its value written at the end in the format `form`, such as ".0%"."""
    lengths = as_point(values, "values")
    plane.check_size(len(lengths), MAX_BARS, "bars")
    texts, places = plane.as_labels(labels, len(lengths)), np.arange(len(lengths))

    ax = axes_for(ax, (5.6, 0.9 + 0.26 * len(lengths)))
    style.dress(ax, xlabel, ylabel, title)
    drawn = ax.barh(places, lengths, height=0.7, color=style.BLUE)
    ax.bar_label(drawn, [format(length, form) for length in lengths], padding=3, **style.text_style(9))
    ax.set_yticks(places, texts, **style.text_style(9))
    ax.set(ylim=(len(lengths) - 0.4, -0.6), xticks=[], xmargin=0.2)
    ax.spines["bottom"].set_visible(False)
    amounts = (f"{text}, {length:{form}}" for text, length in zip(texts, lengths, strict=True))
    describe(ax, f"A bar chart: {plane.listed(amounts, 15)}.")
    return ax


def confusion(
    counts: ArrayLike, classes: Sequence[object], *, title: str | None = None, ax: Axes | None = None
) -> Axes:
    """A confusion matrix: a row for each true class, and a column for each predicted class."""
    table = as_points(counts, "counts")
    if table.shape != (len(classes), len(classes)):
        raise ValueError(
            f"counts needs a row and a column for each of {len(classes)} classes, not {table.shape}."
        )
    plane.check_size(len(table), MAX_CONFUSED_CLASSES, "classes")
    texts, places = [style.shorten(name, 20) for name in classes], np.arange(len(table))

    side = min(8.5, 2.3 + 0.42 * len(table))
    ax = axes_for(ax, (side + 0.5, side - 0.2))
    style.dress(ax, "predicted class", "true class", title)
    shades = LinearSegmentedColormap.from_list("counts", ["#f7f9fa", style.BLUE])
    edges = np.arange(len(table) + 1) - 0.5
    ax.pcolormesh(edges, edges, table, cmap=shades, vmin=0, edgecolors="white", lw=1.5)
    for (true, predicted), count in np.ndenumerate(table):
        colour = "white" if count > 0.65 * table.max() else style.INK if count else style.MUTED
        style.write(ax, predicted, true, f"{count:.0f}", 11 if len(table) < 6 else 8, colour, ha="center")
    upright = len(table) * max(map(len, texts)) <= 30
    ax.set_xticks(places, texts, rotation=0 if upright else 90, **style.text_style(9))
    ax.set_yticks(places, texts, **style.text_style(9))
    ax.set(aspect="equal", ylim=(edges[-1], edges[0]))
    ax.tick_params(length=0)
    wrong = [
        f"{n:.0f} of {texts[true]} taken for {texts[said]}"
        for (true, said), n in np.ndenumerate(table)
        if n and true != said
    ]
    describe(
        ax,
        f"A confusion matrix, with {np.trace(table):.0f} of {table.sum():.0f} right. Mistakes: "
        f"{plane.listed(wrong) or 'none'}.",
    )
    ax.spines[:].set_visible(False)
    return ax


def folds(
    held_out: Sequence[ArrayLike], row_count: int, *, title: str | None = None, ax: Axes | None = None
) -> Axes:
    """A strip for each round of cross-validation, marking the rows that it holds out."""
    plane.check_size(len(held_out), MAX_BARS, "folds")
    plane.check_size(check_count(row_count, "row_count"), 500, "rows")
    marked = np.array([np.isin(np.arange(row_count), rows) for rows in held_out])
    colours = [style.tint(style.BLUE, 0.2), style.RED]

    ax = axes_for(ax, (7.5, 0.9 + 0.3 * len(marked)))
    style.dress(ax, "row", "round", title)
    across, down = np.arange(row_count + 1) - 0.5, np.arange(len(marked) + 1) + 0.5
    paint = {"vmin": 0, "vmax": 1, "edgecolors": "white", "lw": min(1.5, 40 / row_count)}
    ax.pcolormesh(across, down, marked, cmap=ListedColormap(colours), **paint)  # type: ignore[arg-type]
    ax.set(yticks=down[:-1] + 0.5, ylim=(down[-1], down[0]))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    ax.spines[:].set_visible(False)
    sizes = " or ".join(map(str, np.unique(marked.sum(axis=1))))
    describe(ax, f"A strip for each of {len(marked)} rounds. Each holds out {sizes} of the {row_count} rows")
    swatches = [style.marker("s", colour, 13) for colour in colours]
    style.legend(ax, list(zip(("stored, to vote", "held out, to score"), swatches, strict=True)))
    return ax
