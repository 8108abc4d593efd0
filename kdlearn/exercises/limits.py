"""Calling code that may never end, in a cell that must."""

from typing import Any

from .errors import describe_error
from .exercise import Function
from .sandbox import run, settings_restored

LINES = 5_000_000


def within_limits(function: Function, *arguments: Any) -> Any:
    """What `function(*arguments)` returns, or a sentence if it raises, never ends or fills the memory.

    It may run five million lines, which takes a few seconds. What it prints is discarded.

    >>> within_limits(max, [3, 1])
    3
    >>> within_limits(int, "three")
    "It raised an error. ValueError: invalid literal for int() with base 10: 'three'"
    """
    with settings_restored():
        result = run(lambda: function(*arguments), lines=LINES)
    if result.error is None:
        return result.answer
    fault = describe_error(result.error)
    return f"It raised an error. {fault.text}" if fault.kind == "raised" else fault.text
