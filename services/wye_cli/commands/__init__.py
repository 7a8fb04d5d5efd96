"""Each module here is one subcommand of `wye`, and calls it `command`."""
