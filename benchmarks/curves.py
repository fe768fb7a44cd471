"""Do the nonlinear fits find their optimum unaided? `python -m benchmarks.curves [COUNT] [SEED]`

Each seeded curve, rising or falling and in random units, is also fitted by SciPy from its true parameters.
"""

import sys
import time
from dataclasses import replace

import numpy as np
from scipy.optimize import least_squares
from scipy.special import log_expit

from srm_gui.learning.families.exponentials import Exponentials
from srm_gui.learning.families.sigmoid import Sigmoid
from srm_gui.learning.sample import Sample


def draw_sigmoid(rng):
    size, half_span = int(rng.integers(3, 6)), rng.uniform(2.3, 7)
    x = np.exp(np.linspace(-half_span, half_span, rng.integers(7, 15)))
    x = np.repeat(np.append(0, x) if rng.random() < 0.3 else x, rng.integers(1, 4))
    slope = rng.choice([-1, 1]) * np.exp(rng.uniform(-0.7, 1.2))
    truth = [1, rng.uniform(-0.7, 0.7) * half_span, slope, rng.uniform(-0.2, 1), rng.uniform(-1.2, 1.2)][:size]
    logs = np.log(np.maximum(x, 1e-300))

    def curve(span, centre, slope, bottom=0.0, log_asymmetry=0.0):
        return bottom + span * np.exp(np.exp(log_asymmetry) * log_expit(slope * (logs - centre)))

    return Sigmoid(), size, True, x, curve, truth


def draw_decay(rng):
    size, intercept = int(rng.integers(1, 4)), bool(rng.random() < 0.6)
    rates = rng.uniform(1, 5) * np.cumprod([1, *rng.uniform(3, 10, size - 1)])
    count = rng.integers(12, 60)
    x = np.geomspace(0.2 / rates[-1], 1, count) if rng.random() < 0.5 else np.linspace(0, 1, count)
    signs = rng.choice([-1, 1], size if rng.random() < 0.25 else 1)
    truth = [*rates, *signs * rng.uniform(0.3, 1, size)]
    if intercept:
        truth.append(rng.uniform(0, 2))

    def curve(*p):
        return np.exp(-np.outer(x, p[:size])) @ p[size : 2 * size] + sum(p[2 * size :])

    return Exponentials(), size, intercept, x, curve, truth


def trial(seed):
    """The family and size, the sum of squares over that from the truth, and the seconds taken."""
    rng = np.random.default_rng(seed)
    family, size, intercept, x, curve, truth = (draw_decay if seed % 2 else draw_sigmoid)(rng)
    clean = curve(*truth)
    deviations = np.exp(rng.uniform(np.log(0.003), np.log(0.06))) * np.ptp(clean) * np.ones(len(x))
    if rng.random() < 0.3:
        deviations *= 0.05 + np.abs(clean) / np.abs(clean).max()
    y = clean + deviations * rng.standard_normal(len(x))
    with np.errstate(all="ignore"):
        reference = 2 * least_squares(lambda p: (curve(*p) - y) / deviations, truth, method="lm").cost
    x_unit, y_unit = 10 ** rng.uniform(-9, 6, 2)
    sample = replace(Sample.of(x[:, None] * x_unit, y * y_unit), weights=deviations**-2, intercept=intercept)
    started = time.process_time()
    path = family.fit(sample, np.array([size]))
    seconds = time.process_time() - started
    squares = np.sum(((path.outputs(sample.x)[:, 0, 0] / y_unit - y) / deviations) ** 2)
    return f"{family.name} {size}", squares / reference, seconds


def main(count=1000, first_seed=0):
    names, ratios, seconds = map(np.array, zip(*map(trial, range(first_seed, first_seed + count)), strict=True))
    reached = ratios <= 1 + 1e-4
    for name in sorted(set(names)):
        own = names == name
        print(f"{name:16}{reached[own].sum():5} of {own.sum():4}{1000 * seconds[own].mean():8.1f} ms a fit")
    print(f"{reached.mean():.1%} reach the optimum; the worst has {ratios.max():.4f} times its sum of squares")
    print("Seeds that miss:", *np.flatnonzero(~reached) + first_seed)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
