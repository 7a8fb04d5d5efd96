"""The load generator behind `wye bench`."""
