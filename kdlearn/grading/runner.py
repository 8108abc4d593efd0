"""Taking a notebook's steps on a copy of its folder, in a process of its own, under a time limit."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from itertools import islice
from pathlib import Path

from .plan import NOT_YET, PASSED, UNKNOWN, Result, Step
from .students import is_hidden, is_notebook

MOST_FILES, MOST_BYTES = 500, 100_000_000
STEP_SHARE = 1 / 3  # of the time limit
LATE = "ran out of time"
SETTINGS = {"KDLEARN_QUIET": "1", "MPLBACKEND": "agg", "OMP_NUM_THREADS": "1", "PYTHONHASHSEED": "0"}


@dataclass(frozen=True)
class Runner:
    """`files` are the teacher's. Setting `stop` ends every run."""

    seconds: float
    files: Sequence[Path] = ()
    stop: threading.Event = field(default_factory=threading.Event)

    def run(self, steps: Sequence[Step], folder: Path, result: Result) -> None:
        """Record what comes of the steps. If one hangs or crashes, start again without it."""
        deadline, waiting = time.monotonic() + self.seconds, dict(enumerate(steps))
        while any(step.task for step in waiting.values()):
            events, ending = self._attempt(waiting, folder, deadline)
            for event in events:
                if "ended" in event and (step := steps[event["ended"]]).task:
                    del waiting[event["ended"]]
                    if "status" in event or "error" in event:
                        result.record(step.task, event.get("status", NOT_YET))
                if "error" in event:
                    result.notes.append(f"cell {steps[event['ended']].cell}: {event['error']}")
            if not events or "began" not in events[-1] or time.monotonic() > deadline or self.stop.is_set():
                break
            culprit = steps[events[-1]["began"]]
            result.notes.append(f"{culprit.source if culprit.task else f'cell {culprit.cell}'} {ending}")
            if culprit.task:
                # The checker itself stops an endless loop, so a slow check may be a busy machine's doing.
                result.record(culprit.task, UNKNOWN if ending == LATE else NOT_YET)
            waiting = {number: step for number, step in waiting.items() if step.source != culprit.source}
        if left := {s.task for s in waiting.values() if s.task and result.statuses.get(s.task) != PASSED}:
            result.notes.append(f"the notebook {ending} before every answer had been judged")
            for task in left:
                result.record(task, UNKNOWN)

    def _attempt(self, steps: dict[int, Step], folder: Path, deadline: float) -> tuple[list[dict], str]:
        """The worker's log, and how it ended if it was cut short."""
        with tempfile.TemporaryDirectory(prefix="kdlearn-", ignore_cleanup_errors=True) as scratch:
            job, log, copy = (Path(scratch, name) for name in ("job.json", "log.json", "copy"))
            _copy_files(folder, copy)
            listed = [(number, asdict(step)) for number, step in steps.items()]
            job.write_text(
                json.dumps({"files": list(map(str, self.files)), "steps": listed}), encoding="utf-8"
            )
            log.touch()
            # -P keeps a student's random.py, say, from hiding a module that the checker needs.
            command = [sys.executable, "-P", "-m", f"{__package__}.worker", str(job), str(log)]
            silent, settings = subprocess.DEVNULL, os.environ | SETTINGS
            with subprocess.Popen(
                command, cwd=copy, env=settings, stdin=silent, stdout=silent, stderr=silent
            ) as worker:
                try:
                    ending = self._watch(worker, log, deadline)
                finally:
                    worker.kill()
            return list(map(json.loads, log.read_text(encoding="utf-8").split("\n")[:-1])), ending

    def _watch(self, worker: subprocess.Popen[bytes], log: Path, deadline: float) -> str:
        logged, step_deadline = 0, deadline
        while worker.poll() is None:
            if logged != (logged := log.stat().st_size):
                step_deadline = time.monotonic() + STEP_SHARE * self.seconds
            if self.stop.wait(0.02) or time.monotonic() > min(deadline, step_deadline):
                return LATE
        return "ended Python"


def _copy_files(folder: Path, copy: Path) -> None:
    """Copy what the notebook may import or read, modules first, up to a limit."""
    copy.mkdir()
    room = MOST_BYTES
    for path in islice(_files_beside(folder), MOST_FILES):
        with suppress(OSError):
            if path.is_file() and (size := path.stat().st_size) <= room:
                target = copy / path.relative_to(folder)
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, target)
                room -= size


def _files_beside(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        # A subfolder with notebooks in it is another student's, or another version.
        if Path(parent) != folder and any(map(is_notebook, names)):
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if not is_hidden(name))
        names.sort(key=lambda name: (not name.endswith(".py"), name))
        yield from (Path(parent, name) for name in names if not is_notebook(name))
