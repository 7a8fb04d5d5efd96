"""What every feature uses: ids, refusals, the clock, settings and logging."""
