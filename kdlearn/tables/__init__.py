"""The course's tables, and a reader for the learner's own."""
