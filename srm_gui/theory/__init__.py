"""Formulas alone. Equation numbers refer to Klęsk (2010)."""
