"""The lessons themselves. Each module holds one game's `Lesson`, and is found by itself."""
