"""What an exercise is made of."""

import inspect
import reprlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np

from .goal import Goal
from .values import fresh, plain, same

# Unlike NumPy's newer generators, RandomState promises the same numbers in every version.
Random = np.random.RandomState
Case = tuple[Any, ...]
Cases = Callable[[Random], Iterable[Case]]
Function = Callable[..., Any]
Kind = Literal["wrong", "none", "raised", "endless", "greedy", "changed", "wasteful", "repeats"]


@dataclass(frozen=True)
class Fault:
    """What is wrong with one answer."""

    text: str = ""
    hint: str = ""
    kind: Kind = "wrong"


@dataclass(frozen=True, eq=False)
class Exercise:
    """A model answer, the inputs to try, and how to judge and explain what comes back.

    `solve` gives the exercise its name, its parameters and, in its docstring's first line, its task.
    `cases` holds tuples of arguments, small ones first: a list, or a function that yields them when it is
    given a seeded `RandomState`. docs/exercises.md explains the options.

    >>> from kdlearn import check
    >>> def spread(values):
    ...     "Return the largest value less the smallest."
    ...     return max(values) - min(values)
    >>> exercise = Exercise(spread, [([4],), ([1, 5],), ([7, -2, 3],)])
    >>> check(exercise, lambda values: values[-1] - values[0]).arguments
    ([7, -2, 3],)
    """

    solve: Function
    cases: Cases | Sequence[Case]
    _: KW_ONLY
    allows: Callable[..., object] = lambda *arguments: True
    judge: Callable[..., Fault | str | None] | None = None
    mistakes: Mapping[Function, str] = field(default_factory=dict)
    shrink: Sequence[str] = ()
    coordinates: str = ""
    may_change: str = ""
    must_prune: Cases | None = None
    pruning_hint: str = ""
    may_visit: Callable[..., set[int]] | None = None
    goal: Callable[..., Goal] | None = None

    def __post_init__(self) -> None:
        if not inspect.isfunction(self.solve):
            raise TypeError(
                "An Exercise takes its model answer first: a function, with no brackets after it."
            )
        if not (callable(self.cases) or isinstance(self.cases, Sequence)):
            raise TypeError("An Exercise's cases must be a list, or a function of `random` that yields them.")
        if isinstance(self.shrink, str):
            raise TypeError(f"shrink must be a list, such as [{self.shrink!r}].")
        for name in " ".join([*self.shrink, self.coordinates, self.may_change]).split():
            if name not in self.parameters:
                raise ValueError(f"The options name {name!r}, which is no parameter of {self.signature}.")

    @property
    def name(self) -> str:
        """What `check` knows the exercise by."""
        return self.solve.__name__

    @cached_property
    def parameters(self) -> list[str]:
        """The names of the arguments, in order."""
        return list(inspect.signature(self.solve).parameters)

    @property
    def signature(self) -> str:
        """The call as the chapter states it."""
        return f"{self.name}({', '.join(self.parameters)})"

    @property
    def task(self) -> str:
        """One line that says what to return."""
        return (inspect.getdoc(self.solve) or "").partition("\n")[0]

    @cached_property
    def checked_cases(self) -> list[Case]:
        """The inputs of every check."""
        return self.draw_cases(seed=0)

    @cached_property
    def pruning_cases(self) -> list[Case]:
        """The large trees on which visits are counted."""
        return list(self.must_prune(Random(0))) if self.must_prune else []

    def draw_cases(self, *, seed: int) -> list[Case]:
        """The allowed inputs that one seed gives."""
        cases = list(self.cases(Random(seed)) if callable(self.cases) else self.cases)
        for case in cases:
            if not isinstance(case, tuple) or len(case) != len(self.parameters):
                raise TypeError(
                    f"Each case must be a tuple of the arguments of {self.signature}, but one is "
                    f"{reprlib.repr(case)}. A tuple of one needs its comma: (values,)."
                )
        return [case for case in cases if self.allows(*fresh(case))]

    def expected(self, case: Case) -> Any:
        """The model answer, as plain Python values."""
        return plain(self.solve(*fresh(case)))

    def fault(self, answer: Any, case: Case) -> Fault | None:
        """What is wrong with a plain answer, or None if it is right."""
        if answer is None and self.expected(case) is not None:
            hint = (
                "Every path through the function needs a return, and printing a value does not return it. "
                "Or the variable that it returns may still hold the None that it started with."
            )
            return Fault(hint=hint, kind="none")
        if self.judge is None:
            return None if same(answer, self.expected(case)) else Fault()
        try:
            complaint = self.judge(answer, *fresh(case))
        except (TypeError, ValueError, LookupError, AttributeError, OverflowError):
            return Fault(f"The answer does not have the form asked for. {self.task}")
        if not isinstance(complaint, Fault | str | None):
            raise TypeError(
                f"The judge of {self.name} returned {complaint!r}. It must return None if the answer is "
                "right, and otherwise a sentence or a Fault."
            )
        return Fault(complaint) if isinstance(complaint, str) else complaint
