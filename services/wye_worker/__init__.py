"""The Celery workers: they project logs, play the AI's seats, and see that nothing is left undone."""
