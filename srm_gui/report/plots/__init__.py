"""Figures as plain data. `report.drawing` turns them into pictures."""
