"""Loading a policy, and judging packages by it."""
