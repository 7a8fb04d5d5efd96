"""The analysis board: positions outside any match, and what the engine makes of them."""
