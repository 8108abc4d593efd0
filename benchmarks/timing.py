"""Timing rivals against each other, and tables of the results. Each group's `run(quick)` yields `Table`s."""

import math
import statistics
import time
import tracemalloc
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

# A call shorter than this is repeated, so that the clock's own cost does not count.
SHORTEST_TIMING = 0.005
# OpenMP and BLAS threads spin for a while after a call, on a core that the next rival needs.
PAUSE = 0.005


def race(
    calls: Mapping[str, Callable[[], object]], *, seconds: float = 0.6, rounds: int = 9
) -> dict[str, float]:
    """The best time of each call. They take turns, so that a busy moment cannot favour one.

    The first is ours. After one round, a peer that takes twice as long as the best peer drops out.
    There are at least two rounds, and no more once `seconds` have passed.
    """
    deadline = time.perf_counter() + seconds
    best = {name: timed(call) for name, call in calls.items()}
    ours, *peers = calls
    running = [ours, *(name for name in peers if best[name] < 2 * min(best[peer] for peer in peers))]
    for _ in range(rounds - 1):
        for name in running:
            wait_for_other_threads()
            best[name] = min(best[name], timed(calls[name], math.ceil(SHORTEST_TIMING / best[name])))
        if time.perf_counter() > deadline:
            break
    return best


def race_batches(calls: Mapping[str, Callable[[Any], object]], batches: Sequence[Any]) -> dict[str, float]:
    """`race`, for the time on one batch. Repeating a single small batch would flatter the cache."""
    loops = {name: lambda call=call: list(map(call, batches)) for name, call in calls.items()}
    return {name: seconds / len(batches) for name, seconds in race(loops).items()}


def wait_for_other_threads() -> None:
    """Return once this process's other threads have stopped using the processor, or after 100 pauses."""
    for _ in range(100):
        used = time.process_time()
        time.sleep(PAUSE)
        if time.process_time() - used < PAUSE / 4:
            return


def timed(call: Callable[[], object], repeats: int = 1) -> float:
    """The mean seconds that the call takes."""
    start = time.perf_counter()
    for _ in range(repeats):
        call()
    return (time.perf_counter() - start) / repeats


def traced(call: Callable[[], object]) -> tuple[int, int]:
    """The bytes that the call's result holds, and the most bytes in use at once, by Python's own count."""
    tracemalloc.start()
    try:
        _result = call()
        return tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()


def duration(seconds: float) -> str:
    """A time to three figures, in a unit that suits it."""
    scale, unit = (1e6, "µs") if seconds < 0.9995e-3 else (1e3, "ms") if seconds < 0.9995 else (1, "s")
    return f"{seconds * scale:.3g} {unit}"


def ratio(value: float) -> str:
    """How many times faster: above 1, kdlearn wins."""
    return f"{value:,.0f}x" if value >= 10 else f"{value:.1f}x" if value >= 1 else f"{value:.2g}x"


@dataclass
class Table:
    """Rows of text under a title and a header. It prints as Markdown."""

    title: str
    header: Sequence[str]
    rows: list[Sequence[object]] = field(default_factory=list)

    def __str__(self) -> str:
        lines: Iterable[Sequence[object]] = [self.header, ["---"] * len(self.header), *self.rows]
        return f"**{self.title}**\n\n" + "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


class Comparison(Table):
    """A row for each race: our time, the fastest peer's, and the ratio. It ends with the mean ratio."""

    def __init__(self, title: str, header: Sequence[str]) -> None:
        super().__init__(title, [*header, "kdlearn", "Fastest peer", "Its time", "Ratio"])
        self.ratios: list[float] = []

    def add(self, cells: Sequence[object], times: Mapping[str, float]) -> None:
        """Record what `race` returned."""
        ours, *peers = times
        peer = min(peers, key=times.__getitem__)
        self.ratios.append(times[peer] / times[ours])
        self.rows.append([*cells, duration(times[ours]), peer, duration(times[peer]), ratio(self.ratios[-1])])

    def mean(self) -> float:
        return statistics.geometric_mean(self.ratios)

    def __str__(self) -> str:
        ending = f"Geometric mean {ratio(self.mean())}; worst row {ratio(min(self.ratios))}."
        return f"{super().__str__()}\n\n{ending}"


def summarise(tables: Sequence[Table]) -> list[Table]:
    """The tables for the page. Of a long comparison only its mean, its worst row and its losses are kept."""
    long = [table for table in tables if isinstance(table, Comparison) and len(table.rows) > 6]
    means = Table("Times as fast as the fastest peer", ["Job", "Rows run", "Geometric mean", "Worst", "Best"])
    worst = Table("The worst row of each job, and every row that loses", ["Job", "Row", "Peer", "Ratio"])
    for table in long:
        figures = table.mean(), min(table.ratios), max(table.ratios)
        means.rows.append([table.title, len(table.rows), *map(ratio, figures)])
        for value, (*cells, _, peer, _, shown) in zip(table.ratios, table.rows, strict=True):
            if value < 1 or value == min(table.ratios):
                named = (f"{name}: {cell}" for name, cell in zip(table.header, cells, strict=False) if cell)
                worst.rows.append([table.title, "; ".join(named), peer, shown])
    return ([means, worst] if long else []) + [table for table in tables if table not in long]
