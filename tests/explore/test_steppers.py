import itertools
import math
import re

import numpy as np
import pytest

import kdlearn as kd
from kdlearn.explore.narration import narrate
from kdlearn.plot.steps import replay
from tests import oracle
from tests.plot.drawn import SEVEN, SIX, ball, boxes, colour_at, marked, parts, words


def test_each_step_of_building_places_the_next_median():
    explorer = kd.explore.tree_building(SIX)
    assert explorer.controls["step"].value == 0
    assert len(marked(explorer.figure, "waiting")) == 6
    order = [(7, 2), (5, 4), (2, 3), (4, 7), (9, 6), (8, 1)]
    for step, point in enumerate(order, 1):
        explorer.controls["step"].value = step
        assert marked(explorer.figure.axes[0], "current") == [point]
        assert marked(explorer.figure, "placed") == sorted(order[:step])
        assert sorted(words(explorer.figure, "node")) == sorted(map(str, order[:step]))
    explorer.controls["step"].value = 1
    assert (
        "are at 2, 4, 5, [7], 8, 9. The median becomes the node, with 3 to its left"
        in explorer.words.sentence
    )


def test_the_axis_rules_build_different_trees():
    explorer = kd.explore.tree_building([(5, 4), (4, 2), (3, 0), (2, 3), (9, 8), (7, 6), (6, 9)])
    explorer.controls["step"].value = 2
    for rule, heading in [
        ("variance", "Split on y at (4, 2)"),
        ("global_variance", "Split on x at (3, 0)"),
        ("cyclic", "Split on y at (4, 2)"),
    ]:
        explorer.controls["axis_rule"].value = rule
        assert heading in explorer.texts
        assert ("variance is 0.667 in x and 1.56 in y" in explorer.words.sentence) == (rule == "variance")


def test_the_worked_search_step_by_step():
    story = [
        ("Descend to (7, 2)", "2.2 < 7, so go left", []),
        ("Descend to (5, 4)", "4.5 > 4, so go right", []),
        ("Descend to (4, 7)", "is a leaf", []),
        ("Push (4, 7)", "3.081 from the query", ["(4, 7)", "3.081"]),
        ("Replace (4, 7) with (5, 4)", "2.844 < 3.081", ["(5, 4)", "2.844"]),
        ("Cross the plane of (5, 4)", "0.5 < 2.844", ["(5, 4)", "2.844"]),
        ("Descend to (2, 3)", "is a leaf", ["(5, 4)", "2.844"]),
        ("Replace (5, 4) with (2, 3)", "1.513 < 2.844", ["(2, 3)", "1.513"]),
        ("Reject (7, 2)", "5.412 > 1.513", ["(2, 3)", "1.513"]),
        ("Prune the far side of (7, 2)", "4.8 > 1.513", ["(2, 3)", "1.513"]),
    ]
    explorer = kd.explore.search_steps(SIX, (2.2, 4.5))
    ax, pictures = explorer.figure.axes[0], {explorer.png}
    assert (explorer.controls["step"].value, explorer.controls["step"].max) == (0, len(story))
    assert (colour_at(explorer, ax, (9, 3)) == 255).all()
    for step, (heading, numbers, heap) in enumerate(story, 1):
        explorer.controls["step"].value = step
        pictures.add(explorer.png)
        assert heading in explorer.texts
        assert numbers in explorer.words.sentence
        assert [text for card in explorer.words.tally.counts if card.value for text in card[:2]] == heap
        assert heading.endswith(words(explorer.figure.axes[-1], "current")[0])
        if heap:
            assert ball(ax)[:, 0].max() == pytest.approx(2.2 + float(heap[1]), abs=1e-3)
        else:
            assert parts(ax, "ball") == []
    assert len(pictures) == len(story) + 1
    assert "Done: (2, 3) is nearest, at 1.513." in explorer.words.sentence
    assert boxes(ax, "pruned boxes") == [(7, ax.get_ylim()[0], ax.get_xlim()[1], ax.get_ylim()[1])]
    assert marked(ax, "compared") == [(2.2, 4.5), (7, 4.5)]
    assert (colour_at(explorer, ax, (9, 3)) < 240).all()


def test_a_tie_and_a_heap_with_room_are_explained():
    explorer = kd.explore.search_steps([(1, 0), (-1, 0)], (0, 0), labels="AB")
    explorer.controls["step"].value = explorer.controls["step"].max
    assert "1 = 1. The lower row wins" in explorer.words.sentence
    explorer = kd.explore.search_steps(SEVEN, (6, 2), 3, labels="ABCDEFG")
    explorer.controls["step"].value = 6
    assert "The heap holds only 2 of 3" in explorer.words.sentence


def test_the_last_step_stays_last_and_right_as_the_question_changes():
    points = np.random.default_rng(0).random((200, 2))
    explorer = kd.explore.search_steps(points, (0.4, 0.5))
    controls = explorer.controls
    controls["step"].value = controls["step"].max
    for name, value in [
        ("k", 9),
        ("p", 0.5),
        ("p", 2.7),
        ("p", math.inf),
        ("query_x", 0.9),
        ("query_y", 0.1),
        ("k", 2),
    ]:
        controls[name].value = value
        query, k, p = (
            (controls["query_x"].value, controls["query_y"].value),
            controls["k"].value,
            controls["p"].value,
        )
        assert controls["step"].value == controls["play"].max == len(kd.KDTree(points).trace(query, k, p=p))
        nearest = points[oracle.ranking(points, query, p)[1][:k]]
        assert marked(explorer.figure.axes[0], "best") == sorted(map(tuple, nearest))


def test_play_and_the_buttons_move_the_step():
    explorer = kd.explore.search_steps(SIX, (3, 4.5))
    back, forward, play = explorer.widget.children[0].children[1].children
    play.value = 4
    assert "Push (4, 7)" in explorer.texts
    forward.click()
    assert "Replace (4, 7) with (5, 4)" in explorer.texts
    back.click()
    assert explorer.controls["step"].value == play.value == 4


def test_a_browsers_rounding_does_not_reach_the_query():
    explorer = kd.explore.search_steps(SIX, (2.1, 4.7), 2)
    explorer.controls["query_x"].set_state({"value": 2.1 + 0.1 + 1e-15})
    assert marked(explorer.figure, "query") == [(2.2, 4.7)]


@pytest.mark.filterwarnings("error")
def test_awkward_names_stay_text():
    labels = [f"$_<b>山鸢尾山鸢尾山鸢尾{row}" for row in range(7)]
    explorer = kd.explore.search_steps(SEVEN, (6, 2), labels=labels, names=['"><i>' + "花" * 50, "$y$"])
    for step in (1, 5, 7):
        explorer.controls["step"].value = step
        assert "$_&lt;b&gt;山" in explorer.words.above
        assert "<b>" not in explorer.html and "<i>" not in explorer.html
        assert explorer.png


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "points", [[(3, 3)], [(3, 3)] * 4, [(1.7e9, 0), (1.7e9 + 3, 1)], [(3e-200, 0), (1e-200, 0)]]
)
def test_awkward_points_can_be_searched(points):
    explorer = kd.explore.search_steps(points, points[0])
    explorer.controls["step"].value = explorer.controls["step"].max
    assert marked(explorer.figure.axes[0], "best") == [points[0]]
    assert "is nearest, at 0." in explorer.words.sentence


def story(explorer):
    sentences = []
    for step in range(explorer.controls["step"].max + 1):
        explorer.controls["step"].value = step
        sentences.append(explorer.words.sentence)
    return " ".join(sentences)


@pytest.mark.parametrize(("query", "p"), [((2.6, 5.2), 2), ((1.2, 6.9), 1)])
def test_a_tie_that_rounding_breaks_is_called_one(query, p):
    assert "the computer's rounding" in story(kd.explore.search_steps(SIX, query, p=p))


@pytest.mark.parametrize("p", [1, 2, math.inf])
def test_the_words_agree_with_a_calculation_in_whole_tenths(p):
    tree = kd.KDTree(SIX)
    texts, ties = dict.fromkeys(tree.preorder(), "it"), 0
    for tenths in itertools.product(range(10, 95, 2), range(5, 80, 2)):
        query = np.divide(tenths, 10)
        gaps = np.abs(np.multiply(SIX, 10) - tenths)
        exact = gaps.max(axis=1) if p == math.inf else (gaps**p).sum(axis=1)
        events = tree.trace(query, p=p)
        moments = [replay(list(texts), events[:end], query, 1, p) for end in range(len(events) + 1)]
        for event, before, after in zip(events, moments, moments[1:], strict=False):
            if event.kind in ("descend", "push"):
                continue
            gap = gaps[event.node.row, event.node.axis] ** (2 if p == 2 else 1)
            is_tie = exact[before.best[0][1].row] == (
                gap if event.kind in ("cross", "prune") else exact[event.node.row]
            )
            sentence = narrate(before, after, texts, "xy", 4)[1]
            assert ("ties with" in sentence or "just touches" in sentence) == is_tie, sentence
            assert not re.search(r"\d{8}", sentence)
            ties += is_tie
    assert ties


def test_a_heap_of_six_is_shown_whole_and_the_star_stays_on_top_of_a_point():
    explorer = kd.explore.search_steps(SIX, (5, 4), 6)
    explorer.controls["step"].value = explorer.controls["step"].max
    assert sorted(card.name for card in explorer.words.tally.counts) == sorted(map(str, SIX))
    assert colour_at(explorer, explorer.figure.axes[0], (5, 4)).max() < 60


def test_among_dots_the_node_that_the_words_name_is_named():
    explorer = kd.explore.search_steps(np.random.default_rng(0).random((99, 2)), (0.5, 0.5))
    explorer.controls["step"].value = 3
    assert [f"Descend to {text.get_text()}" for text in explorer.figure.axes[1].texts] == [
        explorer.words.heading
    ]


def test_a_still_says_its_words_in_plain_lines():
    explorer = kd.explore.search_steps(SIX, (2.2, 4.5), k=2, labels="ABCDEF")
    assert explorer.words.lines[-1] == "Heap: 0 of 2, farthest first"
    explorer.controls["step"].value = 4
    alt = explorer._repr_mimebundle_()[1]["image/png"]["alt"]
    assert alt.startswith("Push D — p = 2, step 4 of ") and "farthest first — D: 3.081. A search" in alt
