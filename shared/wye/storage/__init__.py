"""What every feature's store is built on: Redis connections, partitions, ledgers, pub/sub and rate limits."""
