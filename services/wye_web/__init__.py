"""The browser client: static files, and what a server needs to hand them out."""
