"""A short lesson for each game, played on its real board and judged by its real rules."""
