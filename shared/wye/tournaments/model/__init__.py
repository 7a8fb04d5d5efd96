"""A tournament's events, its state, and the decisions between them. Nothing here does I/O."""
