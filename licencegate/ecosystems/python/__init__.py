"""Python distributions, whichever tool installs them."""
