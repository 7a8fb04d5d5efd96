"""Chat in the lobby and at each table. It is outside the hash chain, and does not last."""
