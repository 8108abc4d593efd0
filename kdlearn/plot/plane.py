"""What every picture of points in the plane needs: checks, a frame, markers and labels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike, NDArray

from ..search.textbook.text import point_text
from ..validation import (
    Floats,
    Rows,
    as_numbers,
    as_point,
    as_points,
    check_columns,
    check_width,
    column_names,
)
from . import style
from .lettering import letter, width_of

MAX_POINTS = 20_000
MAX_LABELS = 100
MAX_LISTED = 8
QUERY = style.marker("*", style.INK, 14, zorder=7.6, clip_on=False)


@dataclass(frozen=True)
class Classes:
    """The classes in sorted order, the position among them of each row's class, and their markers."""

    names: NDArray[Any]
    codes: Rows
    looks: list[dict[str, Any]]

    def draw(self, ax: Axes, points: Floats) -> None:
        """Mark each point with its class."""
        shrink = min(1, style.width_in_points(ax) / 230)
        for code, look in enumerate(self.looks):
            size = {"ms": look["ms"] * shrink, "mew": look["mew"] * shrink}
            style.mark(ax, points[self.codes == code], look, gid=f"class {self.names[code]}", **size)

    def recoded(self, codes: Any) -> "Classes":
        """The same classes, for other rows."""
        return Classes(self.names, np.asarray(codes), self.looks)

    def summary(self, points: Floats) -> str:
        """How many points each class has, and where they lie."""
        members = [(name, points[self.codes == code]) for code, name in enumerate(self.names)]
        return listed(f"{style.shorten(name)}, {whereabouts(own)}" for name, own in members if len(own))

    def entries(self) -> list[tuple[object, Any]]:
        """The classes' part of a legend."""
        return list(zip(self.names, style.class_looks(self.names), strict=True))


def check_size(count: int, limit: int, what: str = "points") -> None:
    """Refuse more than a picture can show."""
    if count > limit:
        raise ValueError(
            f"This picture can show at most {limit:,} {what}, and there are {count:,}. "
            f"Draw a random sample: rows = np.random.default_rng(0).choice({count}, {limit}, replace=False)."
        )


def as_plane(values: ArrayLike, name: str = "X", limit: int = MAX_POINTS) -> Floats:
    """A copy of a table of two columns that is small enough to draw."""
    points = as_points(values, name)
    if (width := points.shape[1]) != 2:
        advice = "Add a second feature." if width == 1 else f"Choose two, as in np.asarray({name})[:, :2]."
        raise ValueError(f"A picture of the plane needs 2 columns, but {name} has {width}. {advice}")
    check_size(len(points), limit)
    return points.copy()


def side_by_side(**named: ArrayLike) -> Floats:
    """Two columns of numbers as one table. An error calls each by its keyword."""
    columns = {name: as_numbers(values, name) for name, values in named.items()}
    for name, column in columns.items():
        if column.size != len(column):
            raise ValueError(f"{name} must be one column, not {column.shape[1]}. Choose one, as in X[:, 0].")
    (first, left), (second, right) = columns.items()
    if len(left) != len(right):
        raise ValueError(f"{first} has {len(left)} values, but {second} has {len(right)}.")
    return as_points(np.column_stack([left, right]), first)


def as_query(query: ArrayLike, X: object = None, name: str = "query") -> Floats:
    """One point of the plane, with the same columns as `X`."""
    check_columns(query, name, column_names(X))
    point = as_point(query, name)
    check_width(point, name, 2, "the picture")
    return point


def as_classes(y: ArrayLike, count: int) -> Classes:
    """The classes of `count` points."""
    from ..learn.targets import as_column, encode_labels  # Pictures of trees start sooner without these.

    names, codes = encode_labels(as_column(y, count))
    if len(names) > len(style.COLOURS):
        raise ValueError(
            f"A picture can tell at most {len(style.COLOURS)} classes apart, and y has {len(names):,}. "
            "Keep the rows of a few classes, or group the values of y."
        )
    return Classes(names, codes, style.class_looks(names, marker_size(count)))


def as_labels(labels: Sequence[object], count: int, name: str = "labels") -> list[str]:
    """One short text for each of `count` things."""
    if len(labels) != count:
        raise ValueError(f"{name} must hold {count} texts, one for each, but it holds {len(labels)}.")
    return [style.shorten(label, 60) for label in labels]


def axis_names(names: Sequence[object] | None, X: object = None, count: int = 2) -> list[str]:
    """The names given, or else the table's own, or else x and y."""
    default = ["x", "y"] if count == 2 else [f"column {column}" for column in range(count)]
    return as_labels(column_names(X) or default if names is None else names, count, "names")


def digits_for(values: ArrayLike) -> int:
    """How many digits tell these values apart: four, or more for values that are far from zero.

    >>> digits_for([2, 3, 9]), digits_for([1e9, 1e9 + 5])
    (4, 12)
    """
    size, span = np.abs(values).max(axis=0), np.ptp(values, axis=0)
    return min(15, 4 + int(np.log10(np.max(size / np.where(span > 0, span, np.inf), initial=1))))


def place_text(point: ArrayLike, digits: int = 6) -> str:
    """A point, to as many digits as a description needs."""
    return point_text(tuple(float(f"{value:.{digits}g}") for value in np.ravel(point)))


def whereabouts(points: Floats) -> str:
    """How many points there are, and the place of each, or of their middle if they are many."""
    if len(points) > MAX_LISTED:
        return f"{counted(len(points), 'point')} around {place_text(points.mean(axis=0), 3)}"
    return f"{counted(len(points), 'point')} at {', '.join(place_text(point, 4) for point in points)}"


def counted(count: int, noun: str) -> str:
    """A number of things: 1 point, 2 points."""
    return f"{count:,} {noun}{'s' * int(count != 1)}"


def listed(texts: Iterable[object], most: int = 10) -> str:
    """The first few texts, and how many more there are."""
    every = list(map(str, texts))
    return "; ".join(every[:most]) + f"; and {len(every) - most:,} more" * (len(every) > most)


def marker_size(count: int) -> float:
    """Smaller markers for a bigger crowd."""
    return float(np.clip(16 / count**0.19, 2.5, 10))


def view(points: ArrayLike, *, equal: bool = True, margin: float = 0.12) -> Floats:
    """The lower and upper corners of a box that shows the points with room to spare."""
    low, high = np.min(points, axis=0), np.max(points, axis=0)
    size = np.maximum(np.abs(low), np.abs(high))
    if size.max() > 1e150:
        raise ValueError("A picture cannot show numbers beyond 1e150. Divide the data by a constant.")
    span = high - low
    if equal:
        span = np.maximum(span, 0.3 * span.max())
    span = np.maximum(np.where(span > 0, span, 1), size * 1e-11)
    half = span / 2 + margin * (span.max() if equal else span)
    return (low + high) / 2 + np.array([-half, half])


def scatter_view(points: Floats, *, equal: bool | None = None) -> Floats:
    """The view of a scatter plot. By default the axes share a scale if they are `comparable`."""
    equal = comparable(points) if equal is None else equal
    return view(points, equal=equal, margin=0.12 if len(points) < 50 else 0.06)


def view_shown(ax: Axes) -> Floats:
    """The lower and upper corners of what an Axes shows."""
    return np.transpose([ax.get_xlim(), ax.get_ylim()])


def comparable(points: Floats) -> bool:
    """Whether both columns can be read at one scale."""
    span = np.ptp(points, axis=0)
    return bool(span.max() <= 4 * span.min() or span.min() == 0)


def frame(ax: Axes, box: Floats, names: Sequence[str], title: str | None, *, equal: bool = True) -> None:
    """Show this box of the plane, with its axes named."""
    style.dress(ax, names[0], names[1], title)
    ax.set(xlim=box[:, 0], ylim=box[:, 1], aspect="equal" if equal else "auto")
    width, height = box[1] - box[0]
    is_narrow = equal and width < 0.55 * height
    for axis, span, ticks in ((ax.xaxis, width, 3 if is_narrow else 7), (ax.yaxis, height, 7)):
        axis.set_major_locator(MaxNLocator(ticks, steps=[1, 2, 5, 10], integer=bool(span > 3)))
    ax.spines[:].set_visible(True)


def label_points(ax: Axes, points: Floats, labels: Sequence[str], avoid: ArrayLike = ()) -> None:
    """Write a label at each point, on the corner that is clearest of other points, labels and the frame."""
    if sum(map(bool, labels)) > MAX_LABELS:
        raise ValueError(f'A picture can show at most {MAX_LABELS} labels. Use "" for the other points.')
    # Places are in points, as the sizes of letters are. A marker or a label matters more than a line.
    ax.apply_aspect()
    scale = 72 / ax.figure.dpi
    taken = ax.transData.transform(np.vstack([points, np.reshape(avoid, (-1, 2))])) * scale
    radii = np.where(np.arange(len(taken)) < len(points), 6.0, 1.0)
    (low, high), corners = ax.bbox.get_points() * scale, np.array([(1, 1), (-1, 1), (1, -1), (-1, -1)])
    for row, label in enumerate(labels):
        if not label:
            continue
        half = np.array([width_of(label, 9) / 2, 4.5])
        centres = taken[row] + corners * (half + (7, 5.5))
        gaps = (np.abs(centres[:, None] - taken) - half).max(axis=2) - radii
        outside = np.maximum(low - centres + half, centres + half - high).max(axis=1).clip(0)
        best = ((np.minimum(gaps, 0) * radii**2).sum(axis=1) - 50 * outside).argmax()
        taken = np.vstack([taken, centres[best] + np.outer([-0.6, 0, 0.6], [half[0], 0])])
        radii = np.append(radii, [6.0] * 3)
        letter(ax, points[row], label, 9, shift=corners[best] * (7, 10))
