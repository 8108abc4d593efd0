"""Time and memory at sizes ten times apart."""

from collections.abc import Iterator
from functools import partial

import kdlearn as kd

from .shapes import sample
from .timing import Table, duration, race, traced

# Index, sizes, d and queries.
CASES = [
    (kd.FastKDTree, (10**4, 10**5, 10**6), 3, 10**5),
    (kd.FastKDTree, (10**4, 10**5, 10**6), 8, 2000),
    (kd.AutoIndex, (10**4, 10**5), 64, 2000),
    (kd.LinearScan, (10**5, 10**6), 3, 20),
    (kd.KDTree, (10**4, 10**5), 3, 500),
]


def run(quick: bool) -> Iterator[Table]:
    header = ["Index", "d", "Points", "Build", "Each query", "Held, in n (d + 1) bytes", "Peak in querying"]
    table = Table("Ten times the points (k = 10, one thread)", header)
    for index_class, sizes, d, m in CASES:
        for n in sizes[: 1 if quick else None]:
            points, queries = sample("uniform", n, d, m)
            search = partial(index_class(points).query, queries, 10, workers=1)
            build = race({"build": partial(index_class, points)}, seconds=0.3)["build"]
            query = race({"query": search}, seconds=0.3)["query"] / m
            held, _ = traced(partial(used_index, index_class, points, queries[:100]))
            result, most = traced(search)
            memory = f"{held / (n * (d + 1)):.0f}", f"{(most - result) / 1e6:.1f} MB"
            table.rows.append(
                [f"`{index_class.__name__}`", d, f"{n:,}", *map(duration, (build, query)), *memory]
            )
    yield table


def used_index(index_class, points, queries):
    index = index_class(points)
    index.query(queries, 10)
    return index
