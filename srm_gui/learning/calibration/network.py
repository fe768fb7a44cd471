"""A small network that reads the features of a position together with those of the others.

Every position passes through the same weights, so one network serves structures of any length.
"""

from functools import cache

import numpy as np
lazy from scipy.special import softmax

from srm_gui.arrays import Floats, Indices
from srm_gui.assets import RESOURCES
from srm_gui.learning.calibration.evidence import Evidence
from srm_gui.learning.calibration.features import describe

FILE = RESOURCES / "calibration.npz"  # beside the weights, it holds `features` and `provenance`
CONTEXTS, BLOCKS = 6, 3
HEDGE = (0, 1.4), (0.15, 0.5)  # from normal errors to long tails: the plain reading's share, for neighbours

Weights = dict[str, Floats]


@cache
def load_networks(features: tuple[str, ...]) -> Weights:
    """The networks, stacked in each array. They must have been fitted to these features in this order."""
    with np.load(FILE) as stored:
        if tuple(stored["features"]) != features:
            raise RuntimeError(f"{FILE} was fitted to other features. See docs/calibration.md to fit it again.")
        return {name: stored[name].astype(float) for name in stored if name not in ("features", "provenance")}


def weigh(evidence: Evidence, positions: Indices) -> tuple[Floats, Floats]:
    """For each position, its chance of being the best, and the mean of ln(its risk / the best's)."""
    found = describe(evidence, positions)
    given = found.features[None], contexts(found.focus[None]), np.log(found.first_guess[None])
    log_odds, log_regrets = forward(load_networks(found.names), *given)
    chances = softmax(log_odds, axis=1).mean(axis=0)
    if evidence.family == "knn":
        # Its risk is so flat that a few large errors decide what is best, and the networks are too sure of it.
        share = np.interp(found.features[0, found.names.index("noise_kurtosis")], *HEDGE)
        chances = (1 - share) * chances + share * _by_standard_error(evidence, positions)
    return chances, np.exp(log_regrets.clip(-30, 30).mean(axis=0))


def _by_standard_error(evidence: Evidence, positions: Indices) -> Floats:
    """Chances that fall with C_k's height above the least, in standard errors of the least."""
    risks = evidence.cv_risk[positions]
    folds = evidence.walk.fold_risks[:, positions[risks.argmin()]] / (risks.min() + evidence.resolution)
    error = (folds.std() / evidence.folds**0.5 + 1e-3) * (risks.min() + evidence.resolution)
    return np.asarray(softmax(-2 * np.minimum(risks - risks.min(), 50 * error) / error))


@cache
def _neighbours(count: int) -> Floats:
    """Weights on the next position, on the one before, fading ahead, fading behind, and on all ahead."""
    ahead = np.arange(count) - np.arange(count)[:, None]
    fading = np.where(ahead > 0, 0.3 * 0.75 ** np.abs(ahead), 0)
    return np.stack([ahead == 1, ahead == -1, fading, fading.T, (ahead > 0) / count], axis=1)


def contexts(focus: Floats) -> Floats:
    """For a batch of structures, the matrices that gather what each position sees of the others."""
    batch, count = focus.shape
    gather = np.empty((batch, count, CONTEXTS, count), focus.dtype)
    gather[:, :, :-1], gather[:, :, -1] = _neighbours(count), focus[:, None]
    return gather.reshape(batch, -1, count)


def forward(weights: Weights, features: Floats, gather: Floats, log_guess: Floats) -> tuple[Floats, Floats]:
    """From batch × positions × features: the log-odds of being best, and the logarithm of the regret.

    Both are corrections to a first guess at the regret. The weights may be those of several networks, if the
    batch is of one structure. Training differentiates this very function,
    so it keeps to operators and array methods.
    """

    def layer(name: str, values: Floats) -> Floats:
        sums: Floats = values @ weights[f"{name}.weight"] + weights[f"{name}.bias"][..., None, :]
        return sums

    def rectified(values: Floats) -> Floats:
        return values * (values > 0)

    batch, count, _ = features.shape
    state = rectified(layer("input", features.reshape(batch * count, -1)))
    for block in range(BLOCKS):
        messages = layer(f"message{block}", state)
        heard = (gather @ messages.reshape(-1, count, messages.shape[-1])).reshape(*state.shape[:-1], -1)
        hidden = rectified(layer(f"own{block}", state) + heard @ weights[f"others{block}.weight"])
        state = state + layer(f"update{block}", hidden)
    own, step, factor = (layer(name, state).reshape(-1, count) for name in ("odds", "odds_step", "regret"))
    # Risks are sums of steps, so evidence about one step moves the odds of all positions beyond it.
    return own + step.cumsum(axis=1) - log_guess, log_guess + factor
