"""`Document`, the formats that it is read from and written to, and its scores."""
