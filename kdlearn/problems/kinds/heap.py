"""Chapter 6: a bounded max-heap. One value rises, one is rejected, and two sink, by different ways."""

import re

from ..dice import Dice
from ..drawing import diagram
from ..notation import Branch, listed
from ..page import Picture
from ..problem import Problem, Step
from ..reading import fitted, words

K, OFFERS, LARGEST = 7, 4, 30


def make(dice: Dice) -> Problem | None:
    """A heap with room for one more value, and four values to offer it."""
    values = dice.sample(range(1, LARGEST + 1), K - 1 + OFFERS)
    heap: list[int] = []
    for value in values[: K - 1]:
        _offer(heap, value)
    start, offers = heap.copy(), values[K - 1 :]
    steps, pictures, paths = [], [], []
    for value in offers:
        before = heap.copy()
        paths.append(path := _offer(heap, value))
        steps.append(_step(value, before, heap, path))
        pictures.append(_picture(heap, f"After {value}"))
    risen, *later = paths
    sunk = [path for path in later if path]
    if len(risen) < 2 or len(sunk) != 2 or min(map(len, sunk)) < 2 or sunk[0][1] == sunk[1][1]:
        return None
    if max(map(len, sunk)) < 3:
        return None
    return Problem(
        title="Keep a bounded heap",
        question=[
            f"A max-heap keeps the k = {K} smallest distances that it has been offered. So far its list is "
            f"{start}: the children of position i are at 2i + 1 and 2i + 2. Offer it {listed(offers)}, in "
            "that order. Push, replace or reject each, and give the whole list after each offer.",
            [_picture(start, "")],
        ],
        example="[9, 7, 8, 3, 6, 5, 1], [8, 7, 5, 3, 6, 4, 1], ...",
        answer=", ".join(step.answer for step in steps),
        steps=steps,
        read=_read,
        after_steps=[pictures],
    )


def _offer(heap: list[int], value: int) -> list[int]:
    """Offer a value, and return the positions that it passed through: none, if it was rejected."""
    if len(heap) < K:
        heap.append(value)
        path = [len(heap) - 1]
        while path[-1] > 0 and heap[parent := (path[-1] - 1) // 2] < value:
            heap[path[-1]], heap[parent] = heap[parent], value
            path.append(parent)
        return path
    if value > heap[0]:
        return []
    heap[0], path = value, [0]
    while children := range(K)[2 * path[-1] + 1 : 2 * path[-1] + 3]:
        larger = max(children, key=heap.__getitem__)
        if heap[larger] < value:
            break
        heap[path[-1]], heap[larger] = heap[larger], value
        path.append(larger)
    return path


def _step(value: int, before: list[int], after: list[int], path: list[int]) -> Step:
    swaps = " and then with ".join(str(before[position]) for position in path[1:])
    slips = {
        str(sorted(after, reverse=True)): "That list is sorted. A heap makes only the swaps that it must."
    }
    if len(before) < K:
        working = f"There is room, so push {value} on to the end. It rises past each smaller parent: "
        working += f"swap it with {swaps}."
        slips[str([*before, value])] = f"{value} is larger than its parent, so it cannot stay at the end."
    elif path:
        working = f"The heap is full, and {value} beats the worst, {before[0]}: replace it. While a child is "
        working += f"larger, {value} swaps with its larger child: here with {swaps}."
        slips[str([value, *before[1:]])] = f"{value} is smaller than a child, so it cannot stay at the root."
        slips[str(before)] = "The heap keeps the smallest distances. Compare the newcomer with the root."
    else:
        working = f"The heap is full, and {value} does not beat the worst, {before[0]}: reject it."
    return Step(f"the list after {value} is offered", str(after), working, slips=slips)


def _picture(heap: list[int], caption: str) -> Picture:
    def below(position: int) -> Branch | None:
        if position >= len(heap):
            return None
        return Branch(str(heap[position]), below(2 * position + 1), below(2 * position + 2))

    return diagram(below(0), {}, width=28, caption=caption)


def _read(text: str) -> list[str]:
    """The lists, which end at brackets, semicolons or line ends; or, with none of those, after K values."""
    text = re.sub(r"\d+ *:|\b(?:after|push|replace|reject)\w*(?: +\d+ *(?=[:\[(]))?", "", text)
    everything = words(text)
    fitted(everything, [(r"\d{1,4}", "a whole number")] * len(everything))
    lists = [values for part in re.split(r"[][();\n]", text) if (values := words(part))]
    if len(lists) == 1 and len(everything) > K + 1:
        lists = [everything[start : start + K] for start in range(0, len(everything), K)]
    return [str([int(value) for value in values]) for values in lists]
