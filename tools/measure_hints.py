"""Print the hints that wrong code gets, to be read and judged.

    python tools/measure_hints.py [EXERCISE ...] [--sample N] [--seed S]
    python tools/measure_hints.py --two-faults

Each mutant of a solution that the checker fails is printed: its changed line, the verdict and the hint.
The answers with two faults carry labels, written with the faults, so their hints are graded and counted too.
"""

import argparse
import difflib
import os
import random
from collections import Counter

import kdlearn as kd
from tests.exercises import held_out, two_faults
from tests.exercises.cells import tagged
from tests.exercises.learner import define
from tests.exercises.mutants import mutants


def show_mutants(names, sample, seed):
    cells = [cell for cell in tagged("solution") if cell.exercise in (names or [cell.exercise])]
    pairs = [(cell, source) for cell in cells for source in mutants(cell.source)]
    if sample:
        pairs = sorted(random.Random(seed).sample(pairs, sample), key=pairs.index)
    counts = Counter()
    for cell, source in pairs:
        verdict = kd.check(cell.exercise, cell.define(source))
        if not verdict.passed:
            counts["with a hint" if verdict.hint else "without"] += 1
            change = list(difflib.unified_diff(cell.source.splitlines(), source.splitlines(), n=0))[3:]
            print(
                f"{counts.total()}. {cell}", *(f"{line[0]} {line[1:].strip()}" for line in change), sep="\n  "
            )
            print(f"  {verdict.summary} {dict(verdict.facts).get('Error', '')}\n  Hint: {verdict.hint}")
    print(dict(counts))


def show_two_faults():
    counts = Counter()
    for answer in two_faults.answers(2, held_out.STYLES):
        verdict = kd.check(answer.exercise, define(answer.source))
        counts[grade := answer.grade(verdict)] += 1
        print(f"{answer}: {grade}\n  {verdict.summary}\n  Hint: {verdict.hint}")
    print(dict(counts))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("exercises", nargs="*", metavar="EXERCISE", help="by default, all of them")
    parser.add_argument("--sample", type=int, help="take this many mutants at random")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--two-faults", action="store_true", help="grade tests/exercises/held_out.py")
    options = parser.parse_args()
    os.environ["KDLEARN_QUIET"] = "1"
    if options.two_faults:
        show_two_faults()
    else:
        show_mutants(options.exercises, options.sample, options.seed)


if __name__ == "__main__":
    main()
