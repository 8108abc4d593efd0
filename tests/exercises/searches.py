"""Right searches in several styles. The tests edit them to make other right ones, and wrong ones."""

NEAREST = """
def f(root, query):
    best = [math.inf, None]
    def visit(node):
        if node is None:
            return
        gap = query[node.axis] - node.point[node.axis]
        near, far = (node.left, node.right) if gap < 0 else (node.right, node.left)
        visit(near)
        distance = math.dist(node.point, query)
        if distance < best[0]:
            best[:] = distance, node.row
        if abs(gap) <= best[0]:
            visit(far)
    visit(root)
    return best[1]
"""

NEAREST_STACK = """
def f(root, query):
    best, best_row, stack = float("inf"), -1, [(root, 0)]
    while stack:
        node, bound = stack.pop()
        if not node or bound >= best:
            continue
        squared = np.sum((node.point - query) ** 2)
        if squared < best:
            best, best_row = squared, node.row
        gap = query[node.axis] - node.point[node.axis]
        near, far = (node.left, node.right) if gap <= 0 else (node.right, node.left)
        stack.append((far, gap * gap))
        stack.append((near, 0))
    return best_row
"""

NEAREST_KEEPING_NODES = """
def f(root, query):
    def closer(a, b):
        if a is None or b is None:
            return a or b
        return a if np.linalg.norm(a.point - query) < np.linalg.norm(b.point - query) else b
    def search(node):
        if node is None:
            return None
        goes_left = query[node.axis] < node.point[node.axis]
        best = closer(search(node.left if goes_left else node.right), node)
        if abs(query[node.axis] - node.point[node.axis]) < np.linalg.norm(best.point - query):
            best = closer(search(node.right if goes_left else node.left), best)
        return best
    return search(root).row
"""

BEST_FIRST = """
def f(root, query):
    waiting, best, best_row = [(0, root.row, root)], math.inf, None
    while waiting:
        bound, _, node = heapq.heappop(waiting)
        if bound > best:
            break
        distance = math.dist(node.point, query)
        if distance < best:
            best, best_row = distance, node.row
        gap = query[node.axis] - node.point[node.axis]
        for child, lowest in [(node.left, max(bound, gap)), (node.right, max(bound, -gap))]:
            if child:
                heapq.heappush(waiting, (lowest, child.row, child))
    return best_row
"""

BEST_FIRST_BOXES = """
def f(root, query):
    order, everywhere = itertools.count(), np.full(len(query), np.inf)
    waiting = [(0, next(order), root, -everywhere, everywhere)]
    while True:
        _, _, item, low, high = heapq.heappop(waiting)
        if not isinstance(item, kd.Node):
            return np.int64(item)
        heapq.heappush(waiting, (np.linalg.norm(item.point - query), next(order), item.row, low, high))
        cut = np.arange(len(query)) == item.axis
        left, right = (low, np.where(cut, item.point, high)), (np.where(cut, item.point, low), high)
        for child, box in [(item.left, left), (item.right, right)]:
            if child is not None:
                heapq.heappush(waiting, (np.linalg.norm(query - query.clip(*box)), next(order), child, *box))
"""

K_NEAREST = """
def f(root, query, k):
    heap = []
    def offer(node):
        entry = (-math.dist(node.point, query), -node.row)
        if len(heap) < k:
            heapq.heappush(heap, entry)
        elif entry > heap[0]:
            heapq.heapreplace(heap, entry)
    def visit(node):
        if node is None:
            return
        gap = query[node.axis] - node.point[node.axis]
        near, far = (node.left, node.right) if gap < 0 else (node.right, node.left)
        visit(near)
        offer(node)
        if len(heap) < k or abs(gap) <= -heap[0][0]:
            visit(far)
    visit(root)
    return [-row for _, row in sorted(heap, reverse=True)]
"""

K_NEAREST_ONE_AT_A_TIME = """
def f(root, query, k):
    def nearest(node, best):
        if node is None:
            return best
        if node.row not in found:
            best = min(best, (sum((a - b) ** 2 for a, b in zip(node.point, query)), node.row))
        gap = query[node.axis] - node.point[node.axis]
        best = nearest(node.left if gap < 0 else node.right, best)
        return nearest(node.right if gap < 0 else node.left, best) if gap**2 < best[0] else best
    found = []
    for _ in range(k):
        found.append(nearest(root, (math.inf, -1))[1])
    return np.array(found)
"""

RADIUS = """
def f(root, query, r):
    if root is None:
        return []
    gap = query[root.axis] - root.point[root.axis]
    rows = [root.row] if math.dist(root.point, query) <= r else []
    if gap <= r:
        rows += f(root.left, query, r)
    if -gap <= r:
        rows += f(root.right, query, r)
    return rows
"""

RADIUS_GENERATOR = """
def f(root, query, r):
    queue = collections.deque([root])
    while queue:
        if node := queue.popleft():
            if ((node.point - query) ** 2).sum() <= r**2:
                yield node.row
            gap = query[node.axis] - node.point[node.axis]
            queue += [node.left, node.right] if gap**2 <= r**2 else [node.left if gap < 0 else node.right]
"""
