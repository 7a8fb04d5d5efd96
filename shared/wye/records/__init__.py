"""Signed records of matches: export, verify and import. Nothing here needs a server."""
