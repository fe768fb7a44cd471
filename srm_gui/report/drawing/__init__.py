"""Figures as pictures, on the screen and in files."""
