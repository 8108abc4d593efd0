import math

import numpy as np
import pytest
from matplotlib.colors import to_rgb

import kdlearn as kd
from kdlearn.plot.plane import scatter_view
from kdlearn.plot.regions import grid
from tests import oracle
from tests.plot.drawn import FLIP, SEVEN, SIX, ball, boxes, marked, parts, regions_at, words


def legend_of(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def test_points_keep_their_classes_and_labels():
    ax = kd.plot.points(*FLIP, query=(0, 0), labels="ABCDE", names=("width", "height"))
    assert marked(ax, "class red") == [(-2, -1), (1, 1)]
    assert marked(ax, "query") == [(0, 0)]
    assert {text.get_text(): text.get_position() for text in ax.texts} == dict(
        zip("ABCDE", FLIP[0], strict=True)
    )
    assert (ax.get_xlabel(), ax.get_ylabel(), ax.get_aspect()) == ("width", "height", 1)


@pytest.mark.parametrize("other", ["amber", "blue", "zebra"])
def test_a_class_named_red_is_red_and_has_its_own_shape(other):
    ax = kd.plot.points([(0, 0), (1, 1)], ["red", other])
    (red,), (rest,) = parts(ax, "class red"), parts(ax, f"class {other}")
    assert np.argmax(to_rgb(red.get_markerfacecolor())) == 0
    assert np.argmax(to_rgb(rest.get_markerfacecolor())) == 2
    assert red.get_marker() != rest.get_marker()


@pytest.mark.parametrize(
    ("k", "title", "tally"),
    [
        (3, "k = 3: red wins", ["blue: 1 vote", "red: 2 votes"]),
        (4, "k = 4: a tie, which goes to blue", ["blue: 2 votes", "red: 2 votes"]),
        (5, "k = 5: blue wins", ["blue: 3 votes", "red: 2 votes"]),
    ],
)
def test_the_vote_flips(k, title, tally):
    ax = kd.plot.vote(*FLIP, (0, 0), k)
    assert (ax.get_title(), legend_of(ax)[:2]) == (title, tally)


@pytest.mark.parametrize("p", [0.3, 0.5, 1, 1.5, 2, 7, 1000, math.inf])
def test_a_unit_ball_is_at_distance_one_all_round(p):
    outline = ball(kd.plot.unit_balls([p]))
    assert [oracle.distance(point, (0, 0), p) for point in outline[::7]] == pytest.approx(
        [1] * len(outline[::7])
    )
    x, y = outline.T
    area = np.sum(x[:-1] * y[1:] - x[1:] * y[:-1]) / 2
    assert area == pytest.approx(4 * math.gamma(1 + 1 / p) ** 2 / math.gamma(1 + 2 / p), rel=0.02)


@pytest.mark.parametrize(
    ("p", "nearer", "radius"), [(1, "(5, 1)", 4), (2.4, "(5, 1)", 4), (3, "(4, 4)", 3.7798)]
)
def test_the_ball_reaches_the_nearer_candidate(p, nearer, radius):
    ax = kd.plot.nearer((1, 1), [(5, 1), (4, 4)], p)
    assert ax.get_title() == f"p = {p}: {nearer} is nearer"
    assert ball(ax)[:, 0].max() == pytest.approx(1 + radius, abs=1e-4)


@pytest.mark.parametrize("options", [{}, {"p": 1, "weights": "distance"}, {"standardize": True}])
def test_regions_are_the_classifiers_predictions(options):
    random = np.random.default_rng(0)
    X, y = random.normal(size=(30, 2)) * (1, 9), random.integers(0, 3, 30)
    places = grid(scatter_view(X), 400)[::53]
    ax = kd.plot.decision_regions(X, y, 4, ax=kd.plot.panels(1, size=(9, 6))[0], **options)
    scale = X.std(axis=0) if options.get("standardize") else 1
    model = kd.KNNClassifier(4, p=options.get("p", 2), weights=options.get("weights", "uniform"))
    np.testing.assert_array_equal(regions_at(ax, places), model.fit(X / scale, y).predict(places / scale))
    for code in range(3):
        fill, dot = parts(ax, f"region {code}")[0].get_facecolor(), parts(ax, f"class {code}")[0].get_mfc()
        assert np.argsort(fill[:3]).tolist() == np.argsort(to_rgb(dot)).tolist()


def test_k_scores_sorts_the_ks_and_rings_the_best():
    result = kd.KSelection(np.array([5, 1, 3]), np.array([[0.7, 0.6, 0.9]]), "classification")
    ax = kd.plot.k_scores(result, training=[0.8, 1.0, 0.95])
    assert ax.lines[0].get_xydata().tolist() == [[1, 0.6], [3, 0.9], [5, 0.7]]
    assert ax.lines[1].get_ydata().tolist() == [1.0, 0.95, 0.8]
    assert marked(ax, "best") == [(3, 0.9)]
    errors = kd.plot.k_scores(kd.KSelection(result.ks, result.fold_scores, "regression"))
    assert (errors.get_ylabel(), marked(errors, "best")) == ("mean squared error", [(1, 0.6)])


def test_curves_differ_by_more_than_colour():
    ax = kd.plot.curves([1, 10, 100], {"scan": [1, 10, 100], "tree": [1, 4, 7]}, "N", "cost", logx=True)
    scan, tree = ax.lines
    assert tree.get_ydata().tolist() == [1, 4, 7]
    assert scan.get_linestyle() != tree.get_linestyle()
    assert (ax.get_xscale(), ax.get_yscale(), legend_of(ax)) == ("log", "linear", ["scan", "tree"])


def test_each_split_stops_at_its_parents_line():
    tree = kd.KDTree(SIX)
    ax = kd.plot.partition(tree, shade=tree.root.left.right)
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    assert boxes(ax, "splits 0") == [(7, bottom, 7, top)]
    assert boxes(ax, "splits 1") == [(left, 4, 7, 4), (7, 6, right, 6)]
    assert boxes(ax, "leaves 0") == [(2, bottom, 2, 4), (4, 4, 4, top), (8, bottom, 8, 6)]
    assert boxes(ax, "shaded") == [(left, 4, 7, top)]
    assert marked(kd.plot.partition(tree, 2), "placed") == [(5, 4), (7, 2)]


def test_the_diagram_puts_children_below_and_beside_their_parent():
    ax = kd.plot.tree(kd.KDTree(SEVEN), labels="ABCDEFG")
    places = {text.get_text(): text.get_position() for text in parts(ax, "node")}
    assert "".join(sorted(places, key=lambda name: places[name][0])) == "ECGADBF"
    assert "".join(sorted(places, key=lambda name: (-places[name][1], places[name][0]))) == "ACBEGDF"


def test_a_changed_tree_keeps_each_rows_label():
    tree = kd.KDTree([(0, 0, 0)], rebalance=False)
    for value in range(1, 5):
        tree.insert((value, value, value))
    tree.remove(2)
    assert sorted(words(kd.plot.tree(tree, labels="abcde"), "node")) == list("abde")


def test_the_seven_point_search():
    ax = kd.plot.search(kd.KDTree(SEVEN), (6, 2), labels="ABCDEFG")
    assert marked(ax, "best") == [(4, 3)]
    assert marked(ax, "pruned") == [(1, 8), (7, 9)]
    assert ball(ax)[:, 0].max() == pytest.approx(6 + math.sqrt(5))
    assert ax.get_title() == "5 of 7 points measured"


def test_a_large_search_shows_what_was_visited():
    points = np.random.default_rng(0).random((300, 2))
    tree = kd.KDTree(points)
    ax = kd.plot.search(tree, (0.4, 0.5), 5, 1)
    assert marked(ax, "best") == sorted(map(tuple, points[oracle.ranking(points, (0.4, 0.5), 1)[1][:5]]))
    assert len(marked(ax, "pruned")) == 300 - tree.count_visits((0.4, 0.5), 5, p=1)
    assert marked(ax, "waiting") == []


@pytest.mark.parametrize(
    "points",
    [[(3, 3)], [(3, 3)] * 4, [(0, 0), (0, 5)], [(1.7e9, 0), (1.7e9 + 3, 1)], [(3e-200, 0), (1e-200, 0)]],
)
@pytest.mark.filterwarnings("error")
def test_awkward_points_are_in_view(points):
    ax = kd.plot.search(kd.KDTree(points), points[0])
    ax.figure.canvas.draw()
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    assert all(left < x < right and bottom < y < top for x, y in points)


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: kd.plot.points([[1], [2]]), "needs 2 columns, but X has 1. Add"),
        (lambda: kd.plot.points(np.ones((3, 4))), "X has 4. Choose two"),
        (lambda: kd.plot.points(np.ones((10**6, 2))), "at most 20,000 points, and there are 1,000,000"),
        (lambda: kd.plot.points(np.ones((11, 2)), range(11)), "at most 10 classes apart, and y has 11"),
        (lambda: kd.plot.points(SIX, [0, 1]), "6 rows but y has 2"),
        (lambda: kd.plot.points(SIX, labels="AB"), "6 texts"),
        (lambda: kd.plot.points([(0, 0), (1e200, 0)]), "beyond 1e150"),
        (lambda: kd.plot.vote(*FLIP, (0, 0, 0)), "3 in query"),
        (lambda: kd.plot.decision_regions(*FLIP, 6), "k = 6"),
        (lambda: kd.plot.unit_balls([0]), "above 0"),
        (lambda: kd.plot.curves([1, 2], {"a": [1]}), "one value for each x"),
        (lambda: kd.plot.partition(kd.KDTree(np.eye(3))), "points have 3"),
        (lambda: kd.plot.partition(kd.KDTree(SIX), 7), "from 0 to 6"),
        (lambda: kd.plot.tree(kd.KDTree(SIX), labels="AB"), "a text for each row"),
        (lambda: kd.plot.tree(SIX), r"Pass KDTree\(points\)"),
        (lambda: kd.plot.search(kd.KDTree(SIX, metric="cosine"), (1, 1)), "cosine"),
        (lambda: kd.plot.points(SIX, ax=[]), "ax must be one Axes"),
    ],
)
def test_what_cannot_be_drawn_is_refused_before_a_figure_opens(draw, message):
    from matplotlib import pyplot

    with pytest.raises((ValueError, TypeError), match=message):
        draw()
    assert pyplot.get_fignums() == []
