"""The kinds of problem. Each makes one from random numbers, or None if it would tie or teach nothing."""
