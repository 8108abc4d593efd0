"""Runs a reader's answer. The browser runs this file, in Pyodide, with NumPy and the standard library."""

import ast
import dis
import io
import json
import linecache
import re
import traceback
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout, suppress
from types import CodeType
from typing import Any

ANSWER = "<your code>"
MOST_PRINTED = 5000
NO_BROWSER_BUILD = {
    "matplotlib": "matplotlib",
    "numba": "numba",
    "pandas": "pandas",
    "scipy": "SciPy",
    "sklearn": "scikit-learn",
    "ipywidgets": "ipywidgets",
}


def bound_names(statement: ast.stmt) -> list[str]:
    """The names that a def, a class, an import or an assignment gives a value."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return [statement.name]
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return [alias.asname or alias.name.partition(".")[0] for alias in statement.names]
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
        return [name.id for name in names if isinstance(name.ctx, ast.Store)]
    return []


class Names:
    """The names above an exercise. Only those that the answer uses are defined, so no other can fail it."""

    def __init__(self, earlier: list[dict[str, Any]]) -> None:
        """`earlier` holds, in the page's order, the chapter's `name` and `source`, or a reader's `answer`."""
        self.values: dict[str, Any] = {"__name__": "__main__"}
        self.missing: set[str] = set()
        self._sources: dict[str, str | None] = {}
        for step in earlier:
            if "answer" not in step:
                self._sources[step["name"]] = step["source"]
                continue
            with suppress(SyntaxError):
                for statement in ast.parse(step["answer"]).body:
                    self._sources |= dict.fromkeys(bound_names(statement), ast.unparse(statement))

    def run(self, source: str, filename: str) -> Any:
        """Run `source` as a notebook would: its value is that of its last line."""
        for name in _globals_read(compile(source, filename, "exec")):
            if name in self._sources:
                self._define(name)
        return run_cell(source, filename, self.values)

    def _define(self, name: str) -> None:
        if source := self._sources.pop(name):
            with suppress(Exception):
                self.run(source, f"<{name}>")
        if name not in self.values:
            self.missing.add(name)


def run_cell(source: str, filename: str, names: dict[str, Any]) -> Any:
    """Run the statements, and give the value of the last if it is an expression."""
    # Errors and replays quote the lines.
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    tree = ast.parse(source, filename)
    last = tree.body[-1] if tree.body else None
    if not isinstance(last, ast.Expr):
        return exec(compile(tree, filename, "exec"), names)
    tree.body.pop()
    exec(compile(tree, filename, "exec"), names)
    return eval(compile(ast.Expression(last.value), filename, "eval"), names)


def _globals_read(code: CodeType) -> Iterator[str]:
    yield from (
        step.argval for step in dis.get_instructions(code) if step.opname in ("LOAD_NAME", "LOAD_GLOBAL")
    )
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _globals_read(constant)


class Printed(io.StringIO):
    """Keeps the start of what is printed, so that an endless loop fills no memory."""

    def write(self, text: str) -> int:
        room = MOST_PRINTED - self.tell()
        if room >= 0:
            super().write(text if len(text) <= room else f"{text[:room]}\n[The rest is left out.]")
        return len(text)


def check(earlier: list[dict[str, Any]], answer: str, call: str) -> dict[str, Any]:
    """Run the answer and then the chapter's call of `kd.check`."""
    names, printed = Names(earlier), Printed()
    html = error = text = ""
    try:
        with redirect_stdout(printed), redirect_stderr(printed):
            if (value := names.run(answer, ANSWER)) is not None:
                print(repr(value))
            verdict = names.run(call, "<the check>")
        html, text = verdict._repr_html_(), repr(verdict)
    except BaseException as raised:  # exit() too
        error = text = _readers_part(raised)
    notes = _notes(text, names.missing)
    return {"html": html, "error": error, "printed": printed.getvalue(), "notes": notes}


def _readers_part(error: BaseException) -> str:
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if frame.filename == ANSWER]
    return "".join(report.format(chain=False))


def _notes(text: str, missing: set[str]) -> list[str]:
    """Where a failure is the site's and not the reader's."""
    libraries = set(re.findall(r"No module named '(\w+)", text)) & NO_BROWSER_BUILD.keys()
    names = set(re.findall(r"name '(\w+)' is not defined", text)) & missing
    needs = [f"{NO_BROWSER_BUILD[library]}, which has no browser build" for library in sorted(libraries)]
    needs += [f"{name}, which this page cannot provide" for name in sorted(names)]
    return [f"This code needs {need}. Use NumPy here, or run it in JupyterLab." for need in needs]


def practise(kind: str, seed: int, answer: str | None = None) -> dict[str, Any]:
    """A practice problem, with its solution and the verdict on an answer."""
    import kdlearn as kd

    problem = kd.practice(kind, seed=seed)
    return {
        "question": problem._repr_html_(),
        "example": problem.example,
        "solution": problem.solution._repr_html_(),
        "html": "" if answer is None else problem.check(answer)._repr_html_(),
    }


def respond(request: str) -> str:
    """The worker's one entry: JSON in, JSON out."""
    arguments = json.loads(request)
    job: Any = {"check": check, "practise": practise}[arguments.pop("job")]
    return json.dumps(job(**arguments))
