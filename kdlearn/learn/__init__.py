"""Predicting from neighbours, and choosing how many to ask."""
