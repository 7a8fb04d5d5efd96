"""A tournament's signed record, its verifier, and its results as CSV."""
