"""Check the answers, then print how kdlearn's speed compares with other libraries', as Markdown."""

import argparse
import os
import platform
import sys
from importlib import import_module
from importlib.metadata import distributions
from pathlib import Path

from .timing import summarise

GROUPS = (
    "trees",
    "radius",
    "estimators",
    "selection",
    "scripts",
    "plain",
    "growth",
    "changes",
    "frames",
    "tables",
)
LIBRARIES = ("numpy", "numba", "scipy", "scikit-learn", "pykdtree", "napf", "scikit-learn-intelex")
PAGE = Path(__file__).parents[1] / "docs" / "speed.md"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)}; all if none")
    size = parser.add_mutually_exclusive_group()
    size.add_argument("--quick", action="store_true", help="a few rows from each group")
    size.add_argument("--write", action="store_true", help="also put a summary into docs/speed.md")
    options = parser.parse_args()
    if unknown := set(options.groups) - set(GROUPS):
        parser.error(f"no group is called {min(unknown)}. Choose from {', '.join(GROUPS)}.")
    # These make OpenBLAS pick slower code, and it reads them as NumPy is imported.
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(name, None)
    os.environ["KDLEARN_QUIET"] = "1"
    sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)
    import_module("kdlearn.search.auto").warm_up()
    print(machine(), end="\n\n")
    if options.write:
        write("machine", machine())
    for group in options.groups or GROUPS:
        tables = []
        for table in import_module(f"benchmarks.{group}").run(options.quick):
            print(table, end="\n\n")
            tables.append(table)
        if options.write:
            write(group, "\n\n".join(map(str, summarise(tables))))


def machine() -> str:
    processor = import_module("llvmlite.binding").get_host_cpu_name()
    libraries = ", ".join(f"{name} {one.version}" for name in LIBRARIES for one in distributions(name=name))
    system = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores ({processor})"
    return f"Measured on {system}, with Python {platform.python_version()}, {libraries}."


def write(name: str, text: str) -> None:
    """Put the text between the page's <!-- name --> and the next <!-- end -->."""
    marker = f"<!-- {name} -->\n"
    before, after = PAGE.read_text(encoding="utf-8").split(marker)
    PAGE.write_text(f"{before}{marker}\n{text}\n\n{after[after.index('<!-- end -->') :]}", encoding="utf-8")


main()
