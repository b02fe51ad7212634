"""A course of simulated students, for a first look and for benchmarks."""
