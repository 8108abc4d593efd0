"""The `kdlearn` command."""

import argparse
import io
import sys
from importlib.metadata import version

from .commands import grade, problems, start

COMMANDS = {"start": start, "grade": grade, "problems": problems}


def main(arguments: list[str] | None = None) -> None:
    """Run the command that the first argument names."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # The output's encoding may lack a character of a folder's name.
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    arguments = sys.argv[1:] if arguments is None else arguments
    parser = argparse.ArgumentParser(
        prog="kdlearn", description="A course on k-nearest neighbours and kd-trees.", allow_abbrev=False
    )
    parser.add_argument("--version", action="version", version=f"kdlearn {version('kdlearn')}")
    subparsers = parser.add_subparsers(dest="command", required=True)
    for name, command in COMMANDS.items():
        subparsers.add_parser(name, help=command.HELP, allow_abbrev=False)
    # Each command reads its own arguments, since `start` passes on those that it does not know.
    name = parser.parse_args(arguments[:1]).command
    COMMANDS[name].declare(subparsers.choices[name])
    COMMANDS[name].run(subparsers.choices[name], arguments[1:])
