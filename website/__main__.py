"""`python -m website build [CHAPTER ...]` builds the site, and `python -m website serve` serves it."""

import argparse
import shutil
import sys
from contextlib import suppress

from . import BUILD, ROOT
from .server import server

HTML = BUILD / "html"


def build(numbers: list[int]) -> int:
    from sphinx.cmd.build import build_main

    shutil.rmtree(HTML, ignore_errors=True)
    live = ",".join(f"{number:02}_*" for number in numbers) or "*"
    options = [
        "-qW",
        "--fresh-env",
        "-D",
        f"live_chapters={live}",
        "-c",
        ROOT / "docs",
        "-d",
        BUILD / "doctrees",
    ]
    return build_main([*map(str, options), str(ROOT), str(HTML)])


def serve(port: int) -> None:
    if not HTML.is_dir():
        sys.exit("There is no site yet. Build it first: python -m website build")
    with server(HTML, port) as running, suppress(KeyboardInterrupt):
        print(f"The site is at http://127.0.0.1:{running.server_port}/ until you press Ctrl+C.", flush=True)
        running.serve_forever()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m website")
    commands = parser.add_subparsers(dest="command", required=True)
    building = commands.add_parser("build", help="build the site in docs/_build/html")
    building.add_argument(
        "chapters", nargs="*", type=int, help="make only these chapters live, which is quicker"
    )
    serving = commands.add_parser("serve", help="serve the built site to this machine")
    serving.add_argument("--port", type=int, default=8000)
    chosen = parser.parse_args()
    if chosen.command == "build":
        sys.exit(build(chosen.chapters))
    serve(chosen.port)


if __name__ == "__main__":
    main()
