"""The report of `check` and `list`, with a file for each format."""
