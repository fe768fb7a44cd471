"""The coming span of a series, whose inputs and targets are not known yet: continue it in many ways.

A forecaster is one position's model, which may also carry its latest error forward. A continuation is
a forecast by one that did well in the past, plus the errors that the same forecaster made on a past span.
"""

from dataclasses import dataclass

import numpy as np
lazy from scipy.special import softmax

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.calibration.evidence import HUGE, Evidence
from srm_gui.learning.calibration.scenarios import FOLDS_DOUBT, Scenarios, of_folds

CONTINUATIONS, REPLAYS, HORIZONS = 512, 16, 64
CARRIED = np.array([0, 0.25, 1])  # the share of its latest error that a forecaster keeps to the end of a span
LATEST = 1 / 16  # the share of a span that gives the latest error


@dataclass(frozen=True)
class Constants:
    """`python -m training.constants series` fits these."""

    trust: float = 2.0  # in the forecasters with the lowest past risks
    spread: float = 0.8  # of the logarithm of a factor on the past errors
    doubt: float = 0.3
    folds_share: float = 0.15  # of the past spans themselves, beside the continuations


CONSTANTS = Constants()


def weigh(evidence: Evidence, positions: Indices, constants: Constants = CONSTANTS) -> tuple[Floats, Floats]:
    future, past = continuations(evidence, positions, constants), of_folds(evidence, positions)
    share = constants.folds_share
    chances = (1 - share) * future.chances(constants.doubt) + share * past.chances(FOLDS_DOUBT)
    return chances, (1 - share) * future.regret() + share * past.regret()


def continuations(evidence: Evidence, positions: Indices, constants: Constants) -> Scenarios:
    assert evidence.order is not None
    rng, span = np.random.default_rng(0), len(evidence.splits.test(len(evidence.splits) - 1))
    ahead = (np.arange(min(span, HORIZONS)) + 0.5) / min(span, HORIZONS)  # as shares of a span
    carry = (CARRIED[:, None] ** ahead)[:, :, None]
    past_errors, lateness = _past_errors(evidence, positions, ahead, carry)

    squares = (past_errors**2).sum(axis=-1).mean(axis=-1) + evidence.squares_resolution
    standing = softmax(-constants.trust * (np.log(squares) @ lateness))
    drawn = rng.choice(standing.size, CONTINUATIONS // 2, p=standing.ravel())
    kind, model = np.unravel_index(drawn, standing.shape)
    errors = past_errors[kind, model, rng.choice(len(lateness), len(drawn), p=lateness)]
    errors *= np.exp(constants.spread * rng.standard_normal((len(drawn), 1, 1)))

    inputs = _next_inputs(evidence.x[evidence.order], (ahead * span).astype(np.intp) + 1)
    outputs = evidence.outputs(inputs.reshape(-1, inputs.shape[-1]), positions)
    outputs = outputs.reshape(*inputs.shape[:2], len(positions), -1).transpose(0, 2, 1, 3)
    replay = np.arange(len(drawn)) % len(inputs)
    latest = evidence.order[-max(1, int(LATEST * span)) :]
    fitted = evidence.outputs(evidence.x[latest], positions)
    latest_error = evidence.targets(latest).mean(axis=0) - fitted.mean(axis=0)
    forecasts = outputs[replay, model] + carry[kind] * latest_error[model, None]

    risks = []
    for own, candidates in enumerate(outputs):
        forecast, error = forecasts[replay == own], errors[replay == own]
        misses = candidates - np.concatenate([forecast + error, forecast - error])[:, None]
        losses = np.abs(misses) if evidence.walk.loss.name == "absolute" else misses**2
        risks.append(losses.sum(axis=-1).mean(axis=-1))
    return Scenarios(np.concatenate(risks) + evidence.resolution)


def _past_errors(evidence: Evidence, positions: Indices, ahead: Floats, carry: Floats) -> tuple[Floats, Floats]:
    """Kinds of forecaster × positions × spans × horizons × outputs, and the weights of those spans."""
    assert evidence.order is not None
    held_out, moment = evidence.walk.held_out, np.argsort(evidence.order)
    folds, found = np.unique(held_out.folds), []
    for fold in folds:
        own = np.flatnonzero(held_out.folds == fold)
        own = own[np.argsort(moment[held_out.rows[own]])]
        # A span's first rows stand in for the last ones that its fold was fitted to.
        first = own[: max(1, int(LATEST * len(own)))]
        rest = own[len(first) :] if len(own) > 1 else own
        start, later = (
            evidence.targets(held_out.rows[some]) - held_out.outputs[some][:, positions].transpose(1, 0, 2)
            for some in (first, rest[(ahead * len(rest)).astype(np.intp)])
        )
        start, later = start.clip(-HUGE, HUGE).mean(axis=1, keepdims=True), later.clip(-HUGE, HUGE)
        found.append(later - carry[:, None] * start if len(own) > 1 else np.stack([later for _ in carry]))
    lateness = evidence.fold_weights[folds]
    return np.stack(found, axis=2), lateness / lateness.sum()


def _next_inputs(x: Floats, horizons: Indices) -> Floats:
    """Replays × horizons × columns: past stretches, moved to start from the last row as far as a column remembers.

    So a clock runs on, an input that wanders goes on from where it is, and one without memory is drawn afresh.
    """
    starts = np.linspace(0, len(x) - 1 - horizons[-1], REPLAYS).astype(np.intp)
    memory = np.empty((len(horizons), x.shape[1]))
    for index, horizon in enumerate(horizons):
        rows = np.arange(0, len(x) - horizon, 1 + len(x) // 2_000)
        before, after = (own - own.mean(axis=0) for own in (x[rows], x[rows + horizon]))
        scale = np.linalg.norm(before, axis=0) * np.linalg.norm(after, axis=0)
        memory[index] = (before * after).sum(axis=0) / np.where(scale > 0, scale, np.inf)
    return np.asarray(x[starts[:, None] + horizons] + memory.clip(0, 1) * (x[-1] - x[starts])[:, None])
