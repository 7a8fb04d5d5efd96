"""Tournaments: Swiss, round robin and arena, each a log of its own."""
