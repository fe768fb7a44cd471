"""Data that several tests use."""

import numpy as np
import pandas as pd

from srm_gui.learning.families import FAMILIES

TASKS = ("regression", "two classes", "three classes")
EVERY_FAMILY = list(FAMILIES)
ONE_INPUT = ("sigmoid", "exponentials")  # these take one numeric input, and a numeric target


def wavy(rows=120, inputs=3, task="regression", seed=0):
    rng = np.random.default_rng(seed)
    x = rng.random((rows, inputs))
    y = np.sin(4 * x[:, 0]) + x[:, -1] + 0.3 * rng.standard_normal(rows)
    if task == "regression":
        return x, y
    return x, np.array(["a", "b", "c"])[np.digitize(y, [0.9] if task == "two classes" else [0.6, 1.2])]


def mixed(rows=90, seed=0):
    """A table with awkward names, a category, a date and a few gaps."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "stężenie <mg/l>": rng.uniform(0, 10, rows).round(3),
            "θ & φ": rng.normal(20, 3, rows).round(2),
            "=batch": rng.choice(["north", "=1+1", "<b>south</b>"], rows),
            "day": pd.date_range("2024-01-01", periods=rows),
        }
    )
    frame["p<n"] = (np.sqrt(frame.iloc[:, 0]) + (frame["=batch"] == "north") + rng.normal(0, 0.2, rows)).round(4)
    frame.loc[[3, 8], "θ & φ"] = np.nan
    return frame


def splits_of(rows, folds=4, seed=0):
    tests = np.array_split(np.random.default_rng(seed).permutation(rows), folds)
    return [(np.setdiff1d(np.arange(rows), test), test) for test in tests]
