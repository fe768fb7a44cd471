"""How well do default settings read unknowns off a calibration? `python -m benchmarks.unknowns [COUNT] [SEED]`

Each seeded curve spans three decades, with 4% proportional noise. Unknowns lie within a factor of 2 of its ends.
"""

import sys
from collections import Counter

import numpy as np

import srm_gui
from srm_gui.study.laboratory.inverse import inverse

NOISE = 0.04
UNKNOWNS = 40
SHAPES = {  # of the amount in units of the lowest standard
    "line": lambda x: x,
    "line with a blank": lambda x: x + 0.8,
    "bending line": lambda x: x - 1.5e-4 * x**2,
}


def trial(shape, rng):
    """The choices made, and for each end: the relative errors, and whether each interval held."""
    levels = np.repeat(np.geomspace(1, 1000, rng.integers(6, 9)), rng.integers(2, 5))
    x_unit, y_unit = 10 ** rng.uniform(-3, 3, 2)

    def measure(x):
        return y_unit * shape(x) * rng.normal(1, NOISE, len(x))

    result = srm_gui.analyze(levels * x_unit, measure(levels))
    truth = np.concatenate([2 ** rng.random(UNKNOWNS), 1000 / 2 ** rng.random(UNKNOWNS)])
    estimate, low, high = np.array(inverse(result.fit, result.used - 1, measure(truth))[:3]) / x_unit
    choice = f"{result.fit.name} {result.size(result.used)} {result.fit.settings.weights}"
    return choice, (estimate / truth - 1).reshape(2, -1), ((low <= truth) & (truth <= high)).reshape(2, -1)


def main(count=100, seed=0):
    for name, shape in SHAPES.items():
        rng = np.random.default_rng([seed, len(name)])
        choices, errors, held = zip(*(trial(shape, rng) for _ in range(count)), strict=True)
        print(name, Counter(choices).most_common())
        for end, own, holds in zip(("low", "high"), np.hstack(errors), np.hstack(held), strict=True):
            print(
                f"  {end:5} bias {np.nanmean(own):+.1%}, mean error {np.nanmean(np.abs(own)):.1%}, "
                f"intervals hold {holds.mean():.1%}, unsolved {np.isnan(own).mean():.1%}"
            )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
