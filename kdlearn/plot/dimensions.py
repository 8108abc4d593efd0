"""Many dimensions: a query's distances, points along one direction, and rows that are images."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Rectangle, StepPatch
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike

from ..validation import Floats, as_numbers, as_point, as_points, check_count
from . import plane, style
from .figure import axes_for, describe

__all__ = ["distance_histogram", "images", "projection"]

BINS = 50
NEAREST = {"color": style.RED, "lw": 1.7, "ls": "--"}
MAX_IMAGES = 100
GAP, CAPTION = 0.14, 0.3  # As shares of a picture's side.


def distance_histogram(distances: ArrayLike, *, title: str | None = None, ax: Axes | None = None) -> Axes:
    """How one query's distances are spread between 0 and the largest of them, with the nearest marked."""
    lengths = as_point(distances, "distances")
    if lengths.min() < 0 or lengths.max() == 0:
        raise ValueError("distances must be 0 or more, and at least one must be above 0.")
    ax = axes_for(ax, (6.5, 3))
    frame_histogram(ax, title)
    draw_histogram(ax, lengths)
    style.legend(ax, [("the nearest point", NEAREST)])
    return ax


def frame_histogram(ax: Axes, title: str | None) -> None:
    """The axes of a histogram whose tallest bar is 1 high."""
    style.dress(ax, "distance, as a share of the farthest", "how many points", title)
    ax.set(xlim=(-0.01, 1.01), ylim=(0, 1.06), yticks=[])
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def draw_histogram(ax: Axes, distances: Floats) -> None:
    """The bars, and a line at the nearest point."""
    shares = distances / distances.max()
    counts, edges = np.histogram(shares, BINS, (0, 1))
    ax.add_artist(StepPatch(counts / counts.max(), edges, fc=style.tint(style.BLUE, 0.6), lw=0, gid="bars"))
    style.mark(ax, [(shares.min(), height) for height in ax.get_ylim()], NEAREST, gid="nearest")
    low, high = np.quantile(shares, [0.25, 0.75])
    describe(
        ax,
        f"A histogram of {len(shares):,} distances. The nearest is {shares.min():.0%} of the farthest, "
        f"and the middle half lie between {low:.0%} and {high:.0%}.",
    )


def projection(
    X: ArrayLike,
    direction: ArrayLike,
    *,
    names: Sequence[object] | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Points in the plane, each dropped at a right angle onto the line through their mean in `direction`."""
    table, names = plane.as_plane(X), plane.axis_names(names, X)
    arrow = plane.as_query(direction, name="direction")
    if not arrow.any():
        raise ValueError("direction must not be (0, 0), which points nowhere.")
    unit, centre = arrow / np.hypot(*arrow), table.mean(axis=0)
    shadows = centre + np.outer((table - centre) @ unit, unit)
    box, size = plane.view(np.vstack([table, shadows]), margin=0.06), plane.marker_size(len(table))
    point, shadow = style.marker("o", style.BLUE, size), style.marker("D", style.RED, size)

    ax = axes_for(ax)
    plane.frame(ax, box, names, title)
    ends = centre + np.outer([-2, 2], unit) * np.ptp(box, axis=0).max()
    style.mark(ax, ends, {"color": style.INK, "lw": 1}, zorder=3)
    drops = LineCollection(list(np.stack([table, shadows], axis=1)), colors=style.RULE, linewidths=0.7)
    ax.add_collection(drops, autolim=False)
    style.mark(ax, table, point, gid="points")
    style.mark(ax, shadows, shadow, gid="projections", zorder=5)
    style.legend(ax, [("point", point), ("its projection", shadow)])
    kept = ((table - centre) @ unit).var() / (table.var(axis=0).sum() or 1)
    describe(
        ax,
        f"{plane.counted(len(table), 'point')} dropped onto a line, "
        f"along which they keep {kept:.0%} of their variance.",
    )
    return ax


def images(
    rows: ArrayLike,
    labels: Sequence[object] | None = None,
    *,
    columns: int = 10,
    signed: bool = False,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Each row as a square picture, with its label underneath. A row of 64 values is 8 by 8.

    Zero and below is white, and the largest value of all is black. With `signed`, values above zero are
    blue, and those below it are red and dotted.
    """
    table = as_points(np.atleast_2d(as_numbers(rows, "rows")), "rows")
    side = math.isqrt(table.shape[1])
    if side**2 != table.shape[1]:
        raise ValueError(f"A square picture needs a square number of columns, like 64, not {table.shape[1]}.")
    plane.check_size(len(table), MAX_IMAGES, "images")
    texts = [""] * len(table) if labels is None else plane.as_labels(labels, len(table))
    columns = min(check_count(columns, "columns"), len(table))
    across, down = 1 + GAP, 1 + GAP + CAPTION * any(texts)
    width, height = columns * across, math.ceil(len(table) / columns) * down
    colours = [style.RED, "white", style.BLUE] if signed else ["white", style.INK]
    shades, most = LinearSegmentedColormap.from_list("ink", colours), np.abs(table).max() or 1

    inches = min(0.85, 8.2 / max(width, height))
    ax = axes_for(ax, (width * inches, height * inches + 0.35 * bool(title)))
    style.dress(ax, title=title)
    for position, (row, text) in enumerate(zip(table, texts, strict=True)):
        left, top = position % columns * across, position // columns * down
        picture, edges = row.reshape(side, side), np.linspace(0, 1, side + 1)
        ax.pcolormesh(left + edges, top + edges, picture, cmap=shades, vmin=-most * signed, vmax=most)
        ax.add_artist(Rectangle((left, top), 1, 1, fill=False, ec=style.RULE, lw=0.6))
        if signed:
            centres = (np.argwhere(picture < -0.1 * most)[:, ::-1] + 0.5) / side + (left, top)
            style.mark(ax, centres, style.marker("o", style.INK, 1.3, mew=0), gid="negative")
        if text:
            style.write(ax, left + 0.5, top + 1 + 0.6 * CAPTION, style.shorten(text, 14), 9, ha="center")
    ax.set(xlim=(-GAP / 2, width - GAP / 2), ylim=(height - GAP / 2, -GAP / 2), aspect="equal")
    ax.set_axis_off()
    captions = f" Their captions: {plane.listed(texts, 21)}." if any(texts) else ""
    describe(
        ax, f"{plane.counted(len(table), 'image')} of {side} by {side} pixels, {columns} to a row.{captions}"
    )
    return ax
