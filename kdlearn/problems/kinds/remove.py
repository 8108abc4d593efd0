"""Chapter 9: remove a point. Its heir is neither a child nor next to it in the picture, and leaves a hole."""

from collections.abc import Iterator, Sequence

from ...search.textbook.node import Node, inorder
from ...search.textbook.tree import KDTree
from ..dice import Dice, Point
from ..drawing import kd_diagram
from ..notation import AXES, LETTERS, lettered, one_line, point_table
from ..page import Block, Typed
from ..problem import Problem, Step
from ..reading import Unreadable, unlabelled, with_letters
from ..tree_reading import read_tree, tree_words

COUNT, LARGEST, HEIGHT = 10, 12, 5


def make(dice: Dice) -> Problem | None:
    """A tree of ten points, grown by insertion, and a removal that moves two of them."""
    points = dice.points(COUNT, LARGEST)
    tree = KDTree(points[:1], rebalance=False)
    for point in points[1:]:
        tree.insert(point)
    if tree.height > HEIGHT:
        return None
    holes = next(filter(_teaches, (list(_holes(node)) for node in tree.preorder())), None)
    if holes is None:
        return None

    name = LETTERS[holes[0].row]
    steps = [_fill(hole, heir, points) for hole, heir in zip(holes, holes[1:], strict=False)]
    question: list[Block] = [
        Typed(f"Remove {name} from this tree, whose root splits on x:", one_line(lettered(tree.root))),
        point_table(points, is_pictured=True),
        [kd_diagram(tree.root, points)],
        "Give the heir of each hole in turn, and then the tree that is left. Do not rebalance it.",
    ]
    last = LETTERS[holes[-1].row]
    tree.remove(holes[0].row)
    left = one_line(lettered(tree.root))
    working = f"{last}'s old place is a leaf, so cut it off. Each heir takes its hole's axis and children."
    return Problem(
        title="Remove a point",
        question=question,
        example="Q, R; Q[S, T[R, -]]",
        answer=f"{', '.join(step.answer for step in steps)}; {left}",
        steps=[*steps, Step("which follows the second heir", left, working)],
        read=lambda text: _read(text, points),
        after_steps=[[kd_diagram(tree.root, points)]],
    )


def _holes(hole: Node) -> Iterator[Node]:
    """The node, its heir, that one's heir, and so on down to a leaf."""
    yield hole
    if side := hole.right or hole.left:
        first_or_last = min if side is hole.right else max
        yield from _holes(first_or_last(inorder(side), key=lambda node: node.point[hole.axis]))


def _teaches(holes: Sequence[Node]) -> bool:
    if len(holes) != 3:
        return False
    hole, heir, _ = holes
    side, next_side = hole.right or hole.left, heir.right or heir.left
    assert side and next_side
    next_in_the_picture = list(inorder(side))[0 if side is hole.right else -1]
    return heir not in (side, next_in_the_picture) and next_side.size > 1


def _fill(hole: Node, heir: Node, points: Sequence[Point]) -> Step:
    name, axis = LETTERS[hole.row], AXES[hole.axis]
    rows = sorted(node.row for node in inorder(hole.right or hole.left))
    values = ", ".join(f"{LETTERS[row]} ({points[row][hole.axis]})" for row in rows)
    if hole.right:
        rule = f"Take the smallest {axis} in its right subtree"
    else:
        rule = f"It has no right subtree, so take the largest {axis} in its left one"
    slips = {
        LETTERS[row]: f"If {LETTERS[row]} moved up, the plane would pass over another point of that subtree."
        for row in rows
    }
    if hole.right:
        wrong_side = "The heir comes from the left only if there is no right subtree."
        slips |= {LETTERS[node.row]: wrong_side for node in inorder(hole.left)}
    working = (
        f"{name} leaves a hole that splits on {axis}. {rule}: {values}. The heir is {LETTERS[heir.row]}."
    )
    return Step(f"the heir of {name}", LETTERS[heir.row], working, slips=slips)


def _read(text: str, points: Sequence[Point]) -> list[str]:
    """The heirs, and then the tree: it starts at the first letter that has an axis or a bracket after it."""
    text = unlabelled(with_letters(text, points)).strip()
    waiting = tree_words(text[1:-1] if text.startswith("(") and text.endswith(")") else text)
    given = []
    while waiting and (len(waiting) == 1 or waiting[1] not in ("[", "X", "Y")):
        given.append(waiting.popleft())
        if given[-1] not in list(LETTERS):
            raise Unreadable(f"{given[-1]!r} is not one of the points.")
    if waiting and not given:
        raise Unreadable("Give the heirs before the tree.")
    return [*given, one_line(read_tree(waiting, LETTERS))] if waiting else given
