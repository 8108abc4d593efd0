"""Running a long job in blocks, on several threads, so that Ctrl-C and the progress bar still work."""

import threading
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

from ..progress import with_progress
from . import helpers

# Sharing out a job takes about a third of this, and more if the threads have to be started.
WORTH_A_THREAD_SECONDS = 2e-4
# The longest that the main thread, which alone hears Ctrl-C, should spend in one call to compiled code.
LONGEST_CALL_SECONDS = 0.2
# Few enough to stay in the cache, and enough that threads seldom wait for the GIL.
CELLS_AT_ONCE = 2**18

# Does the work for one slice of the rows. It may yield at each point where it could be abandoned.
Job = Callable[[slice], Iterable[object] | None]


class Spans:
    """range(total) cut into the fewest slices of at most `step`, all of about one size.

    >>> list(Spans(10, 6))
    [slice(0, 5, None), slice(5, 10, None)]
    """

    def __init__(self, total: int, step: int) -> None:
        self._total, self._count = total, -(-total // max(1, step))

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, part: int) -> slice:
        return slice(self._total * part // self._count, self._total * (part + 1) // self._count)

    def __iter__(self) -> Iterator[slice]:
        return map(self.__getitem__, range(self._count))


def share(total: int, step: int, workers: int, seconds: float) -> Spans:
    """Slices of at most `step`, with an equal share for each worker if `seconds` of work is worth it."""
    if workers == 1 or seconds < WORTH_A_THREAD_SECONDS:
        return Spans(total, step)
    rounds = -(-total // (max(1, step) * workers))
    return Spans(total, -(-total // (rounds * workers)))


def run(job: Job, blocks: Spans, workers: int, longest_call: float) -> None:
    """Do the job for every block. `longest_call` is the most seconds it may take between two yields."""
    main_thread_works = longest_call < LONGEST_CALL_SECONDS
    if main_thread_works and len(blocks) == 1:
        for _ in job(blocks[0]) or ():
            pass
        return
    queue, lock = with_progress(blocks, len(blocks), "Searching"), threading.Lock()
    failures: list[BaseException] = []

    def work() -> None:
        try:
            while not failures:
                with lock:
                    block = next(queue, None)
                if block is None:
                    return
                for _ in job(block) or ():
                    if failures:
                        return
        except BaseException as failure:
            failures.append(failure)

    try:
        running = [helpers.start(work) for _ in range(min(workers, len(blocks)) - main_thread_works)]
        if main_thread_works:
            work()
        for busy in running:
            while not (failures or busy.acquire(timeout=0.05)):
                pass  # On Windows, Ctrl-C cannot interrupt a wait with no time limit.
    except BaseException as interruption:
        failures.append(interruption)
    if failures:
        raise failures[0]


def over_table(job: Callable[[slice], object], shape: tuple[int, ...], workers: int) -> None:
    """Do a few quick NumPy passes over a table, on one block of its rows at a time."""
    n, d = shape
    if n * d <= CELLS_AT_ONCE:
        job(slice(0, n))
        return

    def in_turn(part: slice) -> Iterator[object]:
        for block in Spans(part.stop - part.start, CELLS_AT_ONCE // d):
            yield job(slice(part.start + block.start, part.start + block.stop))

    # A long stretch for each thread, or they would queue for the same pages of fresh memory.
    run(in_turn, share(n, n, workers, 3e-10 * n * d), workers, longest_call=0)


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
