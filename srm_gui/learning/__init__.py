"""Families of models, splits, and fitting a whole structure."""
