"""Hints fit code as learners write it, and none blames the wrong thing."""

import numpy as np
import pytest

import kdlearn as kd
from tests.exercises import searches, two_faults
from tests.exercises.learner import check, define, edited
from tests.exercises.two_faults import Answer

SHUFFLED = "def f(labels, folds):\n return np.array_split({}.permutation(len(labels)), folds)"
# These break the search in a way that shows no more than which half of it is at fault.
WITHOUT_A_NAME = {"mean", "skips the first", "distance not updated", "bounds add up", "always replaces"}


@pytest.mark.parametrize("style", two_faults.ALL_STYLES)
def test_each_style_is_right_before_any_slip(style):
    answer = Answer(style, ())
    assert check(answer.exercise, answer.source).passed


@pytest.mark.parametrize("answer", list(two_faults.answers(1)), ids=str)
def test_one_slip_is_named(answer):
    verdict = check(answer.exercise, answer.source)
    allowed = ["vague", "no hint"] if answer.slips[0] in WITHOUT_A_NAME else []
    assert answer.grade(verdict) in ["names a fault", *allowed], verdict


@pytest.mark.parametrize(
    "answer",
    [
        *list(two_faults.answers(2))[::8],
        Answer("radius/ball", ("squared distance", "stops at a far point")),
    ],
    ids=str,
)
def test_two_slips_never_get_the_hint_for_a_third(answer):
    verdict = check(answer.exercise, answer.source)
    assert answer.grade(verdict) in ("names a fault", "vague", "no hint"), verdict


RARE = {
    "never keeps the root": ("nearest", two_faults.RECURSIVE, "if d < best", "if depth and d < best"),
    "never keeps a leaf": ("nearest", two_faults.RECURSIVE, "if d < best", "if node.size > 1 and d < best"),
    "nothing from there reaches": (
        "nearest",
        two_faults.RETURNING,
        "found = nearest(good)",
        "nearest(good); found = (math.inf, -1)",
    ),
    "gap to a node's plane": ("nearest", two_faults.OBJECT, "gaps @ gaps", "gaps[node.axis] ** 2"),
    "far child's own plane": (
        "nearest",
        two_faults.RETURNING,
        "abs(diff)",
        "bad and abs(query[bad.axis] - bad.point[bad.axis])",
    ),
    "distance with r squared": ("radius", two_faults.BALL, "query)) <= r", "query)) <= r * r"),
}


@pytest.mark.parametrize("words", RARE)
def test_a_rarer_fault_is_named(words):
    name, *edit = RARE[words]
    assert words in check(name, edited(*edit)).hint


def test_the_axis_from_the_depth_is_shown_on_a_tree_where_that_matters():
    verdict = check("nearest", Answer("nearest/recursive", ("axis from depth",)).source)
    assert "use node.axis" in verdict.hint
    assert "must cross" not in verdict.detail
    assert "without reading" in verdict.detail


@pytest.mark.parametrize("other", ["leaves only", "sum of gaps", "child's point"])
def test_the_input_shown_is_an_example_of_the_fault_that_the_hint_names(other):
    verdict = check("nearest", Answer("nearest/recursive", ("axis from depth", other)).source)
    assert ("use node.axis" in verdict.hint) == ("without reading" in verdict.detail), verdict


def test_a_mistake_that_fits_only_the_first_inputs_is_not_named():
    assert "p-th root" not in check("minkowski", edited(two_faults.LP, "1 / p", "2 / p")).hint


def test_the_axis_is_not_blamed_where_no_side_was_ever_chosen():
    assert "axis" not in check("is_kd_tree", "f = lambda root: root is None or root.point[0] > math.inf").hint


def test_the_axis_is_named_in_other_exercises_on_trees():
    source = """
        def f(root, query, depth=0):
            axis = depth % len(query)
            child = root.left if query[axis] < root.point[axis] else root.right
            return f(child, query, depth + 1) if child else root.row
    """
    assert "use node.axis" in check("descend", source).hint


@pytest.mark.parametrize("generator", ["rng", "np.random", "np.random.default_rng()"])
def test_shuffling_is_not_taken_for_remembering(generator):
    verdict = check("stratified_folds", f"rng = np.random.default_rng(5)\n{SHUFFLED.format(generator)}")
    assert "one class at a time" in verdict.hint


def test_the_notebooks_generator_is_left_as_it_was_and_the_verdict_is_repeatable():
    function = define(f"rng = np.random.default_rng(5)\n{SHUFFLED.format('rng')}")
    assert repr(kd.check("stratified_folds", function)) == repr(kd.check("stratified_folds", function))
    assert function.__globals__["rng"].random() == np.random.default_rng(5).random()


def test_a_leak_is_named_and_shown_though_a_constant_column_gives_nan():
    verdict = check("scaling", "f = lambda *tables: [(t - t.mean(axis=0)) / t.std(axis=0) for t in tables]")
    assert "leak" in verdict.hint
    assert "nan" not in dict(verdict.facts)["You returned"]


def test_infinity_is_given_as_the_statement_writes_it():
    assert check("minkowski", edited(two_faults.LP, "p == np.inf", "p is np.inf")).passed


def test_a_special_case_is_not_blamed_for_a_general_fault():
    verdict = check("scaling", edited(two_faults.STANDARDISE, "(table - centre)", "(table + centre)"))
    assert "constant" not in verdict.hint


def test_a_wrong_distance_is_not_taken_for_a_wrong_order():
    verdict = check("scan", "f = lambda P, q, k: np.linalg.norm(P + q, axis=1).argsort()[:k]")
    assert "Sort the rows" not in verdict.hint


def test_a_global_that_each_call_sets_afresh_is_not_blamed():
    source = edited(
        searches.NEAREST, "    best = [", "    global best\n    best = [", "abs(gap) <= best[0]", "False"
    )
    assert "never crosses" in check("nearest", source).hint


def test_the_notebooks_query_used_in_a_helper_is_named():
    source = "star = (2.2, 4.5)\ndef away(node): return math.dist(node.point, star)\n" + edited(
        searches.NEAREST, "math.dist(node.point, query)", "away(node)"
    )
    assert "It uses star" in check("nearest", source).hint
