"""Puzzles: positions in which exactly one action forces a row or a decisive capture."""
