"""The only code that knows Redis. docs/architecture.md lists the keys."""
