"""The course as a site on which sliders move and exercises are checked. docs/site.md describes it."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "docs" / "_build"
