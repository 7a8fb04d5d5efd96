"""What an operator does over all features: audit, rebuild, backup and restore, health and metrics."""
