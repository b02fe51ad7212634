"""Measurements, one module for each subject. Run one with `python -m benchmarks.NAME`."""
