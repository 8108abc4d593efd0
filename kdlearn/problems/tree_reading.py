"""Reading a tree that is written on one line, as in chapter 4."""

from collections import deque

from .notation import AXES, Branch
from .reading import Unreadable, words

DEEPEST = 20


def tree_words(text: str) -> deque[str]:
    """The letters, axes, dashes and square brackets. Round brackets count as square ones."""
    text = text.replace("none", "-").translate(str.maketrans("(){}", "[][]"))
    return deque(words(text, r"[][\d-]|[a-z](?=[xy]\b)"))


def read_tree(waiting: deque[str], letters: str) -> Branch | None:
    """The tree that the words spell. A name keeps its axis only if that is the wrong one for its depth."""
    tree = _subtree(waiting, letters, 0)
    if waiting:
        raise Unreadable(f"The tree has ended before {waiting[0]!r}. Look at its brackets.")
    return tree


def _subtree(waiting: deque[str], letters: str, depth: int) -> Branch | None:
    if not waiting or depth > DEEPEST:
        raise Unreadable("A bracket is never closed.")
    name = waiting.popleft()
    if name == "-":
        return None
    if name == "]":
        raise Unreadable("Each pair of brackets holds two children. Write a dash for one that is missing.")
    if name not in list(letters):
        raise Unreadable(f"{name!r} is not one of the points.")
    if waiting and waiting[0] in ("X", "Y") and (axis := waiting.popleft().lower()) != AXES[depth % 2]:
        name += axis
    if not waiting or waiting[0] != "[":
        return Branch(name)
    waiting.popleft()
    left, right = _subtree(waiting, letters, depth + 1), _subtree(waiting, letters, depth + 1)
    if not waiting or waiting.popleft() != "]":
        raise Unreadable(f"The bracket after {name} must close after two children.")
    return Branch(name, left, right)
