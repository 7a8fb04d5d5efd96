"""The `wye` command, and the supervisor behind `wye up`."""
