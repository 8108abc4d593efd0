"""The result of a check, as text and as HTML."""

import base64
import itertools
import re
import textwrap
from dataclasses import dataclass
from html import escape
from typing import Any, NamedTuple

from .attempt import Trial
from .catalogue import catalogue
from .exercise import Case
from .text import labelled

# Text takes the theme's colour and the tints are translucent, so light and dark themes both work.
COLOURS = {"Passed": "0, 158, 115", "Not attempted yet": "128, 128, 128", "Not yet": "213, 94, 0"}
CODE = "margin: 0; padding: 0; border: 0; background: none; color: inherit; word-break: normal"
WRAPPED = f"{CODE}; white-space: pre-wrap; overflow-wrap: anywhere"
SCROLLING = (
    f'style="{CODE}; white-space: pre; overflow-x: auto; margin: 0.3em 0" '
    'tabindex="0" role="group" aria-label="Tree"'
)
TREE_LINE = re.compile(r"[ │]*([├└]─|row \d+ \()")


class Replay(NamedTuple):
    """A search and an input, for `kd.explore.watch`."""

    trial: Trial
    case: Case

    @property
    def call(self) -> str:
        """What to type to watch it."""
        exercise, function = self.trial.exercise, self.trial.name
        if catalogue().get(exercise.name) is exercise and function.isidentifier():
            return f'kd.explore.watch(kd.check("{exercise.name}", {function}))'
        return "kd.explore.watch(kd.check(...))"


@dataclass(frozen=True, repr=False, eq=False)
class Verdict:
    """What `check` found. `status` is "Passed", "Not yet" or "Not attempted yet".

    After a failure, `arguments` holds the input shown, so `function(*verdict.arguments)` repeats the call.
    `facts` are the labelled parts of the report. `png` is the picture, if there is one and it can be drawn,
    and `description` says what it shows.
    """

    status: str
    summary: str
    detail: str = ""
    facts: tuple[tuple[str, str], ...] = ()
    hint: str = ""
    png: bytes | None = None
    arguments: tuple[Any, ...] | None = None
    description: str = ""
    replay: Replay | None = None

    @property
    def passed(self) -> bool:
        """Whether the function passed."""
        return self.status == "Passed"

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        facts = [labelled(f"{label}:", text) for label, text in self.facts]
        replay = f"To watch this search in JupyterLab: {self.replay.call}" if self.replay else ""
        hint = self.hint and f"Hint: {self.hint}"
        return "\n".join(filter(None, [f"{self.status}: {self.summary}", *facts, self.detail, replay, hint]))

    def _repr_html_(self) -> str:
        parts = [_fact(label, text) for label, text in self.facts]
        if self.detail:
            parts.append(f"<div>{escape(self.detail)}</div>")
        if self.png:
            parts.append(
                f'<img alt="{escape(self.description)}" style="margin: 0; width: 21em; max-width: 100%" '
                f'src="data:image/png;base64,{base64.b64encode(self.png).decode("ascii")}">'
            )
        elif self.description:
            parts.append(
                '<div class="kd-no-picture">The picture needs matplotlib, so it cannot be drawn here. '
                f"{escape(self.description)}</div>"
            )
        if self.replay:
            parts.append(
                '<div class="kd-replay">To watch this search in JupyterLab, step by step, run:'
                f'<pre style="{WRAPPED}">{escape(self.replay.call)}</pre></div>'
            )
        if self.hint:
            parts.append(
                f'<details><summary style="cursor: pointer">Hint</summary>{escape(self.hint)}</details>'
            )
        colour = COLOURS[self.status]
        # The classes stop MathJax from reading dollar signs in a learner's text as mathematics.
        return (
            '<div class="kd-verdict tex2jax_ignore mathjax_ignore" style="display: grid; gap: 0.5em; '
            "grid-template-columns: minmax(0, 1fr); overflow-wrap: anywhere; padding: 0.6em 0.8em; "
            f'border-left: 4px solid rgb({colour}); background-color: rgba({colour}, 0.1)">'
            f"<div><strong>{self.status}:</strong> {escape(self.summary)}</div>{''.join(parts)}</div>"
        )


def _fact(label: str, text: str) -> str:
    """A label beside its text, or above it where there is no room. A tree's lines scroll, and never wrap."""
    blocks = []
    for is_tree, lines in itertools.groupby(text.splitlines(), lambda line: bool(TREE_LINE.match(line))):
        block = escape("\n".join(lines))
        if is_tree:
            blocks.append(f"<pre {SCROLLING}>{textwrap.dedent(block)}</pre>")
        else:
            blocks.append(f'<pre style="{WRAPPED}">{block}</pre>')
    return (
        '<div style="display: flex; flex-wrap: wrap; align-items: baseline">'
        f'<div style="flex: 0 0 8.5em">{label}</div><div style="min-width: 0">{"".join(blocks)}</div></div>'
    )
