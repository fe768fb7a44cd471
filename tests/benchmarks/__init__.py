"""Benchmarks: `python -m tests.benchmarks --help`. Every ratio is measured within one run."""
