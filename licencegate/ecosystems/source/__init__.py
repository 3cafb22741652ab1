"""Other people's code that is committed to the repository, and that no package manager accounts for."""
