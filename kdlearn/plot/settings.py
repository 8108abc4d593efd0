"""A model's settings, in the words of a title."""

import math


def p_text(p: float) -> str:
    """p as a title shows it."""
    return "p = ∞" if p == math.inf else f"p = {p:g}"


def settings_text(
    k: int, p: float = 2, weights: str = "uniform", standardize: bool = False, *, always_p: bool = False
) -> str:
    """k, and whatever else is not the default.

    >>> settings_text(3), settings_text(3, 1.5, "distance")
    ('k = 3', 'k = 3, p = 1.5, distance weights')
    """
    parts = {
        f"k = {k}": True,
        p_text(p): always_p or p != 2,
        "distance weights": weights == "distance",
        "standardised": standardize,
    }
    return ", ".join(text for text, shown in parts.items() if shown)
