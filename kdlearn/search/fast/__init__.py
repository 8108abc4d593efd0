"""The compiled kd-tree. Read `tree`, then `build` and `search`; the other modules serve those."""
