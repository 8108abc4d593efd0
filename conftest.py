"""Settings for every kind of test: unit tests, examples in the docs, and notebooks."""

import os

# Notebook kernels inherit this. A progress bar or a compile notice would fail the comparison of outputs.
os.environ["KDLEARN_QUIET"] = "1"
