"""How a classifier is judged: its confusions, its ranking of the rows, and whether its probabilities come true."""

from dataclasses import dataclass

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.sample import decide
from srm_gui.study.diagnostics.scored import Scored


def decisions(scored: Scored, threshold: float = 0.5) -> Indices:
    return decide(scored.outputs, threshold)


def confusion(scored: Scored, threshold: float = 0.5) -> Indices:
    """Counts of rows, observed × predicted. A class that the model never saw has no row."""
    classes, known = scored.outputs.shape[1], scored.observed >= 0
    pairs = scored.observed[known] * classes + decisions(scored, threshold)[known]
    return np.bincount(pairs, minlength=classes**2).reshape(classes, classes)


@dataclass(frozen=True, eq=False)
class Ranking:
    """One class against the rest, as the threshold falls from above every probability to the least of them."""

    true_positives: Floats
    false_positives: Floats

    @classmethod
    def of(cls, scored: Scored, positive: int) -> Ranking | None:
        """`None` unless the rows hold both that class and another."""
        chances, hit = np.round(scored.outputs[:, positive], 12), scored.observed == positive
        if hit.all() or not hit.any():
            return None
        place = np.unique(-chances, return_inverse=True)[1]
        sums = (np.append(0, np.cumsum(np.bincount(place, scored.weights * own))) for own in (hit, ~hit))
        return cls(*sums)

    @property
    def sensitivity(self) -> Floats:
        return np.asarray(self.true_positives / self.true_positives[-1])

    @property
    def false_alarms(self) -> Floats:
        """1 − specificity."""
        return np.asarray(self.false_positives / self.false_positives[-1])

    @property
    def precision(self) -> Floats:
        """The first, where nothing is predicted yet, repeats the second."""
        found = self.true_positives[1:] / (self.true_positives + self.false_positives)[1:]
        return np.append(found[0], found)

    @property
    def auc(self) -> float:
        return float(np.trapezoid(self.sensitivity, self.false_alarms))

    @property
    def average_precision(self) -> float:
        return float(np.diff(self.sensitivity) @ self.precision[1:])


def rankings(scored: Scored, positive: int = 1) -> dict[int, Ranking]:
    """Of the `positive` one of two classes, or of each of more."""
    classes = scored.outputs.shape[1]
    found = {own: Ranking.of(scored, own) for own in ([positive] if classes == 2 else range(classes))}
    return {own: ranking for own, ranking in found.items() if ranking}


def outcomes(scored: Scored, cutoff: float, positive: int) -> tuple[int, int, int, int]:
    """For two classes: the true negatives, false positives, false negatives and true positives."""
    counts = confusion(scored, cutoff)
    right, false, missed, hit = (counts if positive else counts[::-1, ::-1]).ravel().tolist()
    return right, false, missed, hit


def auc(scored: Scored) -> float | None:
    """With more than two classes, the mean over them of each against the rest."""
    areas = [ranking.auc for ranking in rankings(scored).values()]
    return float(np.mean(areas)) if areas else None


def reliability(scored: Scored, positive: int = 1) -> tuple[Floats, Floats, Floats]:
    """For bands of stated probability that hold like numbers of rows: its mean, the frequency, and the count."""
    classes = np.arange(scored.outputs.shape[1])
    classes = classes[[positive]] if len(classes) == 2 else classes
    stated, happened = scored.outputs[:, classes].ravel(), (scored.observed[:, None] == classes).ravel()
    bands = int(np.clip(min(happened.sum(), (~happened).sum()) // 8, 3, 10))
    edges = np.unique(np.quantile(stated, np.arange(1, bands) / bands))
    band = np.unique(np.searchsorted(edges, stated), return_inverse=True)[1]
    weights = np.repeat(scored.weights, len(classes))
    total = np.bincount(band, weights)
    return (
        np.bincount(band, weights * stated) / total,
        np.bincount(band, weights * happened) / total,
        np.bincount(band),
    )
