"""Players: guests, accounts, passwords and tokens. None of it is in a log, so all of it can be erased."""
