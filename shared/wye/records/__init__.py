"""Signed records of matches: export, verify and import. Only `service` needs a server."""
