"""The evidence as numbers without units, one row for each position.

Risks are counted in quanta of σ²/n: what one needless coefficient costs a fit to n rows.
"""

from dataclasses import dataclass

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.calibration.evidence import Evidence
from srm_gui.learning.sample import decide

WILD = 1e6  # an error of this many noise deviations is as bad as any larger
MANY_ROWS = 5_000  # beyond this, rows matter only through the quantum
FAR = 10.0  # the limit of a squashed feature: 11,000 quanta or standard errors


@dataclass(frozen=True, eq=False)
class Description:
    features: Floats  # positions × features
    focus: Floats  # weights that favour the plausible positions; they sum to 1
    gap: Floats  # a first guess at ln(true risk / best true risk), above zero


def squash(values: Floats) -> Floats:
    """Even near zero and logarithmic beyond."""
    return np.asarray(np.arcsinh(values).clip(-FAR, FAR))


def softmax(scores: Floats) -> Floats:
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def steps(values: Floats) -> Floats:
    """Each position less the one before, along the first axis."""
    change = np.zeros(values.shape)
    np.subtract(values[1:], values[:-1], out=change[1:])
    return change


def describe(evidence: Evidence, positions: Indices) -> Description:
    view = _View(evidence, positions)
    columns = [*view.curves(), *view.pairs(), *view.moves(), *view.shapes()]
    whole = view.whole()
    features = np.vstack([squash(np.array(columns)), np.repeat(np.array(whole)[:, None], len(positions), 1)])
    risk = view.cv_risk + 1 / view.rows
    return Description(features.T, view.focus, np.log(risk / risk.min()) + 2 / view.rows)


def _dot(a: Floats, b: Floats) -> Floats:
    """The mean over the rows, for each position, of the product of two outputs."""
    return np.asarray(np.einsum("kic,kic->k", a, b) / a.shape[1])


def _rowwise(a: Floats, b: Floats) -> Floats:
    return np.asarray(np.einsum("kic,kic->ki", a, b))


def _spread(values: Floats) -> Floats:
    """The standard deviation over the rows, kept off zero."""
    centred = values - values.mean(axis=1, keepdims=True)
    return np.asarray(np.sqrt(np.einsum("ki,ki->k", centred, centred) / values.shape[1] + 1e-10))


class _View:
    """The walk at some positions, in units of the noise. Errors are positions × rows × outputs."""

    def __init__(self, evidence: Evidence, positions: Indices) -> None:
        walk, probe, sample = evidence.walk, evidence.walk.probe, evidence.sample
        self.evidence, self.classifies = evidence, bool(sample.classes)
        floor = 0.5 / sample.rows if sample.classes else evidence.rounding + 1e-300
        noise = walk.held_out_squares[positions].min() + floor
        y = sample.y[probe.rows]
        targets = np.eye(sample.classes)[y] if sample.classes else y[:, None]

        def errors(outputs: Floats) -> Floats:
            found = np.subtract(outputs.transpose(1, 0, 2)[positions], targets, order="C")
            return np.asarray(found.clip(-WILD * noise**0.5, WILD * noise**0.5) / noise**0.5)

        def scaled(risks: Floats, unit: float) -> Floats:
            return np.asarray(np.minimum(risks[positions], WILD**2 * unit) / unit)

        self.tested = np.flatnonzero(~np.isnan(probe.held_out[:, 0, 0]))
        self.fitted, self.held_out = errors(probe.fitted), errors(probe.held_out[:]).take(self.tested, axis=1)
        if len(self.tested) < 2:  # the fitted errors at least give the scale
            self.tested, self.held_out = np.arange(len(y)), self.fitted
        self.fitted_risk, self.risk = scaled(walk.fitted_squares, noise), scaled(walk.held_out_squares, noise)
        self.squares = _rowwise(self.held_out, self.held_out)
        cv_risk = walk.fold_risks.mean(axis=0)
        unit = cv_risk[positions].min() + floor
        self.cv_risk, self.empirical_risk = scaled(cv_risk, unit), scaled(walk.empirical_risk, unit)
        self.rows = evidence.effective_rows(probe.rows[self.tested], steps(self.squares).T)
        self.train_share, self.test_share = evidence.shares
        self.dimension = walk.path.dimension[positions]
        self.explained = float(np.log(max(np.var(targets, axis=0).sum() / noise, 0.1)))
        self.unit = float(unit) if sample.classes else 0.0

        # A second opinion on the risk: leaving one row out, for least squares; else the first again.
        self.leverage, self.second, self.second_risk = None, self.held_out, self.risk
        self.second_rows = self.tested
        if probe.leverage is not None and probe.residuals is not None and evidence.units is None:
            self.leverage = probe.leverage.T[positions].clip(0, 1 - 1e-6)
            left_out = y - probe.residuals.T[positions] / (1 - self.leverage)
            left_out = left_out if evidence.clip is None else left_out.clip(*evidence.clip)
            self.second = ((left_out - y).clip(-WILD * noise**0.5, WILD * noise**0.5) / noise**0.5)[:, :, None]
            self.second[self.leverage > 1 - 2e-6] = 2.0  # such a row is fitted exactly, whatever it holds
            self.second_risk, self.second_rows = _dot(self.second, self.second), np.arange(len(y))
        self.losses = _rowwise(self.second, self.second)
        blend = self.rows * np.log((self.risk + self.second_risk) / 2 + 1e-3)
        self.focus = softmax(-blend / 4)
        self.sharp = softmax(-blend - np.log(self.rows) * 0.5 * np.log1p(self.dimension))
        if sample.classes:
            self.decisions = decide(probe.fitted[:, positions]).T
            self.mistakes = 1.0 * (y[self.tested] != decide(probe.held_out[self.tested][:, positions]).T)
            self.scale = noise**0.5

    def blend(self, weights: Floats, values: Floats) -> Floats:
        return np.asarray(np.dot(weights, values.reshape(len(values), -1)).reshape(values.shape[1:]))

    def curves(self) -> list[Floats]:
        """Estimates of the risk: for each, its height above its least, and its steps."""
        n, h = self.rows, self.dimension
        fitted = self.fitted_risk + 1e-6
        variance = max(self.focus @ (self.fitted_risk + self.second_risk) / 2, 0.05)
        gap = self.held_out - self.fitted.take(self.tested, axis=1)
        self.instability = _rowwise(gap, gap)
        robust = np.log1p(self.losses / 2).mean(axis=1) * 3
        curves = [
            n * np.log(self.risk + 1e-3),
            n * np.log(self.second_risk + 1e-3),
            n * np.log(self.cv_risk + 2 / n),
            n * self.fitted_risk / variance + 2 * h,
            n * self.fitted_risk / variance + np.log(n) * h,
            n * np.log(fitted / np.maximum(1 - h / n, 0.02) ** 2),
            n * (self.fitted_risk + self.risk) / 2,
            min(n, len(self.second_rows)) * robust,
        ]
        self.offsets = []
        for weights in (self.focus, self.sharp):
            truth = self.blend(weights, self.fitted)
            off, second_off = self.fitted - truth, self.second - truth[self.second_rows]
            self.offsets.append(off)
            curves += [n * _dot(off, off), n * _dot(second_off, second_off)]
        off = self.held_out - truth[self.tested]
        curves.append(n * _dot(off, off))
        curves.append(n * self.expected_mistakes() if self.classifies else n * self.inflation() * fitted)
        table = np.array(curves).T / 2
        return [*(table - table.min(axis=0)).T, *steps(table).T]

    def inflation(self) -> Floats:
        """By how much the risk exceeds the fitted one, were the noise even."""
        if self.leverage is None:
            return np.asarray(1 + 2 * self.dimension / self.rows)
        return np.asarray((1 / (1 - self.leverage)).mean(axis=1) / (1 - self.leverage.mean(axis=1)))

    def expected_mistakes(self) -> Floats:
        """The 0/1 risk of each position's decisions, if the averaged model held the true chances."""
        probe = self.evidence.walk.probe
        chances = self.blend(self.focus, self.fitted) * self.scale
        chances += np.eye(chances.shape[1])[self.evidence.sample.y[probe.rows]]
        return np.asarray((1 - chances[np.arange(len(chances)), self.decisions].mean(axis=1)) / self.unit)

    def pairs(self) -> list[Floats]:
        """Paired differences of the losses, over their standard errors."""
        columns = []
        first = (self.cv_risk, self.mistakes / self.unit) if self.classifies else (self.risk, self.squares)
        for risk, losses in (first, (self.second_risk, self.losses)):
            for difference, rowwise in (
                (risk - self.focus @ risk, losses - self.focus @ losses),
                (steps(risk), steps(losses)),
            ):
                error = _spread(rowwise) * self.rows**0.5 + 0.01
                columns += [self.rows * difference / error, error]
        return columns

    def moves(self) -> list[Floats]:
        """What each step does to the fit: how far it moves it, and whether noise alone would have."""
        n, move, terms = self.rows, steps(self.fitted), np.abs(steps(self.dimension))
        lengths = _rowwise(move, move)
        length, gain = n * lengths.mean(axis=1), -n * steps(self.fitted_risk)
        tiny = length / n + 1e-6 / n
        # The noise where the step acts, which uneven noise makes differ from its mean.
        local = np.einsum("ki,ki->k", lengths[:, self.second_rows], np.minimum(self.losses, 100))
        local = (local / len(self.second_rows) + 1e-6 / n) / tiny
        near = lengths @ _rowwise(*[self.blend(self.focus, self.fitted)[None]] * 2)[0] / lengths.shape[1] / tiny
        chance = np.maximum(terms, 0.05)
        agreement = _dot(steps(self.held_out), move.take(self.tested, axis=1)) / tiny
        flips = (steps(self.decisions) != 0).mean(axis=1) if self.classifies else 0 * length
        return [
            length,
            gain,
            terms,
            gain / chance,
            (gain - terms) / np.sqrt(2 * chance),
            gain / chance / (near + 0.02),
            np.log(local + 0.02),
            np.log(near + 0.02),
            np.log(np.einsum("ki,ki->k", lengths, lengths) / lengths.shape[1] / tiny**2 + 1) - 1,
            2 * _dot(move[:], np.roll(move, 1, axis=0)) / np.sqrt(tiny * np.roll(tiny, 1)),
            2 * agreement,
            n * flips,
        ]

    def shapes(self) -> list[Floats]:
        """Each position by itself: its size, its optimism, and how much hangs on a few rows."""
        n, h = self.rows, self.dimension
        instability = self.instability.mean(axis=1) + 1e-3 / n
        place = np.arange(len(h))
        columns = [
            h / 4,
            4 * h / n,
            np.log(self.fitted_risk + 0.01),
            np.log(self.empirical_risk + 0.01),
            n * (self.risk - self.fitted_risk) / (2 * h + 1),
            np.log(n * instability / (h + 1)) / 2,
            steps(np.log(instability)) * 2,
            2 * self.instability.max(axis=1) / (instability * len(self.tested)),
            4 * self.losses.max(axis=1) / (self.losses.sum(axis=1) + 1e-3),
            3 * self.focus,
            3 * self.sharp,
            2 * np.cumsum(self.focus) - 1,
            place - self.focus @ place,
            2 / (1 + place),
            2 / (1 + place[::-1]),
        ]
        if self.leverage is None:
            return columns + [0 * h] * 5
        odds = self.leverage / (1 - self.leverage)
        variance = odds.mean(axis=1) + 1e-9
        return [
            *columns,
            odds.max(axis=1),
            np.log(n * variance / h) * 2,
            n * steps(variance),
            steps(np.log(variance)) * 4,
            (odds**2).mean(axis=1) * n / h,
        ]

    def whole(self) -> list[float]:
        """What all positions share."""
        squares = self.focus @ np.minimum(self.losses, 1e3) + 1e-6
        units = self.evidence.units
        return [
            np.log(min(self.rows, MANY_ROWS) / 150),
            np.log(len(self.risk) / 12),
            float(self.classifies),
            float(self.leverage is not None),
            float(self.evidence.order is not None),
            0.0 if units is None else min(np.log(self.rows / (units.max() + 1)), 4.0),
            4 * (1 - self.train_share),
            2 * (1 - self.test_share),
            min(self.explained, 8.0) / 2,
            np.log((squares**2).mean() / squares.mean() ** 2 / 3),
            2 * np.log(np.sqrt(squares).mean() ** 2 / squares.mean()) + 1,
            4 * self.unit,
        ]
