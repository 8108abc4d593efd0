"""Pictures of how spread out things are: a query's distances, and points along one direction."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import StepPatch
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike

from ..validation import Floats, as_point
from . import plane, style
from .figure import axes_for

__all__ = ["distance_histogram", "projection"]

BINS = 50
NEAREST = {"color": style.RED, "lw": 1.7, "ls": "--"}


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
    return ax
