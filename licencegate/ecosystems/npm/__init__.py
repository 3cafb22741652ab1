"""npm packages, whichever package manager installs them."""

LOCKFILE = r"package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?"
