"""Alerts for players who have no tab open, by Web Push and by e-mail."""
