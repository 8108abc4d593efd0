"""The process that runs one notebook's code: `python -m kdlearn.grading.worker JOB LOG`.

It logs a line of JSON before each step and after it, so that a step which hangs or crashes can be named.
"""

import codeop
import json
import os
import sys
from functools import cache
from pathlib import Path
from typing import Any

from ..exercises import check
from .plan import NOT_ATTEMPTED, NOT_YET, PASSED
from .tasks import load_exercises

STATUS_OF = {"Passed": PASSED, "Not yet": NOT_YET, "Not attempted yet": NOT_ATTEMPTED}


def main(job_file: str, log_file: str) -> None:
    """Take the job's steps in order. An error in one does not stop the next."""
    job = json.loads(Path(job_file).read_text(encoding="utf-8"))
    # Loaded first, the teacher's own files are the ones that the notebook imports.
    exercises = {file: load_exercises(Path(file)) for file in job["files"]}
    sys.path.insert(0, str(Path.cwd()))
    names: dict[str, Any] = {
        "__name__": "__main__",
        "display": print,
        "get_ipython": cache(lambda: _shell(names)),
    }
    compiler, passed = codeop.Compile(), []  # Unlike compile, it remembers `from __future__`.
    with Path(log_file).open("w", encoding="utf-8", buffering=1) as log:
        for number, step in job["steps"]:
            task, outcome = step["task"], {}
            print(json.dumps({"began": number}), file=log)
            try:
                if not task:
                    exec(compiler(step["source"] + "\n", f"<cell {step['cell']}>", "exec"), names)
                elif task not in passed:
                    exercise = exercises[task["file"]][task["exercise"]] if task["file"] else task["exercise"]
                    verdict = check(exercise, eval(step["source"], names), explain=False)
                    outcome = {"status": STATUS_OF[verdict.status]}
                    passed += [task] * verdict.passed
            except BaseException as error:
                outcome = {"error": f"{type(error).__name__}: {error}".partition("\n")[0][:120]}
            print(json.dumps({"ended": number, **outcome}), file=log)


def _shell(names: dict[str, Any]) -> Any:
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    return InteractiveShell.instance(user_ns=names, config=Config({"HistoryManager": {"enabled": False}}))


if __name__ == "__main__":
    main(*sys.argv[1:])
    os._exit(0)  # A thread that the notebook left running would keep the process alive.
