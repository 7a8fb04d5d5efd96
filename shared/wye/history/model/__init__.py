"""Which lists a match is in, and what a search asks for."""
