"""Right and wrong solutions to the exercises that do not search a tree for neighbours."""

import pytest

from tests.exercises.learner import assert_passes, assert_told_why, check, edited

MINKOWSKI = """
def f(a, b, p):
    gaps = [abs(x - y) for x, y in zip(a, b)]
    return max(gaps) if p == math.inf else sum(gap**p for gap in gaps) ** (1 / p)
"""
SHRINKING = """
def f(labels):
    top = collections.Counter(labels).most_common(2)
    return f(labels[:-1]) if len(top) > 1 and top[0][1] == top[1][1] else top[0][0]
"""
SCALING = """
def f(train, test):
    mean, spread = train.mean(axis=0), train.std(axis=0)
    spread[np.ptp(train, axis=0) == 0] = 1
    return (train - mean) / spread, (test - mean) / spread
"""
RANGE = edited(SCALING, "train.mean(", "train.min(", "train.std(", "np.ptp(train, ")
SKLEARN_SCALING = """
from sklearn.preprocessing import MinMaxScaler, StandardScaler
def f(train, test):
    scaler = StandardScaler().fit(train)
    return [scaler.transform(train), scaler.transform(test)]
"""
LEAVE_ONE_OUT = """
def f(X, y, k):
    errors = 0
    for row in range(len(X)):
        others = [other for other in range(len(X)) if other != row]
        others.sort(key=lambda other: math.dist(X[other], X[row]))
        errors += statistics.mode(y[other] for other in others[:k]) != y[row]
    return errors
"""
STRATIFIED = """
def f(labels, folds):
    result = [[] for _ in range(folds)]
    for label in set(labels):
        rows = [row for row in range(len(labels)) if labels[row] == label]
        for turn, row in enumerate(rows):
            result[turn % folds].append(row)
    return result
"""
HEIGHT = "def f(root): return 0 if root is None else 1 + max(f(root.left), f(root.right))"
BUILD = """
def f(points, rows=None, depth=0):
    rows = range(len(points)) if rows is None else rows
    if not rows:
        return None
    axis = depth % len(points[0])
    rows = sorted(rows, key=lambda row: points[row][axis])
    middle = len(rows) // 2
    left, right = f(points, rows[:middle], depth + 1), f(points, rows[middle + 1:], depth + 1)
    return kd.Node(points[rows[middle]], rows[middle], axis, left, right)
"""
IS_KD_TREE = """
def below(node):
    return [node, *below(node.left), *below(node.right)] if node else []
def f(root):
    return all(
        all(other.point[node.axis] <= node.point[node.axis] for other in below(node.left))
        and all(other.point[node.axis] >= node.point[node.axis] for other in below(node.right))
        for node in below(root)
    )
"""
DESCEND = """
def f(root, query):
    child = root.left if query[root.axis] < root.point[root.axis] else root.right
    return f(child, query) if child else root.row
"""
HEAP = """
def f(heap, distance, row, k):
    if len(heap) < k:
        heapq.heappush(heap, (-distance, -row))
    elif distance < -heap[0][0]:
        heapq.heapreplace(heap, (-distance, -row))
    return heap
"""
CONFUSION = """
def f(true, predicted, classes):
    counts = np.zeros((len(classes), len(classes)))
    for actual, guess in zip(true, predicted):
        counts[classes.index(actual), classes.index(guess)] += 1
    return counts
"""
PRECISION_RECALL = """
def f(true, predicted, label):
    hits = np.sum((true == label) & (predicted == label))
    return np.nan_to_num([hits / np.sum(predicted == label), hits / np.sum(true == label)])
"""
EVALUATE = """
def f(X, y, test_rows, k):
    train = np.setdiff1d(range(len(X)), test_rows)
    X = (X - X[train].mean(axis=0)) / X[train].std(axis=0)
    model = kd.KNNClassifier(k).fit(X[train], y[train])
    return np.mean(model.predict(X[test_rows]) == y[test_rows])
"""
SCALES_ON_ALL, FITS_ON_ALL = ("X[train].", "X."), ("X[train], y[train]", "X, y")
BALANCED = """
def f(true, predicted):
    pairs = list(zip(true, predicted))
    return statistics.mean(pairs.count((label, label)) / true.count(label) for label in set(true))
"""

RIGHT = {
    "vote/Counter": "f = lambda labels: collections.Counter(labels).most_common(1)[0][0]",
    "vote/set": "f = lambda labels: max(set(labels), key=labels.count)",
    "vote/random tie": "f = lambda labels: random.choice(statistics.multimode(labels))",
    "vote/NumPy": "f = lambda y: np.unique(y)[np.unique(y, return_counts=True)[1].argmax()]",
    "shrinking_vote/recursive": SHRINKING,
    "scan/argsort": "f = lambda points, query, k: np.linalg.norm(points - query, axis=1).argsort()[:k]",
    "scan/heap": "f = lambda P, q, k: heapq.nsmallest(k, range(len(P))[::-1], lambda i: math.dist(P[i], q))",
    "ordering/math.dist": "f = lambda P, q, k: sorted(range(len(P)), key=lambda i: math.dist(P[i], q))[:k]",
    "ordering/lexsort": "f = lambda P, q, k: np.lexsort([np.linalg.norm(P - q, axis=1)])[:k]",
    "minkowski/loop": MINKOWSKI,
    "minkowski/norm": "f = lambda a, b, p: np.linalg.norm(a - b, ord=p)",
    "cosine/dot": "f = lambda a, b: 1 - a @ b / (math.hypot(*a) * math.hypot(*b))",
    "cosine/chord": "f = lambda a, b: math.dist(a / np.linalg.norm(a), b / np.linalg.norm(b)) ** 2 / 2",
    "scaling/n": SCALING,
    "scaling/n - 1": edited(SCALING, "std(", "std(ddof=1, "),
    "scaling/scikit-learn": SKLEARN_SCALING,
    "range_scaling/NumPy": RANGE,
    "range_scaling/scikit-learn": edited(SKLEARN_SCALING, "= StandardScaler", "= MinMaxScaler"),
    "folds/shuffled": "f = lambda n, folds: np.array_split(np.random.default_rng().permutation(n), folds)",
    "folds/ranges": "f = lambda n, m: [range(n * i // m, n * (i + 1) // m) for i in range(m)]",
    "leave_one_out/loop": LEAVE_ONE_OUT,
    "leave_one_out/other ties": edited(
        LEAVE_ONE_OUT, "in range(len(X)) if", "in range(len(X))[::-1] if", "others[:k]", "others[:k][::-1]"
    ),
    "stratified_folds/class by class": STRATIFIED,
    "height/recursive": HEIGHT,
    "height/twice a side": edited(
        HEIGHT,
        "max(f(root.left), f(root.right))",
        "(f(root.left) if f(root.left) > f(root.right) else f(root.right))",
    ),
    "build/Node": BUILD,
    "build/own class, other ties": "Own = collections.namedtuple('Own', 'point row axis left right')"
    + edited(BUILD, "kd.Node", "Own", "sorted(rows,", "sorted(rows[::-1],"),
    "is_kd_tree/every pair": IS_KD_TREE,
    "descend/recursive": DESCEND,
    "bounded_heap/in place": HEAP,
    "bounded_heap/newer tie": edited(HEAP, "distance < -", "distance <= -"),
    "bounded_heap/sorted copy": "f = lambda heap, distance, row, k: sorted([*heap, (-distance, -row)])[-k:]",
    "confusion/NumPy": CONFUSION,
    "precision_recall/needs arrays": PRECISION_RECALL,
    "evaluate/KNNClassifier": EVALUATE,
    "balanced_accuracy/lists": BALANCED,
}

# Each has words that the verdict must hold.
WRONG = {
    "vote/a run": (
        "f = lambda labels: max((len(list(run)), x) for x, run in itertools.groupby(labels))[1]",
        "In the vote",
    ),
    "vote/median": ("f = lambda labels: sorted(labels)[len(labels) // 2]", "In the vote"),
    "vote/position": (
        "f = lambda labels: np.unique(labels, return_counts=True)[1].argmax()",
        "one of the labels",
    ),
    "shrinking_vote/once": (
        edited(SHRINKING, "f(labels[:-1])", "statistics.mode(labels[:-1])"),
        "one label only",
    ),
    "scan/unsorted": (
        "f = lambda P, q, k: sorted(np.linalg.norm(P - q, axis=1).argsort()[:k])",
        "nearest first",
    ),
    "scan/index of a tie": (
        "def f(P, q, k): d = [math.dist(p, q) for p in P]; return [d.index(x) for x in sorted(d)[:k]]",
        "looking a distance up",
    ),
    "ordering/unstable": ("f = lambda P, q, k: np.linalg.norm(P - q, axis=1).argsort()[:k]", "stable"),
    "minkowski/no inf": (edited(MINKOWSKI, "p == math.inf", "False"), "branch of its own"),
    "minkowski/signed inf": (edited(MINKOWSKI, "max(gaps)", "max(a - b)"), "before the maximum"),
    "minkowski/no abs": (edited(MINKOWSKI, "abs(x - y)", "x - y"), "absolute value"),
    "minkowski/whole p": (edited(MINKOWSKI, "gap**p", "gap**int(p)"), "p = 1.5"),
    "minkowski/rounded": ("f = lambda a, b, p: round(np.linalg.norm(a - b, ord=p), 6)", "wrong answer"),
    "cosine/similarity": ("f = lambda a, b: a @ b / math.hypot(*a) / math.hypot(*b)", "1 minus"),
    "cosine/no sign": ("f = lambda a, b: 1 - abs(a @ b) / math.hypot(*a) / math.hypot(*b)", "wrong answer"),
    "cosine/epsilon": (
        "f = lambda a, b: 1 - a @ b / (math.hypot(*a) * math.hypot(*b) + 1e-12)",
        "wrong answer",
    ),
    "scaling/leak": (
        edited(SCALING, "    mean,", "    X = np.vstack([train, test])\n    mean,", "train.", "X."),
        "leaks",
    ),
    "scaling/constant": (
        edited(SCALING, "spread[np.ptp(train, axis=0) == 0] = 1", "pass"),
        "constant training column",
    ),
    "scaling/spread of 0.1s": (edited(SCALING, "np.ptp(train, axis=0) ==", "spread =="), "a little above 0"),
    "scaling/at least 1": (edited(SCALING, "np.ptp(train, axis=0) == 0", "spread < 1"), "wrong answer"),
    "range_scaling/maximum": (edited(RANGE, ", np.ptp", ", np.max"), "divide by the maximum"),
    "folds/drops the rest": (
        "f = lambda n, m: [range(i * (n // m), (i + 1) * (n // m)) for i in range(m)]",
        "left over",
    ),
    "folds/rest in the last": (
        "f = lambda n, m: np.split(np.arange(n), n // m * np.arange(1, m))",
        "differ by 1",
    ),
    "leave_one_out/itself": (edited(LEAVE_ONE_OUT, "other != row", "True"), "vote for itself"),
    "leave_one_out/skips the first": (
        edited(LEAVE_ONE_OUT, "other != row", "True", "[:k]", "[1 : k + 1]"),
        "twin",
    ),
    "leave_one_out/shifted": (
        edited(LEAVE_ONE_OUT, "y[other]", "y[other - (other > row)]"),
        "move up by one",
    ),
    "leave_one_out/skips equals": (
        edited(LEAVE_ONE_OUT, "other != row", "any(X[other] != X[row])"),
        "Not yet",
    ),
    "stratified_folds/plain": (
        "f = lambda labels, m: [range(i, len(labels), m) for i in range(m)]",
        "of class",
    ),
    "height/left only": (edited(HEIGHT, "f(root.right)", "0"), "wrong answer"),
    "build/lower median": (edited(BUILD, "len(rows) // 2", "(len(rows) - 1) // 2"), "upper median"),
    "build/two axes": (edited(BUILD, "len(points[0])", "min(2, len(points[0]))"), "its axis must be 2"),
    "build/positions": (edited(BUILD, "rows[middle], axis", "middle, axis"), "row 1 (3) splits"),
    "build/sorts once": (edited(BUILD, "points[row][axis]", "points[row][0]"), "wrong side"),
    "is_kd_tree/children only": (
        edited(
            IS_KD_TREE,
            "below(node.left))",
            "below(node.left)[:1])",
            "below(node.right))",
            "below(node.right)[:1])",
        ),
        "children only",
    ),
    "is_kd_tree/strict": (edited(IS_KD_TREE, "<=", "<"), "lie on a plane"),
    "descend/left on the plane": (edited(DESCEND, "<", "<="), "on the plane"),
    "bounded_heap/always replaces": (edited(HEAP, "distance < -heap[0][0]", "True"), "kept a farther"),
    "bounded_heap/appends": (edited(HEAP, "heapq.heappush(heap, ", "heap.append("), "no longer a heap"),
    "confusion/transposed": (edited(CONFUSION, "return counts", "return counts.T"), "wrong way round"),
    "precision_recall/NaN": (edited(PRECISION_RECALL, "np.nan_to_num", "list"), "nan"),
    "evaluate/scales on all": (edited(EVALUATE, *SCALES_ON_ALL), "a leak: the mean"),
    "evaluate/fits on all": (edited(EVALUATE, *FITS_ON_ALL), "a leak: the test rows"),
    "evaluate/both": (edited(EVALUATE, *SCALES_ON_ALL, *FITS_ON_ALL), "two leaks"),
    "balanced_accuracy/plain": (
        "f = lambda true, predicted: np.mean(np.equal(true, predicted))",
        "plain accuracy",
    ),
}


@pytest.mark.parametrize("style", RIGHT)
def test_a_right_solution_passes(style):
    assert_passes(style, RIGHT[style])


@pytest.mark.parametrize("mistake", WRONG)
def test_a_wrong_solution_is_told_why(mistake):
    assert_told_why(mistake, *WRONG[mistake])


def test_a_solution_that_needs_other_containers_is_told_so():
    assert "needs its lists as NumPy arrays" in check("precision_recall", PRECISION_RECALL).detail
