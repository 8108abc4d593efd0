"""The predictions behind the decision regions, kept so that moving k seldom needs a new search."""

import math
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..learn.folds import make_splitter, standardise
from ..learn.voting import neighbour_weights, winners
from ..plot.regions import CONTESTED, grid, landslides
from ..search import auto
from ..validation import Floats, Rows
from .scores import FOLDS

# The grid has CELLS points a side up to k = FINE_K. It loses half its points each time k doubles again.
CELLS, FINE_K = 200, 200

Folds = list[tuple[Rows, Rows]]


@dataclass(frozen=True, eq=False)
class Scene:
    """Points in the plane, their classes as numbers, the box on show, and the folds."""

    points: Floats
    codes: Rows
    box: Floats
    folds: Folds


class Ballots:
    """The classes and weights of some queries' neighbours, which decide the vote for any k up to `depth`."""

    def __init__(self, codes: NDArray[Any], distances: Floats, weights: str) -> None:
        self.depth = codes.shape[1]
        self._voters = codes, neighbour_weights(distances, weights), int(codes.max()) + 1
        self._decided: dict[int, Rows] = {}
        self._count: Iterator[Rows] = iter(())
        self._next_k = 0

    def winners(self, k: int) -> Rows:
        """Each query's winning class. A step up from the last k counts only the one new neighbour."""
        if k not in self._decided:
            if k != self._next_k:
                self._count = winners(*self._voters, range(k, self.depth + 1))
            self._decided[k], self._next_k = next(self._count).astype(np.int8), k + 1
        return self._decided[k]


class Poll:
    """The votes on the grid, on the points themselves and in the folds, under one way of measuring."""

    def __init__(self, scene: Scene, p: float, weights: str, standardize: bool) -> None:
        self.scene, self.p, self.weights, self.standardize = scene, p, weights, standardize
        self._ks = range(0)

    def result(self, k: int, *, look_ahead: bool) -> tuple[Rows, float, float | None]:
        """The winners on the grid, the training accuracy, and the cross-validated one if the folds allow.

        With `look_ahead`, any new search also serves the values of k near this one.
        """
        if k not in self._ks:
            self._search(k, 14 + k // 4 if look_ahead else 0)
        on_points, contested = np.split(self._ballots.winners(k), [len(self.scene.points)])
        on_grid = self._sure.copy()
        on_grid[on_grid == CONTESTED] = contested
        return on_grid, float(np.mean(on_points == self.scene.codes)), self._cross_validate(k)

    def _cross_validate(self, k: int) -> float | None:
        if self._held_out is None or k > self._held_out.depth:
            return None
        tests = [test for _, test in self.scene.folds]
        right = self._held_out.winners(k) == self.scene.codes[np.concatenate(tests)]
        by_fold = np.split(right, np.cumsum([len(test) for test in tests[:-1]]))
        return float(np.mean([fold.mean() for fold in by_fold]))

    def _search(self, k: int, spare: int) -> None:
        if auto.is_compiled():
            auto.warm_up()
        points, codes, folds = self.scene.points, self.scene.codes, self.scene.folds
        # From floor to ceiling, k has the same grid.
        ceiling = FINE_K << ((k - 1) // FINE_K).bit_length()
        floor = ceiling // 2 + 1 if ceiling > FINE_K else 1
        ks = range(max(k - spare, floor), min(k + spare, ceiling, len(points)) + 1)
        known, cells = self._scaled(points, grid(self.scene.box, math.isqrt(CELLS**2 * FINE_K // ceiling)))
        index = auto.AutoIndex(known)
        sure = landslides(index, codes, cells, ks, self.p, self.weights)
        distances, rows = index.query(np.vstack([known, cells[sure == CONTESTED]]), ks[-1], p=self.p)
        ballots = Ballots(codes.astype(np.int8)[rows], distances, self.weights)
        self._held_out = self._fold_ballots(ks[-1]) if folds else None
        self._ks, self._sure, self._ballots = ks, sure, ballots

    def _fold_ballots(self, depth: int) -> Ballots:
        points, codes, folds = self.scene.points, self.scene.codes, self.scene.folds
        depth, found = min(depth, *(len(train) for train, _ in folds)), []
        for train, test in folds:
            known, queries = self._scaled(points[train], points[test])
            distances, rows = auto.AutoIndex(known).query(queries, depth, p=self.p)
            found.append((codes[train][rows], distances))
        held_out_codes, distances = map(np.vstack, zip(*found, strict=True))
        return Ballots(held_out_codes, distances, self.weights)

    def _scaled(self, known: Floats, queries: Floats) -> tuple[Floats, Floats]:
        return standardise(known, queries) if self.standardize else (known, queries)


# Widgets live as long as the kernel. One small cache for all explorers keeps re-run cells from piling up.
poll_for = lru_cache(maxsize=2)(Poll)


def make_folds(codes: Rows) -> Folds:
    """The folds that `select_k` makes by default, or fewer if there are too few rows."""
    if len(codes) < 2:
        return []
    with warnings.catch_warnings(action="ignore"):  # A worked example has fewer rows in a class than folds.
        splitter = make_splitter(min(FOLDS, len(codes)), len(codes), np.unique(codes), codes, 0)
        return list(splitter.split(codes, codes))
