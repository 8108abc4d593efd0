"""Rough running times of the compiled tree. They decide how work is shared out, never what is found."""

import math


def build_seconds(n: int, d: int) -> float:
    """About how long a build takes."""
    return 2e-5 + 1e-9 * n * (math.log2(n) + 3 * d)


def scan_seconds(n: float, d: int, p: float) -> float:
    """About how long one query takes to measure n points."""
    return n * d * (2e-10 if p in (1, 2, math.inf) else 1.5e-9)


def query_seconds(n: int, d: int, k: int, p: float) -> float:
    """About how long one query takes among evenly spread points, where each axis doubles the leaves seen."""
    measured = min(n, (12 + k) * 2.0 ** min(d, 40))
    return 1e-7 + k * (3e-8 if p in (1, 2, math.inf) else 4e-8 * d) + scan_seconds(measured, d, p)
