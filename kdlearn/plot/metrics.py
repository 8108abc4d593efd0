"""What a distance measures: Lp balls, routes between two points, and directions."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Circle, FancyArrowPatch, Polygon
from numpy.typing import ArrayLike

from ..distances import distance, lp_distances, prepare
from ..search.scan import LinearScan
from ..search.textbook.text import point_text
from ..validation import Floats, check_p
from . import plane, style
from .figure import axes_for, describe
from .style import p_text

__all__ = ["directions", "nearer", "routes", "unit_balls"]

ORIGIN = style.marker("+", style.INK, 8, mec=style.INK, mew=1)


def unit_balls(
    ps: Iterable[float] | float = (0.5, 1, 2, math.inf),
    *,
    names: Sequence[object] | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The points at distance 1 from the origin, for each p in `ps`."""
    exponents = [check_p(p, 2) for p in (ps if isinstance(ps, Iterable) else [ps])]
    if not 1 <= len(exponents) <= len(style.COLOURS):
        raise ValueError(f"ps must hold from 1 to {len(style.COLOURS)} values, not {len(exponents)}.")
    names, ax = plane.axis_names(names), axes_for(ax)
    plane.frame(ax, plane.view([(-1, -1), (1, 1)]), names, title)
    entries = []
    for index, p in enumerate(exponents):
        look = style.line(index)
        draw_ball(
            ax, np.zeros(2), 1, p, style.COLOURS[index], fill=len(exponents) == 1, lw=1.8, ls=look["ls"]
        )
        entries.append((p_text(p), look))
    style.mark(ax, (0, 0), ORIGIN)
    describe(ax, f"Unit balls round the origin: {plane.listed(map(ball_text, exponents))}.")
    style.legend(ax, entries)
    return ax


def nearer(
    origin: ArrayLike,
    candidates: ArrayLike,
    p: float = 2,
    *,
    labels: Sequence[object] | None = None,
    names: Sequence[object] | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The Lp ball around `origin` that just reaches the nearest of a few `candidates`."""
    table, centre = plane.as_plane(candidates, "candidates", 10), plane.as_query(origin, candidates, "origin")
    texts = [point_text(point) for point in table] if labels is None else plane.as_labels(labels, len(table))
    names, box = plane.axis_names(names, candidates), nearer_view(centre, table, check_p(p, 2))
    ax = axes_for(ax)
    distances, verdict = draw_nearer(ax, centre, table, texts, p)
    plane.frame(ax, box, names, f"{p_text(p)}: {verdict}" if title is None else title)
    plane.label_points(
        ax, table, texts, avoid=np.vstack([inward(table, centre), ball_outline(centre, distances.min(), p)])
    )
    entries = [
        f"{style.shorten(text, 16)} is {far:.5g} away" for text, far in zip(texts, distances, strict=True)
    ]
    style.legend(ax, list(zip(entries, style.class_looks(range(len(table))), strict=True)))
    return ax


def nearer_view(centre: Floats, table: Floats, p: float) -> Floats:
    """A box that holds the ball for this p and every p from 1 up, so that panels share their limits."""
    radius = lp_distances(table.T, centre[:, None], min(p, 1)).min()
    return plane.view(np.vstack([table, centre - radius, centre + radius]), margin=0.26)


def draw_nearer(
    ax: Axes, centre: Floats, table: Floats, texts: Sequence[str], p: float
) -> tuple[Floats, str]:
    """Draw the candidates and the ball. Returns their distances, and which is nearest in a few words."""
    distances, rows = LinearScan(table).query(centre, len(table), p=p)
    looks = style.class_looks(range(len(table)), 10)
    draw_ball(ax, centre, distances[0], p, looks[rows[0]]["mfc"])
    style.mark(ax, [centre, table[rows[0]]], {"color": style.MUTED, "lw": 1, "zorder": 3})
    for point, look in zip(table, looks, strict=True):
        style.mark(ax, point, look)
    style.mark(ax, centre, plane.QUERY, gid="query")
    verdict = f"{style.shorten(texts[rows[0]], 18)} is {'nearer' if len(table) == 2 else 'nearest'}"
    # Distances that differ only by rounding tie in a calculation by hand.
    if np.isclose(distances, distances[0], rtol=1e-13, atol=0).sum() > 1:
        verdict = "a tie"
    away = plane.listed(f"{texts[row]} is {far:.5g} away" for row, far in zip(rows, distances, strict=True))
    describe(
        ax,
        f"The ball round {plane.place_text(centre)} that reaches the nearest point: {ball_text(p)}. {away}.",
    )
    return distances[np.argsort(rows)], verdict


def ball_text(p: float) -> str:
    """The shape of a ball, in words."""
    between = "a star with hollow sides" if p < 1 else "a rounded diamond" if p < 2 else "a rounded square"
    shape = {1: "a diamond", 2: "a circle", math.inf: "a square"}.get(p, between)
    return f"for {p_text(p)}, {shape}"


def draw_ball(ax: Axes, centre: Floats, radius: float, p: float, colour: str, **more: Any) -> None:
    """Draw a ball as a pale shape with an outline."""
    look = {"fc": to_rgba(colour, 0.11), "ec": colour, "lw": 1.4, "zorder": 2, "gid": "ball", **more}
    ax.add_artist(Polygon(ball_outline(centre, radius, p), **look))


def ball_outline(centre: Floats, radius: float, p: float) -> Floats:
    """Points around the edge of a ball, anticlockwise."""
    # The slopes crowd at both ends of an eighth of a turn, where a ball can have a spike or a corner.
    slopes = np.sin(np.linspace(0, np.pi / 2, 40)) ** (2 / min(p, 1))
    eighth = np.array([np.ones_like(slopes), slopes])
    eighth /= lp_distances(eighth, np.zeros((2, 1)), p)
    quarter = np.hstack([eighth, eighth[::-1, ::-1]]).T
    half = np.vstack([quarter, quarter[::-1] * (-1, 1)])
    return centre + radius * np.vstack([half, -half])


def inward(points: Floats, centre: Floats) -> Floats:
    """Places on the way from each point to the centre, for labels to keep clear of."""
    return np.linspace(points, points * 0.7 + centre * 0.3, 4)[1:].reshape(-1, 2)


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
    describe(
        ax,
        f"From a at {plane.place_text(start)} to b at {plane.place_text(end)}, "
        f"the gaps are {distance(start, corner):.3g} "
        f"across and {distance(corner, end):.3g} up or down, "
        f"and the straight line is {distance(start, end):.3g} long.",
    )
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
    arrows = (f"{text} to {plane.place_text(tip, 3)}" for text, tip in zip(texts, tips, strict=True))
    describe(ax, f"Arrows from the origin: {plane.listed(arrows)}.")
    return ax
