"""Tables of many shapes, whose sizes are drawn from the seed."""

from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass
class Case:
    shape: str
    x: object  # an array, or a frame with categories
    y: np.ndarray
    classes: int = 0
    weights: np.ndarray | None = None

    @property
    def name(self):
        task = f", {self.classes} classes" if self.classes else ""
        return f"{self.shape}, {self.x.shape[0]:,} × {self.x.shape[1]:,}{task}"

    @property
    def matrix(self):
        """For a peer: categories spelled out and gaps filled, untimed."""
        frame = pd.get_dummies(pd.DataFrame(self.x), dtype=float)
        return frame.fillna(frame.median()).to_numpy()


def draw(rng, shape, rows, inputs, classes=0):
    """`rows` and `inputs` are typical: each is moved by up to a factor of 1.4."""
    rows, inputs = (round(size * 2 ** rng.uniform(-0.5, 0.5)) for size in (rows, inputs))
    x = terms = _inputs(rng, shape, rows, inputs)
    if shape == "categories":
        x = pd.DataFrame({f"c{j}": pd.Series(own).map("level {}".format) for j, own in enumerate(x.T)})
        terms = np.column_stack([rng.standard_normal(own.max() + 1)[own] for own in terms.T])
    terms = (terms - terms.mean(axis=0)) / terms.std(axis=0)
    count = classes if classes > 2 else 1
    slopes = rng.choice([-1, 1], (inputs, count)) / rng.permutation(np.arange(1, inputs + 1))[:, None]
    scores = terms @ slopes
    scores = 1.5 * scores / scores.std() + 0.5 * np.sin(2 * terms[:, :1]) + rng.standard_normal((rows, count))
    y = scores.argmax(axis=1) if classes > 2 else (scores[:, 0] > 0) * 1 if classes else scores[:, 0]
    if shape == "gaps":
        x[:, :3][rng.random((rows, 3)) < 0.1] = np.nan
    y = np.array([f"class {own}" for own in y]) if classes else y
    return Case(shape, x, y, classes, np.exp(rng.standard_normal(rows)) if shape == "weights" else None)


def _inputs(rng, shape, rows, inputs):
    if shape == "categories":
        return rng.integers(0, rng.integers(60, 100), (rows, inputs))
    if shape == "ill-conditioned":  # narrow Gaussians over a square
        points, centres = rng.random((rows, 1, 2)), rng.random((inputs, 2))
        widths = rng.uniform(0.05, 0.5, inputs) / np.log(np.arange(inputs) + 2)
        return np.exp(-((points - centres) ** 2).sum(axis=2) / (2 * widths**2))
    noise = rng.standard_normal((rows, inputs))
    if shape == "correlated":  # neighbouring columns are alike, as in a spectrum
        for column in range(1, inputs):
            noise[:, column] = 0.95 * noise[:, column - 1] + 0.31 * noise[:, column]
        return noise
    return noise + 0.5 * rng.standard_normal((rows, 1))
