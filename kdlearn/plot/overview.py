"""Pictures that suit any table, whatever its size and whether its target is classes or numbers."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ..learn.targets import as_column, as_values, encode_labels
from ..validation import Rows, as_points
from . import plane, style
from .figure import axes_for, panels

__all__ = ["against_target", "predictions"]

MOST_FEATURES = 12
MOST_ROWS = 2000


def against_target(
    X: ArrayLike,
    y: ArrayLike,
    *,
    names: Sequence[object] | None = None,
    target: object = "target",
    classes: bool = True,
) -> list[Axes]:
    """A panel for each feature, with the target up the side, in a figure of their own.

    Each class has a strip, or with `classes=False` the target is a number. Of a large table it shows the
    first 12 features, the 10 commonest classes and a sample of 2,000 rows, and says so above the panels.
    """
    table = as_points(X, "X")
    column, texts = as_column(y, len(table)), plane.axis_names(names, X, table.shape[1])
    shown = min(len(texts), MOST_FEATURES)
    parts = [(shown, len(texts), "features")]
    if classes:
        labels, codes = encode_labels(column)
        common = np.sort(np.argsort(-np.bincount(codes), kind="stable")[: len(style.COLOURS)])
        rows = _sample(np.flatnonzero(np.isin(codes, common)))
        strips = np.searchsorted(common, codes[rows])
        # A little scatter up and down keeps equal values from hiding one another.
        heights = strips + np.random.default_rng(0).uniform(-0.27, 0.27, len(rows))
        looks = style.class_looks(labels[common], 0.8 * plane.marker_size(len(rows)))
        parts.append((len(common), len(labels), "classes"))
    else:
        rows = _sample(np.arange(len(table)))
        strips, heights = np.zeros_like(rows), as_values(column)[rows]
        looks = [style.marker("o", style.BLUE, 0.8 * plane.marker_size(len(rows)), alpha=0.7)]
    parts.append((len(rows), len(table), "rows"))

    across = min(shown, 3 if shown in (5, 6, 9) else 4)
    size = (min(4.5, 8.4 / across), 0.9 + 0.22 * max(4, len(looks)) if classes else 2.1)
    axes = panels(shown, columns=across, size=size, sharey=True)
    for feature, ax in enumerate(axes):
        points = np.column_stack([table[rows, feature], heights])
        sides = [style.shorten(texts[feature], int(11 * size[0])), style.shorten(target, 22)]
        sides[1] *= feature % across == 0
        plane.frame(ax, plane.view(points, equal=False, margin=0.07), sides, None, equal=False)
        ax.locator_params(axis="x", nbins=3)
        for strip, look in enumerate(looks):
            style.mark(ax, points[strips == strip], look, gid=f"strip {strip}")
        if classes:
            ticks = [style.shorten(label, 16) for label in labels[common]]
            ax.set_yticks(range(len(common)), ticks, **style.text_style(9))
            ax.set_ylim(len(common) - 0.4, -0.6)
    if cuts := [f"{part:,} of {whole:,} {what}" for part, whole, what in parts if part < whole]:
        axes[0].figure.suptitle(f"Showing {', '.join(cuts)}", **style.text_style(9, style.MUTED))
    return axes


def predictions(
    true: ArrayLike,
    predicted: ArrayLike,
    *,
    name: object = "value",
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Each prediction against its true value, with the diagonal on which perfect ones would lie.

    Of more than 2,000 it shows a sample, and says so.
    """
    table = plane.side_by_side(true=true, predicted=predicted)
    rows = table[_sample(np.arange(len(table)))]
    if len(rows) < len(table):
        sample = f"Showing {len(rows):,} of {len(table):,} rows"
        title = f"{title}\n{sample}" if title else sample
    box = plane.view([(rows.min(),) * 2, (rows.max(),) * 2], margin=0.06)
    diagonal = {"color": style.MUTED, "lw": 1, "ls": "--"}

    ax = axes_for(ax, (5.6, 3.9))
    plane.frame(ax, box, [f"{kind} {style.shorten(name)}" for kind in ("true", "predicted")], title)
    style.mark(ax, box, diagonal, gid="diagonal", zorder=2)
    style.mark(ax, rows, style.marker("o", style.BLUE, plane.marker_size(len(rows))), gid="points")
    style.legend(ax, [("exactly right", diagonal)])
    return ax


def _sample(rows: Rows) -> Rows:
    return np.sort(np.random.default_rng(0).permutation(rows)[:MOST_ROWS])
