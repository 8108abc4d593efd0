"""Right and wrong solutions to the exercises of chapters 8 and 10."""

import pytest

from tests.exercises.learner import check, edited

RIGHT = {
    "regress": """
def f(X, y, query, k):
    rows = sorted(range(len(X)), key=lambda row: math.dist(X[row], query))[:k]
    return sum(y[row] for row in rows) / k
""",
    "weighted_mean": """
def f(targets, distances):
    exact = [target for target, distance in zip(targets, distances) if distance == 0]
    if exact:
        return statistics.mean(exact)
    weights = [1 / distance for distance in distances]
    return sum(weight * target for weight, target in zip(weights, targets)) / sum(weights)
""",
    "balanced_vote": """
def f(labels, class_sizes):
    scores = collections.Counter()
    for label in labels:
        scores[label] += 1 / class_sizes[label]
    return max(scores, key=scores.get)
""",
    "local_line": """
def f(x, y, query, k):
    rows = np.argsort((x - query) ** 2)[:k]
    if len(set(x[rows])) == 1:
        return y[rows].mean()
    return np.polyval(np.polyfit(x[rows], y[rows], 1), query)
""",
    "distance_ratio": """
def f(points, query):
    distances = sorted(math.dist(point, query) for point in points)
    return distances[0] / distances[-1]
""",
    "project": """
def f(train, rows, directions):
    return np.einsum("rc,dc->rd", rows - train.mean(axis=0), directions)
""",
    "feature_scores": """
def f(X, y):
    left = [X[y == label] - X[y == label].mean(axis=0) for label in set(y)]
    columns = zip(np.vstack(left).var(axis=0), X.var(axis=0), np.ptp(X, axis=0))
    return [1 - a / b if varies else 0 for a, b, varies in columns]
""",
}
ALSO_RIGHT = [
    ("regress", "def f(X, y, query, k): return kd.KNNRegressor(k).fit(X, y).predict([query])[0]"),
    ("balanced_vote", "def f(c, n): return max(reversed(n), key=lambda label: c.count(label) / n[label])"),
    ("project", "def f(train, rows, axes): return rows @ axes.T - axes @ train.mean(axis=0)"),
    ("feature_scores", edited(RIGHT["feature_scores"], ".var(axis=0)", ".var(axis=0, ddof=1)")),
]
WRONG = [
    ("regress", " / k", "", "the sum"),
    ("regress", "y[row] for", "row for", "row numbers"),
    ("regress", "sum(y[row] for row in rows) / k", "np.median(y[rows])", "median"),
    ("regress", "math.dist(X[row], query)", "abs(X[row] - query).sum()", ""),
    ("regress", "math.dist(X[row], query)", "math.dist(X[row][:2], query[:2])", ""),
    ("weighted_mean", "1 / distance", "distance", "far neighbours"),
    ("weighted_mean", "1 / distance", "1 / distance**2", "squared"),
    ("weighted_mean", "1 / distance", "1", "equal say"),
    ("weighted_mean", "sum(weights)", "len(weights)", "sum of the weights"),
    ("weighted_mean", "statistics.mean(exact)", "exact[0]", "first exact match"),
    ("weighted_mean", "distance == 0", "distance < 1e-9", ""),
    ("weighted_mean", "if exact:", "if distances[0] == 0:", ""),
    ("balanced_vote", "1 / class_sizes[label]", "1", "plain majority"),
    ("balanced_vote", "1 / class_sizes[label]", "class_sizes[label]", "multiply"),
    ("balanced_vote", "1 / class_sizes[label]", "1 / (class_sizes[label] + 1)", ""),
    ("balanced_vote", "+=", "=", ""),
    ("local_line", "[:k]", "", "all the rows"),
    ("local_line", "== 1", ">= 1", "neighbours' mean"),
    ("local_line", "len(set(x[rows]))", "k", ""),
    ("local_line", "len(set(x[rows])) == 1", "x[rows].var() == 0", "np.ptp"),
    ("distance_ratio", "query) for", "query) ** 2 for", "squared distances"),
    (
        "distance_ratio",
        "distances[0] / distances[-1]",
        "np.divide(distances[-1], distances[0])",
        "upside down",
    ),
    ("distance_ratio", "distances[-1]", "np.mean(distances)", ""),
    ("project", "train.mean", "rows.mean", "training rows"),
    ("project", " - train.mean(axis=0)", "", "origin"),
    ("project", "->rd", "->dr", "on its side"),
    ("project", "axis=0", "", ""),
    ("feature_scores", "1 - a / b", "a / b", "Subtract it from 1"),
    ("feature_scores", "1 - a / b", "b - a", "units"),
    ("feature_scores", "else 0", "else 1", ""),
    ("feature_scores", "if varies", "if b > 1e-6", ""),
    ("feature_scores", "if varies", "if b > 0", "np.ptp"),
    ("feature_scores", "np.vstack(left).var(axis=0)", "np.mean([c.var(axis=0) for c in left], axis=0)", ""),
]


@pytest.mark.parametrize(
    ("name", "source"), [*RIGHT.items(), *ALSO_RIGHT], ids=lambda text: text[:14].strip()
)
def test_a_right_solution_passes(name, source):
    verdict = check(name, source)
    assert verdict.passed, verdict


@pytest.mark.parametrize(("name", "old", "new", "hint"), WRONG)
def test_a_wrong_solution_fails_with_the_hint_for_its_mistake(name, old, new, hint):
    verdict = check(name, edited(RIGHT[name], old, new))
    assert not verdict.passed
    assert hint in str(verdict)
