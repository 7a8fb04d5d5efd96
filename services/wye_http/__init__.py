"""What all routes share: their decorator, request checks, problem documents, OpenAPI and streams."""
