"""Rough running times of the compiled tree. They decide how work is shared out, never what is found."""

import math


def build_seconds(n: int, d: int) -> float:
    """About how long a build takes."""
    return 2e-5 + 1e-9 * n * (math.log2(n) + 3 * d)


def scan_seconds(n: float, d: int, p: float) -> float:
    """About how long one query takes to measure n points."""
    return n * d * (2.5e-10 if p in (1, 2, math.inf) else 1.5e-9)


def points_measured(n: int, d: int, k: int) -> float:
    """About how many points a query measures if they are evenly spread. Each axis nearly doubles it."""
    return min(n, (32 + 2 * k) * 1.8 ** min(d, 50))


def share_measured(effort: float, n: int, d: int, k: int) -> float:
    """What share of `points_measured` a query really measured, if it read this many coordinates."""
    return effort / (d * points_measured(n, d, k))


def query_seconds(n: int, d: int, k: int, p: float, share: float = 1) -> float:
    """About how long one query takes, if it measures this share of `points_measured`."""
    return (
        1e-7
        + k * (3e-8 if p in (1, 2, math.inf) else 4e-8 * d)
        + share * scan_seconds(points_measured(n, d, k), d, p)
    )


def longest_seconds(n: int, d: int, k: int, p: float) -> float:
    """The most that one query should take, if every point has to be measured exactly."""
    return n * d * (1e-9 if p in (1, 2, math.inf) else 2.5e-8) + 2e-7 * k
