"""Curves of one input that are not linear in their parameters."""
