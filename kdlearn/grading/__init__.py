"""Rerunning notebooks to find out who has passed which exercise."""
