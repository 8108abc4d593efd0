"""Measuring how much memory a learner's code holds."""

import sys
import tracemalloc
from time import perf_counter

MAX_BYTES = 100_000_000
# Measuring makes Python three times slower. Filling memory takes time, so only a slow call sets it going.
SLOW_SECONDS = 0.02
LITTLE_BYTES = 2_000_000


class Meter:
    """Counts the bytes gained since a call turned out to be slow. A list can grow over many calls."""

    def __init__(self) -> None:
        self.baseline: int | None = None
        self.deadline = 0.0
        self.modules = 0
        self.is_ours = False

    def begin_call(self) -> None:
        """Start the clock."""
        self.deadline = perf_counter() + SLOW_SECONDS

    def end_call(self) -> None:
        """Stop measuring if the call was quick and little is held."""
        if perf_counter() < self.deadline and self._held() < LITTLE_BYTES:
            self.stop()

    def is_full(self) -> bool:
        """Whether more than MAX_BYTES are held."""
        if self.baseline is None:
            if perf_counter() > self.deadline:
                self._start()
            return False
        if len(sys.modules) != self.modules:  # What a library needs to load is not the learner's doing.
            self._start()
        return self._held() > MAX_BYTES

    def stop(self) -> None:
        """Stop measuring."""
        if self.is_ours:
            tracemalloc.stop()
        self.baseline, self.is_ours = None, False

    def _start(self) -> None:
        if not tracemalloc.is_tracing():
            tracemalloc.start()
            self.is_ours = True
        self.baseline, self.modules = tracemalloc.get_traced_memory()[0], len(sys.modules)

    def _held(self) -> int:
        return 0 if self.baseline is None else tracemalloc.get_traced_memory()[0] - self.baseline


METER = Meter()
