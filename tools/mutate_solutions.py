"""Measure the checker: mutate the solutions, and require it to reject every mutant that raises or is wrong.

    python tools/mutate_solutions.py [EXERCISE ...] [--verbose]

A mutant is tried on inputs that the checker never sees. For an exercise in tests/exercises/oracles.py, the
inputs and the judging are that file's own. For any other, the inputs are the exercise's under other seeds,
and its judge is asked only when the mutant's answer differs from the solution's.

Mutants that raise or are wrong, yet pass the checker, have "survived". Right ones that fail it were
"refused". Those under "arrays" fail on lists but are right on arrays, which the checker accepts.
"""

import argparse
import difflib
import os
import sys
import warnings
from collections import Counter
from functools import partial

import kdlearn as kd
from kdlearn.exercises.sandbox import run, settings_restored
from kdlearn.exercises.values import as_array, fresh, plain, same
from tests.exercises import oracles
from tests.exercises.cells import tagged
from tests.exercises.mutants import mutants

INPUTS = 3_000
LINES = 300_000
COLUMNS = ("mutants", "raise", "wrong", "survived", "right", "refused", "arrays")


def second_opinion(cell):
    """Pairs of arguments and a test of the answer to them."""
    if cell.exercise in oracles.ORACLES:
        return oracles.draw(cell.exercise, INPUTS)
    exercise, solution, pairs, seed = kd.exercises.catalogue()[cell.exercise], cell.define(), [], 0

    def is_right(case, solved, answer):
        return same(plain(answer), solved, margin=0) or not exercise.fault(plain(answer), case)

    while len(pairs) < max(INPUTS, 3 * len(exercise.checked_cases)):
        for case in exercise.draw_cases(seed=(seed := seed + 1)):
            pairs.append((case, partial(is_right, case, plain(solution(*fresh(case))))))
    return pairs


def outcome(function, pairs, form=lambda value: value):
    """One of "raise" (which includes never finishing), "wrong" and "right"."""
    with settings_restored():
        for arguments, is_right in pairs:
            result = run(partial(function, *map(form, fresh(arguments))), lines=LINES)
            if result.error:
                return "raise"
            if not run(partial(is_right, result.answer), lines=100 * LINES).answer:
                return "wrong"
    return "right"


def measure(cell, *, verbose):
    """The counts for one solution. Prints survivors, and with `verbose` the right mutants refused."""
    pairs, counts = second_opinion(cell), Counter()
    if outcome(cell.define(), pairs) != "right" or not kd.check(cell.exercise, cell.define()).passed:
        print(f"{cell}: the solution itself fails, so its mutants would prove nothing.")
        return Counter(["unsound"])
    for source in mutants(cell.source):
        truth = outcome(cell.define(source), pairs)
        verdict = kd.check(cell.exercise, cell.define(source), explain=verbose and truth == "right")
        if verdict.passed and truth != "right" and outcome(cell.define(source), pairs, as_array) == "right":
            truth = "arrays"
        counts.update(["mutants", truth])
        if verdict.passed != (truth in ("right", "arrays")):
            counts["survived" if verdict.passed else "refused"] += 1
            if verdict.passed or verbose:
                change = difflib.unified_diff(cell.source.splitlines(), source.splitlines(), n=0, lineterm="")
                print(*list(change)[3:], f"  {truth}; {verdict.status}: {verdict.summary}", sep="\n")
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("exercises", nargs="*", metavar="EXERCISE", help="by default, all of them")
    parser.add_argument("--verbose", action="store_true", help="show the right mutants that are refused")
    options = parser.parse_args()
    if unknown := set(options.exercises) - set(kd.exercises.catalogue()):
        parser.error(f"no such exercise: {', '.join(sorted(unknown))}")
    os.environ["KDLEARN_QUIET"] = "1"
    warnings.simplefilter("ignore")

    def print_row(name, values):
        print(f"{name:32}", *(f"{value:>8}" for value in values), flush=True)

    print_row("solution", COLUMNS)
    total = Counter()
    for cell in tagged("solution"):
        if cell.exercise in (options.exercises or [cell.exercise]):
            total += (counts := measure(cell, verbose=options.verbose))
            print_row(str(cell), [counts[column] for column in COLUMNS])
    print_row("total", [total[column] for column in COLUMNS])
    return int(total["survived"] + total["unsound"] > 0)


if __name__ == "__main__":
    sys.exit(main())
