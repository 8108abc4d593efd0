"""The checked cells of the notebooks: stubs, bug hunts and solutions."""

import ast
import json
from dataclasses import dataclass
from pathlib import Path

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"


@dataclass(frozen=True)
class Cell:
    """A cell that ends in kd.check("exercise", function). `setup` is what it needs from earlier cells."""

    notebook: str
    exercise: str
    function: str
    setup: str
    source: str

    def __str__(self):
        return f"{self.notebook[:2]} {self.function}"

    def define(self, source=None):
        """The cell's function, from its own source or from a changed one."""
        namespace = {"__name__": "__main__"}
        exec(self.setup, namespace)
        exec(source or self.source, namespace)
        return namespace[self.function]


def tagged(tag):
    """Every cell with this tag, in the order of the chapters."""
    found = []
    for path in sorted([*NOTEBOOKS.glob("*.ipynb"), *NOTEBOOKS.glob("solutions/*.ipynb")]):
        cells = [c for c in json.loads(path.read_text(encoding="utf-8"))["cells"] if c["cell_type"] == "code"]
        for position, cell in enumerate(cells):
            if tag in cell["metadata"].get("tags", []):
                *body, call = _statements(cell)
                assert ast.unparse(call).startswith("kd.check("), (
                    f"A {tag} in {path.name} must end in kd.check."
                )
                name, function = call.value.args
                setup = _statements(cells[0]) if tag == "solution" else _definitions(cells[:position])
                found.append(Cell(path.name, name.value, function.id, _text(setup), _text(body)))
    return found


def _statements(cell):
    return ast.parse("".join(cell["source"])).body


def _definitions(cells):
    kinds = ast.Import, ast.ImportFrom, ast.FunctionDef
    return [statement for cell in cells for statement in _statements(cell) if isinstance(statement, kinds)]


def _text(statements):
    return "\n".join(map(ast.unparse, statements))
