"""`python -m kdlearn`, for when the `kdlearn` command is not on the PATH."""

from .cli import main

if __name__ == "__main__":
    main()
