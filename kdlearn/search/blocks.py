"""Running a long job in blocks, on several threads, so that Ctrl-C and the progress bar still work."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

import numpy as np

from ..progress import with_progress
from ..validation import Rows

Result = TypeVar("Result")

# Costs are rough times on one core, in nanoseconds. They decide how work is done, never what is found.
# A smaller job than this is not worth a second thread.
THREAD_COST = 3e5
# NumPy's threads pass the GIL back and forth, so they need more work to pay their way.
NUMPY_THREAD_COST = 2.5e6
# The most work in one step of the progress bar.
BLOCK_COST = 2e8
# Few enough to stay in the cache, and enough that threads seldom wait for the GIL.
CELLS_AT_ONCE = 2**17

# Does the work for one slice of the rows. It yields at each point where it could be abandoned.
Job = Callable[[slice], Iterable[object]]


def spans(total: int, step: int, multiple: int = 1) -> list[slice]:
    """range(total) cut evenly into slices of at most `step`. Their number is a `multiple`, if it can be.

    >>> spans(10, 6)
    [slice(0, 5, None), slice(5, 10, None)]
    """
    count = min(total, multiple * -(-total // (max(1, step) * multiple)))
    return [slice(total * part // count, total * (part + 1) // count) for part in range(count)]


def scattered(count: int, n: int) -> Rows:
    """Different numbers below n, one from each stretch of them. Even steps could fall in with a pattern."""
    steps, stretch = np.arange(count), n // count
    return steps * n // count + (steps * steps * 0.6180339887 % 1 * stretch).astype(np.intp)


def run(job: Job, total: int, step: int, workers: int) -> None:
    """Do the job for all of range(total), in blocks of at most `step`. The calling thread is one worker."""
    blocks = spans(total, step, workers)
    queue, lock, stop = with_progress(blocks, len(blocks), "Searching"), threading.Lock(), threading.Event()

    def next_block() -> slice | None:
        with lock:
            return next(queue, None)

    def work() -> None:
        try:
            while not stop.is_set() and (block := next_block()):
                for _ in job(block):
                    if stop.is_set():
                        return
        except BaseException:
            stop.set()
            raise

    if min(workers, len(blocks)) <= 1:
        return work()
    helpers = []
    try:
        with suppress(RuntimeError):  # No thread can start in a browser, or once Python is shutting down.
            helpers = [_pool(os.getpid()).submit(work) for _ in range(min(workers, len(blocks)) - 1)]
        work()
        for helper in helpers:
            if not helper.cancel():  # It has not even started, if the pool is busy with another's job.
                _result(helper)
    finally:
        stop.set()


def over_table(job: Callable[[slice], object], shape: tuple[int, ...], workers: int) -> None:
    """Do a few quick NumPy passes over a table, on one block of its rows at a time."""
    n, d = shape

    def in_turn(part: slice) -> Iterator[object]:
        for block in spans(part.stop - part.start, CELLS_AT_ONCE // d):
            yield job(slice(part.start + block.start, part.start + block.stop))

    # A long stretch for each thread, or they would queue for the same pages of fresh memory.
    run(in_turn, n, n, workers if n * d > THREAD_COST else 1)


def in_background(call: Callable[[], Result]) -> Result:
    """Make a long call that cannot be cut short on another thread, so that this one can hear Ctrl-C."""
    return _result(_pool(os.getpid()).submit(call))


@cache
def _pool(process: int) -> "futures.ThreadPoolExecutor":
    """Starting a thread takes as long as hundreds of queries. A forked child needs a pool of its own."""
    return futures.ThreadPoolExecutor(thread_name_prefix="kdlearn")


def _result(future: futures.Future[Result]) -> Result:
    while not futures.wait([future], timeout=0.05).done:
        pass  # On Windows, Ctrl-C cannot interrupt a wait with no time limit.
    return future.result()


class _OneBlasThread:
    """While anyone is inside, NumPy's matrix products start no threads of their own to compete with ours."""

    def __init__(self) -> None:
        self._lock, self._users = threading.Lock(), 0

    def __enter__(self) -> None:
        with self._lock:
            if self._users == 0:
                self._limit = _blas().limit(limits=1)
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if self._users == 0:
                self._limit.restore_original_limits()


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


one_blas_thread = _OneBlasThread()
