"""Several saved reports as one, with a file for each format."""
