"""How often the default scheme is the right one, on seeded tables of known kinds.

python -m benchmarks.detection [TABLES OF EACH KIND AND SIZE] [SEED]
"""

import itertools
import sys

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from srm_gui.study.analysis.choices import settle
from srm_gui.study.data.frames import to_columns
from srm_gui.study.data.table import Table
from srm_gui.study.setup.settings import Settings

SIZES = (40, 100, 400)


def drift(rng, rows, memory=1.0):
    return lfilter([1], [1, -memory], rng.standard_normal(rows))


def days(rows):
    return pd.date_range("2021-01-01", periods=rows)


def independent(rng, rows):
    a, b, c = rng.random((3, rows))
    return pd.DataFrame({"a": a, "b": b, "c": c, "y": np.sin(5 * a) + 2 * a * b + rng.normal(0, 0.1, rows)})


def coarse(rng, rows):
    frame = pd.DataFrame({"age": rng.integers(20, 70, rows), "score": rng.integers(1, 6, rows)})
    return frame.assign(y=(frame.age / 10 + frame.score + rng.normal(size=rows)).round())


def nearly_sorted(rng, rows):
    frame = independent(rng, rows)
    return frame.iloc[np.argsort(frame.y.to_numpy() + rng.normal(0, 0.2, rows))]


def curve(shape, noise):
    def make(rng, rows):
        time = np.linspace(0, 1, rows)
        return pd.DataFrame({"time": 60 * time, "y": shape(time) + rng.normal(0, noise, rows)})

    return make


def grid(rng, rows):
    a, b = np.array(list(itertools.product(np.linspace(0, 1, rows // 10), np.linspace(0, 1, 10)))).T
    return pd.DataFrame({"a": a, "b": b, "y": np.sin(6 * a * b) + rng.normal(0, 0.02, len(a))})


def drifting_inputs(rng, rows, memory):
    a, b = drift(rng, rows, 0.95), drift(rng, rows, 0.95)
    return pd.DataFrame({"a": a, "b": b, "y": a - b / 2 + drift(rng, rows, memory)})


def walks(rng, rows):
    return pd.DataFrame({name: drift(rng, rows) for name in ("a", "b", "c", "y")})


def panel(rng, rows):
    shops = [walks(rng, rows // 2).assign(shop=name, date=days(rows // 2)) for name in ("north", "south")]
    return pd.concat(shops)


def twins(rng, rows, inputs=6, target_noise=0.0):
    """Three readings of each sample, in no order."""
    sample = np.repeat(np.arange(rows // 3), 3)
    x = rng.normal(size=(rows // 3, inputs))[sample] + rng.normal(0, 0.02, (len(sample), inputs))
    y = rng.normal(size=rows // 3)[sample] + rng.normal(0, target_noise, len(sample))
    frame = pd.DataFrame(x, columns=list("abcdefgh"[:inputs])).assign(y=y)
    return frame.iloc[rng.permutation(len(sample))]


def named_twins(rng, rows):
    return independent(rng, rows).assign(name=[f"Tablet {row // 2 + 1}{'ab'[row % 2]}" for row in range(rows)])


def subjects(rng, rows):
    who = np.arange(rows) // 4
    age, mass, level = (rng.normal(50, 10, who[-1] + 1).round(1)[who] for _ in range(3))
    return pd.DataFrame({"age": age, "mass": mass, "dose": rng.random(rows), "y": level + rng.normal(size=rows)})


def classes(frame):
    return frame.assign(y=np.where(frame.y > frame.y.median(), "high", "low"))


SHUFFLED, IN_ORDER, GROUPED = {"k-fold"}, {"forward", "blocked"}, {"grouped", "blocked"}
KINDS = {
    "independent": (independent, SHUFFLED),
    "independent, coarse values": (coarse, SHUFFLED),
    "independent, dated": (lambda rng, n: independent(rng, n).assign(date=days(n)), SHUFFLED),
    "independent classes, dated": (lambda rng, n: classes(independent(rng, n)).assign(date=days(n)), SHUFFLED),
    "sorted by the target": (lambda rng, n: independent(rng, n).sort_values("y"), SHUFFLED),
    "sorted by a coarse target": (lambda rng, n: coarse(rng, n).sort_values("y"), SHUFFLED),
    "sorted by the class": (lambda rng, n: classes(independent(rng, n)).sort_values("y"), SHUFFLED),
    "sorted by a near copy of the target": (nearly_sorted, SHUFFLED),
    "sorted by an input": (lambda rng, n: independent(rng, n).sort_values("a"), SHUFFLED),
    "sorted by a coarse input": (lambda rng, n: coarse(rng, n).sort_values("score"), SHUFFLED),
    "a grid": (grid, SHUFFLED),
    "a decay in time": (curve(lambda t: np.exp(-6 * t), 0.01), SHUFFLED),
    "a wave in time": (curve(lambda t: np.sin(25 * t), 0.1), SHUFFLED),
    "a peak in time": (curve(lambda t: np.exp(-(((t - 0.4) / 0.04) ** 2)), 0.01), SHUFFLED),
    "a step in time": (curve(lambda t: t > 0.5, 0.05), SHUFFLED),
    "a sigmoid in time": (curve(lambda t: np.tanh(20 * t - 8), 0.03), SHUFFLED),
    "a rise and fall in time": (curve(lambda t: np.exp(-3 * t) - np.exp(-30 * t), 0.01), SHUFFLED),
    "drifting inputs, independent noise": (lambda rng, n: drifting_inputs(rng, n, 0), SHUFFLED),
    "drifting inputs and noise (0.7)": (lambda rng, n: drifting_inputs(rng, n, 0.7), IN_ORDER),
    "the same, dated": (lambda rng, n: drifting_inputs(rng, n, 0.7).assign(date=days(n)), IN_ORDER),
    "a dated walk": (lambda rng, n: pd.DataFrame({"date": days(n), "y": drift(rng, n)}), IN_ORDER),
    "a timed walk": (lambda rng, n: pd.DataFrame({"time": np.arange(n) / 2, "y": drift(rng, n)}), IN_ORDER),
    "unrelated walks": (walks, IN_ORDER),
    "the same, timed": (lambda rng, n: walks(rng, n).assign(time=np.arange(n) / 2), IN_ORDER),
    "the same, dated and shuffled": (
        lambda rng, n: walks(rng, n).assign(date=days(n)).iloc[rng.permutation(n)],
        IN_ORDER,
    ),
    "the same, as classes": (lambda rng, n: walks(rng, n).assign(y=drift(rng, n, 0.9) > 0), IN_ORDER),
    "two shops' walks, dated": (panel, IN_ORDER),
    "replicates with one reference value": (twins, GROUPED),
    "replicates with near inputs": (lambda rng, n: twins(rng, n, target_noise=0.1), GROUPED),
    "replicates of classes": (lambda rng, n: classes(twins(rng, n)), GROUPED),
    "replicates by name": (named_twins, GROUPED),
    "subjects without a name": (subjects, GROUPED),
}


def default_scheme(frame):
    return settle(Table("table", tuple(to_columns(frame))), Settings(target="y")).settings.cv


def share_right(kind, rows, count, seed):
    make, right = KINDS[kind]
    rng = np.random.default_rng([seed, rows])
    return np.mean([default_scheme(make(rng, rows)) in right for _ in range(count)])


def main(count=100, seed=0):
    print(f"{'Rows':38}", *(f"{rows:5}" for rows in SIZES))
    for kind in KINDS:
        print(f"{kind:38}", *(f"{share_right(kind, rows, count, seed):5.0%}" for rows in SIZES))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
