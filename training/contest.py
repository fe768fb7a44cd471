"""Fit the weights that turn a contest's evidence into each family's chance, on seeded random tables.

python -m training.contest [TABLES]
"""

import json
import sys

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

import srm_gui
from srm_gui.study.contest import chances
from srm_gui.study.contest.paired import Paired
from srm_gui.study.data.frames import to_columns
from srm_gui.study.data.table import Table
from training.contest_tables import draw

SEED = 77


def contest(number):
    """The contest on one random table, and the true risk of each family's recommended model."""
    sample, new = draw(np.random.default_rng([SEED, number]))
    held = srm_gui.analyze(sample, "y", inputs=list(sample)[:-1], cv="k-fold", seed=number).contest
    rows = Table("new rows", tuple(to_columns(new)))
    y, risks = held.fits[0].models.target.read(rows["y"]), []
    for fit in held.fits:
        predicted = fit.models.predict(fit.models.read(rows), fit.calibration.recommended + 1)
        risks.append(fit.loss(predicted.outputs[:, None], y).mean())
    return held, np.array(risks)


def lesson(held, risks):
    """The evidence, and which family was the best. Identical models share that."""
    paired, best = Paired.of(held.fits), risks <= risks.min() * (1 + 1e-12)
    return chances.describe(paired, chances.wins(chances.draw_risks(paired))), best / best.sum()


def fit_weights(lessons):
    """A conditional logit, with a standard normal prior on each weight."""
    names = sorted({name for evidence, _ in lessons for name in evidence})
    tables = [np.array([evidence.get(name, 0 * best) for name in names]) for evidence, best in lessons]

    def objective(weights):
        value, gradient = weights @ weights / 2, weights.copy()
        for table, (_, best) in zip(tables, lessons, strict=True):
            logs = log_softmax(weights @ table)
            value -= best @ logs
            gradient += table @ (np.exp(logs) - best)
        return value, gradient

    found = minimize(objective, np.zeros(len(names)), jac=True).x
    return dict(zip(names, found.round(3).tolist(), strict=True))


def save(weights, tables):
    content = {"fitted by": f"python -m training.contest {tables}", "weights": weights}
    chances.WEIGHTS.write_text(json.dumps(content, indent=2) + "\n", "utf-8")


def main(tables=600):
    lessons = []
    for number in range(tables):
        try:
            lessons.append(lesson(*contest(number)))
        except srm_gui.InputError as error:  # a sample of one class, say
            print(f"Table {number} is passed over: {error}")
    save(fit_weights(lessons), tables)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
