"""Chapter 11: places on a globe, and bounding boxes."""

import math
from collections.abc import Iterator

import numpy as np

from ...validation import Floats
from ..exercise import Case, Exercise, Function, Random
from ..inputs import DIGITS, between, pick, table


def to_sphere(latitude: float, longitude: float) -> list[float]:
    """Return (x, y, z) on a sphere of radius 1, for a latitude and a longitude in degrees."""
    return _from_radians(math.radians(latitude), math.radians(longitude))


def box_distance(low: Floats, high: Floats, query: Floats) -> float:
    """Return the Euclidean distance from the query to the nearest point of the box, or 0 inside it."""
    return math.dist(query, np.clip(query, low, high))


def far_corner(low: Floats, high: Floats, query: Floats) -> float:
    """Return the Euclidean distance from the query to the farthest point of the box."""
    return math.hypot(*np.maximum(query - low, high - query))


def _from_radians(latitude: float, longitude: float) -> list[float]:
    ring = math.cos(latitude)
    return [ring * math.cos(longitude), ring * math.sin(longitude), math.sin(latitude)]


def _judge_place(answer: list[float], latitude: float, longitude: float) -> str | None:
    # Near the axes a right answer is a few roundings from zero, so only the absolute error can count.
    if math.dist(answer, to_sphere(latitude, longitude)) < 1e-9:
        return None
    return "That is not where this place lies on the sphere."


def _places(random: Random) -> Iterator[Case]:
    yield from [(0, 0), (0, 90), (60, 0), (30, 45), (90, 0), (-90, 20), (0, 180), (-45, -135)]
    for _ in range(60):
        yield between(random, -900, 900) / 10, between(random, -1800, 1800) / 10


def _boxes(random: Random) -> Iterator[Case]:
    for turn in range(160):
        drawn = table(random, 3, 2, DIGITS) if turn < 60 else table(random, 3, pick(random, [1, 2, 3, 3, 6]))
        yield drawn[:2].min(axis=0), drawn[:2].max(axis=0), drawn[2]


def _is_a_box(low: Floats, high: Floats, query: Floats) -> bool:
    return bool((low <= high).all())


def _to_nearest_corner(low: Floats, high: Floats, query: Floats) -> float:
    return math.hypot(*np.minimum(abs(query - low), abs(high - query)))


def _squared(distance: Function) -> Function:
    return lambda *arguments: distance(*arguments) ** 2


SQUARED = "That is the squared distance. Take its square root."

EXERCISES = [
    Exercise(
        to_sphere,
        _places,
        judge=_judge_place,
        mistakes={
            _from_radians: "Sines and cosines take radians. Convert the degrees with math.radians first.",
            lambda latitude, longitude: to_sphere(longitude, latitude): "Latitude and longitude are swapped.",
        },
    ),
    Exercise(
        box_distance,
        _boxes,
        allows=_is_a_box,
        coordinates="low high query",
        mistakes={
            _to_nearest_corner: "That is the nearest corner. Between the walls, the gap is 0.",
            _squared(box_distance): SQUARED,
        },
    ),
    Exercise(
        far_corner,
        _boxes,
        allows=_is_a_box,
        coordinates="low high query",
        mistakes={
            lambda low, high, query: max(math.dist(query, low), math.dist(query, high)): (
                "low and high are only two of the corners. Choose the farther wall on each axis separately."
            ),
            _squared(far_corner): SQUARED,
        },
    ),
]
