"""Brute force that shares no code with kdlearn."""

import math
from decimal import Decimal, localcontext

import numpy as np


def distance(a, b, p=2):
    """Plain floats, added in axis order, where the order is promised; 40 digits for any other p."""
    gaps = [abs(float(x) - float(y)) for x, y in zip(a, b, strict=True)]
    if p == math.inf:
        return max(gaps)
    if p in (1, 2):
        total = 0.0
        for gap in gaps:  # Not sum(), which compensates for rounding from Python 3.12 on.
            total += gap if p == 1 else gap * gap
        return total if p == 1 else math.sqrt(total)
    return precise_distance(a, b, p)


def precise_distance(a, b, p):
    with localcontext(prec=40, Emax=10**9, Emin=-(10**9)):
        gaps = [abs(Decimal(float(x)) - Decimal(float(y))) for x, y in zip(a, b, strict=True)]
        if p == math.inf:
            return float(max(gaps))
        return float(sum(gap ** Decimal(p) for gap in gaps) ** (1 / Decimal(p)))


def cosine(a, b):
    with localcontext(prec=60):
        a, b = ([Decimal(float(x)) for x in vector] for vector in (a, b))
        dot = sum(x * y for x, y in zip(a, b, strict=True))
        return float(1 - dot / (sum(x * x for x in a) * sum(y * y for y in b)).sqrt())


def ranking(points, query, p=2):
    """The distances and rows of all the points, sorted by distance and then by row."""
    pairs = sorted((distance(point, query, p), row) for row, point in enumerate(points))
    return np.array([pair[0] for pair in pairs]), np.array([pair[1] for pair in pairs], dtype=int)
