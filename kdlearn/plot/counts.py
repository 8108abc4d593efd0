"""Pictures of amounts: bars, a confusion matrix, and which rows each fold holds out."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, ListedColormap
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from ..validation import as_point, as_points, check_count
from . import plane, style
from .figure import axes_for

__all__ = ["bars", "confusion", "folds"]

MAX_BARS = 64
MAX_CONFUSED_CLASSES = 30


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
    swatches = [style.marker("s", colour, 13) for colour in colours]
    style.legend(ax, list(zip(("stored, to vote", "held out, to score"), swatches, strict=True)))
    return ax
