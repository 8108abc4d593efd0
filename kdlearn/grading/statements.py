"""A cell's top-level statements, and which of them an answer depends on.

Most of a chapter's running time goes on pictures and experiments that no answer uses. Leaving those out
is what makes grading quick, so wherever there is doubt a statement is kept.
"""

import ast
import re
import symtable
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

# With any of these, names and files can come from anywhere.
UNTRACEABLE = {"eval", "exec", "get_ipython", "globals", "locals", "open", "vars"}
SETTING = re.compile(r"sys\.path|setrecursionlimit|os\.chdir|os\.environ|import \*|from __future__")
SHOWING = re.compile(r"\bkd\.(plot\.|explore\.|check\(|practice\()")
# Other magics and shell commands define nothing, and `!pip install` would change the teacher's Python.
DEFINING_MAGIC = re.compile(r"get_ipython\(\)\.run_\w+_magic\('(run|writefile)'")


@dataclass(frozen=True)
class Statement:
    """`binds` and `uses` hold global names. `checks` holds each `check` call's exercise and function."""

    source: str
    binds: frozenset[str]
    uses: frozenset[str]
    is_definition: bool  # of a function, or an import
    checks: tuple[tuple[ast.expr, ast.expr], ...]

    @property
    def only_shows(self) -> bool:
        """Whether it draws or checks, which changes no variable."""
        return not self.is_definition and bool(SHOWING.search(self.source))


def parse(cell: str) -> list[Statement]:
    """The statements of a code cell, or a SyntaxError."""
    try:
        nodes = ast.parse(cell).body
    except SyntaxError:
        from IPython.core.inputtransformer2 import TransformerManager

        untimed = re.sub(r"(?m)^%%(time|capture)\b.*|^%time ", "", cell)
        nodes = ast.parse(TransformerManager().transform_cell(untimed)).body
    statements = map(_statement, nodes)
    return [
        s for s in statements if not s.source.startswith("get_ipython()") or DEFINING_MAGIC.match(s.source)
    ]


def needed(statements: Sequence[Statement], wanted: Iterable[str]) -> set[Statement]:
    """The statements that bind the wanted names or may change their values, and those that these need."""
    acting = [statement for statement in statements if not statement.only_shows]
    is_traceable = not any(statement.uses & UNTRACEABLE for statement in acting)
    chosen = {s for s in acting if SETTING.search(s.source) or not is_traceable}
    variables = {name for s in statements if not s.is_definition for name in s.binds}
    # To call a function that uses a variable may be to change it, so the function counts as one too.
    names, size = set(wanted), None
    while size != (size := len(chosen) + len(names) + len(variables)):
        chosen |= {s for s in statements if s.binds & names}
        chosen |= {s for s in acting if s.uses & names & variables}
        names.update(*(s.binds | s.uses for s in chosen))
        variables.update(*(s.binds for s in chosen if s.uses & variables))
    return chosen


def _statement(node: ast.stmt) -> Statement:
    source = ast.unparse(node)
    table = symtable.symtable(source, "<cell>", "exec")
    binds = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
    uses = {s.get_name() for s in table.get_symbols() if s.is_referenced()}
    inner = [symbol for scope in _scopes(table) for symbol in scope.get_symbols() if symbol.is_global()]
    uses |= {symbol.get_name() for symbol in inner}
    assigned_inside = {symbol.get_name() for symbol in inner if symbol.is_assigned()}
    is_definition = isinstance(node, ast.FunctionDef | ast.Import | ast.ImportFrom) and not assigned_inside
    if not isinstance(node, ast.FunctionDef | ast.ClassDef):
        binds |= set(_altered(node))
    checks = tuple(_checks(node)) if isinstance(node, ast.Expr | ast.Assign | ast.Assert) else ()
    return Statement(source, frozenset(binds | assigned_inside), frozenset(uses), is_definition, checks)


def _scopes(table: symtable.SymbolTable) -> Iterator[symtable.SymbolTable]:
    for child in table.get_children():
        yield child
        yield from _scopes(child)


def _altered(statement: ast.stmt) -> Iterator[str]:
    """The `a` of each `a.b = ...` and `a[b] = ...`, and of `a := ...`, which symtable can miss."""
    for node in ast.walk(statement):
        if isinstance(node, ast.NamedExpr):
            yield node.target.id
        elif isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
            while isinstance(node, ast.Attribute | ast.Subscript):
                node = node.value
            if isinstance(node, ast.Name):
                yield node.id


def _checks(statement: ast.stmt) -> Iterator[tuple[ast.expr, ast.expr]]:
    for node in ast.walk(statement):
        if isinstance(node, ast.Call) and re.fullmatch(r"(kd\.|kdlearn\.)?check", ast.unparse(node.func)):
            arguments = [*node.args, *(word.value for word in node.keywords if word.arg != "explain")]
            if len(arguments) == 2:
                yield arguments[0], arguments[1]
