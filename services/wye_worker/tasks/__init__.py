"""Each module has one feature's tasks and loops, and is found by itself."""
