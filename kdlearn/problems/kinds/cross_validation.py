"""Chapter 3: one round of cross-validation. The two values of k score differently, and a row is misled
if the rest of its own fold is allowed to vote."""

import re
from collections.abc import Sequence
from fractions import Fraction

from ..dice import Dice
from ..drawing import number_line
from ..notation import LETTERS, has_ties, listed
from ..page import Grid, Picture
from ..problem import Problem, Step
from ..reading import NUMBER, Unreadable, fitted, unlabelled, words
from .vote import COLOUR, tally, winner

FOLDS, FOLD_SIZE, LARGEST, KS = 3, 4, 30, (1, 3)
ROWS = FOLDS * FOLD_SIZE
NAMES = LETTERS + "KL"
SHARE = rf"\d+ *(?:/|out of|of) *[1-9]\d*|(?:{NUMBER}) *%?"
OTHER = {"red": "blue", "blue": "red"}


def make(dice: Dice) -> Problem | None:
    """Twelve rows with one feature, in three folds."""
    xs = sorted(dice.sample(range(LARGEST + 1), ROWS))
    # The classes lie mostly to either side, as there would otherwise be nothing to predict.
    low, high = dice.sample(OTHER, 2)
    noisy = dice.sample(range(ROWS), 2)
    colours = [low if (row < ROWS // 2) != (row in noisy) else high for row in range(ROWS)]
    folds, turn = dice.sample([1 + row % FOLDS for row in range(ROWS)], ROWS), 1 + dice.below(FOLDS)
    held = [row for row in range(ROWS) if folds[row] == turn]
    stored = [row for row in range(ROWS) if folds[row] != turn]

    def nearest(row: int, among: Sequence[int]) -> list[int]:
        return sorted(among, key=lambda other: abs(xs[other] - xs[row]))

    def predict(row: int, among: Sequence[int], k: int) -> str:
        return winner([colours[other] for other in nearest(row, among)[:k]])

    def picture(rows: Sequence[int]) -> Picture:
        return number_line([(xs[row], colours[row], NAMES[row]) for row in rows], LARGEST)

    if any(has_ties([abs(xs[other] - xs[row]) for other in nearest(row, stored)[:4]]) for row in held):
        return None
    scores = [sum(predict(row, stored, k) == colours[row] for row in held) for k in KS]
    misled = [
        predict(row, [o for o in range(ROWS) if o != row], 1) != predict(row, stored, 1) for row in held
    ]
    if has_ties(scores) or min(scores) < 2 or not any(misled):
        return None

    steps = []
    for k, score in zip(KS, scores, strict=True):
        for row in held:
            voters, colour = nearest(row, stored)[:k], predict(row, stored, k)
            said = tally([NAMES[voter] for voter in voters], [colours[voter] for voter in voters])
            slips = {}
            if nearest(row, range(ROWS))[1 : k + 1] != voters:
                slips[OTHER[colour]] = f"Only stored rows vote. The whole of fold {turn} is held out."
            asks = f"the prediction for {NAMES[row]} at k = {k}"
            steps.append(Step(asks, colour, f"For {NAMES[row]} at k = {k}, {said}", slips=slips))
        right = listed(NAMES[row] for row in held if predict(row, stored, k) == colours[row])
        working = f"At k = {k}, the predictions for {right} match their labels: {score} of {FOLD_SIZE}."
        steps.append(Step(f"the accuracy at k = {k}", f"{score}/{FOLD_SIZE}", working))

    return Problem(
        title="A round of cross-validation",
        question=[
            f"Twelve rows have one feature, x, and are cut into three folds. In this round, fold {turn} "
            "is held out. Predict the colour of each of its rows with k = 1, from left to right, and give "
            "the round's accuracy. Then do the same with k = 3.",
            Grid([["row", *NAMES], ["x", *xs], ["colour", *colours], ["fold", *folds]]),
            [picture(range(ROWS))],
        ],
        example="red red red red 1/4; red red red red 1/4",
        answer="; ".join(" ".join(step.answer for step in part) for part in (steps[:5], steps[5:])),
        steps=steps,
        read=_read,
        before_steps=[
            f"Rows {listed(NAMES[row] for row in held)} are held out, so they do not vote, even for each "
            f"other. The stored rows are {listed(NAMES[row] for row in stored)}.",
            [picture(stored)],
        ],
        after_steps=[
            f"k = {KS[scores.index(max(scores))]} wins this round, but four rows decide very little. The "
            "cross-validated score is the mean over all three rounds."
        ],
    )


def _read(text: str) -> list[str]:
    given = [word for word in words(unlabelled(text), SHARE) if word not in list(NAMES)]
    fitted(given, ([COLOUR] * FOLD_SIZE + [(SHARE, "an accuracy, such as 1/4")]) * len(KS))
    return [_quarters(word) if re.fullmatch(SHARE, word) else word for word in given]


def _quarters(word: str) -> str:
    """An accuracy as so many out of four, if it is that."""
    parts = [Fraction(part) for part in re.findall(NUMBER, word)]
    share = parts[0] / (100 if "%" in word else parts[1] if len(parts) > 1 else 1)
    if share > 1:
        raise Unreadable(
            f"An accuracy is a share, such as 1/4, 0.25 or 25%, and {word.strip()} is more than 1."
        )
    return f"{share * FOLD_SIZE}/{FOLD_SIZE}" if (share * FOLD_SIZE).denominator == 1 else word.strip()
