"""The learner's own search, one step at a time."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..exercises import Tree, Verdict
from ..exercises.attempt import Trial
from ..exercises.catalogue import find
from ..exercises.checker import takes
from ..exercises.exercise import Case
from ..plot import steps, style
from ..plot.diagram import Diagram
from ..plot.trees import names_of, points_of
from ..search.textbook.node import Node
from ..search.textbook.text import axis_name
from ..search.textbook.tree import KDTree
from ..validation import Floats, check_radius
from .base import Explorer, Frame, panel_axes
from .controls import Stepper
from .replaying import Replay
from .searching import Story, search_explorer
from .words import Words

__all__ = ["watch"]


def watch(
    function: Callable[..., Any] | Verdict,
    points: ArrayLike | None = None,
    query: ArrayLike | None = None,
    k: int | None = None,
    *,
    r: float | None = None,
    labels: Sequence[Any] | None = None,
    label: Any = None,
    exercise: str | None = None,
    axis_rule: str = "cyclic",
) -> Explorer | Verdict:
    """Replay your own search of `KDTree(points)`: each node that it reads, and the line that reads it.

    The last step shows any subtree that it skipped though it held a better point, or searched though it
    was out of reach. The function is called as `function(root, query)`, followed by `k`, or `r`, or `labels`
    and `label`, if you give them. `labels` alone only names the points. `exercise="descend"` or
    `"best_first"` judges it as an answer to that exercise.

    `watch(kd.check(...))` replays a failed search on the verdict's own input. A verdict with nothing to
    replay is handed back. The controls are `step`, `play`, `query_x`, `query_y`, and `k` if there is one.
    """
    if isinstance(function, Verdict):
        return _watch_verdict(function) if function.replay else function
    if not callable(function):
        raise TypeError("watch needs the function itself. Write its name with no brackets after it.")
    if points is None or query is None:
        raise TypeError("watch needs the points and a query as well: watch(my_nearest, points, query).")
    if isinstance(points, Node | KDTree):
        raise TypeError("watch builds the tree itself, so give it the points.")
    options = {"k": k, "r": r, "labels": None if label is None else labels, "label": label}
    given = {name: value for name, value in options.items() if value is not None}
    usual = (
        "k_nearest"
        if "k" in given
        else "radius"
        if "r" in given
        else "nearest_other_class"
        if given
        else "nearest"
    )
    trial = Trial(find(exercise or usual), function)
    call = ["root", "query", *given]
    if trial.exercise.parameters != call or not takes(function, call):
        raise TypeError(
            f"watch would call {trial.name}({', '.join(call)}), and that does not fit. Give k= to a search "
            "for the k nearest, r= to a radius search, and labels= with label= to one for another class. "
            f"The exercise is taken to be {trial.exercise.signature}."
        )
    if r is not None:
        given["r"] = check_radius(r)
    return _explorer(trial, points, query, given, labels, partial(KDTree, axis_rule=axis_rule))


def _watch_verdict(verdict: Verdict) -> Explorer:
    assert verdict.replay
    trial, case = verdict.replay
    tree, query, *others = case

    def build(points: Floats) -> KDTree:
        shaped = KDTree(points)
        shaped.root = tree.build(points)
        return shaped

    if len(query) != 2:
        return _tree_only(trial, case, build(tree.points))
    given = dict(zip(trial.exercise.parameters[2:], others, strict=True))
    return _explorer(trial, tree.points, query, given, given.get("labels"), build)


def _explorer(
    trial: Trial,
    points: ArrayLike,
    query: ArrayLike,
    given: dict[str, Any],
    labels: Sequence[Any] | None,
    build: Callable[[Floats], KDTree],
) -> Explorer:
    """The plane and the tree. The function runs again whenever the query, k or a point changes."""
    # The explorer keeps labels as text through the learner's edits, and the function needs them as they were.
    label_of = {style.shorten(label, 16): label for label in given.get("labels", [])}

    def story(tree: KDTree, texts: Mapping[Node, str], query: Floats, k: int, p: float) -> Story:
        assert tree.root
        nodes = sorted(tree.preorder(), key=lambda node: node.row)
        now = {"k": k, "labels": [label_of.get(texts[node], texts[node]) for node in nodes]}
        others = [now.get(name, value) for name, value in given.items()]
        if not trial.exercise.allows(tree.root, query, *others) and "label" in given:
            raise ValueError(f"Every point has the label {given['label']!r}, so there is nothing to find.")
        case = (Tree(points_of(nodes), lambda points: tree.root), query, *others)
        return Replay(trial, case, tree.root, texts).story

    return search_explorer("your search", points, query, story, k=given.get("k"), labels=labels, build=build)


def _tree_only(trial: Trial, case: Case, tree: KDTree) -> Explorer:
    """A replay with no picture of the points, which do not lie in a plane."""
    assert tree.root
    texts = names_of(tree.preorder(), None)
    story = Replay(trial, case, tree.root, texts).story
    stepper = Stepper(story.last)

    def stage(figure: Figure) -> Frame:
        [ax] = panel_axes(figure, False)
        diagram = Diagram(
            ax, tree, texts, [axis_name(axis, tree.dimensions) for axis in range(tree.dimensions)]
        )
        diagram.draw_bare()

        def frame(step: int) -> Words:
            moment, words = story.at(step)
            steps.draw_in_diagram(diagram, moment)
            return words

        return frame

    return Explorer("your search", stepper.controls, stage, size=(560, 300), rows=[stepper.row])
