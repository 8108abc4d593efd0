"""Problem sheets for a class, and their key, as HTML that is laid out for printing."""

from collections.abc import Iterator, Sequence
from html import escape

from ..progress import with_progress
from .catalogue import practice
from .dice import Dice
from .page import as_html
from .problem import Problem

Sheet = list[Problem]
STYLE = """
@page { margin: 14mm 16mm }
body { font: 10pt/1.3 Arial, sans-serif; color: black; background: white; max-width: 178mm; margin: auto }
header { display: flex; justify-content: space-between; border-bottom: 1px solid; padding: 3mm 0 1mm }
h2 { font-size: 11.5pt; margin: 3mm 0 0 }
table { border-collapse: collapse }
td, th { border: 1px solid #aab4be }
.page + .page { break-before: page }
.problem { min-height: 115mm }
.problem, .key, tr { break-inside: avoid }
.problem img { zoom: 0.8 }
.key table { width: 100%; margin-top: 1mm }
.key td { padding: 0.5mm 2mm; font-size: 9.5pt }
.key td:not(:last-child) { white-space: nowrap; width: 1% }
"""


def deal(kinds: Sequence[str], students: int, seed: int) -> list[Sheet]:
    """A sheet for each student. No problem comes twice, and those in one place take as many steps."""
    dice, dealt = Dice(seed), set()

    def alike(kind: str) -> Iterator[Problem]:
        steps = None
        while True:
            problem = practice(kind, seed=dice.below(10**6))
            steps = steps or len(problem.steps)
            if len(problem.steps) == steps and (question := repr(problem.question)) not in dealt:
                dealt.add(question)
                yield problem

    piles = list(map(alike, kinds))
    return [list(map(next, piles)) for _ in with_progress(range(students), students, "Making sheets")]


def sheets_html(sheets: Sequence[Sheet], title: str) -> str:
    """The questions, two to a page. They do not show their seeds, which would lead to the solutions."""
    pages = []
    for number, sheet in enumerate(sheets, 1):
        questions = [
            f'<div class="problem"><h2>{place}. {escape(problem.title)}</h2>'
            f"{''.join(map(as_html, problem._page.blocks))}</div>"
            for place, problem in enumerate(sheet, 1)
        ]
        header = f"<header><b>{escape(title)}: sheet {number}</b><span>Name: {'_' * 34}</span></header>"
        for start in range(0, len(questions), 2):
            pages.append(f'<div class="page">{header}{"".join(questions[start : start + 2])}</div>')
    return _document(title, pages)


def key_html(sheets: Sequence[Sheet], title: str, seed: int, *, worked: bool) -> str:
    """Each sheet's answers, with the seed of each problem; or its worked solutions, on pages of their own."""
    parts = [f"<header><b>{escape(title)}: the key</b><span>Made with --seed {seed}</span></header>"]
    for number, sheet in enumerate(sheets, 1):
        heading = f"<h2>Sheet {number}</h2>"
        if worked:
            solutions = "<br>".join(problem.solution._repr_html_() for problem in sheet)
            parts.append(f'<div class="page">{heading}{solutions}</div>')
        else:
            rows = "".join(
                f"<tr><td>{place}. {problem.kind}</td><td>seed {problem.seed}</td>"
                f"<td>{escape(problem.answer)}</td></tr>"
                for place, problem in enumerate(sheet, 1)
            )
            parts.append(f'<div class="key">{heading}<table>{rows}</table></div>')
    return _document(f"{title}: the key", parts)


def _document(title: str, parts: Sequence[str]) -> str:
    head = f'<meta charset="utf-8"><title>{escape(title)}</title><style>{STYLE}</style>'
    return "\n".join(
        ['<!doctype html><html lang="en">', f"<head>{head}</head><body>", *parts, "</body></html>"]
    )
