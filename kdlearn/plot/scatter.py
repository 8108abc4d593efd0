"""Points, and the vote that they hold around a query."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike

from ..learn.voting import class_shares, winners
from ..search.scan import LinearScan
from ..validation import Floats, Rows, as_numbers, check_columns, check_width, column_names
from . import plane, style
from .figure import axes_for, describe
from .metrics import ball_outline, draw_ball, inward
from .style import settings_text

__all__ = ["points", "vote"]


def points(
    X: ArrayLike,
    y: ArrayLike | None = None,
    *,
    query: ArrayLike | None = None,
    labels: Sequence[object] | None = None,
    names: Sequence[object] | None = None,
    equal: bool | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The rows of `X` as points, with a colour and a shape for each class in `y`.

    `query` is a point, or several, to mark with a star. `labels` is a text to write beside each point.
    `equal` gives both axes one scale; by default they share one unless their ranges are very different.
    """
    table, names = plane.as_plane(X), plane.axis_names(names, X)
    classes = None if y is None else plane.as_classes(y, len(table))
    texts = [] if labels is None else plane.as_labels(labels, len(table))
    check_columns(query, "query", column_names(X))
    queries = np.empty((0, 2)) if query is None else np.atleast_2d(as_numbers(query, "query"))
    check_width(queries, "query", 2, "X")
    shown = np.vstack([table, queries])
    equal = plane.comparable(shown) if equal is None else equal
    box = plane.scatter_view(shown, equal=equal)

    ax = axes_for(ax)
    plane.frame(ax, box, names, title, equal=equal)
    if classes:
        classes.draw(ax, table)
    else:
        style.mark(ax, table, style.marker("o", style.BLUE, plane.marker_size(len(table))), gid="points")
    entries = classes.entries() if classes else []
    if len(queries):
        style.mark(ax, queries, plane.QUERY, gid="query")
        entries.append(("query", plane.QUERY))
    plane.label_points(ax, table, texts, avoid=queries)
    low, high = (plane.place_text(corner, 3) for corner in (table.min(axis=0), table.max(axis=0)))
    named = [f"{text} at {plane.place_text(table[row], 4)}" for row, text in enumerate(texts) if text]
    describe(
        ax,
        classes.summary(table) if classes else plane.whereabouts(table),
        f"They lie between {low} and {high}",
        f"Labelled: {plane.listed(named)}" if named else "",
        f"A star marks the query: {plane.listed(map(plane.place_text, queries))}" if len(queries) else "",
    )
    style.legend(ax, entries)
    return ax


def vote(
    X: ArrayLike,
    y: ArrayLike,
    query: ArrayLike,
    k: int = 3,
    p: float = 2,
    *,
    labels: Sequence[object] | None = None,
    names: Sequence[object] | None = None,
    title: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """One vote: the `k` neighbours of `query`, the Lp ball through the farthest of them, and the tally."""
    table, names, centre = plane.as_plane(X), plane.axis_names(names, X), plane.as_query(query, X)
    classes = plane.as_classes(y, len(table))
    texts = [] if labels is None else plane.as_labels(labels, len(table))
    ball = ball_outline(centre, LinearScan(table).query(centre, k, p=p)[0][-1], p)
    # Below p = 1 the ball has long spikes, which would dwarf the points.
    box = plane.view(np.vstack([table, ball if p >= 1 else centre]), margin=0.07)

    ax = axes_for(ax)
    tally, winner = draw_vote(ax, table, classes, centre, k, p)
    heading = f"{settings_text(k, p)}: {outcome(classes, tally, winner)}"
    plane.frame(ax, box, names, heading if title is None else title)
    plane.label_points(ax, table, texts, avoid=np.vstack([inward(table, centre), ball]))
    entries = [
        (f"{style.shorten(name, 18)}: {votes} vote{'s' * int(votes != 1)}", look)
        for (name, look), votes in zip(classes.entries(), tally, strict=True)
    ]
    style.legend(ax, [*entries, ("query", plane.QUERY)])
    return ax


def draw_vote(
    ax: Axes, table: Floats, classes: plane.Classes, query: Floats, k: int, p: float
) -> tuple[Rows, int]:
    """Draw the points, the ball and the neighbours. Returns each class's votes, and which class wins."""
    distances, rows = LinearScan(table).query(query, k, p=p)
    ballot = classes.codes[rows][None], None, len(classes.names), [k]
    tally, winner = np.rint(k * next(class_shares(*ballot))[0]).astype(int), int(next(winners(*ballot))[0])
    draw_ball(ax, query, distances[-1], p, classes.looks[winner]["mfc"])
    spokes = [np.array([query, table[row]]) for row in rows] if k <= 200 else []
    ax.add_collection(LineCollection(spokes, colors=style.MUTED, lw=min(1, 3 / k**0.5), zorder=3), False)
    for code, look in enumerate(classes.looks):
        pale = {"mfc": style.tint(look["mfc"], 0.25), "mec": style.tint(look["mfc"], 0.8)}
        style.mark(ax, table[classes.codes == code], look, ms=look["ms"] * 0.85, **pale)
        voters = table[rows[classes.codes[rows] == code]]
        style.mark(ax, voters, look, ms=look["ms"] * 1.15, zorder=5, gid=f"voters {classes.names[code]}")
    style.mark(ax, query, plane.QUERY, gid="query")
    votes = plane.listed(
        f"{style.shorten(name)} {count}" for name, count in zip(classes.names, tally, strict=True)
    )
    nearest = (
        f"{style.shorten(classes.names[classes.codes[row]])} at {plane.place_text(table[row], 4)}"
        for row in rows
    )
    describe(
        ax,
        f"The query at {plane.place_text(query)} among {plane.counted(len(table), 'point')}",
        f"A ball of radius {distances[-1]:.4g} holds the nearest {k}: {plane.listed(nearest, 5)}",
        f"Votes: {votes}",
        f"The result: {outcome(classes, tally, winner)}",
    )
    return tally, winner


def outcome(classes: plane.Classes, tally: Rows, winner: int) -> str:
    """The result of a vote, in a few words."""
    name = style.shorten(classes.names[winner], 18)
    return f"a tie, which goes to {name}" if (tally == tally[winner]).sum() > 1 else f"{name} wins"
