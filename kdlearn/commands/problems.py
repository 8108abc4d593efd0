"""`kdlearn problems`: a printable sheet for each student, and a key."""

import argparse
import random
import sys
from pathlib import Path

HELP = "write a printable problem sheet for each student, and a key"
MOST_PROBLEMS = 5000


def declare(parser: argparse.ArgumentParser) -> None:
    """Describe the command and its options."""
    from ..problems.catalogue import KINDS

    parser.description = (
        "Write sheets.html, with different problems of like difficulty for each student, and key.html, with "
        "the answers. Open them in a browser to print them."
    )
    kinds = f"the problems on a sheet, in order (by default one of each): {', '.join(KINDS)}"
    parser.add_argument("kinds", nargs="*", default=list(KINDS), metavar="KIND", help=kinds)
    parser.add_argument("--students", type=int, default=1, metavar="N", help="how many sheets (by default 1)")
    parser.add_argument(
        "--to", type=Path, default="problems", metavar="FOLDER", help="where to write (by default problems)"
    )
    parser.add_argument("--title", default="Practice", help="the heading of each page")
    parser.add_argument(
        "--seed", type=int, help="make the same sheets as an earlier run; its key gives the seed"
    )
    parser.add_argument("--worked", action="store_true", help="put the worked solutions in the key")


def run(parser: argparse.ArgumentParser, arguments: list[str]) -> None:
    """Write the sheets and the key."""
    from ..problems.catalogue import KINDS
    from ..problems.sheets import deal, key_html, sheets_html

    options = parser.parse_intermixed_args(arguments)
    if unknown := [kind for kind in options.kinds if kind not in KINDS]:
        parser.error(f"there is no kind called {unknown[0]!r}. The kinds are: {', '.join(KINDS)}.")
    if not 1 <= options.students * len(options.kinds) <= MOST_PROBLEMS:
        parser.error(f"--students must be 1 or more, and make at most {MOST_PROBLEMS:,} problems in all.")
    seed = random.randrange(10**6) if options.seed is None else options.seed
    folder = options.to.expanduser()
    sheets_file, key_file = folder / "sheets.html", folder / "key.html"
    try:
        # An earlier key may be the only one for sheets that have been handed out.
        if taken := [path for path in (sheets_file, key_file) if path.exists()]:
            sys.exit(f"kdlearn: {taken[0]} is already there. Choose another folder with --to.")
        folder.mkdir(parents=True, exist_ok=True)
        sheets = deal(options.kinds, options.students, seed)
        key_file.write_text(key_html(sheets, options.title, seed, worked=options.worked), encoding="utf-8")
        sheets_file.write_text(sheets_html(sheets, options.title), encoding="utf-8")
    except OSError as error:
        sys.exit(f"kdlearn: cannot write to {folder} ({error.strerror}). Choose another folder with --to.")
    print(f"Sheets for {options.students:,}: {sheets_file}\nThe key: {key_file} (--seed {seed})")
    print("Open each in a browser, and print it from there.")
