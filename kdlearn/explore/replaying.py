"""A learner's search as a story: each read of a node, and then what it should have done otherwise."""

import math
from collections.abc import Mapping
from dataclasses import replace

from ..exercises.attempt import REPEATS, Trial
from ..exercises.exercise import Case
from ..exercises.report import SUMMARIES, where_lost
from ..exercises.sandbox import settings_restored
from ..exercises.stubs import is_stub
from ..exercises.text import show
from ..exercises.trees import nodes
from ..exercises.values import fresh
from ..plot import plane, steps, style
from ..plot.trees import HALO
from ..search.textbook.node import Node
from ..search.textbook.search import Event
from ..search.textbook.text import axis_name
from .recording import MAX_STEPS, Step, record
from .searching import MOST_CARDS, Story
from .words import Count, Tally, Words

MOST_TOLD = 2
FLAGGED = style.swatch(style.tint(style.RED, 0.25), 11)
LEGEND = {
    "best": "returned",
    "measured": "read",
    "waiting": "not read",
    "missed": "missed",
    "needless": "searched for nothing",
}


class Replay:
    """One call of a learner's function. `root` is the tree on show, of which the function had a copy."""

    def __init__(self, trial: Trial, case: Case, root: Node, texts: Mapping[Node, str]) -> None:
        self.trial, self.case, self.texts = trial, case, texts
        self.attempt, self.steps = record(trial, case, {node.row: self._name(node) for node in texts})
        self.route = trial.route(self.attempt, root)
        self.last = len(self.steps) + 1

    @property
    def story(self) -> Story:
        """A step for each read, between the start and the conclusion."""
        return Story(self.last, self._at)

    def _at(self, step: int) -> tuple[steps.Moment, Words]:
        route, done = self.route, self.steps[:step]
        read = list(dict.fromkeys(route.by_row[each.row] for each in done))
        states = {"waiting": [node for node in nodes(route.root) if node not in read], "measured": read}
        radius = route.goal.radius if route.goal.k is None else None
        moment = steps.Moment(
            route.query, 1, 2, None, {**states, "best": [], "pruned": []}, [], read, [], radius
        )
        if step == self.last:
            moment, words = self._conclusion(moment)
        elif step:
            moment, words = self._read(moment, done[-1])
        else:
            words = Words("Start", self._opening())
        looks = steps.looks(8)
        legend = [("query", plane.QUERY)] * (len(route.query) == 2)
        legend += [(name, looks[state]) for state, name in LEGEND.items() if moment.states.get(state)]
        legend += [("current node", {**HALO, "ms": 11})] * bool(moment.event)
        legend += [("skipped", looks["pruned"] | steps.PRUNED_SWATCH)] * bool(moment.cut)
        legend += [("wrongly skipped or searched", FLAGGED)] * bool(moment.flagged)
        status = f"step {step} of {self.last}, {len(read)} of {route.root.size} nodes read"
        return moment, replace(words, status=status, legend=legend)

    def _opening(self) -> str:
        if is_stub(self.trial.function):
            return f"There is nothing to watch yet. Write the body of {self.trial.name}, and run this again."
        return (
            f"{self.trial.name} is given the root, and the query {plane.place_text(self.route.query)}. Each "
            "step is a line of its code that reads a node. The last step says how it did."
        )

    def _read(self, moment: steps.Moment, step: Step) -> tuple[steps.Moment, Words]:
        route, node = self.route, self.route.by_row[step.row]
        distance = math.dist(node.point, route.query)
        names = _and([f".{name}" for name in step.names])
        sentence = f"It reads {names}. The point is {distance:.4g} from the query"
        if node.size > 1:
            sentence += f", and {self._plane(node)}"
        cards = [Count(f"{name} =", text) for name, text in step.variables.items()]
        tally = Tally("Its variables, before this line", cards) if cards else None
        # A read does not show whether the point or its plane is being measured, so only the node is lit.
        event = Event("descend", node, distance, math.inf, ())
        return replace(moment, event=event), Words(
            f"Read {self._name(node)}", f"{sentence}.", tally=tally, code=step.line
        )

    def _conclusion(self, moment: steps.Moment) -> tuple[steps.Moment, Words]:
        route, fault, name = self.route, self.attempt.fault, self.trial.name
        if is_stub(self.trial.function):
            return moment, Words("Not attempted yet", self._opening())
        cut_short = f" Only its first {MAX_STEPS:,} steps are shown." * (len(self.steps) == MAX_STEPS)
        if fault and self.attempt.error:
            is_raised = fault.kind == "raised"
            sentence = f"{name} {SUMMARIES[fault.kind]} {'' if is_raised else fault.text}{cut_short}"
            return moment, Words("Stopped", sentence, code=fault.text if is_raised else "")

        is_right = not fault or fault.kind not in ("wrong", "none")
        sentences = [f"{name} returned {show(self.attempt.answer, digits=6)}."]
        if not is_right:
            sentences.append(f"A right answer is {show(self.trial.exercise.expected(self.case))}.")
        if fault and fault.text and fault.kind != "wasteful":
            sentences.append(fault.text)
        missed, skipped, risked, wasted = [], {}, [], {}
        if self.trial.exercise.goal:
            wasted = self._repeated() | self._wasted()
            if is_right:
                risked = route.risked
            elif route.is_well_formed:
                missed, skipped = route.missed, route.skipped
            sentences += self._findings(missed, skipped, risked, wasted)
        headings = {
            "A wrong answer": not is_right,
            "Right, but changes its input": fault and fault.kind == "changed",
            "Right, by luck": risked,
            "Right, but wasteful": wasted,
        }
        heading = next(filter(headings.get, headings), "A right answer")
        cards = [
            Count(f"{word} {self._name(node)}", f"{math.dist(node.point, route.query):.4g}")
            for word, group in (("returned", route.returned), ("missed", missed))
            for node in group[: MOST_CARDS // 2]
        ]
        words = Words(
            heading, " ".join(sentences) + cut_short, tally=Tally("Distances", cards) if cards else None
        )
        return self._ending(moment, missed, [*skipped, *risked], [*wasted]), words

    def _wasted(self) -> dict[Node, str]:
        """The top of each subtree that it need not have searched, and why not."""
        route, exercise = self.route, self.trial.exercise
        if exercise.may_visit:
            needless = route.visits.rows - exercise.may_visit(*fresh(self.case))
            reach = route.reach(route.distance)
            return {
                node: f"though it lies beyond a plane that is farther than the nearest point, at {reach:.4g}"
                for node, parent in route.parent.items()
                if node.row in needless and parent.row not in needless
            }
        return {top: self._too_far(route.parent[top], reach) for top, reach in route.wasted.items()}

    def _repeated(self) -> dict[Node, str]:
        """The top of each subtree that it searched twice. Only a large tree can confirm that habit."""
        route, entries = self.route, self.route.visits.entries
        tops = [
            node for node, parent in route.parent.items() if entries[node.row] >= 2 * entries[parent.row] > 0
        ]
        with settings_restored():
            faults = (self.trial.attempt(case).fault for case in self.trial.exercise.pruning_cases[:1])
            return dict.fromkeys(tops, "more than once") if tops and REPEATS in faults else {}

    def _too_far(self, node: Node, reach: float) -> str:
        k = self.route.goal.k
        known = f"it had already reached {plane.counted(k, 'point')} within" if k else "r is"
        return f"though it was out of reach: {self._plane(node)}, and {known} {reach:.4g}"

    def _findings(
        self, missed: list[Node], skipped: dict[Node, Node], risked: list[Node], wasted: dict[Node, str]
    ) -> list[str]:
        route = self.route
        errors = [
            f"It skipped the subtree of {self._name(top)}, which holds a better point. "
            + where_lost(route, node)[0]
            for top, node in skipped.items()
        ]
        errors += [where_lost(route, node)[0] for node in missed if node in route.entered]
        errors += [
            f"It skipped the subtree of {self._name(top)}, whose cell is within reach and could have held a "
            "better point."
            for top in risked
        ]
        waste = [f"It searched the subtree of {self._name(top)} {why}." for top, why in wasted.items()]
        told = errors[:MOST_TOLD] + waste[:MOST_TOLD]
        if more := len(errors) + len(waste) - len(told):
            told.append(f"The pictures mark {more:,} more.")
        if not told and not self.attempt.fault:
            return ["It skipped nothing that it needed, and searched nothing that was out of reach."]
        return told

    def _ending(
        self, moment: steps.Moment, missed: list[Node], skipped: list[Node], wasted: list[Node]
    ) -> steps.Moment:
        route = self.route
        read = set(moment.reached) | {route.by_row[row] for row in route.visits.rows}
        searched = read | {*route.entered}
        cut = [
            node
            for node, parent in route.parent.items()
            if parent in searched and searched.isdisjoint(nodes(node))
        ]
        state = dict.fromkeys(nodes(route.root), "pruned") | dict.fromkeys(searched, "measured")
        state |= {node: "needless" for top in wasted for node in nodes(top) if node in searched}
        state |= dict.fromkeys(route.returned, "best") | dict.fromkeys(missed, "missed")
        states = {name: [node for node in state if state[node] == name] for name in steps.looks(8)}
        best = sorted(
            ((math.dist(node.point, route.query), node) for node in states["best"]), key=lambda pair: pair[0]
        )
        cut = [node for node in cut if {*skipped}.isdisjoint(route.path(node))]
        return replace(
            moment, k=max(len(best), 1), states=states, best=best, cut=cut, flagged=skipped + wasted
        )

    def _name(self, node: Node) -> str:
        text = self.texts[node]
        return f"row {node.row}" if text == f"#{node.row}" else f"row {node.row} ({text.strip('()')})"

    def _plane(self, node: Node) -> str:
        axis, gap = axis_name(node.axis, len(node.point)), abs(self.route.offset(node))
        return f"the plane {axis} = {node.point[node.axis]:.4g} is {gap:.4g} away"


def _and(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
