"""The query service: every GET, the live streams and the web page."""
