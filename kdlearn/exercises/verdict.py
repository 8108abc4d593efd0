"""The result of a check, as text and as HTML."""

import base64
from dataclasses import dataclass
from html import escape
from typing import Any

from .text import labelled

# Text takes the theme's colour and the tints are translucent, so light and dark themes both work.
COLOURS = {"Passed": "0, 158, 115", "Not attempted yet": "128, 128, 128", "Not yet": "213, 94, 0"}
CODE_STYLE = "margin: 0; padding: 0; background: none; color: inherit; white-space: pre-wrap"


@dataclass(frozen=True, repr=False, eq=False)
class Verdict:
    """What `check` found. `passed` says whether the function is right.

    After a failure, `arguments` holds the input shown, so `function(*verdict.arguments)` repeats the call.
    `facts` are the labelled parts of the report, and `png` is the picture, if there is one.
    """

    status: str
    summary: str
    detail: str = ""
    facts: tuple[tuple[str, str], ...] = ()
    hint: str = ""
    png: bytes | None = None
    arguments: tuple[Any, ...] | None = None

    @property
    def passed(self) -> bool:
        """Whether the function passed."""
        return self.status == "Passed"

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        facts = [labelled(f"{label}:", text) for label, text in self.facts]
        parts = [f"{self.status}: {self.summary}", *facts, self.detail, self.hint and f"Hint: {self.hint}"]
        return "\n".join(filter(None, parts))

    def _repr_html_(self) -> str:
        parts = [f"<div><strong>{self.status}:</strong> {escape(self.summary)}</div>"]
        for label, text in self.facts:
            parts.append(
                f'<div style="display: flex; margin-top: 0.5em"><div style="flex: 0 0 8.5em">{label}</div>'
                f'<pre style="{CODE_STYLE}">{escape(text)}</pre></div>'
            )
        if self.detail:
            parts.append(f'<div style="margin-top: 0.5em">{escape(self.detail)}</div>')
        if self.png:
            parts.append(
                f'<img alt="The points, the query and the neighbour that was missed" style="display: block; '
                f'margin-top: 0.5em; width: 30em; max-width: 100%" src="data:image/png;base64,'
                f'{base64.b64encode(self.png).decode("ascii")}">'
            )
        if self.hint:
            parts.append(
                '<details style="margin-top: 0.5em"><summary style="cursor: pointer">Hint</summary>'
                f"{escape(self.hint)}</details>"
            )
        colour = COLOURS[self.status]
        # The classes stop MathJax from reading dollar signs in a learner's text as mathematics.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore" style="border-left: 4px solid rgb({colour}); '
            f'background-color: rgba({colour}, 0.1); padding: 0.6em 1em">{"".join(parts)}</div>'
        )
