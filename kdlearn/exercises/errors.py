"""Explaining an exception in the learner's code."""

import re
import traceback

from .exercise import Fault
from .memory import MAX_BYTES
from .sandbox import MAX_DEPTH, OutOfLines, OutOfMemory, TooDeep, is_learners, source_line
from .text import clipped
from .trees import Unusable

HINTS = {
    r"'NoneType' object has no attribute '(point|row|axis|left|right)'": (
        "A missing child is None, and a node may have just one child. Test for None before using a node."
    ),
    r"not supported between instances of '(Node|NoneType)' and '(Node|NoneType)'": (
        "Two nodes are being compared, and nodes have no order. Tuples come to that when their first entries "
        "tie, so put something that never ties, such as the row or a counter, before the node."
    ),
    r"'NoneType' object is not (subscriptable|iterable)|non-iterable NoneType": (
        "Something on that line is None. A call gives None if it ends without returning a value, as "
        "list.sort() and heapq.heappush() do. A missing child is None too."
    ),
    r"^UnboundLocalError": (
        "The name has no value yet on that line. Assigning to a name inside a function makes it local to "
        "that function, so to update a variable of the enclosing function, declare it nonlocal."
    ),
    r"^NotImplementedError": (
        "The line `raise NotImplementedError` only marks a function that is still to be written. Remove "
        "that line, and end the function by returning its answer."
    ),
    r"^NameError": (
        "Check the spelling. Then check that the name is given a value before this line: in the function, or "
        "in a cell that has been run."
    ),
    r"^IndexError: (list |tuple )?index (out of range|\d+ is out of bounds)": (
        "The positions run from 0 to one less than the length, and an empty list has none, not even [0]."
    ),
    r"truth value of an array": (
        "Comparing arrays gives an answer for each entry. Use .all() or .any(), or compare one coordinate."
    ),
    r"unsupported operand type\(s\) for -: 'tuple' and 'tuple'": (
        "Tuples cannot be subtracted. Use math.dist, or make one of them an array."
    ),
}


def describe_error(error: BaseException) -> Fault:
    """The fault that an exception stands for."""
    if isinstance(error, Unusable):
        return Fault(str(error))
    if isinstance(error, OutOfLines):
        return Fault(
            "It was stopped after far more steps than this input needs. It may be in an endless loop.",
            "Check that every pass of each loop brings its end closer, and that no work is done twice.",
            kind="endless",
        )
    if isinstance(error, OutOfMemory | MemoryError):
        return Fault(
            f"It was stopped because it wanted over {MAX_BYTES // 10**6} MB, far more than this input needs.",
            "Look for a list or an array that keeps growing. For one, rows += rows + [row] adds the whole "
            "list to itself, where rows += [row] adds one entry.",
            kind="greedy",
        )
    if isinstance(error, TooDeep | RecursionError):
        return Fault(
            f"It was stopped in an endless recursion, over {MAX_DEPTH} calls deep (a RecursionError).",
            "A recursion needs a case that returns at once, and each call must come closer to that case.",
            kind="endless",
        )
    message = clipped(_message(error), lines=6)
    hint = next((hint for pattern, hint in HINTS.items() if re.search(pattern, message)), "")
    return Fault(f"{message}{_place(error)}", hint, kind="raised")


def _message(error: BaseException) -> str:
    try:
        return f"{type(error).__name__}: {error}".removesuffix(": ")
    except Exception:  # The learner's own exception class may have a broken __str__.
        return type(error).__name__


def _place(error: BaseException) -> str:
    """The last line of the learner's own code that ran."""
    places = [(frame, line) for frame, line in traceback.walk_tb(error.__traceback__) if is_learners(frame)]
    return f"\nat {source_line(*places[-1])}" if places else ""
