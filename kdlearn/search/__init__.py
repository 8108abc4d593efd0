"""The indexes: exact searches that share one interface and one order."""
