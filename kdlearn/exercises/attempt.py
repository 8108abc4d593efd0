"""One call of the learner's function, and what came of it."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..search.textbook.node import Node
from .errors import describe_error
from .exercise import Case, Exercise, Fault, Function
from .goal import Goal
from .outside import generators, seeded
from .route import Route
from .sandbox import run
from .trees import Unusable, nodes
from .values import fresh, plain, size
from .visits import OnRead, Visits, watching

CHANGED_HINT = (
    "Whoever calls the function still needs what they passed in. Work on a copy: sorted(values) in place "
    "of values.sort(), values[:-1] in place of values.pop(), and a = a - b in place of a -= b."
)
REPEATS = Fault(
    "It searches the same subtree more than once. That doubles the work at every level where it happens.",
    "Search the near child once. Then search the far child once, or not at all.",
    kind="repeats",
)


@dataclass(frozen=True)
class Attempt:
    """One input, and what the function did with it. `fault` is None if it did well."""

    case: Case
    answer: Any
    fault: Fault | None
    error: BaseException | None
    printed: str
    visits: Visits


@dataclass(frozen=True)
class Trial:
    """A function on trial for an exercise. `form` turns each argument into the container that it is given."""

    exercise: Exercise
    function: Function
    form: Callable[[Any], Any] = lambda value: value

    @property
    def name(self) -> str:
        """What the learner called the function."""
        name = str(getattr(self.function, "__name__", ""))
        return name if name.isidentifier() else "your function"

    @cached_property
    def _generators(self) -> list[str]:
        return generators(self.function)

    def arguments(self, case: Case) -> Case:
        """New copies of a case's arguments, as the function receives them."""
        return tuple(map(self.form, fresh(case)))

    def route(self, attempt: Attempt, root: Node | None = None) -> Route:
        """The way that a search took, in a new copy of its tree unless the `root` of one is given."""
        copy, query, *_ = arguments = fresh(attempt.case)
        goal = self.exercise.goal(*arguments) if self.exercise.goal else Goal()
        return Route(root or copy, query, goal, attempt.visits, attempt.answer)

    def attempt(self, case: Case, on_read: OnRead | None = None) -> Attempt:
        """Call the function on one case and judge the result. `on_read` hears of each read from a node."""
        arguments = self.arguments(case)
        guarded = {
            name: _guard(value)
            for name, value in zip(self.exercise.parameters, arguments, strict=True)
            if name not in self.exercise.may_change.split()
        }
        root = next((value for value in arguments if isinstance(value, Node)), None)
        with watching(nodes(root), on_read) as visits, seeded(self.function, self._generators):
            result = run(lambda: plain(self.function(*arguments)), lines=line_budget(case))

        if result.error is not None:
            fault: Fault | None = describe_error(result.error)
        elif changed := [name for name, is_intact in guarded.items() if not is_intact()]:
            fault = Fault(
                f"After the call, {changed[0]} was no longer the same.", CHANGED_HINT, kind="changed"
            )
        else:
            fault = self.exercise.fault(result.answer, case) or self._needless_visit(case, visits)
        if not fault and root and self.exercise.must_prune and visits.repeats_below(root):
            fault = REPEATS
        return Attempt(case, result.answer, fault, result.error, result.printed, visits)

    def _needless_visit(self, case: Case, visits: Visits) -> Fault | None:
        if self.exercise.may_visit is None:
            return None
        needless = visits.rows - self.exercise.may_visit(*fresh(case))
        if not needless:
            return None
        return Fault(
            f"It visited row {min(needless)}, which lies beyond a plane that is farther from the query than "
            "the nearest point is.",
            "Keep the waiting subtrees in a heap, by lower bound. Always take the lowest, and stop as soon "
            "as that bound is above the best distance so far, before you read the node's point.",
            kind="wasteful",
        )


def line_budget(case: Case) -> int:
    """Enough lines for a clumsy quadratic solution, yet few enough to stop a small endless one quickly."""
    count = size(case) + sum(value for value in case if type(value) is int and value > 0)
    return min(30_000 + 1_000 * count + 50 * count**2, 2_000_000)


def _guard(value: Any) -> Callable[[], bool]:
    """A test, to be made later, that the value has not changed."""
    if isinstance(value, Node):
        held, fields = nodes(value), operator.attrgetter(*Node.__slots__)

        def state() -> Any:
            return list(map(fields, held))
    else:

        def state() -> Any:
            return plain(value)

    before = state()

    def is_intact() -> bool:
        try:
            return bool(state() == before)
        except (Unusable, AttributeError, TypeError, ValueError):
            return False

    return is_intact
