"""Benchmarks: `python -m benchmarks --help`. Every ratio is measured within one run."""
