"""Hints during play, and analyses of matches that are over."""
