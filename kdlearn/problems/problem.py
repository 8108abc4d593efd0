"""What a problem is made of, and how an answer is checked against it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from ..exercises.verdict import Verdict
from .page import Block, Grid, Page, Typed
from .reading import Unreadable, as_typed


@dataclass(frozen=True)
class Step:
    """One step of the work: what it `asks` for, its `answer`, and the `working` that leads there.

    `also` holds other right answers. `slips` says what is amiss with each likely wrong one.
    """

    asks: str
    answer: str
    working: str
    also: Collection[str] = ()
    slips: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Problem:
    """A problem for pencil and paper, as made by `practice`. It displays as its question.

    `kind` and `seed` make it again. `answer` is the right answer, as you would type it, and `example` is
    a made-up one of the same form.
    """

    title: str
    question: Sequence[Block]
    example: str
    answer: str
    steps: Sequence[Step]
    read: Callable[[str], list[str]]  # from what was typed to an answer for each step
    before_steps: Sequence[Block] = ()
    after_steps: Sequence[Block] = ()
    kind: str = ""
    seed: int = 0

    def check(self, answer: object = "") -> Verdict:
        """Say whether an answer is right, or at which step it first goes wrong. It may stop part of the way.

        The answer is text in the form that the question shows. A list of its parts will do as well.
        """
        typed = as_typed(answer)
        if not typed.strip(" .\n"):
            return Verdict("Not attempted yet", "work it out on paper, then type your answer and check it.")
        try:
            given = self.read(typed)
            if not given:
                raise Unreadable("It holds none of the steps.")
        except Unreadable as error:
            facts = (("The form", self.example),)
            return Verdict("Not yet", f"that answer could not be read. {error}", facts=facts)
        return self._judge(given)

    @property
    def solution(self) -> Page:
        """The worked solution, step by step."""
        rows = [(number, step.answer, step.working) for number, step in enumerate(self.steps, 1)]
        steps, answer = Grid([("Step", "Result", "Why"), *rows]), Typed("The answer:", self.answer)
        return Page(f"Solution. {self._heading}", [*self.before_steps, steps, *self.after_steps, answer])

    def __repr__(self) -> str:
        return repr(self._page)

    def _repr_html_(self) -> str:
        return self._page._repr_html_()

    @property
    def _heading(self) -> str:
        return f"{self.title} (seed {self.seed})"

    @property
    def _page(self) -> Page:
        return Page(self._heading, [*self.question, Typed("Answer in this form:", self.example)])

    def _judge(self, given: list[str]) -> Verdict:
        for number, (step, answer) in enumerate(zip(self.steps, given, strict=False), 1):
            if answer != step.answer and answer not in step.also:
                return Verdict(
                    "Not yet",
                    f"it first goes wrong at step {number}, {step.asks}.",
                    facts=(("You wrote", answer or "nothing"),),
                    detail=step.slips.get(answer, ""),
                    hint=step.working,
                )
        done, needed = len(given), len(self.steps)
        if done < needed:
            step = self.steps[done]
            summary = f"right so far. Go on to step {done + 1}, {step.asks}."
            return Verdict("Not yet", summary, hint=step.working)
        if done > needed:
            summary = f"the first {needed} steps are right, and the work ends there."
            return Verdict("Not yet", summary, facts=(("You went on", ", ".join(given[needed:])),))
        return Verdict("Passed", f"all {needed} steps are right. Another seed gives another problem.")
