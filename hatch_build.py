"""Links an editable install to the checkout without a .pth file.

Python 3.11 on Windows reads such a file in the locale's encoding, which garbles a path like C:\\José, and
Python skips one that macOS has marked as hidden. A module has neither fault.
"""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

LINK = '''\
"""An editable install: this module puts the package in the checkout in its own place."""

import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec

CHECKOUT = {checkout!a}

spec = PathFinder.find_spec(__name__, [CHECKOUT])
if spec is None:
    raise ImportError(f"kdlearn is no longer in {{CHECKOUT}}. Install it again from where it is now.")
sys.modules[__name__] = package = module_from_spec(spec)
spec.loader.exec_module(package)
'''


class LinkOrCopy(BuildHookInterface):
    """pyproject.toml excludes the code, because hatchling writes a .pth file for any that it finds."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            self.scratch = TemporaryDirectory()
            link = Path(self.scratch.name, "link.py")
            link.write_text(LINK.format(checkout=self.root), encoding="utf-8")
            build_data["force_include_editable"] = {str(link): "kdlearn/__init__.py"}
        else:
            build_data["artifacts"].append("/kdlearn/**/*.py")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if version == "editable":
            self.scratch.cleanup()
