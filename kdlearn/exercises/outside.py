"""What a function takes from outside itself: the notebook's variables, and its random generators."""

import inspect
import random
from collections.abc import Iterator
from contextlib import contextmanager
from types import FunctionType
from typing import Any

import numpy as np

from .exercise import Function

GENERATORS = (np.random.Generator, np.random.RandomState, random.Random)


def generators(function: Function) -> list[str]:
    """The names of the random generators in the function's notebook, such as a chapter's `rng`."""
    return [name for name, value in _notebook(function).items() if type(value) in GENERATORS]


@contextmanager
def seeded(function: Function, names: list[str]) -> Iterator[None]:
    """Stand new generators in for these, so that all calls draw alike and the notebook's are not used."""
    notebook = _notebook(function)
    own = {name: notebook[name] for name in names}
    for name, generator in own.items():
        is_modern = isinstance(generator, np.random.Generator)
        notebook[name] = np.random.default_rng(0) if is_modern else type(generator)(0)
    try:
        yield
    finally:
        notebook.update(own)


def filled_defaults(function: Function) -> list[str]:
    """The parameters whose default is a list, a dict or a set with something in it."""
    parameters = inspect.signature(function).parameters.values() if inspect.isfunction(function) else []
    return [each.name for each in parameters if isinstance(each.default, list | dict | set) and each.default]


def spied_on(function: Function) -> tuple[Function, dict[str, Any]]:
    """A copy of the function, and a dict that fills with the notebook's variables as the copy reads them."""
    notebook, read = _notebook(function), {}

    class Spy(dict[str, Any]):
        def __getitem__(self, name: str) -> Any:
            value = super().__getitem__(name)
            is_tool = callable(value) or inspect.ismodule(value) or isinstance(value, GENERATORS)
            is_constant = name.isupper() or name in ("inf", "pi")
            if value is notebook.get(name) and not (is_tool or is_constant):  # Not what this call has set.
                read[name] = value
            return copy(value)

    def copy(value: Any) -> Any:
        if not inspect.isfunction(value) or value.__globals__ is not notebook:
            return value
        twin = FunctionType(value.__code__, spy, value.__name__, value.__defaults__, value.__closure__)
        twin.__kwdefaults__ = value.__kwdefaults__
        return twin

    spy = Spy(notebook)
    return copy(function), read


def _notebook(function: Function) -> dict[str, Any]:
    return getattr(function, "__globals__", {})
