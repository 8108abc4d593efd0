import base64
import hashlib
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kdlearn as kd
from kdlearn.problems.catalogue import KINDS
from tests.problems import oracles

SEVENS = {kind: kd.practice(kind, seed=7) for kind in KINDS}


@pytest.mark.parametrize("kind", KINDS)
def test_the_question_as_worded_has_the_answer_that_is_accepted(kind):
    problems = [kd.practice(kind, seed=seed) for seed in range(60)]
    for problem in problems:
        answer = getattr(oracles, kind)(repr(problem))
        assert problem.answer == answer
        assert problem.check(answer).passed
        assert answer in repr(problem.solution)
        assert not problem.check(problem.example).passed
    assert len({repr(problem.question) for problem in problems}) == 60


def test_seeds_never_change_their_problems():
    """Teachers keep keys, and chapters name seeds. The wording may change, but these may not."""
    answers = "\n".join(
        kd.practice(kind, seed=seed).answer for kind in KINDS for seed in (0, 1, 2, 3, 10**12)
    )
    assert hashlib.sha256(answers.encode()).hexdigest()[:16] == "c75b03daaa5b709c"


def test_without_a_seed_it_shows_the_one_that_it_chose():
    problems = [kd.practice("build") for _ in range(5)]
    assert len({problem.seed for problem in problems}) > 1
    assert repr(problems[0]) == repr(kd.practice(problems[0].kind, seed=np.int64(problems[0].seed)))
    assert f"seed {problems[0].seed}" in repr(problems[0])


@pytest.mark.parametrize(
    ("kind", "seed", "words"),
    [("tree", 1, "'build', 'nearest'"), ("vote", 1.5, "whole number"), ("vote", -1, "0 or more")],
)
def test_a_bad_request_is_refused(kind, seed, words):
    with pytest.raises((TypeError, ValueError), match=words):
        kd.practice(kind, seed=seed)


@pytest.mark.parametrize(
    ("kind", "answer"),
    [
        ("vote", "acbefgd Red Blue Blue"),
        ("vote", "A C B E F G D: red blue blue"),
        ("vote", "A，C，B，E，F，G，D；k=1: red, k = 3: blue and k=5: blue wins"),
        ("vote", [list("ACBEFGD"), np.array(["red", "blue", "blue"])]),
        ("vote", "(2, 6) (5,2) B (1, 1) E F G D red blue blue"),
        ("distances", "p=1: 14, 15, 12, c\np=2: √106, sqrt(113) = 10.63, 11.04, a\np=inf: 9.0 8 11 b"),
        ("distances", "A=14 B=15 C=12 nearest C; 10.30 10.6 11.0 A; 9 8 11 B"),
        ("distances", [14, 15, 12, "C", 106**0.5, np.sqrt(113), "np.sqrt(122)", "A", 9, 8, 11, "B"]),
        ("cross_validation", "k=1: A red, B red, C red, I red, accuracy 50%. k=3: blue blue blue red .75"),
        ("distances", "A: 14, B: 15, C: 12, C; √106 sqrt(113) 11.05 A; 9 8 11 B"),
        ("cross_validation", "red red red red ½ blue blue blue red ¾"),
        ("cross_validation", "red red red red 1/2 blue blue blue red 3 out of 4"),
        ("build", "f[i[a[b -] g[d -]] c[j[e -] h]]"),
        ("build", "Fx[Iy[Ax[B, None], Gx[D, –]], Cy[Jx[E, -], H[-, -]]]"),
        ("build", "(6,5)x[(5,8)y[(4,1)x[(2,2), -], (3,9)x[(1,11), -]], (9,7)y[(11,6)x[(8,3), -], (10,12)]]"),
        ("build", "F(I(A(B,-),G(D,-)),C(J(E,-),H))"),
        ("nearest", "D push, E replace cross, B replace, F reject prune, nearest B"),
        ("nearest", "keep d keep e cross keep b reject f prune. The answer is b"),
        (
            "nearest",
            "1. push (5,1)\n2. replace E\n3. cross to B\n4. replace B\n5. reject F\n6. prune C\nanswer B",
        ),
        (
            "nearest",
            "descend F, descend E, push D, replace E, cross, replace B, F rejected, prune A C G, answer B",
        ),
        ("k_nearest", SEVENS["k_nearest"].answer.replace("B G H", "B, G and H")),
        ("nearest", "push D, E replaces D, cross E, replace E with B, reject F, prune F, answer B"),
        ("nearest", "push D (4.47) -> replace E → cross, replace B, reject F, prune F, answer: B at 1.41"),
        ("k_nearest", SEVENS["k_nearest"].answer.split(", ")),
        ("heap", "\n".join(f"{n}. {step.answer}" for n, step in enumerate(SEVENS["heap"].steps, 1))),
        ("heap", "29 25 18 5 16 1 6\n25 16 18 5 2 1 6\n18 16 17 5 2 1 6\nafter 30: 18 16 17 5 2 1 6"),
        ("heap", "29 25 18 5 16 1 6, 25 16 18 5 2 1 6, 18 16 17 5 2 1 6, 18 16 17 5 2 1 6"),
        ("heap", np.array(eval(SEVENS["heap"].answer))),
        ("remove", "heirs: f then i. tree: f[b[-,j], c[d[e,-], i[-, g[-,h]]]]"),
        ("remove", ["F", "I", "F[B[-, J], C[D[E, -], I[-, G[-, H]]]]"]),
    ],
)
def test_answers_as_beginners_type_them(kind, answer):
    assert SEVENS[kind].check(answer).passed


@pytest.mark.parametrize(
    ("kind", "answer", "step", "words"),
    [
        ("vote", "A B C E F G D red blue blue", 2, "C is the second nearest"),
        ("vote", "A C B E F G D red blue red", 10, "3 to 2"),
        ("distances", "14 15 12 C 106 113 122 A", 5, "square root"),
        ("distances", "14 15 12 C 10 11 11 A", 5, "decimal place"),
        ("distances", "14 15 12 C 10.3 10.61", 6, "√113"),
        ("distances", "-14 15 12 C", 1, "add them"),
        ("cross_validation", "blue", 1, "whole of fold 1 is held out"),
        ("cross_validation", "red red red red 60%", 5, "2 of 4"),
        ("build", "I[A, C]", 1, "I is the lower median"),
        ("build", "F[G, C]", 2, "G is the median on x"),
        ("build", "Fx[Ix, C]", 2, "split on y"),
        ("build", "F[I[A[-, B], G[D, -]], C[J[E, -], H]]", 4, "nothing"),
        ("nearest", "push F", 1, "Descend to F, then E, then D"),
        ("nearest", "push D, prune D", 2, "no subtree beyond"),
        ("nearest", "push D, replace D", 2, "name the point that comes in"),
        ("nearest", "push D, reject E", 2, "right point to measure"),
        ("nearest", "push D, replace E, prune E, reject F, prune F, answer E", 3, "gap to the plane"),
        ("nearest", "push D, replace E, cross E, replace B, answer B", 5, "F is √41"),
        ("k_nearest", "push B, push D, replace E", 3, "has room"),
        ("k_nearest", SEVENS["k_nearest"].answer.replace("cross H", "prune H"), 9, "worst point"),
        ("k_nearest", SEVENS["k_nearest"].answer.replace("B G H", "H G B"), 13, "B at"),
        ("heap", "[29, 25, 6, 5, 16, 1, 18]", 1, "larger than its parent"),
        ("heap", "29 25 18 16 6 5 1", 1, "sorted"),
        ("heap", "29 25 18 5 16 1 6; 25 16 18 5 2 1 6 29", 2, "replace it"),
        ("remove", "C", 1, "pass over another point"),
        ("remove", "B", 1, "only if there is no right subtree"),
        ("remove", "F; F[B[-, J], C[D[E, -], G[I, H]]]", 2, "The heir is I"),
        ("remove", "F I F[B[-, J], C[D[E, -], I[-, G[H, -]]]]", 3, "cut it off"),
    ],
)
def test_it_names_the_first_wrong_step(kind, answer, step, words):
    verdict = SEVENS[kind].check(answer)
    assert not verdict.passed
    assert f"goes wrong at step {step}," in verdict.summary
    assert words in repr(verdict)


@pytest.mark.parametrize("kind", ["vote", "distances", "cross_validation", "nearest", "k_nearest", "heap"])
def test_an_answer_is_checked_as_far_as_it_goes(kind):
    steps = [step.answer for step in SEVENS[kind].steps]
    for done in range(1, len(steps)):
        verdict = SEVENS[kind].check(", ".join(steps[:done]))
        assert not verdict.passed and f"right so far. Go on to step {done + 1}," in verdict.summary
    assert not SEVENS[kind].check(", ".join([*steps, steps[-1]])).passed


def test_a_root_may_be_simplified():
    assert kd.practice("distances", seed=41).check("12 11 10 C; 6√2 √65 √82 B; 6 7 9 A").passed


def test_a_tree_may_be_built_a_level_at_a_time():
    assert "right so far. Go on to step 3," in SEVENS["build"].check("F[I, C]").summary
    assert not SEVENS["build"].check("F[I, H]").summary.startswith("right")


def test_a_spare_node_does_not_pass():
    assert "You went on" in repr(SEVENS["build"].check("F[I[A[B, -], G[D, -]], C[J[E, -], H[A, -]]]"))


@pytest.mark.parametrize(
    ("kind", "answer", "words"),
    [
        ("vote", "red blue blue", "Item 1 should be a letter"),
        ("vote", "(9, 9)", "not one of the points"),
        ("distances", "C A B", "should be a distance"),
        ("cross_validation", "red red red red 2", "a share"),
        ("build", "F[I[A[B], G[D]], C]", "dash"),
        ("build", "F[I, C", "must close"),
        ("build", "F I A B", "brackets"),
        ("build", "F[" * 900, "never closed"),
        ("nearest", "B", "what happens at B"),
        ("nearest", "visit D", "'visit'"),
        ("heap", "1" * 5000, "longer than"),
        ("remove", "F[B, C]", "heirs before the tree"),
    ],
)
def test_an_answer_in_another_form_is_shown_the_right_one(kind, answer, words):
    verdict = SEVENS[kind].check(answer)
    assert "could not be read" in verdict.summary and words in verdict.summary
    assert SEVENS[kind].example in repr(verdict)


@pytest.mark.parametrize("answer", ["", " \n", "...", ..., None, []])
def test_no_answer_is_no_error(answer):
    assert {problem.check(answer).status for problem in SEVENS.values()} == {"Not attempted yet"}


@given(
    st.lists(st.sampled_from([*"ABFxy[](),;-/%√.=0127 \n²é<", "red", "push", "prune", "answer"]), max_size=12)
)
def test_no_answer_raises(parts):
    assert not any(problem.check("".join(parts)).passed for problem in SEVENS.values())


@pytest.mark.parametrize("kind", KINDS)
def test_the_html_is_well_formed_and_its_pictures_are_described(kind):
    for shown in (SEVENS[kind], SEVENS[kind].solution):
        page = ElementTree.fromstring(shown._repr_html_())
        for image in page.iter("img"):
            assert image.get("alt")
            assert len(ElementTree.fromstring(base64.b64decode(image.get("src").partition(",")[2]))) > 5


def test_it_needs_only_numpy():
    script = """
import sys
sys.modules.update(dict.fromkeys(["matplotlib", "pandas", "sklearn", "scipy", "IPython", "numba", "tqdm"]))
import kdlearn as kd
from kdlearn.problems.catalogue import KINDS
for kind in KINDS:
    problem = kd.practice(kind, seed=0)
    assert all(part._repr_html_() for part in (problem, problem.solution, problem.check("A")))
"""
    subprocess.run([sys.executable, "-c", script], check=True)
