"""Where tournaments lie in the store and the archive."""
