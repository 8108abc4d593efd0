import base64
import gc
import math

import numpy as np
import pytest
from IPython.core.formatters import DisplayFormatter

import kdlearn as kd
from kdlearn.explore.controls import k_slider, p_slider
from tests.plot.drawn import FLIP, SIX, pixels

MAKERS = {
    "vote": lambda: kd.explore.vote(*FLIP, (0, 0)),
    "unit_balls": lambda: kd.explore.unit_balls(),
    "decision_regions": lambda: kd.explore.decision_regions(*FLIP, 1),
    "tree_building": lambda: kd.explore.tree_building(SIX),
    "search_steps": lambda: kd.explore.search_steps(SIX, (2.2, 4.5)),
}
LATER = {
    "features": lambda: kd.explore.decision_regions(np.eye(5)[:, :3], FLIP[1], 1),
    "regression": lambda: kd.explore.regression(range(6), [3, 1, 4, 1, 5, 9], 2),
    "distances": lambda: kd.explore.distances(),
}


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_an_explorer_displays_as_its_widget_its_picture_and_a_fixed_text(make):
    first, second = make(), make()
    data, metadata = DisplayFormatter().format(first)
    assert data["application/vnd.jupyter.widget-view+json"]["model_id"] == first.widget.model_id
    assert base64.b64decode(data["image/png"]) == first.png == second.png
    assert data["text/plain"] == repr(second)
    assert pixels(first.png).shape[1] == 2 * metadata["image/png"]["width"]
    assert all(control.description or control.tooltip for control in first.controls.values())

    # Moving one leaves the other alone, keeps its size, and leaves no trace on the way back.
    control = first.controls.get("step", first.controls.get("p"))
    start, control.value = control.value, 3
    assert first.png != second.png == base64.b64decode(data["image/png"])
    assert pixels(first.png).shape == pixels(second.png).shape
    control.value = start
    assert first.png == second.png


@pytest.mark.parametrize("make", (MAKERS | LATER).values(), ids=MAKERS | LATER)
def test_every_control_changes_even_the_first_picture(make):
    explorer = make()
    for name, control in reversed(explorer.controls.items()):
        if name == "new_class":
            continue
        before, start = explorer.png, control.value
        if hasattr(control, "options"):
            control.index = len(control.options) - 1
        else:
            control.value = getattr(control, "max", True)
        assert explorer.png != before, name
        control.value = start


def test_p_offers_the_usual_values_and_takes_any_other_in_one_frame():
    drawn = []
    explorer = kd.explore.Explorer("p", {"p": p_slider()}, lambda figure: lambda p: drawn.append(p))
    assert {0.5, 1, 1.5, 2, 3, math.inf} <= {value for _, value in explorer.controls["p"].options}
    for p in (2.41, 0.25, 0.1, np.float32(7), np.inf):
        explorer.controls["p"].value = p
    assert drawn == [2, 2.41, 0.25, 0.1, 7, math.inf]
    with pytest.raises(ValueError, match="above 0"):
        explorer.controls["p"].value = -1
    assert explorer.controls["p"].value == math.inf


def test_a_new_stop_is_one_change_to_an_observer():
    slider, changes = p_slider(), []
    slider.observe(lambda change: changes.append((change.old, change.new)), "value")
    for p in (2.7, 0.1, 1.1):
        slider.value = p
    assert changes == [(2, 2.7), (2.7, 0.1), (0.1, 1.1)]
    assert (slider.label, slider.options[slider.index][1]) == ("1.1", 1.1)


def test_a_search_can_ask_for_every_point():
    explorer = kd.explore.search_steps(np.random.default_rng(0).random((40, 2)), (0.5, 0.5))
    explorer.controls["k"].value = 40
    explorer.controls["step"].value = explorer.controls["step"].max
    assert "Heap: 40 of 40, farthest first" in explorer.texts


def test_points_far_from_zero_are_told_apart_in_words():
    far = np.add(SIX, 1e9)
    building, search = kd.explore.tree_building(far), kd.explore.search_steps(far, far[0] + 0.5)
    building.controls["step"].value = 1
    assert "[1000000007]" in " ".join(building.texts)
    assert "(1000000002.5, 1000000003.5)" in " ".join(search.texts)
    assert "at 1000000007, the prediction is 1000000002" in kd.explore.regression(*far.T, 1).texts
    assert "p = 2: B is nearer" in kd.explore.unit_balls(far[0], far[2:4]).texts


def test_an_error_in_a_redraw_is_shown_raised_and_then_cleared():
    def stage(figure):
        ax = figure.add_subplot()

        def frame(k):
            ax.text(0, 0, f"k = {k}")
            if k == 2:
                raise ValueError("<b> is not a number")

        return frame

    explorer = kd.explore.Explorer("faulty", {"k": k_slider(1, 5)}, stage)
    view = explorer.widget.children[-2]
    with pytest.raises(ValueError, match="not a number"):
        explorer.controls["k"].value = 2
    assert view.error == "ValueError: <b> is not a number"
    explorer.controls["k"].value = 1
    assert (view.error, explorer.texts) == ("", ["k = 1"])


def test_a_stage_can_simply_call_a_still():
    def stage(figure, k):
        kd.plot.vote(*FLIP, (0, 0), k, ax=figure.add_subplot())

    explorer = kd.explore.Explorer("simple", {"k": k_slider(3, 5)}, stage)
    explorer.controls["k"].value = 5
    assert "k = 5: blue wins" in explorer.texts
    assert explorer.figure.axes[0].get_legend().get_window_extent().x1 <= explorer.figure.bbox.x1


def test_the_controls_outlive_the_name_of_their_explorer():
    widget = kd.explore.unit_balls().widget
    gc.collect()
    row, *_, view, _ = widget.children
    before, row.children[0].value = view.frame["pictures"], 1
    assert view.frame["pictures"] != before


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: kd.explore.decision_regions([[1], [2]], [0, 1]), "Add a second feature"),
        (lambda: kd.explore.decision_regions(np.ones((2001, 3)), [0] * 2001), "at most 2,000 points.*sample"),
        (lambda: kd.explore.decision_regions(np.ones((11, 2)), range(11)), "at most 10 classes"),
        (lambda: kd.explore.decision_regions(*FLIP, features=(0, 2)), "from 0 to 1"),
        (lambda: kd.explore.decision_regions(np.eye(5), FLIP[1], names="ab"), "5 texts"),
        (lambda: kd.explore.vote(*FLIP, k=9), "k = 9"),
        (lambda: kd.explore.unit_balls(candidates=SIX), "2 points, not 6"),
        (lambda: kd.explore.tree_building(np.ones((10**6, 2))), "at most 1,000 points"),
        (lambda: kd.explore.search_steps(np.eye(3), (0, 0, 0)), "Choose two"),
    ],
)
def test_data_that_cannot_be_drawn_is_refused_with_advice(make, message):
    with pytest.raises(ValueError, match=message):
        make()
