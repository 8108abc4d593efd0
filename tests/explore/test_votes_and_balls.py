import math

import pytest

import kdlearn as kd
from tests import oracle
from tests.plot.drawn import FLIP, ball, colour_at, marked, tally


def test_k_flips_the_vote():
    explorer = kd.explore.vote(*FLIP, (0, 0))
    ax = explorer.figure.axes[0]
    assert "k = 3, p = 2: red wins" in explorer.texts
    assert colour_at(explorer, ax, (0, -1)).argmax() == 0
    explorer.controls["k"].value = 5
    assert "k = 5, p = 2: blue wins" in explorer.texts
    assert tally(explorer) == ["3", "2"]
    assert colour_at(explorer, ax, (0, -1)).argmax() == 2


@pytest.mark.parametrize("p", [0.5, 1, 3, math.inf])
def test_the_voters_and_the_ball_follow_the_query_and_p(p):
    explorer = kd.explore.vote(*FLIP)
    for name, value in {"query_x": -1.5, "query_y": 2.25, "p": p}.items():
        explorer.controls[name].value = value
    distances, rows = oracle.ranking(FLIP[0], (-1.5, 2.25), p)
    voters = marked(explorer.figure, "voters red") + marked(explorer.figure, "voters blue")
    assert sorted(voters) == sorted(FLIP[0][row] for row in rows[:3])
    assert marked(explorer.figure, "query") == [(-1.5, 2.25)]
    assert oracle.distance(ball(explorer.figure)[20], (-1.5, 2.25), p) == pytest.approx(distances[2])


def test_p_shapes_the_ball_and_swaps_the_nearer_point():
    explorer = kd.explore.unit_balls()
    for p, nearer in [(0.5, "(5, 1)"), (1, "(5, 1)"), (2.409, "(5, 1)"), (2.41, "(4, 4)"), (10, "(4, 4)")]:
        explorer.controls["p"].value = p
        assert f"p = {p}: {nearer} is nearer" in explorer.texts
        is_white = (colour_at(explorer, explorer.figure.axes[0], (0.6, 0.6)) == 255).all()
        assert is_white == (oracle.distance((0.6, 0.6), (0, 0), p) > 1)
    explorer.controls["p"].value = math.inf
    assert "(5, 1) is 4 away;  (4, 4) is 3 away" in explorer.texts
