"""Pictures of a table that has categories and gaps."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike, NDArray
from sklearn.metrics import confusion_matrix

from .. import plot
from ..plot import style
from ..plot.figure import describe
from ..validation import Floats
from .listing import four_figures

MOST_FEATURES = 12
MOST_CATEGORIES = 6
MOST_CLASSES = 15


def plot_codings(words: Sequence[str]) -> list[Axes]:
    """Three words coded as 1, 2 and 3, beside their one-hot coding, with the distance between each pair."""
    codings = {
        "Coded 1, 2, 3": (np.array([[1], [2], [3]]), np.array([(-1, 0), (0, 0), (1, 0)])),
        "One-hot": (np.eye(3, dtype=int), np.sqrt(2) * np.array([(-0.5, -0.3), (0, 0.566), (0.5, -0.3)])),
    }
    axes = plot.panels(2, size=(3.6, 2.9))
    for ax, (title, (codes, places)) in zip(axes, codings.items(), strict=True):
        style.dress(ax, title=title)
        ax.set(xlim=(-1.45, 1.45), ylim=(-0.95, 1.25), aspect="equal")
        ax.axis("off")
        gaps = []
        for a, b in combinations(range(3), 2):
            distance = f"{np.linalg.norm(codes[a] - codes[b]):.3g}"
            # A line that would pass through the third word runs below it.
            drop = np.array([0, -0.4 * np.allclose(places[a] + places[b], 2 * places[3 - a - b])])
            path = [places[a], places[a] + drop, places[b] + drop, places[b]]
            style.mark(ax, path, {"color": style.RULE, "lw": 1.3}, zorder=2)
            backing = {"fc": "white", "ec": "none", "pad": 2}
            x, y = (places[a] + places[b]) / 2 + drop
            style.write(ax, x, y, distance, 11, ha="center", bbox=backing)
            gaps.append(f"{words[a]} is {distance} from {words[b]}")
        for word, code, place, look in zip(words, codes, places, style.class_looks(words, 11), strict=True):
            style.mark(ax, place, look)
            label = f"{word}\n{', '.join(map(str, code))}"
            style.write(ax, place[0], place[1] + (0.27 if place[1] >= 0 else -0.29), label, ha="center")
        describe(ax, "; ".join(gaps))
    return axes


def plot_features(X: pd.DataFrame, y: ArrayLike, *, target: str, classes: bool) -> list[Axes]:
    """Each feature against the target. Each category has a place of its own, and so do the gaps."""
    layouts = [_along_an_axis(column) for _, column in X.iloc[:, :MOST_FEATURES].items()]
    places = np.zeros(X.shape)
    places[:, : len(layouts)] = np.column_stack([along for along, _ in layouts])
    axes = plot.against_target(places, y, names=list(X), target=target, classes=classes)
    for ax, (_, ticks), (name, column) in zip(axes, layouts, X.items(), strict=False):
        if ticks:
            texts = [style.shorten(text, 12) for text in ticks.values()]
            is_crowded = len(texts) * max(map(len, texts)) > 27
            slant: dict[str, Any] = (
                {"rotation": 35, "ha": "right", "rotation_mode": "anchor"} if is_crowded else {}
            )
            ax.set_xticks(list(ticks), texts, **slant, **style.text_style(9, style.MUTED))
            if list(ticks) == list(range(len(ticks))):
                ax.set_xlim(-0.55, len(ticks) - 0.45)
            describe(ax, _summary(name, column, np.asarray(y), classes))
    return axes


def plot_errors(true: NDArray, predicted: NDArray, *, target: str, classes: bool) -> Axes:
    """A confusion matrix of the 15 commonest classes, or else each predicted number against the true one."""
    if not classes:
        return plot.predictions(true, predicted, name=target, title="Test rows")
    labels, codes = np.unique(np.append(true, predicted), return_inverse=True)
    common = np.sort(np.argsort(-np.bincount(codes), kind="stable")[:MOST_CLASSES])
    counts = confusion_matrix(codes[: len(true)], codes[len(true) :], labels=np.append(common, -1))[:-1, :-1]
    cut = f": {len(common)} of {len(labels):,} classes" if len(common) < len(labels) else ""
    return plot.confusion(counts, labels[common].tolist(), title=f"Test rows{cut}")


def _along_an_axis(column: pd.Series) -> tuple[Floats, dict[float, str]]:
    """Where each cell goes, and the names of the places, unless they are just numbers."""
    scatter = np.random.default_rng(1).uniform(-0.3, 0.3, len(column))
    # A few numbers are spread out as words are, or their rows would hide one another.
    if column.dtype != "category" and column.nunique() > MOST_CATEGORIES:
        if not column.hasnans:
            return column.to_numpy(), {}
        low, high = column.min(), column.max()
        step = (high - low) / 4
        numbers = MaxNLocator(3 if high < 10_000 else 2).tick_values(low, high)  # Long numbers need room.
        ticks = {value: f"{value:g}" for value in numbers if low <= value <= high} | {high + step: "gap"}
        return np.where(column.isna(), high + step * (1 + scatter / 2), column), ticks
    counts = column.value_counts(sort=False)
    common = sorted(counts[counts > 0].nlargest(MOST_CATEGORIES).index)
    others = ["others"] * bool(column.count() > counts[common].sum())
    places = pd.Index(common, dtype=object).get_indexer(column.astype(object))
    places = np.where(column.isna(), len(common + others), np.where(places < 0, len(common), places))
    return places + scatter, dict(enumerate([*map(four_figures, common), *others, *["gap"] * column.hasnans]))


def _summary(name: str, column: pd.Series, y: NDArray, classes: bool) -> str:
    """What a panel shows, in words."""
    gaps = f", with {column.isna().sum():,} gaps" if column.hasnans else ""
    if column.dtype != "category":
        means = column.groupby(y).median().dropna().head(MOST_CLASSES) if classes else pd.Series()
        by_class = "".join(f"; its median is {value:g} for {label}" for label, value in means.items())
        return f"{name} runs from {column.min():g} to {column.max():g}{gaps}{by_class}"
    targets = {
        word: pd.Series(y[(column == word).to_numpy()])
        for word in column.value_counts().index[:MOST_CATEGORIES]
    }
    typical = [
        f"{word} most often goes with {rows.mode()[0]}" if classes else f"{word} averages {rows.mean():.4g}"
        for word, rows in targets.items()
        if len(rows)
    ]
    return f"{name} holds categories{gaps}: {'; '.join(typical)}"
