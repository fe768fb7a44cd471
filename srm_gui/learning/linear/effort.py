"""Refuse a single fit that would take hours, before it starts."""

from srm_gui.learning.sample import Sample
from srm_gui.limits import Limit

MOST_STEPS = 3e13  # multiplications: most of an hour, for the fit to all rows alone


def check_effort(sample: Sample, steps_per_row: float, model: str) -> None:
    remedy = "It would take hours. Use a sample of the rows, fewer inputs, smaller sizes or another family."
    Limit(int(MOST_STEPS / max(steps_per_row, 1)), "rows", remedy).check(sample.rows, f"For {model}, the table")


def check_linear(sample: Sample, terms: float, hessians: int) -> None:
    """Least squares forms one Gram matrix, and a logistic fit about so many `hessians`."""
    check_effort(sample, terms**2 * (hessians if sample.classes else 1), f"a model of {terms:,.0f} terms")
