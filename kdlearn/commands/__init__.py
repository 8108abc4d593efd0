"""The commands of `kdlearn`. Each module has `HELP`, `declare(parser)` and `run(parser, arguments)`."""
