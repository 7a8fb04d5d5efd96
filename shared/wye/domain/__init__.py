"""Matches, players, the lobby and ratings as pure functions. Time and secrets are passed in."""
