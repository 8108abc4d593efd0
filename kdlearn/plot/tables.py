"""Ways to look at a table of more than two features, and at the predictions made from it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from ..learn.targets import as_column, as_values, encode_labels
from ..validation import Floats, Rows, as_point, as_points, check_width
from . import plane, style
from .figure import axes_for, describe, panels

__all__ = ["against_target", "pairs", "points_3d", "predictions", "profiles"]

MAX_PAIRED_FEATURES = 6
MAX_PROFILED_FEATURES = 30
MOST_FEATURES = 12
MOST_ROWS = 2000


def pairs(X: ArrayLike, y: ArrayLike, *, names: Sequence[object] | None = None) -> list[Axes]:
    """A panel for every pair of features, in a figure of their own. Each axis has its own scale."""
    table = _as_table(X, 2, MAX_PAIRED_FEATURES)
    side = table.shape[1] - 1
    texts, classes = plane.axis_names(names, X, side + 1), plane.as_classes(y, len(table))
    size = min(3.5, 7.6 / side)
    grid = panels(side * side, columns=side, size=(size, size * 0.9), sharex="col", sharey="row")
    drawn = []
    for position, ax in enumerate(grid):
        row, across = divmod(position, side)
        if across > row:
            ax.remove()
            continue
        shown = table[:, [across, row + 1]]
        outer = [texts[across] if row == side - 1 else "", texts[row + 1] if across == 0 else ""]
        outer = [style.shorten(text, int(11 * size)) for text in outer]
        plane.frame(ax, plane.view(shown, equal=False, margin=0.06), outer, None, equal=False)
        ax.locator_params(nbins=5)
        classes.draw(ax, shown)
        describe(ax, f"{texts[row + 1]} against {texts[across]}: {classes.summary(shown)}.")
        drawn.append(ax)
    style.legend(drawn[0], classes.entries(), loc="upper left", bbox_to_anchor=(1.05, 1))
    if side > 1 and (key := drawn[0].get_legend()):
        key.set_in_layout(False)  # It stands in the empty corner.
    return drawn


def points_3d(
    X: ArrayLike, y: ArrayLike, *, names: Sequence[object] | None = None, turn: float = -60
) -> Axes:
    """Three features in perspective, in a figure of their own. `turn` moves the viewer round, in degrees."""
    table = _as_table(X, 3, 3)
    texts, classes = plane.axis_names(names, X, 3), plane.as_classes(y, len(table))
    flat = axes_for(None, (6.8, 4.6))
    ax: Any = flat.figure.add_subplot(projection="3d", elev=18, azim=turn, facecolor="white")
    flat.remove()
    for code, look in enumerate(classes.looks):
        ax.plot(*table[classes.codes == code].T, **look)
    for axis, text in zip((ax.xaxis, ax.yaxis, ax.zaxis), texts, strict=True):
        axis.set_label_text(text, **style.text_style())
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        axis.set_pane_color(style.tint(style.FAINT, 0.4))
    ax.tick_params(labelcolor=style.MUTED, labelsize=9)
    style.legend(ax, classes.entries(), loc="upper left", bbox_to_anchor=(1.08, 0.9))
    describe(ax, f"Points in three dimensions ({', '.join(texts)}): {classes.summary(table)}.")
    return ax


def profiles(
    X: ArrayLike,
    y: ArrayLike,
    query: ArrayLike,
    rows: ArrayLike,
    *,
    names: Sequence[object] | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """A query and some `rows` of `X`, such as its neighbours, as lines across all the features.

    Each line shows the row's value minus the query's, so the query itself is the level line at zero.
    """
    table, centre = _as_table(X, 1, MAX_PROFILED_FEATURES), as_point(query, "query")
    check_width(centre, "query", table.shape[1], "X")
    texts, classes = plane.axis_names(names, X, len(centre)), plane.as_classes(y, len(table))
    chosen, places = np.asarray(rows).ravel(), np.arange(len(centre))
    looks = [
        look | style.line(0) | {"color": look["mfc"], "lw": 1} for look in style.class_looks(classes.names, 7)
    ]

    ax = axes_for(ax, (6.4, 3.2))
    style.dress(ax, "", "difference from the query", title)
    for row in chosen:
        ax.plot(places, table[row] - centre, **looks[classes.codes[row]], gid=f"row {row}")
    level: dict[str, Any] = plane.QUERY | {"ls": "-", "color": style.INK, "ms": 12}
    ax.plot(places, np.zeros(len(places)), **level)
    few = len(places) <= 4
    ticks = [style.shorten(text, 24).replace(" ", "\n" if few else " ") for text in texts]
    slant: dict[str, Any] = {} if few else {"rotation": 30, "ha": "right", "rotation_mode": "anchor"}
    ax.set_xticks(places, ticks, **slant, **style.text_style(9))
    style.legend(ax, [*zip(classes.names, looks, strict=True), ("query", level)])
    gaps = np.abs(table[chosen] - centre)
    lines = (
        f"row {row}, {classes.names[classes.codes[row]]}, differs most in {texts[gap.argmax()]}, "
        f"by {gap.max():.3g}"
        for row, gap in zip(chosen, gaps, strict=True)
    )
    describe(ax, f"A line across the features for each row, measured from the query: {plane.listed(lines)}.")
    return ax


def _as_table(X: ArrayLike, fewest: int, most: int) -> Floats:
    table = as_points(X, "X")
    if not fewest <= table.shape[1] <= most:
        wanted = f"{most}" if fewest == most else f"from {fewest} to {most}"
        raise ValueError(
            f"This picture needs {wanted} columns, but X has {table.shape[1]}. "
            f"Choose some, as in np.asarray(X)[:, :{most}], or add more."
        )
    plane.check_size(len(table), plane.MAX_POINTS)
    return table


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
        text = (
            f"{plane.counted(len(rows), 'row')}, from {points[:, 0].min():.4g} to {points[:, 0].max():.4g}."
        )
        if classes:
            means = (f"{labels[code]} {table[codes == code, feature].mean():.4g}" for code in common)
            text += f" The mean for each class: {plane.listed(means)}."
        elif np.ptp(points, axis=0).all():
            text += f" Their correlation with the target is {np.corrcoef(points.T)[0, 1]:.2f}."
        describe(ax, text)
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
    misses = np.abs(table[:, 1] - table[:, 0])
    above = np.mean(table[:, 1] > table[:, 0])
    describe(
        ax,
        f"{plane.counted(len(table), 'prediction')} against the truth, "
        f"{above:.0%} of them above the diagonal. The median miss is {np.median(misses):.3g}, "
        f"and the largest {misses.max():.3g}.",
    )
    return ax


def _sample(rows: Rows) -> Rows:
    return np.sort(np.random.default_rng(0).permutation(rows)[:MOST_ROWS])
