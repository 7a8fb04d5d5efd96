"""What Redis holds of matches: logs, the outbox, the feed, schedules, views and the heartbeat."""
