"""The kd-tree of the textbooks, with one point in each node."""
