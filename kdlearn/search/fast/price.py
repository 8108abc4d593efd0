"""Whether the kernels are worth waiting for. They are, once the time lost without them reaches the wait."""

from .cache import is_cached, is_loaded

# About how long it takes to import numba and load the kernels from its cache, or to compile them.
LOAD_SECONDS = 0.5
COMPILE_SECONDS = 8.0
# Jobs that would gain less than this never bring in numba, however many there are.
SMALL_GAIN_SECONDS = 3e-4

# Threads may race on this without harm: at worst the kernels come a little late.
_lost_seconds = 0.0


def kernels_cost_under(seconds: float) -> bool:
    """Whether the kernels can be ready in this time."""
    if is_loaded():
        return seconds > 0
    return seconds > LOAD_SECONDS and (seconds > COMPILE_SECONDS or is_cached())


def kernels_earned(gain: float) -> bool:
    """Whether to use the kernels for a job that they would shorten by `gain` seconds."""
    global _lost_seconds
    if gain < SMALL_GAIN_SECONDS:
        return is_loaded()
    _lost_seconds += gain
    return kernels_cost_under(_lost_seconds)
