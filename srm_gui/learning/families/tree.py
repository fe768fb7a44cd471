"""A decision tree, grown once by its best splits first, and cut at each number of leaves."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
lazy from sklearn import config_context
lazy from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.family import ALL, Family, FoldFitter, Formula, ModelPath, by_ratios
from srm_gui.learning.linear import spreadsheet
from srm_gui.learning.linear.design import row_weights
from srm_gui.learning.sample import Sample
from srm_gui.learning.splits import Splits
from srm_gui.learning.thinning import thinned
from srm_gui.stored import stored
from srm_gui.work import blocks, check_cancelled

MOST_VALUES = 1_200_000  # the grower cannot be stopped, and takes about a second for so many
LEAST_ROWS = 20_000

Box = dict[int, tuple[float, float]]  # for some columns, the range above the first end and up to the second


@stored("trees")
@dataclass(frozen=True, eq=False)
class Trees(ModelPath):
    """Nodes are numbered as they were grown, so the tree with L leaves is the first 2L − 1 of them."""

    left: Indices  # the right child is the next node; −1 at a leaf
    column: Indices
    threshold: Floats  # a row goes left if it is not above this
    values: Floats  # nodes × outputs
    dimension: Floats  # the leaves at each position
    rows: Indices | None = None  # of the training set, in each node

    @cached_property
    def _ancestors(self) -> Indices:
        """Nodes × positions: the leaf in which each node lies, once the tree is cut."""
        nodes, inner = np.arange(len(self.left)), np.flatnonzero(self.left >= 0)
        parent = np.zeros(len(nodes), np.intp)
        parent[self.left[inner]] = parent[self.left[inner] + 1] = inner
        ancestors = np.where(nodes[:, None] < 2 * self.dimension - 1, nodes[:, None], parent[:, None])
        # Each round doubles the distance climbed.
        while ((higher := np.take_along_axis(ancestors, ancestors, 0)) != ancestors).any():
            ancestors = higher
        return ancestors

    def leaves(self, x: Floats) -> Indices:
        """Each row's leaf in the whole tree."""
        node, moving = np.zeros(len(x), np.intp), np.arange(len(x))
        while len(moving := moving[self.left[node[moving]] >= 0]):
            at = node[moving]
            node[moving] = self.left[at] + (x[moving, self.column[at]] > self.threshold[at])
        return node

    def outputs(self, x: Floats, positions: slice = ALL) -> Floats:
        return np.asarray(self.values[self._ancestors[:, positions]].take(self.leaves(x), axis=0))

    def formula(self, index: int, names: Sequence[str]) -> Formula:
        boxes: dict[int, Box] = {}
        pending: list[tuple[int, Box]] = [(0, {})]
        while pending:
            node, box = pending.pop()
            if 0 <= self.left[node] < 2 * self.dimension[index] - 1:
                column, cut = self.column[node], self.threshold[node]
                low, high = box.get(column, (-np.inf, np.inf))
                pending.append((self.left[node] + 1, box | {column: (cut, high)}))
                pending.append((self.left[node], box | {column: (low, cut)}))
            else:
                boxes[node] = box
        values = self.values[list(boxes)]
        return Formula(
            "leaves",
            [_rule(box, names) for box in boxes.values()],
            values,
            rows=None if self.rows is None else self.rows[list(boxes)],
            expressions=spreadsheet.sums([_condition(box) for box in boxes.values()], values),
        )


def _rule(box: Box, names: Sequence[str]) -> str:
    marks = {column: re.fullmatch(r"\[(.+?) (?:= (.*)|is (missing))\]", names[column]) for column in box}
    known = {mark[1] for column, mark in marks.items() if mark and mark[2] and np.isinf(box[column][1])}
    parts = []
    for column, (low, high) in box.items():
        if not (mark := marks[column]):
            parts.append(_range(names[column], low, high))
        elif np.isinf(high):
            parts.append(f"{mark[1]} is {mark[2] or mark[3]}")
        elif mark[1] not in known:
            parts.append(f"{mark[1]} is not {mark[2] or mark[3]}")
    return " and ".join(parts) or "always"


def _range(name: str, low: float, high: float) -> str:
    # Six digits, and more for a value as large as a timestamp.
    lower, upper = (f"{end:.6g}" if abs(end) < 1e5 else f"{end:.1f}" for end in (low, high))
    if np.isinf(high):
        return f"{name} is over {lower}"
    return f"{name} is at most {upper}" if np.isinf(low) else f"{name} is over {lower} but at most {upper}"


def _condition(box: Box) -> str:
    return "*".join(
        f"({spreadsheet.cell(column)}{relation}{spreadsheet.digits(end)})"
        for column, ends in box.items()
        for relation, end in zip((">", "<="), ends, strict=True)
        if np.isfinite(end)
    )


class Tree(Family):
    name = "tree"
    label = "Decision tree"
    help = "Splits the rows by one input at a time, and predicts a constant in each leaf."
    knob = "number of leaves"
    phrase = "{} leaves"
    singular = "1 leaf"
    in_sentence = "a decision tree with {}"
    capacity = "the number of leaves"
    heuristic_capacity = logarithmic = every_level = staircase = True
    least_size = 1

    def default_sizes(self, sample: Sample, train_rows: int) -> Floats:
        return by_ratios(min(max(2, train_rows // 3), 512), 20)

    def largest_size(self, sample: Sample, train_rows: int) -> tuple[float, str]:
        return 100_000, "larger trees are not supported"

    def fold_fitter(self, sample: Sample, sizes: Floats, splits: Splits) -> FoldFitter:
        fitter = FoldFitter(self, sample, sizes, splits)
        if sample.rows > (most := _growing_rows(sample)):
            fitter.notes.append(
                f"The trees' splits are chosen on {most:,} random rows; their leaves use all rows."
            )
        return fitter

    def fit(self, sample: Sample, sizes: Floats) -> Trees:
        if sample.rows <= (most := _growing_rows(sample)):
            return _grow(sample, sizes)
        return _refilled(_grow(thinned(sample, most), sizes), sample)


def _growing_rows(sample: Sample) -> int:
    return max(LEAST_ROWS, MOST_VALUES // sample.x.shape[1])


def _grow(sample: Sample, sizes: Floats) -> Trees:
    """The grower works in single precision with fixed tolerances, so it is given ranks and a standard target."""
    ranks, weights, target = _ranks(sample.x), row_weights(sample), sample.y
    if not sample.classes:  # on a binary grid sums are exact, and tied splits stay tied in any units
        target = np.round((target - target.mean()) / (target.std() or 1.0) * 2**30) / 2**30
    kind = DecisionTreeClassifier if sample.classes else DecisionTreeRegressor
    grower = kind(max_leaf_nodes=max(2, int(sizes[-1])), random_state=0)
    check_cancelled()
    with config_context(assume_finite=True, skip_parameter_validation=True):
        tree = grower.fit(ranks, target, None if sample.weights is None else weights, check_input=False).tree_
    members = tree.decision_path(ranks).tocsc().T  # nodes × rows
    return Trees(
        left=tree.children_left.copy(),
        column=np.maximum(tree.feature, 0),
        threshold=_midpoints(tree, members, sample.x),
        values=members @ (weights[:, None] * sample.targets) / (members @ weights)[:, None],
        dimension=np.minimum(sizes, (tree.node_count + 1) // 2),
        rows=tree.n_node_samples.copy(),
    )


def _ranks(x: Floats) -> Floats:
    """Each value's place among the distinct values of its column."""
    columns = np.ascontiguousarray(x.T)
    order = np.argsort(columns, axis=1)
    rises = np.diff(np.take_along_axis(columns, order, 1), axis=1) > 0
    ranks = np.zeros(columns.shape, np.float32)
    np.put_along_axis(ranks, order[:, 1:], np.cumsum(rises, axis=1), 1)
    return ranks.T


def _midpoints(tree: Any, members: Any, x: Floats) -> Floats:
    """Each split in the user's units: halfway between the nearest rows on its two sides."""
    inner, column = np.flatnonzero(tree.children_left >= 0), np.maximum(tree.feature, 0)
    left = tree.children_left[inner]
    seen = np.zeros(tree.node_count, np.intp)  # for each node, the column that its parent splits
    seen[left] = seen[left + 1] = column[inner]
    values = x[members.indices, np.repeat(seen, np.diff(members.indptr))]
    below = np.maximum.reduceat(values, members.indptr[:-1])[left]
    above = np.minimum.reduceat(values, members.indptr[:-1])[left + 1]
    # A new value just at a midpoint goes left, whichever way it was rounded.
    cuts = np.zeros(tree.node_count)
    cuts[inner] = np.minimum(below + (above - below) * (0.5 + 1e-7), np.nextafter(above, -np.inf))
    return cuts


def _refilled(tree: Trees, sample: Sample) -> Trees:
    """The same splits, with values from all these rows."""
    sums = np.zeros((len(tree.left), 2 + tree.values.shape[1]))
    weights = row_weights(sample)
    for cut in blocks(sample.rows, 4 * sums.shape[1]):
        check_cancelled()
        part, own = sample.take(cut), weights[cut, None]
        leaves = tree.leaves(part.x)
        for total, amounts in zip(sums.T, np.hstack([np.ones_like(own), own, own * part.targets]).T, strict=True):
            total += np.bincount(leaves, amounts, len(total))
    for node in np.flatnonzero(tree.left >= 0)[::-1]:
        sums[node] = sums[tree.left[node]] + sums[tree.left[node] + 1]
    return replace(tree, values=sums[:, 2:] / sums[:, 1:2], rows=sums[:, 0].astype(np.intp))
