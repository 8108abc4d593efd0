"""Random inputs that several exercises share. All are short decimals, the same on every platform."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from ..validation import Floats
from .exercise import Random
from .trees import Tree, balanced, by_variance, inserted

WORDS = ("red", "blue", "green", "orange", "purple")
# Each is (lowest, highest + 1, power of ten): ties, negatives, fractions, tiny, huge, and far from zero.
DIGITS, TENTHS = (0, 10, 0), (0, 10, -1)
RANGES = (
    DIGITS,
    (0, 3, 0),
    (-9, 10, 0),
    (0, 1000, -3),
    (-500, 500, -2),
    (-99, 100, -6),
    (-99, 100, 3),
    (-99, 100, 10),
    (10_000, 10_050, -1),
)


def pick(random: Random, options: Any) -> Any:
    """One of the options, as it is: `random.choice` would make it a NumPy value."""
    return options[random.randint(len(options))]


def between(random: Random, low: int, high: int) -> int:
    """A whole number from `low` to `high`, both included."""
    return int(random.randint(low, high + 1))


def table(random: Random, rows: int, columns: int, span: tuple[int, int, int] | None = None) -> Floats:
    """Random numbers from one of the RANGES: by default, any."""
    low, high, power = span or pick(random, RANGES)
    whole = random.randint(low, high, size=(rows, columns)).astype(float)
    return whole * 10**power if power >= 0 else whole / 10**-power


def label_list(random: Random, count: int, classes: int, *, text: bool | None = None) -> list[Any]:
    """Labels from so many classes, some commoner than others. They are words or whole numbers."""
    names = (
        WORDS if (random.randint(2) if text is None else text) else pick(random, [range(5), (7, 0, 12, 3, 1)])
    )
    pool = [names[position] for position in random.permutation(classes) for _ in range(between(random, 1, 3))]
    return [pick(random, pool) for _ in range(count)]


def clouds(random: Random, count: int, *, most: int = 40) -> Iterator[tuple[Floats, Floats]]:
    """Pairs of points and a query. The first half are a few points in the plane; the rest are varied."""
    for turn in range(count):
        if turn < count // 2:
            rows, columns, span = 1 + 8 * turn // (count // 2), 2, pick(random, [DIGITS, DIGITS, TENTHS])
        else:
            rows, columns = (
                between(random, 1, pick(random, [6, 15, most])),
                pick(random, [1, 2, 2, 3, 3, 4, 6]),
            )
            span = pick(random, RANGES)
        drawn = table(random, rows + 1, columns, span)
        points, query = drawn[1:], drawn[0]
        while turn < count // 3 and (points == query).any():  # The first examples shown are the plainest.
            query = table(random, 1, columns, span)[0]
        match random.randint(12) if turn >= count // 2 else None:
            case 0:
                query = pick(random, points).copy()
            case 1:
                points = points[random.randint(rows, size=rows)]
            case 2:
                points[:, random.randint(columns)] = points[0, 0]
            case 3:
                query = np.round(query * 4, 9)
        yield points, query


def trees_and_queries(random: Random, count: int) -> Iterator[tuple[Tree, Floats]]:
    """Trees of every shape, each with a query. The last few are large or deep."""
    for turn, (points, query) in enumerate(clouds(random, count)):
        shapes = [balanced] if turn < count // 3 else [balanced, balanced, by_variance, inserted]
        yield Tree(points, pick(random, shapes)), query
    for _ in range(count // 20):
        span = pick(random, [(0, 100, 0), (0, 100, -2), (-99, 100, -1)])
        drawn = table(random, 30 + between(random, 8, 30), pick(random, [2, 2, 3]), span)
        tree = Tree(drawn[30:], pick(random, [balanced, by_variance, inserted]))
        yield from ((tree, query) for query in islice(_hard_queries(tree, drawn[:30]), 5))
    for columns in (2, 3, 5, 12):
        drawn = table(random, 154, columns, (0, 1000, -2))
        tree = Tree(drawn[4:])
        yield from ((tree, query) for query in drawn[:4])
    for direction in (1, -1):
        chain = np.cumsum(table(random, 80, 2, (1, 10, 0)), axis=0) * direction
        tree = Tree(chain, inserted)
        yield from ((tree, chain[row] + (0.5, -2)) for row in (40, -1))


def _hard_queries(tree: Tree, queries: Floats) -> Iterator[Floats]:
    """Those whose nearest point is not on the way down, so that a plane must be crossed."""
    root = tree.fresh_root()
    for query in queries:
        node, nearest = root, np.square(tree.points - query).sum(axis=1).argmin()
        while node and node.row != nearest:
            node = node.left if query[node.axis] < node.point[node.axis] else node.right
        if node is None:
            yield query


def large_tree_and_queries(random: Random) -> Iterator[tuple[Tree, Floats]]:
    """One large tree in the plane, with queries around its middle, where either side can be pruned."""
    tree = Tree(table(random, 2_000, 2, (0, 10_000, -2)))
    yield from ((tree, query) for query in table(random, 8, 2, (4_000, 6_000, -2)))
