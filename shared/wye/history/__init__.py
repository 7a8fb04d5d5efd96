"""Lists of matches: each player's, and the public ones."""
