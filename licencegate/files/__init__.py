"""Reading and writing files safely: on disk, in an archive, or at a git revision."""
