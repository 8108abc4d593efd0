"""Recording which line of a learner's search reads which node, and what its variables then hold."""

import sys
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from types import FrameType
from typing import Any

import numpy as np

from ..exercises.attempt import Attempt, Trial
from ..exercises.exercise import Case
from ..exercises.sandbox import is_learners, settings_restored, source_line
from ..exercises.values import as_python
from ..search.textbook.node import Node

MAX_STEPS = 5_000
REPEATS_SHOWN = 12
MOST_ITEMS, LONGEST_TEXT = 8, 90
BRACKETS: dict[type, str] = {list: "[{}]", tuple: "({})", set: "{{{}}}", dict: "{{{}}}", deque: "[{}]"}


@dataclass(frozen=True)
class Step:
    """One line reading the attributes `names` of one node. `variables` are as they stood just before."""

    row: int
    names: list[str]
    line: str
    variables: dict[str, str]


def record(trial: Trial, case: Case, row_names: Mapping[int, str]) -> tuple[Attempt, list[Step]]:
    """Call the function within the checker's limits. An endless call's steps end once they only repeat."""
    steps: list[Step] = []
    here = sys._getframe()

    def on_read(row: int, name: str) -> None:
        if name not in Node.__slots__ or len(steps) == MAX_STEPS:
            return
        frame = _learners_frame(sys._getframe(), here)
        line = source_line(frame, frame.f_lineno) if frame else ""
        if not steps or (steps[-1].row, steps[-1].line) != (row, line):
            steps.append(Step(row, [], line, _variables(frame, row_names) if frame else {}))
        if name not in steps[-1].names:
            steps[-1].names.append(name)

    with settings_restored():
        # As in a check, a function that needs tuples in place of arrays is given them.
        with_tuples = replace(trial, form=as_python)
        attempt = trial.attempt(case, on_read)
        if attempt.fault and attempt.fault.kind == "raised" and not with_tuples.attempt(case).error:
            steps.clear()
            attempt = with_tuples.attempt(case, on_read)
    # The checker reads a node that is returned. A function of the package has no learner's lines at all.
    steps = [step for step in steps if step.line] or steps
    if attempt.fault and attempt.fault.kind in ("endless", "greedy"):
        firsts = {(step.row, step.line): turn for turn, step in reversed(list(enumerate(steps)))}
        del steps[max(firsts.values(), default=0) + 1 + REPEATS_SHOWN :]
    return attempt, steps


def _learners_frame(frame: FrameType | None, outermost: FrameType) -> FrameType | None:
    while frame is not None and frame is not outermost:
        if is_learners(frame):
            return frame
        frame = frame.f_back
    return None


def _variables(frame: FrameType, row_names: Mapping[int, str]) -> dict[str, str]:
    texts = {name: _text(value, row_names) for name, value in frame.f_locals.items() if name.isidentifier()}
    return {
        name: text if len(text) <= LONGEST_TEXT else f"{text[:LONGEST_TEXT]} ..."
        for name, text in texts.items()
        if text != "..."
    }


def _text(value: Any, row_names: Mapping[int, str], depth: int = 0) -> str:
    """A value in brief, or "..." for one that is no number, text, node or holder of those."""
    if isinstance(value, Node):
        row = object.__getattribute__(value, "row")  # An ordinary read would be recorded.
        return f"<{row_names.get(row, 'a node')}>"
    if isinstance(value, np.ndarray | np.generic) and value.size <= MOST_ITEMS:
        value = value.tolist()
    if isinstance(value, float):
        return f"{value:.4g}"
    if value is None or type(value) in (bool, str) or (type(value) is int and value.bit_length() < 64):
        return repr(value)
    if type(value).__module__ == "__main__":  # The learner's own class, which may hold the best so far.
        value = tuple(value) if isinstance(value, tuple) else getattr(value, "__dict__", ...)
    if type(value) not in BRACKETS or depth == 3:
        return "..."
    text = partial(_text, row_names=row_names, depth=depth + 1)
    items = [
        f"{text(item)}: {text(value[item])}" if type(value) is dict else text(item)
        for item in islice(value, MOST_ITEMS)
    ]
    return BRACKETS[type(value)].format(", ".join(items + ["..."] * (len(value) > MOST_ITEMS)))
