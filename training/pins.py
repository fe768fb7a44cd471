"""Record the networks' features and answers on a few problems, for the test that ties the two together.

python -m training.pins        after the networks have been fitted again
"""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from srm_gui.learning.calibration import network
from srm_gui.learning.calibration.features import KINDS, describe
from training.cases import Case

FILE = Path(__file__).parents[1] / "tests" / "calibration" / "pins.json"


def problems():
    """Between them, they give every feature values that no other has."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=(70, 4)) ** [1, 3, 2, 1]
    y = x[:, 0] + 0.1 * x[:, 1] + rng.standard_t(4, 70)
    labels = np.digitize(y, np.quantile(y, [0.7, 0.85]))
    common = {"family": "columns", "sizes": range(5), "cv": "k-fold", "folds": 4, "weights": "none"}
    many = rng.normal(size=(450, 6))
    large = Case(many[:, 1:], many[:, :2].sum(axis=1), common, many[:, 1:], many[:, 0])
    return {"large": large} | {
        name: Case(x, target, common | settings, x, target)
        for name, target, settings in [
            ("plain", y, {}),
            ("weighted", y, {"loss": "absolute", "weights": rng.uniform(0.2, 3, 70)}),
            ("blocked", y, {"cv": "blocked"}),
            ("grouped", y, {"group": np.arange(70) // 5, "cv": "hold-out", "folds": None}),
            ("mistakes", labels > 0, {"loss": "error"}),
            ("chances", labels, {"loss": "log", "task": "classification"}),
            ("brier", labels > 1, {}),
        ]
    }


def measure(name):
    """Each feature as one number, a sum over the positions with unlike weights; and the answers."""
    if name in KINDS:  # the plain problem, told as another family's
        evidence = replace(problems()["plain"].evidence()[0], family=KINDS[name][0])
    else:
        evidence = problems()[name].evidence()[0]
    positions = np.arange(5)
    found, (chances, regret) = describe(evidence, positions), network.weigh(evidence, positions)
    sums = np.sqrt(positions + 1) @ found.features
    features = dict(zip(found.names, sums.round(4).tolist(), strict=True))
    return {"features": features, "chances": chances.round(5).tolist(), "regret": regret.round(5).tolist()}


if __name__ == "__main__":
    lines = [f"{json.dumps(name)}: {json.dumps(measure(name))}" for name in [*problems(), *KINDS]]
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
