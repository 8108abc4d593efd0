"""Telling a function that has not been written yet from one that has."""

import inspect
from functools import cache
from types import CodeType

from .exercise import Function

NOTHING = ("pass", "...", "return None")
RAISES = ("raise NotImplementedError", "raise NotImplementedError()", "raise NotImplementedError('why')")


def is_stub(function: Function) -> bool:
    """Whether the body holds no more than a docstring, `pass`, `...` or `raise NotImplementedError`.

    The source is not always there to read, so the code is compared with what this Python makes of each stub.
    """
    function = inspect.unwrap(function)
    if not inspect.isfunction(function) or function.__name__ == "<lambda>":
        return False
    code = function.__code__
    returns_constant = not code.co_names and set(code.co_consts) - {function.__doc__, None, ...}
    return _outline(code) in _stub_outlines() and not returns_constant


@cache
def _stub_outlines() -> set[object]:
    bodies = ["'doc'", *NOTHING, *RAISES, *(f"'doc'\n {body}" for body in NOTHING + RAISES)]
    return {_outline(compile(f"def f():\n {body}", "<stub>", "exec").co_consts[0]) for body in bodies}


def _outline(code: CodeType) -> object:
    # Lines below a raise are not compiled, but the names that they use are still listed.
    return code.co_code, code.co_names, code.co_varnames[len(inspect.getargs(code).args) :]
