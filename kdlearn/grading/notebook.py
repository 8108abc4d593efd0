"""Reading a notebook's code. Its saved outputs are never looked at."""

import json
import re
import warnings
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from .statements import Statement, parse


@dataclass(frozen=True)
class Cell:
    """A code cell. `number` counts all the cells from 1, and `heading` is the last one above it."""

    number: int
    id: str
    heading: str
    source: str
    statements: tuple[Statement, ...]
    error: str  # why it is not Python, if it is not

    def binds(self, name: str) -> bool:
        """Whether it gives this name a value."""
        return bool(self.definitions(name))

    def definitions(self, name: str) -> list[str]:
        """The statements that give this name a value."""
        return [statement.source for statement in self.statements if name in statement.binds]


@dataclass(frozen=True)
class Notebook:
    """`title` is its first heading."""

    path: Path
    title: str
    cells: list[Cell]

    @property
    def statements(self) -> list[Statement]:
        """Those of all the cells, in order."""
        return [statement for cell in self.cells for statement in cell.statements]


def read(path: Path) -> Notebook:
    """The notebook in a file, or an OSError or ValueError."""
    headings: list[str] = []
    cells = []
    try:
        for number, cell in enumerate(json.loads(path.read_bytes())["cells"], 1):
            source = "".join(cell["source"])
            if cell["cell_type"] == "markdown":
                headings += re.findall(r"(?m)^#+ +(.*\S)", source)
            elif cell["cell_type"] == "code":
                heading = headings[-1] if headings else ""
                cells.append(Cell(number, str(cell.get("id")), heading, source, *_parsed(source)))
    except (ValueError, LookupError, TypeError, RecursionError):
        raise ValueError("it is damaged, or is not a notebook") from None
    return Notebook(path, headings[0] if headings else "", cells)


@cache  # Most cells are the same in every student's copy.
def _parsed(source: str) -> tuple[tuple[Statement, ...], str]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return tuple(parse(source)), ""
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return (), f"{type(error).__name__}: {getattr(error, 'msg', error)}"
