"""The lists in the store, and those in the archive."""
