"""Chapter 1: rank the points, and hold the vote. The winner changes with k."""

import math
from collections.abc import Sequence

from ..dice import Dice, Point
from ..drawing import plane
from ..notation import LETTERS, has_ties, listed, point_table, root, squared_distance
from ..problem import Problem, Step
from ..reading import fitted, spelt_out, unlabelled, with_letters, words

COUNT, LARGEST, KS = 7, 9, (1, 3, 5)
PLACES = ["", "second ", "third ", "fourth ", "fifth ", "sixth ", "seventh "]
COLOUR = "red|blue", "red or blue"


def make(dice: Dice) -> Problem | None:
    """Seven red and blue points, and a query."""
    query, *points = dice.points(COUNT + 1, LARGEST)
    colours = dice.sample(["red", "blue"] * 4, COUNT)
    squares = [squared_distance(point, query) for point in points]
    ranked = sorted(range(COUNT), key=squares.__getitem__)
    winners = [winner([colours[row] for row in ranked[:k]]) for k in KS]
    if has_ties(squares) or len(set(winners)) == 1:
        return None

    steps = [
        Step(
            f"the {place}nearest point",
            LETTERS[row],
            f"{LETTERS[row]} is the {place}nearest, at {root(squares[row])}. {_sum(points[row], query)}",
        )
        for place, row in zip(PLACES, ranked, strict=True)
    ]
    for k, colour in zip(KS, winners, strict=True):
        voters = ranked[:k]
        said = tally([LETTERS[row] for row in voters], [colours[row] for row in voters])
        steps.append(Step(f"the winner at k = {k}", colour, f"At k = {k}, {said}"))

    def read(text: str) -> list[str]:
        given = spelt_out(words(unlabelled(with_letters(text, points))), LETTERS[:COUNT])
        return fitted(given, [("[A-G]", "a letter from A to G")] * COUNT + [COLOUR] * len(KS))

    radii = [math.sqrt(squares[ranked[k - 1]]) for k in KS]
    return Problem(
        title="Hold the vote",
        question=[
            f"The query is {query}. Rank all seven points by their Euclidean distance from it, nearest "
            "first. Which colour then wins the vote at k = 1, at k = 3 and at k = 5?",
            point_table(points, colour=colours),
            [plane(points, LARGEST, query=query, colours=colours)],
        ],
        example="A B C D E F G, red red red",
        answer=f"{' '.join(LETTERS[row] for row in ranked)}, {' '.join(winners)}",
        steps=steps,
        read=read,
        after_steps=[
            "The circles hold the voters for k = 1, 3 and 5. The points stay put, yet the winner changes.",
            [plane(points, LARGEST, query=query, colours=colours, radii=radii)],
        ],
    )


def winner(colours: Sequence[str]) -> str:
    """The more common colour, of an odd number."""
    return max(colours, key=colours.count)


def tally(voters: Sequence[str], colours: Sequence[str]) -> str:
    """Who votes, and how, in words."""
    if len(voters) == 1:
        return f"only {voters[0]} votes, and it is {colours[0]}."
    votes = colours.count(winner(colours))
    named = listed(f"{voter} ({colour})" for voter, colour in zip(voters, colours, strict=True))
    return f"the voters are {named}, so {winner(colours)} wins by {votes} to {len(voters) - votes}."


def _sum(point: Point, query: Point) -> str:
    across, up = (abs(a - b) for a, b in zip(point, query, strict=True))
    return f"Its gaps are {across} and {up}, and {across}² + {up}² = {across**2 + up**2}."
