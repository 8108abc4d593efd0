"""Chapter 4: build a tree. Taking the lower median, or staying on one axis, gives a different one."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from ...search.textbook.node import Node, inorder
from ...search.textbook.tree import KDTree
from ..dice import Dice, Point
from ..drawing import kd_diagram, plane
from ..notation import AXES, LETTERS, Branch, lettered, one_line, point_table
from ..problem import Problem, Step
from ..reading import with_letters
from ..tree_reading import read_tree, tree_words

COUNT, LARGEST = 10, 12


def make(dice: Dice) -> Problem | None:
    """Ten points, so that most of the splits are of an even number."""
    points = dice.points(COUNT, LARGEST)
    root = KDTree(points).root
    assert root and root.left and root.right
    if any(_median(child, axis=0) is child for child in (root.left, root.right)):
        return None

    steps = list(_steps(root, "the root", points))

    def read(text: str) -> list[str]:
        given = list(_names(read_tree(tree_words(with_letters(text, points)), LETTERS), root))
        # A tree that only lacks nodes is unfinished, not wrong.
        is_unfinished = all(name in ("", step.answer) for name, step in zip(given, steps, strict=False))
        return list(takewhile(bool, given)) if is_unfinished and len(given) == COUNT else given

    return Problem(
        title="Build a kd-tree",
        question=[
            "Build the kd-tree of these points. Start with the x axis, take the axes in turn, and split at "
            "the upper median. Write each node as point[left, right], with a dash for a missing child.",
            point_table(points),
            [plane(points, LARGEST)],
        ],
        example="P[Q[R, S], T[U, -]]",
        answer=one_line(lettered(root)),
        steps=steps,
        read=read,
        after_steps=[[plane(points, LARGEST, tree=root), kd_diagram(root, points)]],
    )


def _median(node: Node, axis: int) -> Node:
    return sorted(inorder(node), key=lambda each: each.point[axis])[node.size // 2]


def _steps(node: Node | None, place: str, points: Sequence[Point]) -> Iterator[Step]:
    """A step for each node, in the order of the recursion."""
    if node is None:
        return
    name, axis = LETTERS[node.row], AXES[node.axis]
    slips = {name + AXES[1 - node.axis]: f"The point is right, but nodes at this depth split on {axis}."}
    if node.size == 1:
        yield Step(place, name, f"{name} is alone, so it is {place}, and a leaf.", slips=slips)
        return
    ordered = sorted((each.row for each in inorder(node)), key=lambda row: points[row][node.axis])
    other = LETTERS[_median(node, 1 - node.axis).row]
    slips[other] = f"{other} is the median on {AXES[1 - node.axis]}, but nodes at this depth split on {axis}."
    if node.size % 2 == 0:
        lower = LETTERS[ordered[node.size // 2 - 1]]
        slips[lower] = f"{lower} is the lower median on {axis}. Of the two in the middle, take the later one."
    sorting = ", ".join(f"{LETTERS[row]} ({points[row][node.axis]})" for row in ordered)
    median = "median" if node.size % 2 else "upper median"
    yield Step(place, name, f"Sorted on {axis}: {sorting}. The {median}, {name}, is {place}.", slips=slips)
    yield from _steps(node.left, f"the left child of {name}", points)
    yield from _steps(node.right, f"the right child of {name}", points)


def _names(given: Branch | None, right: Node | None) -> Iterator[str]:
    """What stands at each place of the right tree, in the order of the steps, and then any spare nodes."""
    spare = []
    waiting = [(given, right)]
    while waiting:
        branch, node = waiting.pop()
        if node:
            yield branch.name if branch else ""
            waiting += (branch and branch.right, node.right), (branch and branch.left, node.left)
        elif branch:
            spare.append(one_line(branch))
    yield from spare
