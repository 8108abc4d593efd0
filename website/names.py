"""Writing down a chapter's names as it runs, as source that the browser can run."""

import ast
import base64
import io
import pickle
from typing import Any

from .answers import NO_BROWSER_BUILD, bound_names

LARGEST_VALUE = 60_000  # bytes; the tables of digits and cities can be loaded afresh
DEFINITIONS = ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom


class Namespace:
    """The chapter's names, and the statements that made its imports, functions and classes."""

    def __init__(self) -> None:
        self.values: dict[str, Any] = {"__name__": "__main__", "display": lambda *shown: None}
        self._ignored = {*self.values, "__builtins__"}
        self._statements: dict[str, tuple[object, str]] = {}
        self._given: dict[str, str | None] = {}

    def note(self, source: str, *, readers: bool) -> None:
        """Note what a cell has defined. The page takes an exercise's names from its editor, not from here."""
        for statement in ast.parse(source).body:
            for name in bound_names(statement):
                if isinstance(statement, DEFINITIONS):
                    self._statements[name] = self.values.get(name), ast.unparse(statement)
                if readers:
                    self._given[name] = self._source(name)

    def changes(self) -> dict[str, str | None]:
        """The source of each name that has changed since the last call. None if it cannot be had."""
        sources = {name: self._source(name) for name in self.values if name not in self._ignored}
        changed = {name: source for name, source in sources.items() if self._given.get(name, "") != source}
        self._given |= changed
        return changed

    def _source(self, name: str) -> str | None:
        value = self.values.get(name)
        if name in self._statements and self._statements[name][0] is value:
            return self._statements[name][1]
        try:
            _Pickler(file := io.BytesIO(), protocol=4).dump(value)
        except (pickle.PicklingError, AttributeError, TypeError, RecursionError):
            return None
        if file.tell() > LARGEST_VALUE:
            return None
        text = base64.b64encode(file.getvalue())
        return f"{name} = __import__('pickle').loads(__import__('base64').b64decode({text!r}))"


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if type(value).__module__.partition(".")[0] in NO_BROWSER_BUILD:
            raise pickle.PicklingError
        return NotImplemented
