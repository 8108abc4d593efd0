"""Grading many notebooks at once."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from ..progress import with_progress
from .notebook import read
from .plan import Result, plan
from .runner import Runner
from .tasks import Syllabus


def grade(notebooks: Sequence[Path], syllabus: Syllabus, runner: Runner, jobs: int) -> dict[Path, Result]:
    """Each notebook's result. `jobs` of them run at a time."""
    results, runs = {}, []
    with ThreadPoolExecutor(jobs) as pool:
        try:
            for path in notebooks:
                try:
                    steps, results[path] = plan(read(path), syllabus)
                except (OSError, ValueError) as error:
                    reason = getattr(error, "strerror", None) or error
                    steps, results[path] = [], Result(notes=[f"not read: {reason}"], is_damaged=True)
                if steps:
                    runs.append(pool.submit(runner.run, steps, path.parent, results[path]))
            for run in with_progress(as_completed(runs), len(runs), "Grading"):
                run.result()
        except BaseException:
            runner.stop.set()
            pool.shutdown(cancel_futures=True)
            raise
    return results
