import re
from html.parser import HTMLParser

import numpy as np
import pytest

import kdlearn as kd
from tests.plot.drawn import FLIP, SIX

TREE, (X, Y) = kd.KDTree(SIX), FLIP
WIDE = np.array([(0, 1, 2), (2, 3, 9), (7, 7, 7), (9, 9, 9)])
# The arguments of each still, and a fact that its description must hold.
FACTS = {
    "against_target": ((WIDE, list("aabb")), "a 5.5; b 8"),
    "bars": ((["cats", "dogs"], [3, 4.5]), "cats, 3; dogs, 4.5"),
    "box_query": ((TREE, (3, 5), (6, 8)), "In it: (4, 7)."),
    "buckets": ((SIX, (2, 2), 6), "1 of 1 buckets, 6 of 6 points. The nearest is 1 away"),
    "confusion": (([[4, 1], [0, 5]], ["a", "b"]), "9 of 10 right. Mistakes: 1 of a taken for b"),
    "curves": (([1, 2, 3, 4], {"e": [5, 2, 7, np.nan]}), "from 5 at 1 to 7 at 3, and is lowest, 2, at 2"),
    "decision_regions": ((X, Y, 5), "blue wins 100%, in 1 piece."),
    "distance_histogram": (([1, 2, 4],), "The nearest is 25% of the farthest"),
    "folds": (([[0, 1], [2]], 3), "Each holds out 1 or 2 of the 3 rows"),
    "heap": (([9, 7, 8, 3],), "9; 7, 8; 3"),
    "images": ((np.eye(4), "abcd"), "4 images of 2 by 2"),
    "k_scores": ((kd.select_k(WIDE, list("aabb"), ks=[1, 3], cv="loo"),), "The best k is 1"),
    "nearer": (((1, 1), [(5, 1), (4, 4)], 1), "a diamond. (5, 1) is 4 away; (4, 4) is 6 away"),
    "pairs": ((WIDE, list("aabb")), "column 2 against column 0: a, 2 points at (0, 2), (2, 9)"),
    "partition": ((TREE,), "x = 7; y = 4; y = 6"),
    "points": ((X, Y), "red, 2 points at (1, 1), (-2, -1)"),
    "points_3d": ((np.tile(WIDE, (5, 1)), list("aabb") * 5), "b, 10 points around (8, 8, 8)"),
    "predictions": (([1, 2, 3], [1, 3, 9]), "The median miss is 1, and the largest 6"),
    "profiles": ((WIDE, list("aabb"), WIDE[0], [1]), "row 1, a, differs most in column 2, by 7"),
    "projection": (([(0, 0), (1, 1)], (1, 0)), "50% of their variance"),
    "regression": (([1, 2, 3], [10, 20, 60], 2), "from 15 on the left to 40 on the right"),
    "routes": (((1, 1), (5, 4)), "4 across and 3 up or down, and the straight line is 5 long"),
    "search": ((TREE, (2.2, 4.5)), "4 measured and 2 pruned. Nearest found: (2, 3) at 1.513"),
    "tree": ((TREE,), "(9, 6) splits on y, with (8, 1) on its left and nothing on its right"),
    "unit_balls": (([1, np.inf],), "for p = 1, a diamond; for p = ∞, a square"),
    "voronoi": ((X, Y), "blue, 3 points"),
    "vote": ((X, Y, (0, 0)), "red at (-2, -1); blue at (2, -2). Votes: blue 1; red 2. The result: red wins"),
}


@pytest.mark.parametrize("name", FACTS)
def test_a_still_is_described_from_its_data(name):
    arguments, fact = FACTS[name]
    (ax, *_) = np.ravel(getattr(kd.plot, name)(*arguments))
    assert fact in ax.figure.description()


def test_no_still_is_left_out():
    assert set(kd.plot.__all__) == {*FACTS, "directions", "panels"}


def test_an_island_is_a_piece_of_its_class_and_not_of_the_class_round_it():
    ring = [(x, y) for x in range(3) for y in range(3)]
    ax = kd.plot.decision_regions([*ring, (6, 1)], list("aaaabaaaab"), 1)
    assert re.findall(r"in (\d) piece", ax.figure.description()) == ["1", "2"]


def test_a_shaded_box_is_described_by_its_planes_and_not_by_the_pictures_edges():
    ax = kd.plot.partition(TREE, shade=TREE.root.left.right)
    assert "(4, 7) is shaded: x up to 7, y from 4." in ax.figure.description()


def test_a_search_calls_a_point_what_the_picture_calls_it():
    assert "Nearest found: A at" in kd.plot.search(TREE, (2.2, 4.5), labels="ABCDEF").figure.description()


def test_the_callers_labels_and_lines_are_described():
    ax = kd.plot.points(SIX, labels=["", "home", "", "", "", ""])
    ax.plot([0, 9], [0, 9], label="the true boundary")
    assert "Labelled: home at (5, 4). Also drawn: the true boundary." in ax.figure.description()


def test_a_notebook_gets_the_description_as_text_in_an_image(monkeypatch):
    sent, tags = [], []
    monkeypatch.setattr("IPython.display.display", lambda data, metadata, raw: sent.append(data))
    label = '"><script>'
    kd.plot.directions([(3, 4)], labels=[label], unit=True, title="Mine").figure._ipython_display_()
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)["alt"]))
    parser.feed(sent[0]["text/html"])
    assert tags == [("img", f"Mine. Arrows from the origin: {label} to (0.6, 0.8). Across: x. Up: y.")]
