"""Time and memory at sizes ten times apart."""

from collections.abc import Iterator
from functools import partial

import kdlearn as kd
from kdlearn.search.products import ProductScan

from .shapes import sample
from .timing import Table, duration, race, ratio, traced

K = 10


def run(quick: bool) -> Iterator[Table]:
    times = Table(
        f"Ten times the points (k = {K}, one thread)",
        ["Index", "d", "Points", "Build", "Growth", "Each query", "Growth"],
    )
    memory = Table(
        "Memory. The allowance is 16 n (d + 1) bytes; a query's peak leaves out its result",
        [
            "Index",
            "d",
            "Points",
            "Held",
            "Of the allowance",
            "Peak in building",
            "Queries",
            "Peak in querying",
        ],
    )
    for index_class, sizes, d, m in [
        (kd.FastKDTree, (10**4, 10**5, 10**6), 3, 10**5),
        (kd.FastKDTree, (10**4, 10**5, 10**6), 8, 2000),
        (kd.LinearScan, (10**5, 10**6), 3, 20),
        (ProductScan, (10**4, 10**5), 64, 500),
        (kd.KDTree, (10**4, 10**5), 3, 500),
    ]:
        name, before = f"`{index_class.__name__}`", None
        for size in [sizes[-2] // 10, sizes[-2]] if quick else sizes:
            points, queries = sample("uniform", size, d, m)
            search = partial(index_class(points).query, queries, K, workers=1)
            build = race({"build": partial(index_class, points)}, seconds=0.3)["build"]
            query = race({"query": search}, seconds=0.3)["query"] / m
            growth = [ratio(build / before[0]), ratio(query / before[1])] if before else ["", ""]
            times.rows.append([name, d, f"{size:,}", duration(build), growth[0], duration(query), growth[1]])
            before = build, query
        held, peak = traced(partial(index_class, points))
        share = f"{held / (16 * size * (d + 1)):.0%}"
        for count in (m, 10 * m) if index_class is not kd.KDTree else (m,):
            queries = sample("uniform", 1, d, count)[1]
            result, most = traced(partial(search.func, queries, K, workers=1))
            cells = [megabytes(held), share, megabytes(peak), f"{count:,}", megabytes(most - result)]
            memory.rows.append([name, d, f"{size:,}", *cells])
    yield from (times, memory)


def megabytes(byte_count: int) -> str:
    return f"{byte_count / 1e6:.1f} MB"
