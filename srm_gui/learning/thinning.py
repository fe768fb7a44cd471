"""Fitting to a random part of very many rows."""

import numpy as np

from srm_gui.learning.sample import Sample


def thinned(sample: Sample, most: int) -> Sample:
    """The sample itself, or `most` of its rows, drawn by its seed and kept in their order."""
    if sample.rows <= most:
        return sample
    return sample.take(np.sort(np.random.default_rng(sample.seed).choice(sample.rows, most, replace=False)))


def thinning_notes(sample: Sample, most: int, subject: str) -> list[str]:
    if sample.rows <= most:
        return []
    return [f"{subject} is fitted to at most {most:,} of its training rows, drawn at random, and tested as usual."]
