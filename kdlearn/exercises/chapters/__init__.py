"""The exercises of each chapter. Every module here has a list, EXERCISES, and is found by itself."""
