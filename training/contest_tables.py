"""Random tables of the kind that analysts bring, for learning how the families fare on them."""

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr, softmax

NEW_ROWS = 2_000


def log_uniform(rng, low, high):
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def standard(values):
    return (values - values.mean()) / (values.std() or 1)


def measured(rng, z):
    """A column as it is recorded, and the quantity that acts on the target."""
    match rng.choice(
        ["normal", "even", "skewed", "count", "flag", "category"], p=[0.27, 0.13, 0.15, 0.13, 0.2, 0.12]
    ):
        case "normal":
            return z, z
        case "even":
            return ndtr(z), standard(ndtr(z))
        case "skewed":
            values = np.exp(rng.uniform(0.3, 1.2) * z)
            return values, standard(values ** rng.uniform(0.05, 1))
        case "count":
            values = np.floor(np.exp(rng.uniform(0.4, 0.9) * z + rng.uniform(-0.5, 1.5)))
            return values, standard(np.sqrt(values))
        case "flag":
            flags = z > rng.normal(0, 0.7)
            return np.where(flags, "yes", "no"), standard(1.0 * flags)
    levels = np.searchsorted(np.sort(rng.normal(0, 0.8, rng.integers(2, 8))), z)
    effects = np.arange(8) * rng.uniform(0, 1) + rng.normal(size=8)
    return np.array(list("abcdefgh"))[levels], standard(effects[levels])


def bent(rng, u):
    """One quantity's effect: saturating, with a threshold, humped, or growing."""
    shifted = u - rng.normal(0, 0.6)
    shapes = (
        np.tanh(shifted),
        expit(log_uniform(rng, 2, 30) * shifted),
        np.exp(-(shifted**2)),
        np.logaddexp(0, 3 * shifted),
    )
    return standard(shapes[rng.integers(len(shapes))])


def signal(rng, causes):
    """Main effects, more or less bent; interactions; and often a bend of the whole."""
    count = causes.shape[1]
    sizes = rng.permutation(np.arange(1, count + 1) ** -rng.uniform(0.3, 1.8))
    weights, curved, joint = (
        sizes * rng.choice([-1, 1], count),
        log_uniform(rng, 0.1, 2),
        log_uniform(rng, 0.1, 1.5),
    )
    total = standard(
        sum(w * (u + curved * rng.normal() * bent(rng, u)) for w, u in zip(weights, causes.T, strict=True))
    )
    parts = [bent(rng, standard(causes @ (sizes * rng.normal(size=count)))) for _ in range(rng.integers(1, 4))]
    for _ in range(rng.integers(3)):
        one, other = rng.choice(count, 2, replace=False, p=sizes / sizes.sum())
        parts.append(bent(rng, causes[:, one]) * np.tanh(causes[:, other]))
    total = standard(total + joint * standard(sum(rng.normal() * part for part in parts)))
    return standard(np.exp(rng.uniform(0.1, 0.6) * total.clip(-4, 4))) if rng.random() < 0.4 else total


def numbers(rng, truth):
    noise = rng.standard_normal(len(truth))
    match rng.choice(["normal", "heavy", "skewed"], p=[0.5, 0.2, 0.3]):
        case "heavy":
            noise = rng.standard_t(rng.uniform(3, 8), len(truth))
        case "skewed":
            noise = np.exp(rng.uniform(0.2, 0.9) * noise)
    noise = standard(noise) * np.exp(rng.choice([0, rng.uniform(0, 1)]) * np.tanh(truth))
    return truth + log_uniform(rng, 0.15, 2.5) * standard(noise)


def labels(rng, causes):
    scores = [np.zeros(len(causes)), *(signal(rng, causes) for _ in range(rng.choice([1, 1, 1, 1, 2, 3])))]
    logits = np.column_stack(scores) * log_uniform(rng, 0.6, 5) + rng.normal(0, 1, len(scores))
    return np.array(list("pqrs"))[
        (rng.random((len(causes), 1)) > softmax(logits, axis=1).cumsum(axis=1)[:, :-1]).sum(axis=1)
    ]


def draw(rng):
    """A table with the target `y`, and new rows of the same kind."""
    rows, inputs = int(log_uniform(rng, 40, 700)), int(log_uniform(rng, 2, 24))
    factors = rng.standard_normal((rows + NEW_ROWS, 3)) @ rng.normal(0, log_uniform(rng, 0.1, 1.2), (3, inputs))
    latent = factors + rng.standard_normal(factors.shape)
    columns, causes = zip(*(measured(rng, standard(z)) for z in latent.T), strict=True)
    causes = np.column_stack(causes)
    y = labels(rng, causes) if rng.random() < 0.33 else numbers(rng, signal(rng, causes))
    table = pd.DataFrame({f"input {at + 1}": column for at, column in enumerate(columns)}).assign(y=y)
    return table[:rows], table[rows:]
