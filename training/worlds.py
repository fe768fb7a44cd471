"""Random populations to learn from. Each turns independent normals into inputs and a signal."""

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import expit, ndtr, softmax

LATENT = 8  # normals that a world may use beyond one for each input


def pick(rng, **weights):
    shares = np.array(list(weights.values()), float)
    return list(weights)[rng.choice(len(shares), p=shares / shares.sum())]


def between(rng, low, high):
    """Evenly spread on a logarithmic scale."""
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def standard(values):
    centred = values - values.mean(axis=0)
    return centred / np.maximum(centred.std(axis=0), 1e-12)


def marginal(rng, z):
    """A column as tables have them."""
    match pick(rng, normal=3, even=2, skewed=4, heavy=1, levels=2, flag=1.5, zeros=1, stray=0.7):
        case "even":
            return ndtr(z)
        case "skewed":
            return np.exp(rng.uniform(0.15, 0.9) * z)
        case "heavy":
            return np.sinh(rng.uniform(0.5, 1.1) * z)
        case "levels":
            return np.floor(ndtr(z) * rng.integers(3, 13)) ** rng.choice([1, 1, 2])
        case "flag":
            return 1.0 * (z > rng.uniform(0, 1.6))
        case "zeros":
            return np.maximum(z - rng.uniform(-0.7, 0.7), 0)
        case "stray":
            return z + (z > rng.uniform(2, 3)) * rng.uniform(2, 8)
    return z


def shape(rng, u):
    """A random function on [0, 1], with variance 1."""
    match pick(rng, series=4, waves=2, peaks=2, jumps=1, kinks=1, powers=2, bend=3):
        case "series":
            j = np.arange(1, 25)
            sizes = j ** -rng.uniform(0.7, 3) if rng.random() < 0.6 else np.exp(-j / between(rng, 0.7, 6))
            grid = np.linspace(0, 1, 400)
            angles = np.outer(grid, j) * rng.uniform(2, 5) + rng.uniform(0, 7, len(j))
            values = np.interp(u, grid, np.cos(angles) @ (sizes * rng.normal(size=len(j))))
        case "waves":
            phase = rng.choice([0, np.pi / 2, rng.uniform(0, 7)])
            values = np.sin(between(rng, 2, 25) * (u - 0.5) + phase) * np.exp(-rng.choice([0, 0, 3]) * u)
        case "peaks":
            centres = rng.random(rng.integers(1, 4)) if rng.random() < 0.7 else np.array([0.5])
            squares = ((u[:, None] - centres) / between(rng, 0.04, 0.3)) ** 2
            values = (np.exp(-squares) if rng.random() < 0.6 else 1 / (1 + squares)) @ rng.normal(
                size=len(centres)
            )
        case "jumps":
            places = rng.uniform(0.1, 0.9, rng.integers(1, 4))
            values = (u[:, None] > places) @ rng.normal(size=len(places)) + rng.choice([0, 1]) * u
        case "kinks":
            places = rng.uniform(0.1, 0.9, rng.integers(1, 4))
            values = np.abs(u[:, None] - places) @ rng.normal(size=len(places))
        case "powers":
            weights = rng.normal(size=rng.integers(2, 8))
            weights[:-1] *= rng.random(len(weights) - 1) < 0.7
            values = np.polynomial.legendre.legval(2 * u - 1, weights)
        case _:
            values = bend(rng, u)
    return standard(values)


def bend(rng, u):
    """A gentle function on [0, 1], such as most measured relations are."""
    match pick(rng, growth=1, saturation=1, threshold=1, hump=1):
        case "growth":
            values = np.exp(rng.uniform(-7, 7) * u)
        case "saturation":
            values = np.log(u + between(rng, 0.005, 0.5))
        case "threshold":
            values = expit((u - rng.uniform(0.2, 0.8)) * between(rng, 4, 30))
        case _:
            values = -(np.abs(u - rng.uniform(0.3, 0.9)) ** rng.uniform(1, 2.5))
    return standard(values)


def unit(values):
    return (values - values.min(axis=0)) / np.maximum(np.ptp(values, axis=0), 1e-12)


def effects(rng, count):
    """Coefficients, from well ordered to in no order at all."""
    j = np.arange(1, count + 1)
    match pick(rng, power=4, fading=2, leading=3, scattered=1, dense=1):
        case "power":
            sizes = j ** -rng.uniform(0.4, 2)
        case "fading":
            sizes = np.exp(-j / (count * between(rng, 0.05, 0.6)))
        case "leading":
            sizes = 1.0 * (j <= between(rng, 1, count + 1))
        case "scattered":
            sizes = 1.0 * (rng.permutation(j) <= between(rng, 1, count / 2 + 1))
        case _:
            sizes = np.ones(count)
    signs = rng.choice([-1, 1], count) if rng.random() < 0.7 else 1
    return sizes * (rng.normal(size=count) if rng.random() < 0.5 else signs)


def correlated(rng, z, strength):
    count, factors = z.shape[1] - LATENT, rng.integers(1, LATENT + 1)
    loadings = rng.normal(size=(factors, count)) * strength * np.exp(rng.normal(0, 0.6, count)) / factors**0.5
    return (z[:, :count] + z[:, count : count + factors] @ loadings) / np.sqrt(1 + (loadings**2).sum(axis=0))


def confined(rng, z, bounded):
    """Without long tails if `bounded`, as a quantity with natural limits is."""
    if not bounded:
        return z
    limit = rng.uniform(1, 2.5, z.shape[1:])
    return limit * np.tanh(1.2 * z / limit)


def curve(rng, z, bounded):
    x = ndtr(z[:, 0]) if rng.random() < 0.55 else marginal(rng, confined(rng, z[:, 0], bounded))
    if len(np.unique(x)) < 6:
        x = np.round(z[:, 0].clip(-1.8, 2.6) * rng.uniform(3, 15))
    return x[:, None], shape(rng, unit(x))


def surface(rng, z, bounded):
    count = z.shape[1] - LATENT
    x = ndtr(z[:, :count] if rng.random() < 0.7 or bounded else correlated(rng, z, 0.8))
    match pick(rng, hills=3, ridges=2, product=1):
        case "hills":
            centres = rng.random((int(between(rng, 2, 120)), count))
            widths = rng.uniform(0.2, 1, len(centres)) * between(rng, 0.08, 0.5) * np.sqrt(count / 2)
            squares = (x**2).sum(axis=1)[:, None] - 2 * x @ centres.T + (centres**2).sum(axis=1)
            signal = np.exp(np.maximum(-squares / (2 * widths**2), -50)) @ rng.normal(size=len(centres))
        case "ridges":
            axes = np.eye(count) if rng.random() < 0.5 else rng.normal(size=(count, count))
            signal = sum(rng.normal() * shape(rng, unit(x @ axis)) for axis in axes)
        case _:
            signal = (shape(rng, x[:, 0]) + rng.normal()) * (bend(rng, x[:, 1]) + rng.normal())
    signal = standard(signal)
    return x, standard(np.clip(signal, -1.2, 1.2)) if rng.random() < 0.2 else signal


def waves(rng, z, bounded):
    """Inputs spread evenly, or nearly so, and a signal that turns several times along some of them."""
    x = ndtr(z[:, : z.shape[1] - LATENT] * (1 if bounded else rng.uniform(0.7, 1.2)))
    signal = np.zeros(len(x))
    for u, size in zip(x.T, rng.permutation(effects(rng, x.shape[1])), strict=True):
        wave = np.sin(between(rng, 4, 22) * (u - 0.5) + rng.choice([0, np.pi / 2, rng.uniform(0, 7)]))
        signal += size * (
            standard(wave) + rng.choice([0, 0.5]) * bend(rng, u) if rng.random() < 0.6 else shape(rng, u)
        )
    return x, standard(signal)


def plane(rng, z, bounded):
    x = confined(rng, correlated(rng, z, rng.choice([0, between(rng, 0.2, 3)])), bounded)
    return x, standard(x @ effects(rng, x.shape[1]))


def table(rng, z, bounded):
    """Skewed, discrete and correlated columns, with a truth that no family holds."""
    latent = confined(rng, correlated(rng, z, between(rng, 0.3, 2.5)), bounded)
    x = standard(np.column_stack([marginal(rng, column) for column in latent.T]))
    count = x.shape[1]
    if count > 3 and rng.random() < 0.3:  # one column is nearly a sum of others
        x[:, rng.integers(count)] = standard(x @ rng.normal(size=count)) + between(rng, 0.03, 0.5) * z[:, -1]
    weights, curved = effects(rng, count), between(rng, 0.1, 1.5)
    if rng.random() < 0.6:
        weights += rng.normal(size=count) * np.abs(weights).max() * between(rng, 0.03, 0.4)
    source = x if rng.random() < 0.5 else latent
    signal = source @ weights
    for column in np.argsort(-np.abs(weights))[:8]:
        signal += curved * rng.normal() * weights[column] * bend(rng, unit(x[:, column]))
    signal = standard(signal)
    for _ in range(rng.integers(0, 5)):
        a, b = rng.integers(min(count, 8), size=2)
        signal += 0.3 * curved * rng.normal() * np.tanh(latent[:, a]) * latent[:, b]
    if rng.random() < 0.25:
        signal = np.exp(rng.uniform(0.2, 0.7) * np.clip(standard(signal), -4, 4))
    signal = standard(signal)
    if rng.random() < 0.35:  # the analyst lists the likeliest inputs first
        x = x[:, np.argsort(-np.abs(signal @ x) * np.exp(rng.normal(0, 0.4, count)))]
    return x, signal


def categories(rng, z, signal):
    """A few columns of levels, some of them rare, and the signal with their effects."""
    columns = []
    for latent in z[:, -2 - rng.integers(1, 5) : -2].T:
        shares = rng.dirichlet(np.full(int(between(rng, 2, 16)), rng.choice([0.7, 5])))
        codes = np.searchsorted(shares.cumsum()[:-1], ndtr(latent))
        signal = signal + between(rng, 0.03, 1) * rng.normal(size=len(shares))[codes]
        columns.append(codes)
    return np.column_stack(columns), standard(signal)


def clouds(rng, z, classes):
    """Inputs, classes and their true chances, where each class is a few clouds that may barely touch."""
    count, owners = z.shape[1] - LATENT - 1, np.arange(classes * rng.choice([1, 1, 2, 4])) % classes
    shares = rng.dirichlet(np.full(len(owners), rng.choice([3, 30])))
    centres = rng.normal(size=(len(owners), count)) * effects(rng, count)
    centres *= between(rng, 1.5, 10) / np.sqrt(2 * centres.var(axis=0, ddof=1).sum())
    widths = np.exp(rng.normal(0, rng.choice([0, 0.15, 0.4]), len(owners)))
    cloud = np.searchsorted(shares.cumsum()[:-1], ndtr(z[:, -1]))
    x = centres[cloud] + widths[cloud, None] * z[:, :count]
    odds = np.log(shares) - count * np.log(widths) - cdist(x, centres, "sqeuclidean") / (2 * widths**2)
    chances = softmax(odds, axis=1) @ np.eye(classes)[owners]
    if rng.random() < 0.6:
        x = standard(x)
        x = standard(
            x + between(rng, 0.3, 3) * x @ rng.normal(size=(count, 3)) @ rng.normal(size=(3, count)) / count**0.5
        )
    if rng.random() < 0.5:
        x = np.column_stack([marginal(rng, column) for column in standard(x).T])
    return x, owners[cloud], chances


def noise(rng, z, x, signal, plain):
    """Errors of mean 0 and variance 1 from the normals `z`, and a factor for each, whose mean square is 1."""
    factors = np.ones(len(z))
    if rng.random() < plain:
        return z, factors
    match pick(rng, normal=3, heavy=3, skewed=2, strays=1, bounded=0.5):
        case "heavy":
            freedom = rng.uniform(2.5, 8)
            z = z / np.sqrt(rng.chisquare(freedom, len(z)) / freedom)
        case "skewed":
            z = np.exp(rng.uniform(0.2, 0.9) * z)
        case "strays":
            z = z + (rng.random(len(z)) < between(rng, 0.005, 0.06)) * rng.normal(rng.choice([0, 5]), 4, len(z))
        case "bounded":
            z = ndtr(z)
    if rng.random() < 0.55:
        driver = np.tanh(standard(signal if rng.random() < 0.6 else x[:, 0]) / 1.5)
        factors = np.exp(rng.uniform(-0.7, 1.6) * driver)
    return standard(z), factors / np.sqrt(np.mean(factors**2))
