"""The attribution file, with a file for each format."""
