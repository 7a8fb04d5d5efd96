"""The Celery workers: they project the log, play the AI seats, and see that nothing is left undone."""
