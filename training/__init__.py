"""Fits and scores the constants that the calibration ships with."""
