"""Searches and slips like those in two_faults.py, which the hints were not tuned to.

They only measure: see tools/measure_hints.py. Once a hint is changed to suit one of them, move it to
two_faults.py and write a new one.
"""

FRAMES = """
def f(root, query):
    best_row, best_sq = -1, float("inf")
    frames = [(root, 0, 0.0)]
    while len(frames) != 0:
        node, depth, plane_sq = frames.pop()
        if node is None or plane_sq >= best_sq:
            continue
        axis = node.axis
        diff = np.asarray(query) - np.asarray(node.point)
        if np.dot(diff, diff) < best_sq:
            best_row, best_sq = node.row, np.dot(diff, diff)
        if diff[axis] > 0:
            frames += [(node.left, depth + 1, diff[axis] ** 2), (node.right, depth + 1, 0.0)]
        else:
            frames += [(node.right, depth + 1, diff[axis] ** 2), (node.left, depth + 1, 0.0)]
    return best_row
"""
FRAMES_SLIPS = {
    "axis from depth": ("node.axis", "= node.axis", "= depth % len(node.point)"),
    "returns at a dead end": ("early return", "continue", "return best_row"),
    "gap not squared": ("gap with a squared", "diff[axis] ** 2", "abs(diff[axis])"),
    "starts at 0": ("start at math.inf|from the outset", 'float("inf")', "0"),
}

FINDER = """
class Finder:
    def __init__(self, root):
        self.root = root
    def nearest(self, target):
        self.best, self.best_distance = self.root, math.dist(self.root.point, target)
        self._search(self.root, target)
        return self.best
    def _search(self, node, target):
        here = math.dist(node.point, target)
        if here < self.best_distance:
            self.best = node
            self.best_distance = here
        split = node.point[node.axis]
        order = ["left", "right"] if target[node.axis] < split else ["right", "left"]
        for side in order:
            child = getattr(node, side)
            if child is None:
                continue
            if side == order[0] or abs(target[node.axis] - split) < self.best_distance:
                self._search(child, target)
def f(root, query):
    return Finder(root).nearest(query).row
"""
FINDER_SLIPS = {
    "break at a missing child": ("near child is missing", "continue", "break"),
    "both sides tested": ("far side only", "side == order[0] or ", ""),
    "child's split": ("child's coordinate", "- split)", "- child.point[node.axis])"),
    "keeps the farthest": ("keeps the farthest", "here < self", "here > self"),
}

PAIRS = """
def sq(a, b):
    return sum([(a[i] - b[i]) ** 2 for i in range(len(a))])
def nn(tree, q, depth=0, best=None):
    if tree is None:
        return best
    if best is None or sq(q, tree.point) < best[1]:
        best = (tree.row, sq(q, tree.point))
    cd = tree.axis
    if q[cd] <= tree.point[cd]:
        best = nn(tree.left, q, depth + 1, best)
        if q[cd] + math.sqrt(best[1]) >= tree.point[cd]:
            best = nn(tree.right, q, depth + 1, best)
    else:
        best = nn(tree.right, q, depth + 1, best)
        if q[cd] - math.sqrt(best[1]) <= tree.point[cd]:
            best = nn(tree.left, q, depth + 1, best)
    return best
def f(root, query):
    return nn(root, query)[0]
"""
PAIRS_SLIPS = {
    "no root": ("gap with a squared", "math.sqrt(best[1])", "best[1]"),
    "one sign pasted": ("from right to left", "q[cd] - math", "q[cd] + math"),
    "drops a column": ("last column", "range(len(a))", "range(len(a) - 1)"),
    "axis from depth": ("node.axis", "= tree.axis", "= depth % len(q)"),
}

BOUNDED = """
class Queue:
    def __init__(self, size):
        self.size, self.items = size, []
    def push(self, distance, row):
        self.items.append((distance, row))
        self.items.sort()
        if len(self.items) > self.size:
            self.items.pop()
    def bound(self):
        return self.items[-1][0] if len(self.items) >= self.size else np.inf
def f(root, query, k):
    queue, stack, node = Queue(k), [], root
    while stack or node:
        if node:
            stack.append(node)
            node = node.left if query[node.axis] < node.point[node.axis] else node.right
            continue
        top = stack.pop()
        queue.push(np.sqrt(((query - top.point) ** 2).sum()), top.row)
        gap = query[top.axis] - top.point[top.axis]
        if abs(gap) <= queue.bound():
            node = top.right if gap < 0 else top.left
    return [item[1] for item in queue.items]
"""
BOUNDED_SLIPS = {
    "drops the nearest": ("keeps the farthest", "items.pop()", "items.pop(0)"),
    "bound is the nearest": ("nearest distance so far", "items[-1][0]", "items[0][0]"),
    "brackets": ("then squaring", "((query - top.point) ** 2).sum()", "(query - top.point).sum() ** 2"),
    "far side pushed": (
        "own side",
        "node = top.right if gap < 0 else top.left",
        "stack += filter(None, [top.right if gap < 0 else top.left])",
    ),
}

NEGATED = """
def f(root, query, k):
    heap = []
    def visit(node, level):
        if node is None:
            return
        dist2 = np.sum(np.subtract(node.point, query) ** 2)
        if len(heap) < k:
            heapq.heappush(heap, (-dist2, node.row))
        elif dist2 < -heap[0][0]:
            heapq.heappushpop(heap, (-dist2, node.row))
        dx = node.point[node.axis] - query[node.axis]
        visit(node.left if dx > 0 else node.right, level + 1)
        if dx**2 < -heap[0][0] or len(heap) < k:
            visit(node.right if dx > 0 else node.left, level + 1)
    visit(root, 0)
    return [row for _, row in heapq.nlargest(k, heap)]
"""
NEGATED_SLIPS = {
    "never replaces": ("first k|signs", "dist2 < -heap", "dist2 < heap"),
    "sides swapped": ("always searches the far side", "dx > 0", "dx < 0"),
    "smallest": ("nearest first", "nlargest", "nsmallest"),
    "level not raised": ("node.axis", "node.axis", "level % len(query)", "level + 1", "level"),
}

YIELDING = """
def within(node, centre, r2):
    if node is not None:
        if np.sum((centre - node.point) ** 2) <= r2:
            yield node.row
        gap = centre[node.axis] - node.point[node.axis]
        if gap <= 0 or gap**2 <= r2:
            yield from within(node.left, centre, r2)
        if gap >= 0 or gap**2 <= r2:
            yield from within(node.right, centre, r2)
def f(root, query, r):
    return sorted(within(root, query, r**2))
"""
YIELDING_SLIPS = {
    "r not squared": ("squared distance with r|squared gap", "r**2", "r"),
    "open ball": ("distance is exactly r", "** 2) <= r2", "** 2) < r2"),
    "and for or": ("own side|never crosses", "0 or gap", "0 and gap"),
    "a square": ("largest gap", "np.sum(", "np.max("),
}

CELLS = """
def f(root, query):
    heap, tick = [(0.0, 0, root, np.zeros(len(query)))], 0
    winner, record = None, math.inf
    while heap:
        lower, _, node, gaps = heapq.heappop(heap)
        if lower >= record:
            break
        d = math.dist(node.point, query)
        if d < record:
            winner, record = node.row, d
        offset = query[node.axis] - node.point[node.axis]
        near, far = (node.right, node.left) if offset > 0 else (node.left, node.right)
        beyond = gaps.copy()
        beyond[node.axis] = abs(offset)
        for child, its_gaps in (near, gaps), (far, beyond):
            if child:
                tick += 1
                heapq.heappush(heap, (np.linalg.norm(its_gaps), tick, child, its_gaps))
    return winner
"""
CELLS_SLIPS = {
    "shared gaps": ("far side only", "gaps.copy()", "gaps"),
    "squared bound": ("squared gap", "np.linalg.norm(its_gaps)", "its_gaps @ its_gaps"),
    "no counter": ("nodes have no order", "tick += 1", "tick + 1"),
    "record not kept": ("last node", "winner, record = node.row, d", "winner = node.row"),
}

RIVAL = """
def f(root, query, labels, label):
    best = [None, float("inf")]
    def look(node, depth):
        if node is None:
            return
        a = node.axis
        d2 = sum((p - q) ** 2 for p, q in zip(node.point, query))
        if d2 < best[1]:
            if labels[node.row] != label:
                best[0] = node.row
                best[1] = d2
        side = query[a] - node.point[a]
        look(node.right if side > 0 else node.left, depth + 1)
        if side * side <= best[1]:
            look(node.left if side > 0 else node.right, depth + 1)
    look(root, 0)
    return best[0]
"""
RIVAL_SLIPS = {
    "distance outdented": ("must not shorten", "    best[1] = d2", "best[1] = d2"),
    "axis from depth": ("node.axis", "= node.axis", "= depth % len(query)"),
    "to the node's point": ("node's own point", "side * side", "d2"),
    "absolute gaps": ("sum of the gaps|squared gap", "(p - q) ** 2", "abs(p - q)"),
}

STYLES = {
    "nearest/frames": (FRAMES, FRAMES_SLIPS),
    "nearest/finder": (FINDER, FINDER_SLIPS),
    "nearest/pairs": (PAIRS, PAIRS_SLIPS),
    "k_nearest/bounded queue": (BOUNDED, BOUNDED_SLIPS),
    "k_nearest/negated": (NEGATED, NEGATED_SLIPS),
    "radius/yielding": (YIELDING, YIELDING_SLIPS),
    "best_first/cells": (CELLS, CELLS_SLIPS),
    "nearest_other_class/rival": (RIVAL, RIVAL_SLIPS),
}
