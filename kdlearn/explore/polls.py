"""The predictions behind the decision regions, kept so that moving k seldom needs a new search."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..learn.classifier import KNNClassifier
from ..learn.folds import make_splitter, standardise
from ..learn.selection import select_k
from ..learn.voting import neighbour_weights, winners
from ..plot.regions import grid, grid_cells
from ..validation import Floats, Rows

CELLS, FOLDS = 200, 5

Folds = list[tuple[Rows, Rows]]


@dataclass(frozen=True, eq=False)
class Scene:
    """Points in the plane, their classes as numbers, the box on show, and the folds."""

    points: Floats
    codes: Rows
    box: Floats
    folds: Folds


class Poll:
    """The votes on a grid and on the points themselves, for any k, under one way of measuring."""

    def __init__(self, scene: Scene, p: float, weights: str, standardize: bool) -> None:
        self.scene, self.p, self.weights, self.standardize = scene, p, weights, standardize
        self._depth = self._ceiling = 0

    def result(self, k: int) -> tuple[Rows, float, float | None]:
        """The winners on the grid, the training accuracy, and the cross-validated one if the folds allow."""
        if k > self._depth or _ceiling(k) != self._ceiling:
            # The first search finds only what it needs. A second shows that k is moving, so it looks ahead.
            self._search(min(3 * k + 16, _ceiling(k), len(self.scene.points)) if self._depth else k)
        if k not in self._decided:
            if k != self._next_k:
                classes = int(self.scene.codes.max()) + 1
                self._count = winners(self._codes, self._votes, classes, range(k, self._depth + 1))
            self._decided[k], self._next_k = next(self._count).astype(np.int8), k + 1
        on_grid, on_points = np.split(self._decided[k], [-len(self.scene.points)])
        held_out = self._scores[k - 1] if k <= len(self._scores) else None
        return on_grid, float(np.mean(on_points == self.scene.codes)), held_out

    def _search(self, depth: int) -> None:
        scene = self.scene
        known, queries = (
            scene.points,
            np.vstack([grid(scene.box, grid_cells(_ceiling(depth), CELLS)), scene.points]),
        )
        if self.standardize:
            known, queries = standardise(known, queries)
        distances, rows = KNNClassifier(depth, p=self.p).fit(known, scene.codes).kneighbors(queries)
        self._codes, self._votes = (
            scene.codes.astype(np.int8)[rows],
            neighbour_weights(distances, self.weights),
        )
        self._scores = self._cross_validate(depth)
        self._decided: dict[int, Rows] = {}
        self._count: Iterator[Rows] = iter(())
        self._depth, self._ceiling, self._next_k = depth, _ceiling(depth), 0

    def _cross_validate(self, depth: int) -> list[float]:
        scene = self.scene
        if not scene.folds:
            return []
        ks = range(1, min(depth, *(len(train) for train, _ in scene.folds)) + 1)
        options = {"p": self.p, "weights": self.weights, "standardize": self.standardize}
        return select_k(scene.points, scene.codes, ks=ks, cv=scene.folds, **options).scores.tolist()


# Widgets live as long as the kernel. One small cache for all explorers keeps re-run cells from piling up.
poll_for = lru_cache(maxsize=2)(Poll)


def make_folds(codes: Rows) -> Folds:
    """The folds that `select_k` makes by default, or fewer if there are too few rows."""
    if len(codes) < 2:
        return []
    with warnings.catch_warnings(action="ignore"):  # A worked example has fewer rows in a class than folds.
        splitter = make_splitter(min(FOLDS, len(codes)), len(codes), np.unique(codes), codes, 0)
        return list(splitter.split(codes, codes))


def _ceiling(k: int) -> int:
    """The largest k that shares this one's grid: 200, 400, 800 and so on."""
    return 200 << ((k - 1) // 200).bit_length()
