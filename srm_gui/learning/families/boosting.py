"""Gradient boosting: LightGBM grows the trees once, and each position sums the first of them."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import scipy
lazy import lightgbm

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.family import ALL, Family, FoldFitter, ModelPath, by_ratios
from srm_gui.learning.sample import Sample
from srm_gui.learning.splits import Splits
from srm_gui.learning.thinning import thinned, thinning_notes
from srm_gui.stored import stored
from srm_gui.work import check_cancelled

RATE = 0.1  # the share of each tree that is added
BINS = 255
MOST_ROWS = 150_000


@stored("boosted-trees")
@dataclass(frozen=True, eq=False)
class BoostedTrees(ModelPath):
    """Split j of a tree takes the rows of leaf `parent[j]` that lie above its cut into the new leaf j + 1."""

    edges: Floats  # columns × cuts, rising, and filled up with ∞; a value's bin is the count of those below it
    parent: Indices  # splits × trees
    column: Indices
    cut: Indices  # the highest bin that stays
    values: Floats  # trees × leaves; with several classes, the trees take them in turn
    start: Floats  # before any tree: the mean, the log-odds of two classes, or the log of each class's share
    ends: Indices  # how many trees each position sums
    classes: int
    dimension: Floats

    @property
    def width(self) -> int:
        return len(self.values) + len(self.ends) * len(self.start)

    def outputs(self, x: Floats, positions: slice = ALL) -> Floats:
        ends = self.ends[positions]
        terms = self._leaf_values(x, int(ends.max())).reshape(-1, len(self.start), len(x))
        steps = [terms[first:last].sum(axis=0) for first, last in pairwise([0, *ends // len(self.start)])]
        scores = np.cumsum(steps, axis=0).transpose(2, 0, 1) + self.start
        if self.classes == 2:
            return np.asarray(scipy.special.expit(scores * [-1, 1]))
        return np.asarray(scipy.special.softmax(scores, axis=2) if self.classes else scores)

    def _leaf_values(self, x: Floats, trees: int) -> Floats:
        """Trees × rows. All trees take each step together, in bytes, which is quicker than walking down them."""
        bins, leaf = _bins(x, self.edges), np.zeros((trees, len(x)), np.uint8)
        parents, cuts = (part[:, :trees, None].astype(np.uint8) for part in (self.parent, self.cut))
        for split, columns in enumerate(self.column[:, :trees]):
            moves = (bins[columns] > cuts[split]) & (leaf == parents[split])
            np.maximum(leaf, moves.view(np.uint8) * np.uint8(split + 1), out=leaf)
        return np.asarray(self.values.take(leaf + self.values.shape[1] * np.arange(trees)[:, None]))


def _edges(x: Floats) -> Floats:
    """Cuts between neighbouring values, at about equal counts. LightGBM sees only the bins, so never the units."""
    bins = BINS if len(x) > 3_000 or x.shape[1] <= 3 else BINS // 4  # on few rows, the search of them is the cost
    edges = np.full((x.shape[1], min(bins, len(x)) - 1), np.inf)
    for own, unsorted in zip(edges, x.T, strict=True):
        check_cancelled()
        values = np.sort(unsorted)
        gaps = np.flatnonzero(np.diff(values))
        if len(gaps) >= bins:
            wanted = np.arange(1, bins) * len(values) // bins
            gaps = gaps[np.unique(np.minimum(np.searchsorted(gaps, wanted), len(gaps) - 1))]
        # Just past the middle, so that rounding cannot move a new value that lies at the middle itself.
        own[: len(gaps)] = values[gaps] + 0.500123 * (values[gaps + 1] - values[gaps])
    return edges


def _bins(x: Floats, edges: Floats) -> Indices:
    """Columns × rows."""
    bins = np.empty(x.T.shape, np.uint8)
    for own, cuts, values in zip(bins, edges, x.T, strict=True):
        check_cancelled()
        own[:] = cuts.searchsorted(values)
    return bins


def _parameters(sample: Sample) -> dict[str, Any]:
    rows, columns = sample.x.shape
    return {
        "objective": {0: "regression", 2: "binary"}.get(sample.classes, "multiclass"),
        "num_class": sample.classes if sample.classes > 2 else 1,
        "learning_rate": RATE,
        "num_leaves": int(np.clip(rows**0.5 / 3, 6, 31)),
        "min_data_in_leaf": int(np.clip(rows**0.5 / 8, 3, 20)),
        "lambda_l2": 5,
        "feature_fraction": min(1, max(0.6, 4 / columns), 4 / columns**0.5),
        # A label says so little that the best cut among few rows is mostly luck; a random one does better.
        "extra_trees": bool(sample.classes) and rows < 3_000,
        "max_bin": BINS + 1,
        "min_data_in_bin": 1,
        "feature_pre_filter": False,
        "boost_from_average": False,
        "metric": "none",
        "seed": sample.seed % 2**31,
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": 1,
        "verbosity": -1,
    }


def _grow(bins: Indices, labels: Floats, start: Floats, sample: Sample, sizes: Floats) -> tuple[str, Indices]:
    """LightGBM's model as text, and its number of trees at each size. A round that finds no split adds none."""
    if not bins.any():
        return "", np.zeros(len(sizes), np.intp)
    parameters = _parameters(sample)
    weights = None if sample.weights is None else sample.weights / sample.weights.mean()
    scores = np.repeat(start, sample.rows)
    rows = lightgbm.Dataset(
        bins.T.astype(np.float32), labels, weight=weights, init_score=scores, params=parameters
    )
    booster, ends = lightgbm.Booster(parameters, rows), []
    for rounds in np.diff(sizes, prepend=0).astype(int):
        for _ in range(rounds):
            check_cancelled()
            booster.update()
        ends.append(booster.num_trees())
    return booster.model_to_string(), np.array(ends)


def _field(model: str, name: str, held: Indices, filler: float) -> Floats:
    """One line of each tree in LightGBM's text, as the rows of an array. Tree i has `held[i]` entries."""
    table = np.full((len(held), held.max(initial=1)), float(filler))
    entries = " ".join(re.findall(f"\n{name}=(.*)", model)).split()
    table[np.arange(table.shape[1]) < held[:, None]] = np.array(entries, float)
    return table


def _parents(left: Indices) -> Indices:
    """The leaf that each split divides. It keeps its number on the left, where LightGBM writes it as ~leaf."""
    while (left >= 0).any():
        left = np.where(left >= 0, np.take_along_axis(left, np.maximum(left, 0), 1), left)
    return ~left


class Boosting(Family):
    name = "boosting"
    label = "Boosted trees"
    help = "A sum of small trees, each fitted to what the earlier ones left unexplained."
    knob = "number of rounds"
    phrase = "{} rounds"
    singular = "1 round"
    in_sentence = "boosted trees with {}"
    capacity = "one plus a tenth of the number of splits, as each tree is shrunk to a tenth; at most the rows"
    heuristic_capacity = logarithmic = every_level = staircase = True

    def default_sizes(self, sample: Sample, train_rows: int) -> Floats:
        rounds = 100 if train_rows < 200 else 150 if train_rows < 2_000 else 400
        return by_ratios(min(rounds, max(60, 1_200 // max(sample.classes, 1))), 17)

    def largest_size(self, sample: Sample, train_rows: int) -> tuple[float, str]:
        return 20_000, "more rounds are not supported"

    def objection(self, sample: Sample) -> str | None:
        wide = sample.x.shape[1] > max(2 * sample.rows, 100)
        return "there are far more inputs than rows" if wide else None

    def fold_fitter(self, sample: Sample, sizes: Floats, splits: Splits) -> FoldFitter:
        fitter = super().fold_fitter(sample, sizes, splits)
        fitter.notes += thinning_notes(sample, MOST_ROWS, "Each sum of boosted trees")
        return fitter

    def fit(self, sample: Sample, sizes: Floats) -> BoostedTrees:
        sample = thinned(sample, MOST_ROWS)
        edges = _edges(sample.x)
        means = np.average(sample.targets, axis=0, weights=sample.weights)
        if sample.classes:
            shares = means + 0.01 / sample.rows  # a class may be missing from these rows
            start = np.log(shares[1:] / shares[0] if sample.classes == 2 else shares)
            spread, labels, first = 1.0, sample.y, start
        else:  # LightGBM works in single precision, so units must be taken out
            start, spread = means, sample.y.std() or 1.0
            labels, first = (sample.y - start) / spread, np.zeros(1)
        model, ends = _grow(_bins(sample.x, edges), labels, first, sample, sizes)
        splits = np.array(re.findall("\nnum_leaves=(.*)", model), np.intp) - 1
        grown = np.append(0, np.cumsum(splits))[ends]
        return BoostedTrees(
            edges=edges,
            parent=_parents(_field(model, "left_child", splits, -1).astype(np.intp)).T,
            column=_field(model, "split_feature", splits, 0).astype(np.intp).T,
            cut=_field(model, "threshold", splits, BINS).astype(np.intp).T,
            values=spread * _field(model, "leaf_value", splits + 1, 0),
            start=start,
            ends=ends,
            classes=sample.classes,
            dimension=np.minimum(1 + RATE * grown, sample.rows),
        )
