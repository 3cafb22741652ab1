"""The plan review: what a change does to the dependencies, and to the gate itself."""
