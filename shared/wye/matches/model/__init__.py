"""A match as pure functions that decide events and fold them. Time and secrets are passed in."""
