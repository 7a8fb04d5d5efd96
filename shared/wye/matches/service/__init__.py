"""The use cases of matches, for routes, tasks, commands and other features."""
