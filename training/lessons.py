"""What the networks learn from: the features of a random problem, with its answer."""

from dataclasses import replace
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np

from srm_gui.learning.calibration import positions
from srm_gui.learning.calibration.features import describe
from srm_gui.learning.calibration.scenarios import WORST
from srm_gui.learning.loss import LOSSES
from srm_gui.learning.walk import FAILED
from srm_gui.work import one_blas_thread
from training import designs, problems


class Lesson(NamedTuple):
    """One structure with its answer, or a batch of equally long ones."""

    features: np.ndarray
    focus: np.ndarray
    log_guess: np.ndarray
    best: np.ndarray  # 1 at the position with the lowest true risk; ties share it
    regret: np.ndarray  # ln(true risk / best true risk)


KINDS = {
    problems.draw: 0.3,
    problems.linear: 0.33,
    problems.wavy: 0.2,
    problems.neighbours: 0.11,
    designs.blocks: 0.04,
    designs.few_groups: 0.02,
}


def lessons_of(number):
    """The lessons of one seeded problem, each with its loss and family. They all come from the same fits."""
    rng = np.random.default_rng([8, number])
    case = rng.choice(list(KINDS), p=list(KINDS.values()))(rng)
    if (solved := case.evidence()) is None or solved[0].exact.any():
        return
    (evidence, outputs), family = solved, case.settings["family"]
    whole = np.unique(positions.originals(evidence)[~evidence.walk.failed])
    others = ["error", "log"] if evidence.sample.classes else ["absolute"] if rng.random() < 0.4 else []
    complete = len(evidence.walk.probe.rows) == evidence.sample.rows and len(evidence.tested) > 1
    with one_blas_thread():
        for judged in [evidence, *(judged_by(evidence, loss) for loss in others if complete)]:
            loss = judged.walk.loss.name
            risk = case.true_risk(outputs, loss)
            if len(whole) > 1:
                yield lesson(judged, risk, whole), loss, family
            if judged is evidence and 1 < len(part := part_of(rng, whole)) < len(whole):
                disguised = evidence.walk.probe.leverage is None and rng.random() < 0.2
                yield (
                    lesson(without_capacities(evidence) if disguised else evidence, risk, part),
                    loss,
                    "part",
                )


def lesson(evidence, risk, candidates):
    chosen = positions.representatives(candidates, positions.plausibility(evidence))
    found, least = describe(evidence, chosen), risk[candidates].min()
    best = np.bincount(positions.nearest(chosen, candidates), risk[candidates] <= least * (1 + 1e-12), len(chosen))
    floor = 1e-4 if evidence.sample.classes else 0
    regret = np.minimum(np.log((risk[chosen] + floor) / (least + floor)), WORST)
    parts = found.features, found.focus, np.log(found.first_guess), best / best.sum(), regret
    return Lesson(*map(np.float32, parts))


def part_of(rng, whole):
    """A shorter or coarser structure, as a user might have chosen."""
    count = len(whole)
    step = rng.choice([1, 2, 2, 3]) if count > 7 else 1
    start = rng.integers(count // 4 + 1) if rng.random() < 0.5 else 0
    cut = rng.integers(count * 2 // 3 + 1) if step == 1 or rng.random() < 0.5 else 0
    return whole[start : count - cut : step]


def judged_by(evidence, name):
    """The same fits under another loss, with all testing rows as one fold. The probe must hold every row."""
    walk, loss, tested, y = evidence.walk, LOSSES[name], evidence.tested, evidence.sample.y
    empirical = np.average(loss(walk.probe.fitted, y), axis=0, weights=evidence.weights)
    held_out = np.average(loss(walk.probe.held_out[tested], y[tested]), axis=0, weights=evidence.weights[tested])
    folds = np.fmin(held_out, FAILED)[None]
    return replace(evidence, walk=replace(walk, loss=loss, empirical_risk=empirical, fold_risks=folds))


def without_capacities(evidence):
    """The same fits as a scikit-learn estimator shows them: its positions are merely counted."""
    models = evidence.walk.models
    path = SimpleNamespace(dimension=np.arange(1.0, len(models.dimension) + 1), outputs=models.path.outputs)
    return replace(evidence, family="estimator", walk=replace(evidence.walk, models=replace(models, path=path)))
