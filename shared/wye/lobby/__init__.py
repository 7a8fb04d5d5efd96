"""The lobby: tickets, pairing, and the stream of all that concerns one player."""
