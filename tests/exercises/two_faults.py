"""Wrong answers with two faults each: right answers in a learner's style, and slips to make in them.

Each slip has a pattern for the hints that name it, and then its edits as (old, new) pairs.
"""

import itertools
import re
from dataclasses import dataclass

from tests.exercises import held_out
from tests.exercises.learner import edited

# These say which half of a search is at fault, and no more.
VAGUE = "Print the two numbers|chose wrongly among them"

RECURSIVE = """
def f(root, query):
    best_row, best = None, float("inf")
    def search(node, depth):
        nonlocal best_row, best
        if not node:
            return
        axis = node.axis
        d = np.sqrt(np.sum((np.array(node.point) - query) ** 2))
        if d < best:
            best_row, best = node.row, d
        if query[axis] < node.point[axis]:
            first, second = node.left, node.right
        else:
            first, second = node.right, node.left
        search(first, depth + 1)
        if abs(query[axis] - node.point[axis]) < best:
            search(second, depth + 1)
    search(root, 0)
    return best_row
"""
RECURSIVE_SLIPS = {
    "axis from depth": ("node.axis", "axis = node.axis", "axis = depth % len(query)"),
    "no root": ("gap with a squared", "np.sqrt(np.sum", "(np.sum"),
    "sum of gaps": (
        "sum of the gaps",
        "np.sum((np.array(node.point) - query) ** 2)",
        "abs(node.point - query).sum() ** 2",
    ),
    "sides swapped": ("own side", "query[axis] < node", "query[axis] > node"),
    "child's point": (
        "far child's point",
        "abs(query[axis] - node.point[axis])",
        "second and math.dist(query, second.point)",
    ),
    "needs a near child": (
        "near child is missing",
        "        search(first,",
        "        if not first: return\n        search(first,",
    ),
    "leaves only": (
        "only ever keeps leaves",
        "if d < best",
        "if not node.left and not node.right and d < best",
    ),
}

PATH = """
def f(root, query):
    def go_down(node):
        while node is not None:
            path.append(node)
            node = node.left if query[node.axis] <= node.point[node.axis] else node.right
    path, best, best_squared = [], root, math.inf
    go_down(root)
    while len(path) > 0:
        node = path.pop()
        squared = sum((a - b) ** 2 for a, b in zip(node.point, query))
        if squared < best_squared:
            best, best_squared = node, squared
        gap = query[node.axis] - node.point[node.axis]
        other = node.right if gap <= 0 else node.left
        if gap**2 < best_squared:
            go_down(other)
    return best.row
"""
PATH_SLIPS = {
    "plain gap": ("gap with a squared", "gap**2", "abs(gap)"),
    "stops below the root": ("root's plane|never keeps the root", "len(path) > 0", "len(path) > 1"),
    "two columns": ("first two columns", "zip(node.point,", "zip(node.point[:2],"),
    "no descent beyond": ("own side", "go_down(other)", "other and path.append(other)"),
    "always right": (
        "from right to left|more than once",
        "if gap <= 0 else node.left",
        "if gap <= 0 else None",
    ),
    "distance not updated": ("last node|update", "best, best_squared = node, squared", "best = node"),
}

RETURNING = """
def f(root, query):
    def nearest(node):
        if node is None:
            return (math.inf, -1)
        diff = query[node.axis] - node.point[node.axis]
        good, bad = (node.left, node.right) if diff < 0 else (node.right, node.left)
        found = nearest(good)
        found = min(found, (math.dist(query, node.point), node.row))
        if abs(diff) <= found[0]:
            found = min(found, nearest(bad))
        return found
    return nearest(root)[1]
"""
RETURNING_SLIPS = {
    "far result dropped": ("nothing from a far side", "found = min(found, nearest(bad))", "nearest(bad)"),
    "never offers": ("kept none", "(math.dist(query, node.point), node.row)", "found"),
    "always axis 0": ("node.axis", "node.axis", "0"),
    "sign kept": ("sign is dropped|without its sign", "abs(diff)", "diff"),
    "test reversed": ("wrong way round", "<= found[0]", "> found[0]"),
    "squared gap": ("squared gap", "diff) <", "diff) ** 2 <"),
    "returns the distance": ("only the row part", "(root)[1]", "(root)[0]"),
}

SORTED_LIST = """
def f(root, query, k):
    kept = []
    def search(node):
        if node is None:
            return
        d = np.linalg.norm(query - node.point)
        if len(kept) < k or d < kept[-1][0]:
            bisect.insort(kept, (d, node.row))
            del kept[k:]
        diff = query[node.axis] - node.point[node.axis]
        close, away = (node.left, node.right) if diff < 0 else (node.right, node.left)
        search(close)
        if len(kept) < k or abs(diff) < kept[-1][0]:
            search(away)
    search(root)
    return [row for d, row in kept]
"""
SORTED_LIST_SLIPS = {
    "prunes with room": ("fewer than k", "len(kept) < k or abs", "abs"),
    "refuses with room": ("still has room", "len(kept) < k or d", "not kept or d"),
    "against the nearest": (
        "nearest distance so far",
        "< kept[-1][0]:\n            search",
        "< kept[0][0]:\n            search",
    ),
    "one too many": ("more than k", "kept[k:]", "kept[k + 1 :]"),
    "child's coordinate": (
        "child's coordinate",
        "abs(diff)",
        "away and abs(query[node.axis] - away.point[node.axis])",
    ),
    "by row": ("nearest first", "[row for d, row in kept]", "sorted(row for d, row in kept)"),
}

HEAP_AND_STACK = """
def f(root, query, k):
    heap, todo = [], [(root, 0.0)]
    while todo:
        node, gap = todo.pop()
        if node is None or (len(heap) == k and gap > -heap[0][0]):
            continue
        heapq.heappush(heap, (-math.dist(query, node.point), node.row))
        if len(heap) > k:
            heapq.heappop(heap)
        offset = query[node.axis] - node.point[node.axis]
        near, far = (node.left, node.right) if offset < 0 else (node.right, node.left)
        todo.append((far, abs(offset)))
        todo.append((near, 0.0))
    return [row for _, row in sorted(heap, reverse=True)]
"""
HEAP_AND_STACK_SLIPS = {
    "reach left negative": ("never crosses|own side", "> -heap", "> heap"),
    "heap order": ("nearest first", "sorted(heap, reverse=True)", "heap"),
    "to the node's point": ("node's own point", "abs(offset)", "math.dist(query, node.point)"),
    "holds one too few": ("too few", "len(heap) > k", "len(heap) >= k"),
    "not negated": ("farthest|a sign|signs", "(-math.dist", "(math.dist"),
    "squared gap": ("squared gap", "and gap >", "and gap**2 >"),
}

BALL = """
def f(root, query, r):
    found = []
    def walk(node):
        if node is None:
            return
        if np.linalg.norm(np.subtract(node.point, query)) <= r:
            found.append(node.row)
        plane = node.point[node.axis]
        if query[node.axis] - r <= plane:
            walk(node.left)
        if query[node.axis] + r >= plane:
            walk(node.right)
    walk(root)
    return found
"""
BALL_SLIPS = {
    "open ball": ("distance is exactly r", ") <= r", ") < r"),
    "squared distance": ("squared distance with r", "query))", "query)) ** 2"),
    "one side only": ("own side|from left to right", "if query[node.axis] + r", "elif query[node.axis] + r"),
    "open planes": ("gap is exactly r", "<= plane", "< plane", ">= plane", "> plane"),
    "stops at a far point": (
        "own side|node's own point",
        "        plane =",
        "        else: return\n        plane =",
    ),
    "keeps all": ("keeps every point", "query)) <= r", "query)) >= 0"),
    "shared list": ("earlier call", "r):\n    found = []", "r, found=[]):"),
}

STANDARDISE = """
def f(train, test):
    def scale(table, source):
        centre, spread = source.mean(axis=0), source.std(axis=0)
        spread = np.where(np.ptp(source, axis=0) == 0, 1, spread)
        return (table - centre) / spread
    return scale(train, train), scale(test, train)
"""
STANDARDISE_SLIPS = {
    "leak": ("leak", "scale(test, train)", "scale(test, test)"),
    "no guard": ("constant training|dividing by 0", "np.ptp(source, axis=0) == 0", "False"),
    "variance": ("variance", ".std(", ".var("),
    "in place": ("Work on a copy", "return (table - centre) /", "table -= centre\n        return table /"),
}

LP = """
def f(a, b, p):
    gaps = np.abs(a - b)
    if p == np.inf:
        return gaps.max()
    return np.sum(gaps**p) ** (1 / p)
"""
LP_SLIPS = {
    "signs kept": ("absolute value", "np.abs(a - b)", "a - b"),
    "no branch": ("branch of its own", "p == np.inf", "False"),
    "no brackets": ("Add brackets", "(1 / p)", "1 / p"),
    "mean": ("mean", "np.sum", "np.mean"),
}

SCAN = """
def f(points, query, k):
    distances = [np.sum((point - query) ** 2) for point in points]
    return np.argsort(distances)[:k]
"""
SCAN_SLIPS = {
    "adds first": ("then squaring", "np.sum((point - query) ** 2)", "np.sum(point - query) ** 2"),
    "farthest": ("farthest|nearest first", "argsort(distances)", "argsort(distances)[::-1]"),
    "two columns": ("two columns", "point - query", "point[:2] - query[:2]"),
    "skips the first": ("skip", "[:k]", "[1 : k + 1]"),
}

OBJECT = """
class Best:
    def __init__(self):
        self.node, self.distance = None, math.inf
def explore(node, target, best):
    gaps = target - node.point
    distance = math.sqrt(gaps @ gaps)
    if distance < best.distance:
        best.node, best.distance = node, distance
    children = [node.left, node.right]
    if gaps[node.axis] >= 0:
        children.reverse()
    if children[0] is not None:
        explore(children[0], target, best)
    if children[1] is not None and abs(gaps[node.axis]) <= best.distance:
        explore(children[1], target, best)
def f(root, query):
    best = Best()
    explore(root, query, best)
    return best.node.row
"""
OBJECT_SLIPS = {
    "elif": ("own side|never crosses|near child", "    if children[1]", "    elif children[1]"),
    "offset backwards": ("always searches the far side", "target - node.point", "node.point - target"),
    "no root": ("gap with a squared", "math.sqrt(gaps @ gaps)", "gaps @ gaps"),
    "to the node's point": ("node's own point", "abs(gaps[node.axis]) <=", "distance <="),
    "a new best for the far side": (
        "Keep what that call finds",
        "[1], target, best)",
        "[1], target, Best())",
    ),
    "last column": ("last column", "gaps @ gaps", "gaps[-1] ** 2"),
    "skips itself": ("distance 0", "if distance <", "if 0 < distance <"),
}

QUEUE = """
def f(root, query):
    ticket = itertools.count()
    queue, answer, shortest = [(0.0, next(ticket), root)], root.row, np.inf
    while queue:
        bound, _, node = heapq.heappop(queue)
        if bound > shortest:
            break
        if (d := np.linalg.norm(query - node.point)) < shortest:
            answer, shortest = node.row, d
        gap = query[node.axis] - node.point[node.axis]
        near, far = (node.left, node.right) if gap < 0 else (node.right, node.left)
        if near:
            heapq.heappush(queue, (bound, next(ticket), near))
        if far:
            heapq.heappush(queue, (max(bound, abs(gap)), next(ticket), far))
    return answer
"""
QUEUE_SLIPS = {
    "bounds add up": ("bound", "max(bound, abs(gap))", "bound + abs(gap)"),
    "a plain list": ("heap|lowest|return or break", "heapq.heappop(queue)", "queue.pop(0)"),
    "near gets the gap": ("own side", "(bound, next", "(abs(gap), next"),
    "squared best": (
        "gap with a squared",
        "np.linalg.norm(query - node.point)",
        "sum((query - node.point) ** 2)",
    ),
    "no ticket": ("nodes have no order", "itertools.count()", "itertools.repeat(0)"),
    "sum of gaps": ("sum of the gaps", "node.point))", "node.point, 1))"),
}

ENEMY = """
def f(root, query, labels, label):
    def walk(node, best, row):
        if node is None:
            return best, row
        d = math.dist(node.point, query)
        if labels[node.row] != label and d < best:
            best, row = d, node.row
        gap = query[node.axis] - node.point[node.axis]
        best, row = walk(node.left if gap < 0 else node.right, best, row)
        if abs(gap) <= best:
            best, row = walk(node.right if gap < 0 else node.left, best, row)
        return best, row
    return walk(root, math.inf, None)[1]
"""
ENEMY_SLIPS = {
    "stops at its own class": (
        "an early return",
        "node is None:",
        "node is None or labels[node.row] == label:",
    ),
    "own class shortens the reach": ("label", "        gap =", "        best = min(best, d)\n        gap ="),
    "own class is not crossed": ("label", "if abs(gap)", "if labels[node.row] != label and abs(gap)"),
    "starts at 1000": ("start at math.inf", "root, math.inf", "root, 1000"),
    "starts from the root": ("another label", "math.inf, None", "math.dist(root.point, query), root.row"),
    "squared gap": ("squared gap", "abs(gap) <=", "gap * gap <="),
    "same side again": (
        "never crosses",
        "node.right if gap < 0 else node.left",
        "node.left if gap < 0 else node.right",
    ),
}

PUSH_POP = """
def f(root, query, k):
    def search(node, depth, heap):
        if node is None:
            return
        axis = node.axis
        delta = query[axis] - node.point[axis]
        search(node.left if delta < 0 else node.right, depth + 1, heap)
        squared = sum((q - x) ** 2 for q, x in zip(query, node.point))
        if len(heap) < k:
            heapq.heappush(heap, (-squared, node.row))
        else:
            heapq.heappushpop(heap, (-squared, node.row))
        if len(heap) < k or delta**2 <= -heap[0][0]:
            search(node.right if delta < 0 else node.left, depth + 1, heap)
    search(root, 0, heap := [])
    return [row for _, row in sorted(heap, key=lambda pair: -pair[0])]
"""
PUSH_POP_SLIPS = {
    "axis from depth": ("node.axis", "= node.axis", "= depth % len(query)"),
    "always replaces": ("last node|nearer", "heappushpop", "heapreplace"),
    "plain gap": ("gap with a squared", "delta**2", "abs(delta)"),
    "last of the heap": ("nearest distance so far|farthest of the k", "heap[0][0]", "heap[-1][0]"),
    "farthest first": ("nearest first", "-pair[0]", "pair[0]"),
}

STYLES = {
    "nearest/object": (OBJECT, OBJECT_SLIPS),
    "best_first/queue": (QUEUE, QUEUE_SLIPS),
    "nearest_other_class/enemy": (ENEMY, ENEMY_SLIPS),
    "k_nearest/push and pop": (PUSH_POP, PUSH_POP_SLIPS),
    "nearest/recursive": (RECURSIVE, RECURSIVE_SLIPS),
    "nearest/path": (PATH, PATH_SLIPS),
    "nearest/returning": (RETURNING, RETURNING_SLIPS),
    "k_nearest/sorted list": (SORTED_LIST, SORTED_LIST_SLIPS),
    "k_nearest/heap and stack": (HEAP_AND_STACK, HEAP_AND_STACK_SLIPS),
    "radius/ball": (BALL, BALL_SLIPS),
    "scaling/helper": (STANDARDISE, STANDARDISE_SLIPS),
    "minkowski/arrays": (LP, LP_SLIPS),
    "scan/argsort": (SCAN, SCAN_SLIPS),
}
ALL_STYLES = STYLES | held_out.STYLES


@dataclass(frozen=True)
class Answer:
    """A right answer in one style, with some slips made in it."""

    style: str
    slips: tuple[str, ...]

    def __str__(self):
        return f"{self.style}: {' + '.join(self.slips)}"

    @property
    def exercise(self):
        return self.style.partition("/")[0]

    @property
    def source(self):
        source, slips = ALL_STYLES[self.style]
        return edited(source, *(text for slip in self.slips for text in slips[slip][1:]))

    def grade(self, verdict):
        """How well the verdict's hint fits."""
        if verdict.passed or not verdict.hint:
            return "passes" if verdict.passed else "no hint"
        if any(re.search(ALL_STYLES[self.style][1][slip][0], verdict.hint) for slip in self.slips):
            return "names a fault"
        return "vague" if re.search(VAGUE, verdict.hint) else "names neither"


def answers(faults=2, styles=STYLES):
    """Every answer with that many slips, less those whose edits clash."""
    for style, (_, slips) in styles.items():
        for chosen in itertools.combinations(slips, faults):
            try:
                Answer(style, chosen).source  # noqa: B018
            except AssertionError:
                continue
            yield Answer(style, chosen)
