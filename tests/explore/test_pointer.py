"""The events that the browser sends, played to explorers without one."""

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

import kdlearn as kd
from tests import oracle
from tests.plot.drawn import FLIP, SIX, boxes, marked, regions_at, tally, words


def send(explorer, kind, **event):
    view = explorer.widget.children[-2]
    explorer._receive(view, {"kind": kind, **event}, [])
    return view


def at(explorer, kind, place, panel=0, **more):
    figure = explorer.figure
    x, y = (figure.axes[panel].transData - figure.transFigure).transform(place)
    event = {"finger": False, "dragged": False, "again": False} | more
    return send(explorer, kind, panel=panel, x=x * len(explorer.pictures) - panel, y=1 - y, **event)


def click(explorer, place, **more):
    at(explorer, "down", place, **more)
    at(explorer, "up", place)


def drag(explorer, start, end, panel=0):
    at(explorer, "down", start, panel)
    at(explorer, "move", np.mean([start, end], axis=0), panel, dragged=True)
    at(explorer, "up", end, panel, dragged=True)


def press(explorer, *keys):
    for key in keys:
        send(explorer, "key", key=key, shift=False)


def button(explorer, name):
    (found,) = [tool for tool in explorer.widget.children[-1].children if tool.description == name]
    return found


@pytest.mark.parametrize(
    ("make", "panel"),
    [
        (lambda: kd.explore.vote(SIX, ["a", "b", "a", "b", "a", "b"], (3, 5)), 0),
        (lambda: kd.explore.search_steps(SIX, (3, 5)), 0),
        (lambda: kd.explore.buckets(np.vstack([SIX, (0, 0)]), (3, 5)), 0),
        (lambda: kd.explore.unit_balls((3, 5), [(7, 2), (8, 6)]), 1),
        (lambda: kd.explore.regression(*np.transpose(SIX), 2, query=3, span=(0, 10)), 0),
    ],
)
def test_the_query_follows_a_drag_and_the_arrows_stays_in_view_and_is_reset(make, panel):
    explorer = make()
    first, width = explorer.png, len(explorer.query)
    drag(explorer, (3, 5), (6.1, 2.9), panel)
    assert explorer.query.tolist() == [6.1, 2.9][:width]
    press(explorer, "ArrowRight", "ArrowUp")
    assert explorer.query.tolist() == [6.2, 3][:width]
    assert marked(explorer.figure, "query")[0][0] == 6.2
    drag(explorer, (6.2, 3), (99, 3), panel)
    assert explorer.query[0] == pytest.approx(explorer.figure.axes[panel].get_xlim()[1], abs=0.1)
    button(explorer, "Reset").click()
    assert explorer.png == first


@pytest.mark.parametrize(
    "make",
    [
        lambda X: kd.explore.vote(X, list("ababab"), (3, 5), 6),
        lambda X: kd.explore.decision_regions(X, list("ababab"), 6),
        lambda X: kd.explore.tree_building(X),
        lambda X: kd.explore.search_steps(X, (3, 5), 6, labels="ABCDEF"),
        lambda X: kd.explore.tree_changes(X, [("insert", (1, 1))], labels="ABCDEFG"),
    ],
)
def test_points_are_added_moved_and_removed_in_a_copy(make):
    explorer = make(X := np.array(SIX, dtype=float))
    click(explorer, (6.5, 5.5))
    drag(explorer, (2, 3), (2.5, 1.5))
    click(explorer, (5, 4))
    button(explorer, "Remove point").click()
    click(explorer, (9, 6))
    click(explorer, (9, 6), again=True)
    view = send(explorer, "double")
    edited = [(2.5, 1.5), (4, 7), (8, 1), (7, 2), (6.5, 5.5)]
    np.testing.assert_array_equal(explorer.points, edited)
    exec(view.frame["code"], copied := {})
    assert copied["points"] == edited
    explorer.points[:] = 0
    np.testing.assert_array_equal(X, SIX)
    explorer.reset()
    if "step" in explorer.controls:
        explorer.controls["step"].value = 0
    np.testing.assert_array_equal(explorer.points, SIX)


def test_a_double_click_on_empty_space_adds_one_point():
    explorer = kd.explore.tree_building(SIX)
    click(explorer, (3, 5))
    click(explorer, (3, 5), again=True)
    send(explorer, "double")
    assert len(explorer.points) == explorer.controls["step"].max == 7


def test_the_keys_alone_can_edit():
    explorer = kd.explore.vote(*FLIP, (0, 0), 1)
    explorer.controls["new_class"].value = "blue"
    press(explorer, "Enter", "ArrowLeft", "Escape", "n", "Delete", "ArrowUp")
    assert explorer.points.tolist() == [*map(list, FLIP[0][1:]), [-0.1, 0]]
    assert explorer.classes.tolist() == [*FLIP[1][1:], "blue"]
    assert explorer.query.tolist() == [0, 0.1]
    assert "k = 1, p = 2: blue wins" in explorer.texts


def test_the_last_point_stays_and_a_full_explorer_says_so():
    explorer = kd.explore.vote([(0, 0), (1, 1)], ["a", "b"], k=2)
    press(explorer, "n", "Delete")
    with pytest.raises(ValueError, match="last point"):
        press(explorer, "n", "Delete")
    assert "last point" in at(explorer, "hover", (0, 0)).error
    with pytest.raises(ValueError, match="at most 1,000 points"):
        press(kd.explore.tree_building(np.random.default_rng(0).random((1000, 2))), "Enter")


def test_a_mislabelled_point_gets_an_island_at_k_1_and_other_columns_from_its_class():
    X = np.random.default_rng(0).normal(size=(40, 3)) + np.repeat([[0], [9]], 20, axis=0)
    explorer = kd.explore.decision_regions(X, np.repeat([0, 1], 20), 1, features=(2, 0))
    explorer.controls["new_class"].value = 1
    click(explorer, (3, -1))
    assert explorer.points[-1] == pytest.approx([-1, X[20:, 1].mean(), 3])
    shown = explorer.points[:, [2, 0]]
    for k, winner in [(1, 1), (5, 0)]:
        explorer.controls["k"].value = k
        assert regions_at(explorer.figure, [(3, -1)]) == [winner]
        score = KNeighborsClassifier(k).fit(shown, explorer.classes).score(shown, explorer.classes)
        assert tally(explorer)[0] == f"{score:.1%}"


def test_the_search_runs_on_the_edited_points():
    explorer = kd.explore.search_steps(SIX, (3, 5), 2)
    explorer.controls["step"].value = 99
    drag(explorer, (8, 1), (2.5, 6))
    nearest = explorer.points[oracle.ranking(explorer.points, (3, 5), 2)[1][:2]]
    assert marked(explorer.figure, "best") == sorted(map(tuple, nearest))
    assert "Done" in explorer.words.sentence


def test_an_edit_of_a_changing_tree_is_a_change_among_the_others():
    changes = [("remove", 0), ("insert", (1, 1)), ("remove", 6), ("remove", 1)]
    explorer = kd.explore.tree_changes(SIX, changes, labels="ABCDEFG")
    explorer.controls["step"].value = 1
    click(explorer, (6, 6))
    click(explorer, (5, 4))
    press(explorer, "Delete")
    headings = []
    for step in range(1, explorer.controls["step"].max + 1):
        explorer.controls["step"].value = step
        headings.append(explorer.words.heading)
    assert headings == ["Remove A", "Insert H", "Remove B", "Insert G", "Remove G"]
    np.testing.assert_array_equal(explorer.points, [*SIX[2:], (6, 6)])


@pytest.mark.parametrize(
    "make", [lambda: kd.explore.search_steps(SIX, (3, 5)), lambda: kd.explore.tree_building(SIX)]
)
def test_pointing_at_a_node_shows_its_box_and_at_a_point_its_node(make):
    explorer = make()
    first, (plane, tree) = explorer.png, explorer.figure.axes
    # (4, 7) is third from the left, two levels down.
    for place, panel in [((2, -2), 1), ((4, 7), 0)]:
        at(explorer, "hover", place, panel)
        assert boxes(plane, "pointed box") == [(plane.get_xlim()[0], 4, 7, plane.get_ylim()[1])]
        assert (marked(plane, "pointed"), words(tree, "pointed")) == ([(4, 7)], ["(4, 7)"])
        send(explorer, "leave")
        assert explorer.png == first


@pytest.mark.parametrize("room", [130, 333, 900])
def test_a_drag_lands_true_at_any_size(room):
    explorer = kd.explore.search_steps(SIX, (3, 5))
    send(explorer, "room", width=room, density=1.25)
    drag(explorer, (3, 5), (6, 6))
    assert explorer.query.tolist() == [6, 6]
    assert explorer.png.startswith(b"\x89PNG")
