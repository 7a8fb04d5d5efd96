"""Matches: their events, logs, views and deadlines, and the feed through which other features follow them."""
