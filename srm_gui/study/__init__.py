"""Data, settings, the analysis and its result, and repeated experiments."""
