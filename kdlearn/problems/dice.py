"""Random choices that a seed fixes for good."""

import random
from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")
Point = tuple[int, ...]


class Dice:
    """Built on `Random.random` alone: it is the one method that Python promises never to change."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed).random

    def below(self, limit: int) -> int:
        """A whole number from 0 to `limit - 1`."""
        return int(self._random() * limit)

    def sample(self, items: Iterable[Item], count: int) -> list[Item]:
        """Some of the items, in a random order, with none taken twice."""
        left = list(items)
        return [left.pop(self.below(len(left))) for _ in range(count)]

    def points(self, count: int, largest: int) -> list[Point]:
        """Points with coordinates from 1 to `largest`. No two share an x or a y."""
        xs, ys = (self.sample(range(1, largest + 1), count) for _ in "xy")
        return list(zip(xs, ys, strict=True))
