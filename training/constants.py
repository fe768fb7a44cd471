"""Fit the few constants of the plain methods to seeded random problems, and print them.

python -m training.constants series|curves|risk [PROBLEMS]
"""

import sys
from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from srm_gui.errors import InputError
from srm_gui.learning import calibration
from srm_gui.learning.calibration import curves, positions, series
from srm_gui.study import intervals
from srm_gui.study.analyse import analyse
from srm_gui.work import one_blas_thread
from training import contest, designs, problems, scoring

LEAST_COVERAGE = 0.93  # over all problems, so that the hardest kinds still reach about 0.85
TAIL = 0.05  # of the true risks, on either side of their interval
CHOICES = {
    series: {
        "trust": (2.0, 4.0, 8.0),
        "spread": (0.25, 0.5, 0.8),
        "doubt": (0.1, 0.3, 0.5),
        "folds_share": (0.05, 0.15, 0.3),
    },
    curves: {
        "line": (1.0, 3.0, 10.0),
        "parabola": (0.3, 1.0, 3.0),
        "shared_noise": (0.1, 0.3, 1.0),
        "doubt": (0.05, 0.15, 0.3),
    },
}


def cases(draws, count):
    return (draws[number % len(draws)](np.random.default_rng([11, number])) for number in range(count))


def solved(draws, count):
    for case in cases(draws, count):
        if (found := case.evidence()) and not found[0].exact.any():
            evidence, outputs = found
            yield evidence, case.true_risk(outputs, evidence.walk.loss.name)


def penalty(method, constants, solutions):
    """The mean surprise and regret, and a steep charge for any want of coverage."""
    figures = []
    for evidence, risk in solutions:
        original = positions.originals(evidence)
        chosen = calibration.weighed_positions(evidence, original)
        chances, regret = method.weigh(evidence, chosen, constants)
        name = calibration.method_for(evidence)
        found = calibration.conclude(evidence, name, original, chosen, chances=chances, regret=regret)
        own = scoring.scores(found, evidence.walk.fold_risks, risk, evidence.resolution)
        figures.append([own["surprise"], own["regret"], own["covers"]])
    surprise, regret, coverage = np.mean(figures, axis=0)
    print(f"{constants}: perplexity {np.exp(surprise):.2f}, regret {regret:.3f}, coverage {coverage:.3f}")
    return surprise + regret + 10 * max(LEAST_COVERAGE - coverage, 0)


def search(method, solutions):
    """One constant at a time, from the middle of its choices."""
    best = method.Constants(**{name: values[1] for name, values in CHOICES[method].items()})
    least = penalty(method, best, solutions)
    for name, values in CHOICES[method].items():
        for value in (values[0], *values[2:]):
            trial = replace(best, **{name: value})
            if (found := penalty(method, trial, solutions)) < least:
                best, least = trial, found
    return best


def any_table(rng):
    """A table with no family named, so that every suitable one is tried."""
    while True:
        case = problems.draw(rng)
        if 40 <= len(case.y) <= 600 and 2 <= case.x.shape[1] <= 15 and case.settings["cv"] == "k-fold":
            kept = {name: case.settings[name] for name in ("seed", "cv", "task", "weights")}
            return replace(case, settings=kept)


def recommended_models(count):
    """Each recommended fit, the number of families tried, and its true risk. Near winners count as winners."""
    others = [designs.standards, designs.surface, designs.blocks, designs.few_groups]
    draws = [any_table] + [problems.draw, problems.linear, designs.series] * 4 + others * 2 + [problems.wavy]
    for number, case in enumerate(cases(draws, count)):
        losses = (
            ("brier", "brier", "error", "log") if case.expected.ndim == 2 else ("squared",) * 3 + ("absolute",)
        )
        case = replace(case, settings=case.settings | {"loss": losses[number // len(draws) % 4]})
        try:
            result = analyse(*case.posed())
        except InputError:
            continue
        fits = near_winners(result.contest) if result.contest else [result.fit]
        for fit in (fit for fit in fits if fit.calibration.method != "exact"):
            risk = case.true_risk(case.outputs(fit.models), fit.loss.name)[fit.calibration.recommended]
            yield fit, len(result.rivals), risk
    for number in range(count // len(draws)):
        try:
            held, risks = contest.contest(number)
        except InputError:
            continue
        yield from ((fit, len(risks), risks[held.fits.index(fit)]) for fit in near_winners(held))


def near_winners(held):
    return [fit for fit, excess in zip(held.fits, held.excess, strict=True) if excess <= held.excess.min() + 0.02]


def quantile_factors(terms, heights, share):
    """Quantile regression, as a linear program in the factors and the misses on either side."""
    # Doubt can only widen an interval.
    bounds = [(0, 20) if share > 0.5 else (-20, 0)] * (terms.shape[1] - 1) + [(0, 1)]
    each = sparse.eye(len(heights))
    costs = np.concatenate([np.zeros(len(bounds)), np.repeat([share, 1 - share], len(heights))])
    misses = [(0, None)] * (2 * len(heights))
    found = linprog(costs, A_eq=sparse.hstack([terms, each, -each]), b_eq=heights, bounds=bounds + misses)
    return found.x[: len(bounds)]


def risk_factors(models):
    records = {kind: [] for kind in intervals.RISK_FACTORS}
    for fit, size, risk in models:
        index, floor = fit.calibration.recommended, intervals.risk_floor(fit)
        height = np.log(max(risk, floor / 10) / (fit.cv_risk[index] + floor))
        records[intervals.kind_of(fit, size)].append([*intervals.risk_terms(fit, index), height])
    return {
        kind: tuple(
            tuple(quantile_factors(np.array(own)[:, :-1], np.array(own)[:, -1], share).round(2).tolist())
            for share in (TAIL, 1 - TAIL)
        )
        for kind, own in records.items()
    }


def main(what, count=None):
    with one_blas_thread():
        match what:
            case "series":
                print(search(series, list(solved([designs.series], int(count or 900)))))
            case "curves":
                draws = [designs.standards, designs.standards, designs.surface]
                print(search(curves, list(solved(draws, int(count or 900)))))
            case "risk":
                print(risk_factors(recommended_models(int(count or 1_760))))
            case _:
                sys.exit(__doc__)


if __name__ == "__main__":
    main(*sys.argv[1:])
