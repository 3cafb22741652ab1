"""npm packages, whichever package manager installs them."""
