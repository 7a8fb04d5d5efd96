"""What the command API and the query service share: the table of routes, its checks and its errors."""
