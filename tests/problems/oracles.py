"""Each kind of problem, solved from the words of its question alone, with none of kdlearn's code.

Each solver also asserts what its kind promises: no ties, and something to learn.
"""

import heapq
import re

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier


def table_row(text, name):
    return re.search(rf"(?m)^{name}  +(.*)$", text)[1].split()


def points_in(text):
    points = np.array([table_row(text, "x"), table_row(text, "y")], dtype=int).T
    assert points.min() >= 0 and points.max() <= 12
    return dict(zip(table_row(text, "point"), points.tolist(), strict=True))


def query_in(text):
    return [int(value) for value in re.search(r"query\s(?:is\s)?\((\d+),\s(\d+)\)", text).groups()]


def tree_in(text):
    """Nested lists of [name, left, right]."""
    written = re.search(r"(?m)^    ([A-J]\[.*)$", text)[1]
    written = re.sub(r"([A-J])(?!\[)", r"\1[-, -]", written)
    return eval(re.sub(r"([A-J])\[", r"['\1', ", written).replace("-", "None"))


def written(tree):
    if tree is None:
        return "-"
    name, left, right = tree
    return f"{name}[{written(left)}, {written(right)}]" if left or right else name


def names_in(tree):
    return [] if tree is None else [*names_in(tree[1]), tree[0], *names_in(tree[2])]


def assert_valid(tree, points, axis=0):
    if tree:
        name, left, right = tree
        assert all(points[other][axis] < points[name][axis] for other in names_in(left))
        assert all(points[other][axis] > points[name][axis] for other in names_in(right))
        assert_valid(left, points, 1 - axis)
        assert_valid(right, points, 1 - axis)


def vote(text):
    points, query = points_in(text), [query_in(text)]
    X, names = list(points.values()), np.array(list(points))
    distances = cdist(query, X, "sqeuclidean")[0]
    winners = [KNeighborsClassifier(k).fit(X, table_row(text, "colour")).predict(query)[0] for k in (1, 3, 5)]
    assert len(set(distances)) == 7 and len(set(winners)) == 2
    return f"{' '.join(names[distances.argsort()])}, {' '.join(winners)}"


def distances(text):
    X, parts = list(points_in(text).values()), []
    for metric in ("cityblock", "euclidean", "chebyshev"):
        row = cdist([query_in(text)], X, metric)[0].round(2)
        assert len(set(row)) == 3
        parts.append(" ".join([*(f"{value:g}" for value in row), "ABC"[row.argmin()]]))
    assert len({part[-1] for part in parts}) == 3
    return "; ".join(parts)


def cross_validation(text):
    X, y = np.array(table_row(text, "x"), dtype=int)[:, None], np.array(table_row(text, "colour"))
    held = np.array(table_row(text, "fold")) == re.search(r"fold\s(\d)\sis\sheld", text)[1]
    parts = []
    for k in (1, 3):
        model = KNeighborsClassifier(k).fit(X[~held], y[~held])
        assert np.diff(model.kneighbors(X[held], 4)[0]).all()
        parts.append(f"{' '.join(model.predict(X[held]))} {model.score(X[held], y[held]) * 4:g}/4")
    assert parts[0][-3:] != parts[1][-3:]
    return "; ".join(parts)


def build(text):
    points = points_in(text)

    def subtree(names, axis):
        if not names:
            return None
        values = [points[name][axis] for name in names]
        assert len(set(values)) == len(values)
        median = np.quantile(values, 0.5, method="higher")
        before = [name for name in names if points[name][axis] < median]
        after = [name for name in names if points[name][axis] > median]
        return [names[values.index(median)], subtree(before, 1 - axis), subtree(after, 1 - axis)]

    return written(subtree(list(points), 0))


def nearest(text, k=1):
    points, query, steps, best = points_in(text), query_in(text), [], []
    squares = dict(zip(points, cdist([query], list(points.values()), "sqeuclidean")[0], strict=True))

    def visit(tree, axis):
        if tree is None:
            return
        name, near, far = tree
        gap = query[axis] - points[name][axis]
        if gap > 0:
            near, far = far, near
        visit(near, 1 - axis)
        has_room = len(best) < k
        best[:] = sorted([*best, name], key=squares.get)[:k]
        steps.append(f"{'push' if has_room else 'replace' if name in best else 'reject'} {name}")
        reach = squares[best[-1]] if len(best) == k else np.inf
        assert gap != 0 and (far is None or gap**2 != reach)
        if far is not None:
            steps.append(f"{'cross' if gap**2 < reach else 'prune'} {name}")
            if gap**2 < reach:
                visit(far, 1 - axis)

    assert_valid(tree_in(text), points)
    visit(tree_in(text), 0)
    assert len(set(squares.values())) == len(points) and best == sorted(points, key=squares.get)[:k]
    assert {step.split()[0] for step in steps} == {"push", "replace", "reject", "cross", "prune"}
    return ", ".join([*steps, f"answer {' '.join(best)}"])


def k_nearest(text):
    return nearest(text, k=3)


def heap(text):
    start, offers = re.search(r"(?s)list\sis\s\[(.*?)\].*Offer\sit(.*?)that\sorder", text).groups()
    values, offers = ([-int(value) for value in re.findall(r"\d+", part)] for part in (start, offers))
    assert len({*values, *offers}) == 10
    assert all(values[(i - 1) // 2] < values[i] for i in range(1, 6))
    lists = []
    for value in offers:
        (heapq.heappush if len(values) < 7 else heapq.heappushpop)(values, value)
        lists.append(str([-value for value in values]))
    assert len(set(lists)) == 3 and lists[0][-3:] != f"{-offers[0]:2}]"
    return ", ".join(lists)


def remove(text):
    points, heirs = points_in(text), []

    def without(tree, target, axis):
        if target not in names_in(tree):
            return tree
        name, left, right = tree
        if name == target:
            if not (left or right):
                return None
            ordered = sorted(names_in(right or left), key=lambda other: points[other][axis])
            name = target = ordered[0 if right else -1]
            assert heirs or name != (right or left)[0]
            heirs.append(name)
        return [name, without(left, target, 1 - axis), without(right, target, 1 - axis)]

    assert_valid(tree_in(text), points)
    left = without(tree_in(text), re.search(r"Remove ([A-J]) from", text)[1], 0)
    assert_valid(left, points)
    assert len(heirs) == 2 and len(names_in(left)) == 9
    return f"{', '.join(heirs)}; {written(left)}"
