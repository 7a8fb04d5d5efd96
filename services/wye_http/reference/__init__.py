"""The page at `/docs`, rendered from the OpenAPI document. It has no script and loads nothing."""
