"""Benchmarks and real-world comparisons. Everything they install lives outside the checkout."""
