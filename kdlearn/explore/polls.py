"""The predictions behind the decision regions, kept so that moving k seldom needs a new search."""

import subprocess
import sys
import threading
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from ..learn.folds import make_splitter, standardise
from ..learn.voting import neighbour_weights, winners
from ..plot.regions import grid, grid_cells
from ..search import auto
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


class Ballots:
    """The classes and weights of some queries' neighbours, which decide the vote for any k up to `depth`."""

    def __init__(self, codes: Rows, distances: Floats, weights: str) -> None:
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
        self._covered = range(0)

    def result(self, k: int, *, look_ahead: bool) -> tuple[Rows, float, float | None]:
        """The winners on the grid, the training accuracy, and the cross-validated one if the folds allow.

        With `look_ahead`, any new search also finds the neighbours for the next values of k.
        """
        scene = self.scene
        if k not in self._covered:
            self._search(k, 2 * k + 20 if look_ahead else k)
        on_grid, on_points = np.split(self._everywhere.winners(k), [-len(scene.points)])
        training = float(np.mean(on_points == scene.codes))
        if self._held_out is None or k > self._held_out.depth:
            return on_grid, training, None
        tests = [test for _, test in scene.folds]
        right = self._held_out.winners(k) == scene.codes[np.concatenate(tests)]
        by_fold = np.split(right, np.cumsum([len(test) for test in tests[:-1]]))
        return on_grid, training, float(np.mean([fold.mean() for fold in by_fold]))

    def _search(self, k: int, wanted: int) -> None:
        points, folds = self.scene.points, self.scene.folds
        # The grid coarsens past k = 200, 400, 800 and so on, so that a picture depends on k alone.
        ceiling = 200 << ((k - 1) // 200).bit_length()
        depth = min(wanted, ceiling, len(points))
        if auto.is_compiled():
            auto.warm_up()
        queries = np.vstack([grid(self.scene.box, grid_cells(ceiling, CELLS)), points])
        self._everywhere = Ballots(*self._neighbours(np.arange(len(points)), queries, depth), self.weights)
        self._held_out = None
        if folds:
            fold_depth = min(depth, *(len(train) for train, _ in folds))
            found = [self._neighbours(train, points[test], fold_depth) for train, test in folds]
            codes, distances = map(np.vstack, zip(*found, strict=True))
            self._held_out = Ballots(codes, distances, self.weights)
        self._covered = range(1 if ceiling == 200 else ceiling // 2 + 1, depth + 1)

    def _neighbours(self, train: Rows, queries: Floats, depth: int) -> tuple[Rows, Floats]:
        known = self.scene.points[train]
        if self.standardize:
            known, queries = standardise(known, queries)
        distances, rows = auto.AutoIndex(known).query(queries, depth, p=self.p)
        return self.scene.codes[train].astype(np.int8)[rows], distances


# Widgets live as long as the kernel. One small cache for all explorers keeps re-run cells from piling up.
poll_for = lru_cache(maxsize=2)(Poll)


def make_folds(codes: Rows) -> Folds:
    """The folds that `select_k` makes by default, or fewer if there are too few rows."""
    if len(codes) < 2:
        return []
    with warnings.catch_warnings(action="ignore"):  # A worked example has fewer rows in a class than folds.
        splitter = make_splitter(min(FOLDS, len(codes)), len(codes), np.unique(codes), codes, 0)
        return list(splitter.split(codes, codes))


@cache
def compile_meanwhile() -> None:
    """Fill the compiler's cache from another process, so that the sliders keep moving while it works."""
    if not auto.is_compiled():
        command = [sys.executable, "-c", "from kdlearn.search.auto import warm_up; warm_up()"]
        threading.Thread(target=lambda: subprocess.run(command, capture_output=True), daemon=True).start()
