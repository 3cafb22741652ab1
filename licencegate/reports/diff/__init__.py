"""The review of a change, with a file for each format."""
