"""Running a learner's code so that its mistakes end in a verdict. This is no defence against malice."""

import io
import linecache
import random
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from types import FrameType
from typing import Any

import numpy as np

from .memory import METER

MAX_DEPTH = 900
MAX_PRINTED = 2_000
# `while True: pass` on one line is a jump to itself, for which Python 3.11 reports no lines.
JUMP_TO_ITSELF = compile("while True: pass", "", "exec").co_code[-2:] if sys.version_info < (3, 12) else None


class OutOfLines(BaseException):
    """The code ran more lines than it was allowed. `except Exception` does not catch this."""


class TooDeep(BaseException):
    """The code was more than MAX_DEPTH calls deep."""


class OutOfMemory(BaseException):
    """The code held more memory than it was allowed."""


@dataclass(frozen=True)
class Run:
    """What a call returned or raised, and the start of what it printed."""

    answer: Any
    error: BaseException | None
    printed: str


def run(call: Callable[[], Any], *, lines: int) -> Run:
    """Make the call, stopping it after that many lines of the learner's code, or if it fills the memory.

    Ctrl-C still interrupts.
    """
    output = _Output()
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
    with redirect_stdout(output), redirect_stderr(output), np.errstate(all="ignore"):
        METER.begin_call()
        [(answer, error)] = _traced(call, _Budget(lines))
        METER.end_call()
    if isinstance(error, OutOfLines | OutOfMemory | MemoryError):
        traceback.clear_frames(error.__traceback__)  # They hold whatever the code had piled up.
    return Run(answer, error, output.text)


@contextmanager
def settings_restored() -> Iterator[None]:
    """Put back the interpreter's settings that `run`, or the code it runs, may change."""
    python_state, numpy_state = random.getstate(), np.random.get_state()  # noqa: NPY002
    limit, keyboard = sys.getrecursionlimit(), sys.stdin
    # Python's own limit must lie beyond ours: reaching it inside the tracer would switch the tracer off.
    sys.setrecursionlimit(max(limit, 4 * MAX_DEPTH))
    sys.stdin = io.StringIO()
    try:
        with warnings.catch_warnings(action="ignore"), np.printoptions(), _no_displays():
            yield
    finally:
        METER.stop()
        random.setstate(python_state)
        np.random.set_state(numpy_state)  # noqa: NPY002
        sys.setrecursionlimit(limit)
        sys.stdin = keyboard


def is_learners(frame: FrameType) -> bool:
    """Whether a frame runs the learner's code. Libraries are not counted, and never stopped halfway."""
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    if package == "kdlearn" or package in sys.stdlib_module_names:
        return False
    return "site-packages" not in frame.f_code.co_filename and "dist-packages" not in frame.f_code.co_filename


def source_line(frame: FrameType, number: int | None) -> str:
    """A line of a frame's code, by its number and, if the source is there to read, its text."""
    source = linecache.getline(frame.f_code.co_filename, number or 0).strip()
    return f"line {number}: {source}".removesuffix(": ")


def _no_displays() -> AbstractContextManager[Any]:
    """`display` goes round stdout, and would fill the notebook with an output for every input."""
    if not sys.modules.get("IPython"):
        return nullcontext()
    from IPython.utils.capture import capture_output

    return capture_output(stdout=False, stderr=False)


def _traced(call: Callable[[], Any], budget: "_Budget") -> Iterator[tuple[Any, BaseException | None]]:
    # Stopping code inside its `except` block can leave that exception marked as being handled, to show up
    # in every later traceback. A generator has its own such mark, which goes when the generator does.
    answer, error, previous = None, None, sys.gettrace()
    sys.settrace(budget.on_call)
    try:
        answer = call()
    except KeyboardInterrupt:
        raise
    except BaseException as raised:
        error = raised
    finally:
        sys.settrace(previous)
    yield answer, error


class _Budget:
    def __init__(self, lines: int) -> None:
        self.lines = lines
        self.depth = 0
        self.home: dict[str, Any] = {}
        self.stop: type[BaseException] = OutOfLines

    def on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        if not is_learners(frame):
            return None
        if self.depth == 0:
            self.home = frame.f_globals
        elif frame.f_code.co_filename == "<string>" and frame.f_globals is not self.home:
            return None  # Code that a library has generated, as SciPy does when it is imported.
        if JUMP_TO_ITSELF and JUMP_TO_ITSELF in frame.f_code.co_code:
            frame.f_trace_opcodes = True
        self.depth += 1
        if self.depth > MAX_DEPTH:
            self.lines, self.stop = 0, TooDeep
        return self.on_step

    def on_step(self, frame: FrameType, event: str, argument: Any) -> Any:
        if event == "return":
            self.depth -= 1
        elif event != "exception":
            self.lines -= 1
            if self.lines >= 0 and METER.is_full():
                self.lines, self.stop = -1, OutOfMemory
            if self.lines < 0:
                frame.f_trace = _Rearm(self, frame)
                raise self.stop
        return self.on_step


class _Rearm:
    """Turns tracing back on, so that a bare `except` cannot swallow the stop and carry on looping.

    When a trace function raises, Python switches tracing off and then drops the frame's `f_trace`.
    This object is put there to be dropped.
    """

    def __init__(self, budget: _Budget, frame: FrameType) -> None:
        self.budget, self.frame = budget, frame

    def __call__(self, frame: FrameType, event: str, argument: Any) -> None:
        return None

    def __del__(self) -> None:
        sys.settrace(self.budget.on_call)
        self.frame.f_trace = self.budget.on_step


class _Output(io.StringIO):
    text = ""

    def write(self, text: str) -> int:
        self.text += text[: MAX_PRINTED - len(self.text)]
        return len(text)
