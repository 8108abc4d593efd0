"""Diagrams of what a distance measures, and of which point is nearest where."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle, FancyArrowPatch, Polygon
from numpy.typing import ArrayLike
from scipy.spatial import Voronoi

from ..distances import distance, prepare
from . import plane, style
from .figure import axes_for

__all__ = ["directions", "routes", "voronoi"]


def routes(a: ArrayLike, b: ArrayLike, *, title: str | None = None, ax: Axes | None = None) -> Axes:
    """The straight line between two points, and the gap along each axis, with their lengths."""
    start, end = plane.as_query(a, name="a"), plane.as_query(b, name="b")
    corner = np.array([end[0], start[1]])
    right, up = np.where(end >= start, 1, -1)

    ax = axes_for(ax, (4.6, 3.4))
    plane.frame(ax, plane.view([start, end], margin=0.3), ("x", "y"), title)
    ax.grid(color=style.FAINT)
    style.mark(ax, [start, corner, end], style.line(1))
    style.mark(ax, [start, end], style.line(0))
    style.mark(ax, [start, end], style.marker("o", style.INK))
    nudge = 0.1 * np.abs(end - start).max() * np.array([right, up])
    for ends, side, colour, words in [
        ((start, corner), (0, -1), style.RED, "gap "),
        ((corner, end), (1.4, 0), style.RED, "gap "),
        ((start, end), (-0.7, 0.7), style.BLUE, ""),
    ]:
        x, y = np.mean(ends, axis=0) + nudge * side
        style.write(ax, x, y, f"{words}{distance(*ends):.3g}", 11, colour, ha="center")
    for name, (x, y) in (("a", start - nudge * 0.6), ("b", end + nudge * 0.6)):
        style.write(ax, x, y, name, 11, ha="center")
    return ax


def directions(
    vectors: ArrayLike,
    *,
    labels: Sequence[object],
    names: Sequence[object] | None = None,
    unit: bool = False,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Each row as an arrow from the origin. `unit=True` scales them to length 1, on the unit circle."""
    table = plane.as_plane(vectors, "vectors", len(style.COLOURS))
    texts = plane.as_labels(labels, len(table))
    tips = prepare(table, "cosine", "vectors") if unit else table

    ax = axes_for(ax)
    reach = np.abs(tips).max()
    box = plane.view(np.vstack([tips, (0, 0), (reach, reach)]))
    plane.frame(ax, box, plane.axis_names(names, vectors), title)
    if unit:
        ax.add_artist(Circle((0, 0), 1, fill=False, color=style.RULE, ls="--", in_layout=False))
    looks = [style.marker(style.MARKERS[row], style.COLOURS[row]) for row in range(len(tips))]
    for tip, look in zip(tips, looks, strict=True):
        # Short arrows lie on top, where a longer one in the same direction cannot hide them.
        layer = 3 - np.abs(tip).max() / reach
        paint = {"color": look["mfc"], "lw": 1.6, "shrinkA": 0, "shrinkB": 4, "zorder": layer}
        ax.add_artist(FancyArrowPatch((0, 0), tuple(tip), arrowstyle="-|>", mutation_scale=13, **paint))
        style.mark(ax, tip, look, gid="tip")
    style.legend(ax, list(zip(texts, looks, strict=True)))
    return ax


def voronoi(
    X: ArrayLike,
    y: ArrayLike,
    *,
    names: Sequence[object] | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Each point's Voronoi cell, the places nearer to it than to any other, in the colour of its class."""
    table = plane.as_plane(X, limit=2_000)
    classes, box = plane.as_classes(y, len(table)), plane.view(table)
    centre, width = box.mean(axis=0), np.ptp(box, axis=0).max()
    # Four far-off points close the outer cells, well out of sight.
    diagram = Voronoi(np.vstack([(table - centre) / width, [(-9, -9), (-9, 9), (9, -9), (9, 9)]]))

    ax = axes_for(ax)
    plane.frame(ax, box, plane.axis_names(names, X), title)
    # Equal points share a cell. The lowest row is painted last, as it is the one that a search finds.
    for row in reversed(range(len(table))):
        corners = centre + width * diagram.vertices[diagram.regions[diagram.point_region[row]]]
        colour = style.tint(classes.looks[classes.codes[row]]["mfc"], 0.19)
        ax.add_artist(Polygon(corners, fc=colour, ec=style.MUTED, lw=0.6, gid=f"cell {row}", in_layout=False))
    classes.draw(ax, table)
    style.legend(ax, classes.entries())
    return ax
