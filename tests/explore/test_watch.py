"""Replaying a learner's own search."""

import numpy as np
import pytest

import kdlearn as kd
from tests.exercises import searches as s
from tests.exercises import two_faults
from tests.exercises.learner import define, edited

SIX, QUERY = [(2, 3), (5, 4), (9, 6), (4, 7), (8, 1), (7, 2)], (2.2, 4.5)
CROSSING = "abs(gap) <= best[0]"
CLEAN = "It skipped nothing that it needed, and searched nothing that was out of reach."
OTHER_CLASS = edited(
    s.NEAREST,
    "root, query)",
    "root, query, labels, label)",
    "if distance <",
    "if labels[node.row] != label and distance <",
)


def watch(source, *arguments, **options):
    return kd.explore.watch(define(source), *(arguments or (SIX, QUERY)), **options)


def at(explorer, step):
    explorer.controls["step"].value = step
    return explorer.words


def ending(explorer):
    return at(explorer, explorer.controls["step"].max)


def marked(explorer, state):
    lines = [line for line in explorer.figure.axes[0].lines if line.get_gid() == state]
    return [tuple(point) for line in lines for point in line.get_xydata().tolist()]


def test_each_read_is_shown_in_order_with_its_line_and_variables():
    explorer = watch(s.NEAREST)
    told = [at(explorer, step) for step in range(1, explorer.controls["step"].max)]
    measuring = [words for words in told if words.code == "line 9: distance = math.dist(node.point, query)"]
    assert [words.heading for words in measuring] == [
        "Read row 3 (4, 7)",
        "Read row 1 (5, 4)",
        "Read row 0 (2, 3)",
        "Read row 5 (7, 2)",
    ]
    assert (
        told[0].sentence
        == "It reads .axis and .point. The point is 5.412 from the query, and the plane x = 7 is 4.8 away."
    )
    variables = {count.name: count.value for count in measuring[1].tally.counts}
    assert (variables["best ="], variables["gap ="], variables["far ="]) == (
        "[3.081, 3]",
        "0.5",
        "<row 0 (2, 3)>",
    )
    assert ending(explorer).sentence == f"f returned 0. {CLEAN}"


def test_a_subtree_that_held_a_better_point_is_shown():
    explorer = watch(edited(s.NEAREST, CROSSING, "False"))
    words = ending(explorer)
    assert words.heading == "A wrong answer"
    assert "It skipped the subtree of row 0 (2, 3)" in words.sentence
    assert "must cross the plane y = 4, whose gap from the query is 0.5" in words.sentence
    assert (marked(explorer, "missed"), marked(explorer, "best")) == ([(2, 3)], [(5, 4)])


def test_a_subtree_that_was_out_of_reach_is_shown():
    explorer = watch(edited(s.NEAREST, CROSSING, "True"))
    words = ending(explorer)
    assert words.heading == "Right, but wasteful"
    assert "row 2 (9, 6) though it was out of reach: the plane x = 7 is 4.8 away" in words.sentence
    assert sorted(marked(explorer, "needless")) == [(8, 1), (9, 6)]


def test_a_right_answer_by_luck_is_not_called_sound():
    words = ending(watch(edited(s.NEAREST, CROSSING, "False"), SIX, (4.6, 4.2)))
    assert words.heading == "Right, by luck"
    assert "row 0 (2, 3), whose cell is within reach" in words.sentence


def test_a_search_that_changes_the_tree_is_told_so():
    source = edited(s.NEAREST, "visit(root)", "visit(root); root.left = None")
    assert ending(watch(source)).heading == "Right, but changes its input"


def test_a_subtree_that_was_searched_twice_is_shown():
    words = ending(watch(edited(s.NEAREST, "visit(near)", "visit(near); visit(near)")))
    assert words.heading == "Right, but wasteful"
    assert "the subtree of row 1 (5, 4) more than once" in words.sentence


def test_the_state_in_an_object_is_shown():
    counts = at(watch(two_faults.OBJECT), 9).tally.counts
    assert ("best =", "{'node': <row 1 (5, 4)>, 'distance': 2.844}") in [count[:2] for count in counts]


RIGHT = {
    "in order": (s.NEAREST, {}),
    "node first": (two_faults.RECURSIVE, {}),
    "node last": (
        edited(s.K_NEAREST, "        offer(node)\n", "", "visit(far)", "visit(far)\n        offer(node)"),
        {"k": 1},
    ),
    "path": (two_faults.PATH, {}),
    "stack": (s.NEAREST_STACK, {}),
    "best first": (s.BEST_FIRST, {}),
    "best first, judged so": (s.BEST_FIRST_BOXES, {"exercise": "best_first"}),
    "needs tuples": (edited(s.NEAREST, "if distance <", "if node.point == query or distance <"), {}),
    "heap": (s.K_NEAREST, {"k": 3}),
    "radius": (s.RADIUS, {"r": 0.2}),
    "breadth first": (s.RADIUS_GENERATOR, {"r": 0.2}),
    "other class": (OTHER_CLASS, {"labels": [0, 1, 2] * 10, "label": 1}),
}


@pytest.mark.parametrize("order", RIGHT)
def test_any_right_order_is_right_wherever_the_query_goes(order):
    source, options = RIGHT[order]
    rng = np.random.default_rng(0)
    explorer = watch(source, rng.random((30, 2)), (0.5, 0.5), **options)
    ending(explorer)
    for name in ["query_x", "query_y"] * 4:
        explorer.controls[name].value = rng.random()
        assert explorer.words.sentence.endswith(CLEAN)


def test_k_has_a_slider():
    explorer = watch(s.K_NEAREST, SIX, (2.1, 4.7), 1)
    explorer.controls["k"].value = 2
    assert ending(explorer).sentence.startswith("f returned [0, 1].")


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("while node.left: pass", "did not finish"),
        ("visit(node)", "endless recursion"),
        ("rows = [0]\n        while True: rows += rows + [node.row]", "too much memory"),
        ("1 / 0", "ZeroDivisionError"),
    ],
)
def test_code_that_is_stopped_replays_as_far_as_it_got(statement, words):
    explorer = watch(edited(s.NEAREST, "visit(near)", f"visit(near)\n        {statement}"))
    assert 6 < explorer.controls["step"].max < 40
    assert at(explorer, 5).heading == "Read row 3 (4, 7)"
    assert ending(explorer).heading == "Stopped"
    assert words in " ".join(explorer.texts)


def test_a_stub_can_be_watched():
    assert "nothing to watch yet" in watch("def f(root, query):\n raise NotImplementedError").words.sentence


@pytest.mark.parametrize(
    ("name", "source", "words"),
    [
        ("nearest", edited(s.NEAREST, CROSSING, "False"), "It skipped the subtree"),
        ("nearest", edited(s.NEAREST, CROSSING, "True"), "out of reach"),
        ("nearest", two_faults.Answer("nearest/recursive", ("axis from depth",)).source, "without reading"),
        ("nearest", edited(s.NEAREST, "node.point, query)", "node.point[:2], query[:2])"), "did not keep"),
        ("nearest", edited(s.NEAREST, "best[1]", "root"), "one row number"),
        ("descend", "f = lambda root, query: root.row", "A right answer is"),
        ("best_first", s.NEAREST, "farther than the nearest point"),
        ("k_nearest", edited(s.K_NEAREST, "visit(near)", "visit(near); offer(node)"), "more than once"),
        ("radius", edited(s.RADIUS, "if gap <= r", "if gap < r"), "It skipped the subtree"),
        ("nearest_other_class", edited(OTHER_CLASS, CROSSING, "False"), "It skipped the subtree"),
    ],
    ids=range(10),
)
def test_a_failed_verdict_is_replayed_on_its_own_input(name, source, words):
    function = define(source)
    verdict = kd.check(name, function)
    assert "To watch this search" in repr(verdict)
    assert words in ending(kd.explore.watch(verdict)).sentence


def test_a_verdict_with_nothing_to_replay_is_handed_back():
    verdict = kd.check("vote", max)
    assert kd.explore.watch(verdict) is verdict


def test_a_learners_code_and_values_stay_text():
    explorer = watch("def f(root, query):\n tag = '<b>'\n return root.row  # <script>")
    at(explorer, 1)
    assert (
        "&lt;script&gt;" in explorer.html and "<script>" not in explorer.html and "<b>" not in explorer.html
    )


@pytest.mark.parametrize(
    ("source", "options", "words"),
    [
        (s.K_NEAREST, {}, "Give k="),
        (s.NEAREST, {"k": 2}, r"would call f\(root, query, k\)"),
        (s.K_NEAREST, {"k": 7}, "7"),
        (s.RADIUS, {"r": -1}, "-1"),
        (s.NEAREST, {"exercise": "vote"}, r"vote\(labels\)"),
        (OTHER_CLASS, {"labels": "aaaaaa", "label": "a"}, "nothing to find"),
    ],
    ids=range(6),
)
def test_a_call_that_cannot_work_is_explained(source, options, words):
    with pytest.raises((TypeError, ValueError), match=words):
        watch(source, **options)
