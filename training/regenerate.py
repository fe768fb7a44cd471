"""Fit the networks in resources/calibration.npz anew, from seeded random problems. It takes 30 minutes.

python -m training.regenerate
"""

from dataclasses import replace
from types import SimpleNamespace
from unittest import mock

import numpy as np

import srm_gui
from srm_gui.errors import InputError
from srm_gui.learning.calibration import WORST, network, positions
from srm_gui.learning.calibration.features import describe
from srm_gui.learning.sample import decide
from srm_gui.work import one_blas_thread
from training import problems, training

ROUND = 500  # problems
ROUNDS = range(16, 176)  # the earlier ones are kept for comparing designs
NETWORKS, EPOCHS = 4, 20


def solved(number):
    """The evidence and the true risks of one random problem, unless the analysis refuses it."""
    case = problems.draw(np.random.default_rng([7, number]))
    with mock.patch("srm_gui.study.analysis.fit.calibrate", return_value=None) as spy:
        try:
            result = srm_gui.analyze(case.x, case.y, **case.settings)
        except (InputError, np.linalg.LinAlgError):
            return None
    return spy.call_args.args[0], case.true_risk(result.fit.models)


def lesson(evidence, risk, candidates):
    chosen = positions.representatives(candidates, positions.plausibility(evidence))
    found, least = describe(evidence, chosen), risk[candidates].min()
    best = np.bincount(positions.nearest(chosen, candidates), risk[candidates] <= least * (1 + 1e-12), len(chosen))
    floor = 1e-4 if evidence.sample.classes else 0
    regret = np.minimum(np.log((risk[chosen] + floor) / (least + floor)), WORST)
    return training.Lesson(*map(np.float32, (found.features, found.focus, found.gap, best / best.sum(), regret)))


def as_estimator(evidence):
    """The same fits as a scikit-learn estimator shows them: no capacities, and classes without chances."""
    walk, probe, classes = evidence.walk, evidence.walk.probe, evidence.sample.classes
    path = SimpleNamespace(dimension=np.arange(1.0, len(walk.empirical_risk) + 1), outputs=walk.path.outputs)
    walk = replace(walk, path=path)
    if classes:

        def certain(outputs):
            return np.eye(classes)[decide(outputs)] + 0 * outputs

        path.outputs = lambda *given: certain(evidence.walk.path.outputs(*given))
        probe = replace(probe, fitted=certain(probe.fitted), held_out=certain(probe.held_out))
        walk = replace(
            walk, probe=probe, fitted_squares=2 * walk.empirical_risk, held_out_squares=2 * evidence.cv_risk
        )
    return replace(evidence, walk=walk)


def lessons(rng, evidence, risk):
    """One from the whole structure, and one from a part of it, which costs no more fits."""
    if evidence.exact.any():
        return
    whole = np.unique(positions.originals(evidence))
    if (count := len(whole)) > 1:
        yield lesson(evidence, risk, whole)
    step = rng.choice([1, 2, 2, 3]) if count > 7 else 1
    start = rng.integers(count // 4 + 1) * (rng.random() < 0.5)
    part = whole[start : count - rng.integers(count * 2 // 3 + 1) * (step == 1 or rng.random() < 0.5) : step]
    if 1 < len(part) < count:
        disguised = evidence.walk.probe.leverage is None and rng.random() < 0.2
        yield lesson(as_estimator(evidence) if disguised else evidence, risk, part)


def main():
    found = []
    with one_blas_thread():
        for turn in ROUNDS:
            rng = np.random.default_rng(turn)
            for problem in filter(None, map(solved, range(turn * ROUND, (turn + 1) * ROUND))):
                found += lessons(rng, *problem)
            print(f"{len(found):,} lessons", flush=True)
        fitted = [training.train(found, seed, EPOCHS) for seed in range(NETWORKS)]
    np.savez_compressed(network.WEIGHTS, *(np.float16(layers) for layers in zip(*fitted, strict=True)))


if __name__ == "__main__":
    main()
