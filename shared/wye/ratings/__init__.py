"""Ratings: a pool for each preset of each game, with its leaderboard and each player's history."""
