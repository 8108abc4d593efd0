"""Right searches pass whatever their style, and wrong ones fail with a small example."""

import math

import pytest

import kdlearn as kd
from tests.exercises import searches as s
from tests.exercises.learner import check, define, edited

CROSSING = "abs(gap) <= best[0]"
OTHER_CLASS = edited(
    s.NEAREST,
    "f(root, query)",
    "f(root, query, labels, label)",
    "if distance <",
    "if labels[node.row] != label and distance <",
)
K_CROSSING = "abs(gap) <= -heap[0][0]"

RIGHT = {
    "nearest/recursive": s.NEAREST,
    "nearest/last of equals, strict plane": edited(
        s.NEAREST, "distance <", "distance <=", "gap) <=", "gap) <"
    ),
    "nearest/squared, stack": s.NEAREST_STACK,
    "nearest/keeping nodes": s.NEAREST_KEEPING_NODES,
    "nearest/best first": s.BEST_FIRST,
    "nearest/needs a tuple": edited(s.NEAREST, "if distance <", "if node.point == query or distance <"),
    "nearest/kd.distance": edited(s.NEAREST, "math.dist", "kd.distance"),
    "nearest_other_class/recursive": OTHER_CLASS,
    "best_first/planes": s.BEST_FIRST,
    "best_first/last plane only": edited(
        s.BEST_FIRST, "max(bound,", "max(0,", "bound > best", "bound >= best"
    ),
    "best_first/boxes": s.BEST_FIRST_BOXES,
    "k_nearest/heap": s.K_NEAREST,
    "k_nearest/higher rows, strict plane": edited(
        s.K_NEAREST, "-node.row", "node.row", "[-row", "[row", "gap) <=", "gap) <"
    ),
    "k_nearest/one at a time": s.K_NEAREST_ONE_AT_A_TIME,
    "radius/recursive": s.RADIUS,
    "radius/a set": edited(s.RADIUS, "[]", "set()", "[root.row]", "{root.row}", "+=", "|="),
    "radius/squared generator": s.RADIUS_GENERATOR,
}

# Each has the words that its hint must hold.
PUBLISHED = {
    "never crosses": ("False", "never crosses"),
    "child's coordinate": (
        "far and abs(query[node.axis] - far.point[node.axis]) <= {}",
        "child's coordinate",
    ),
    "child's point": ("far and math.dist(query, far.point) < {}", "child's point"),
    "near child missing": ("near and abs(gap) < {}", "near child is missing"),
    "gap against a square": ("abs(gap) <= ({}) ** 2", "gap with a squared distance"),
}

UNLISTED = {
    "nearest/starts from a million": edited(s.NEAREST, "math.inf, None", "1e6, root.row"),
    "nearest/two columns": edited(s.NEAREST, "node.point, query)", "node.point[:2], query[:2])"),
    "nearest/rounds": edited(
        s.NEAREST, "math.dist(node.point, query)", "round(math.dist(node.point, query), 4)"
    ),
    "nearest/Manhattan": edited(s.NEAREST, "math.dist(node.point, query)", "abs(node.point - query).sum()"),
    "nearest/approximate": edited(s.NEAREST, CROSSING, "abs(gap) * 1.1 <= best[0]"),
    "nearest/not on the plane": edited(s.NEAREST, CROSSING, "0 < abs(gap) <= best[0]"),
    "nearest/row 0 is false": edited(s.NEAREST, "if distance <", "if not best[1] or distance <"),
    "nearest/skips itself": edited(s.NEAREST, "if distance <", "if 0 < distance <"),
    "nearest/crosses once": edited(
        s.NEAREST,
        CROSSING,
        f"{CROSSING} and far and not best[2:]",
        "visit(far)",
        "best.append(1); visit(far)",
        "best[:] =",
        "best[:2] =",
    ),
    "nearest/drops signs": edited(s.NEAREST, "    best = [", "    query = np.abs(query)\n    best = ["),
    "nearest/gives up when deep": edited(
        s.NEAREST,
        "visit(node):",
        "visit(node, depth=0):",
        "node is None",
        "node is None or depth > 30",
        "visit(near)",
        "visit(near, depth + 1)",
    ),
    "nearest_other_class/stops at its own class": edited(
        OTHER_CLASS, CROSSING, f"{CROSSING} and (best[1] is None or labels[node.row] != label)"
    ),
    "k_nearest/heap order": edited(s.K_NEAREST, "sorted(heap, reverse=True)", "heap[::-1]"),
    "k_nearest/by row": edited(s.K_NEAREST, "reverse=True", "key=lambda entry: -entry[1]"),
    "k_nearest/drops equal distances": edited(
        s.K_NEAREST,
        "        if len(heap) < k:",
        "        if entry[0] in dict(heap):\n            return\n        if len(heap) < k:",
    ),
    "k_nearest/last of the heap": edited(s.K_NEAREST, K_CROSSING, "abs(gap) <= -heap[-1][0]"),
    "radius/open ball": edited(s.RADIUS, "query) <= r", "query) < r"),
    "radius/strict left plane": edited(s.RADIUS, "if gap <= r", "if gap < r"),
    "radius/strict right plane": edited(s.RADIUS, "-gap <= r", "-gap < r"),
    "radius/r is not squared": edited(s.RADIUS_GENERATOR, "sum() <= r**2", "sum() <= r"),
    "best_first/bounds add up": edited(
        s.BEST_FIRST, "max(bound, gap)", "bound + max(0, gap)", "max(bound, -gap)", "bound + max(0, -gap)"
    ),
}


@pytest.mark.parametrize("style", RIGHT)
def test_a_right_search_passes(style):
    verdict = check(style.partition("/")[0], RIGHT[style])
    assert verdict.passed, verdict


@pytest.mark.parametrize("mistake", PUBLISHED)
@pytest.mark.parametrize(
    ("name", "source", "test", "reach"),
    [("nearest", s.NEAREST, CROSSING, "best[0]"), ("k_nearest", s.K_NEAREST, K_CROSSING, "-heap[0][0]")],
    ids=["nearest", "k_nearest"],
)
def test_a_published_mistake_gets_its_hint_a_picture_and_an_example(name, source, test, reach, mistake):
    wrong_test, words = PUBLISHED[mistake]
    function = define(edited(source, test, wrong_test.format(reach)))
    verdict = kd.check(name, function)
    assert words in verdict.hint
    assert verdict.png.startswith(b"\x89PNG")
    assert "must cross the plane" in verdict.detail

    root, query, *k = verdict.arguments
    assert root.size <= 7
    nodes = [root]
    for node in nodes:
        nodes += filter(None, [node.left, node.right])
    distances = {node.row: math.dist(node.point, query) for node in nodes}
    rows = function(*verdict.arguments) if k else [function(*verdict.arguments)]
    assert [distances[row] for row in rows] != sorted(distances.values())[: len(rows)]


@pytest.mark.parametrize("mistake", UNLISTED)
def test_a_mistake_that_nobody_listed_fails(mistake):
    verdict = check(mistake.partition("/")[0], UNLISTED[mistake])
    assert verdict.summary.endswith(("gave a wrong answer.", "returned None.")), verdict


def test_taking_the_axis_from_the_depth_is_named():
    deeper = "near)", "near, depth + 1)", "(far)", "(far, depth + 1)"
    source = edited(
        s.NEAREST, "visit(node):", "visit(node, depth=0):", "node.axis", "depth % len(query)", *deeper
    )
    assert "use node.axis" in check("nearest", source).hint


def test_crossing_and_dropping_the_result_is_not_called_never_crossing():
    verdict = check("nearest", edited(s.NEAREST, "visit(far)", "kept = best[:]; visit(far); best[:] = kept"))
    assert "nothing from a far side" in verdict.hint
    assert "did reach row" in verdict.detail
    assert "must cross" not in verdict.detail


def test_offering_a_point_twice_is_named():
    verdict = check("k_nearest", edited(s.K_NEAREST, "visit(near)", "offer(node); visit(near)"))
    assert "offered twice" in verdict.hint


@pytest.mark.parametrize("side", ["near", "far"])
def test_searching_a_subtree_twice_is_right_but_slow(side):
    verdict = check("nearest", edited(s.NEAREST, f"visit({side})", f"visit({side}); visit({side})"))
    assert not verdict.passed
    assert verdict.summary == "f gives right answers, but is slow."
    assert "same subtree more than once" in verdict.detail


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("nearest", edited(s.NEAREST, CROSSING, "True")),
        ("nearest_other_class", edited(OTHER_CLASS, CROSSING, "True")),
        ("k_nearest", edited(s.K_NEAREST, K_CROSSING, "True")),
        ("radius", edited(s.RADIUS, "if gap <= r", "if True", "-gap <= r", "True")),
        ("best_first", edited(s.BEST_FIRST, "bound > best", "False")),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_a_search_that_never_prunes_is_told_its_count(name, source):
    verdict = check(name, source)
    assert not verdict.passed
    assert "right answers, but never prunes" in verdict.summary
    assert "visited 2,000" in verdict.detail


def test_pruning_on_one_side_only_is_too_little():
    verdict = check("nearest", edited(s.NEAREST, "abs(gap)", "gap"))
    assert "prunes too little" in verdict.summary


def test_a_clumsy_order_still_passes_with_a_hint():
    left_first = "near, far = node.left, node.right"
    source = edited(
        s.NEAREST,
        "near, far =",
        f"{left_first} #",
        "visit(near)",
        "gap <= best[0] and visit(near)",
        CROSSING,
        "-gap <= best[0]",
    )
    verdict = check("nearest", source)
    assert verdict.passed, verdict
    assert "own side" in verdict.hint


@pytest.mark.parametrize("source", [s.NEAREST, s.NEAREST_STACK], ids=["recursive", "stack"])
def test_depth_first_is_not_best_first(source):
    assert "visits a node that it should not" in check("best_first", source).summary


def test_nodes_that_tie_in_a_heap_get_a_hint():
    source = edited(
        s.BEST_FIRST, "root.row, root", "root", "bound, _, node", "bound, node", "child.row, child", "child"
    )
    assert "nodes have no order" in check("best_first", source).hint
