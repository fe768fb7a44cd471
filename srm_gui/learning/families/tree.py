"""A decision tree, grown once by its best splits first, and cut at each number of leaves."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.family import ALL, Family, Formula, ModelPath, by_ratios
from srm_gui.learning.linear.design import row_weights
from srm_gui.learning.sample import Sample
from srm_gui.stored import stored


@stored("trees")
@dataclass(frozen=True, eq=False)
class Trees(ModelPath):
    """Nodes are numbered as they were grown, so the tree with L leaves is the first 2L − 1 of them."""

    left: Indices  # the right child is the next node; −1 at a leaf
    column: Indices
    threshold: Floats  # a row goes left if it is not above this
    values: Floats  # nodes × outputs
    dimension: Floats  # the leaves at each position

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

    def outputs(self, x: Floats, positions: slice = ALL) -> Floats:
        node, moving = np.zeros(len(x), np.intp), np.arange(len(x))
        while len(moving := moving[self.left[node[moving]] >= 0]):
            at = node[moving]
            node[moving] = self.left[at] + (x[moving, self.column[at]] > self.threshold[at])
        return np.asarray(self.values[self._ancestors[:, positions]].take(node, axis=0))

    def formula(self, index: int, names: Sequence[str]) -> Formula:
        leaves, rules = [], []
        pending: list[tuple[int, dict[int, tuple[float, float]]]] = [(0, {})]
        while pending:
            node, box = pending.pop()
            if 0 <= self.left[node] < 2 * self.dimension[index] - 1:
                column, cut = self.column[node], self.threshold[node]
                low, high = box.get(column, (-np.inf, np.inf))
                pending.append((self.left[node] + 1, box | {column: (cut, high)}))
                pending.append((self.left[node], box | {column: (low, cut)}))
            else:
                leaves.append(node)
                rules.append(" and ".join(_range(names[c], *ends) for c, ends in box.items()) or "always")
        return Formula("leaves", rules, self.values[leaves])


def _range(name: str, low: float, high: float) -> str:
    # Six digits, and more for a value as large as a timestamp.
    lower, upper = (f"{end:.6g}" if abs(end) < 1e5 else f"{end:.1f}" for end in (low, high))
    if np.isinf(high):
        return f"{name} > {lower}"
    return f"{name} ≤ {upper}" if np.isinf(low) else f"{lower} < {name} ≤ {upper}"


class Tree(Family):
    name = "tree"
    label = "Decision tree"
    help = "Splits the rows by one input at a time, and predicts a constant in each leaf."
    knob = "number of leaves"
    phrase = "{} leaves"
    singular = "1 leaf"
    capacity = "the number of leaves"
    heuristic_capacity = logarithmic = every_level = staircase = True
    least_size = 1

    def default_sizes(self, sample: Sample, train_rows: int) -> Floats:
        return by_ratios(min(max(2, train_rows // 3), 512), 20)

    def largest_size(self, sample: Sample, train_rows: int) -> tuple[float, str]:
        return 100_000, "larger trees are not supported"

    def fit(self, sample: Sample, sizes: Floats) -> Trees:
        from sklearn import config_context
        from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

        # The grower works in single precision with fixed tolerances, so units must be taken out.
        low, centre, high = np.quantile(
            sample.x[:: max(1, sample.rows // 500)], [0.1, 0.5, 0.9], axis=0, method="lower"
        )
        scale = high - low
        for column in np.flatnonzero(scale == 0):
            scale[column] = np.ptp(sample.x[:, column]) or 1
        z = np.asfortranarray(np.clip((sample.x - centre) / scale, -1e30, 1e30), dtype=np.float32)
        grower = (DecisionTreeClassifier if sample.classes else DecisionTreeRegressor)(
            max_leaf_nodes=max(2, int(sizes[-1])), random_state=0
        )
        weights = None if sample.weights is None else row_weights(sample)
        with config_context(assume_finite=True, skip_parameter_validation=True):
            if sample.classes:
                tree = grower.fit(z, sample.y, weights, check_input=False).tree_
                values = np.zeros((tree.node_count, sample.classes))
                values[:, grower.classes_] = tree.value[:, 0]
            else:
                level, spread = sample.y.mean(), sample.y.std() or 1.0
                tree = grower.fit(z, _exact(sample.y, level, spread), weights, check_input=False).tree_
                values = level + spread * tree.value[:, 0]
        column = np.maximum(tree.feature, 0)
        # A new value just at a midpoint goes left, whichever way the midpoint was rounded.
        cuts = tree.threshold + 2e-7 * np.maximum(np.abs(tree.threshold), 0.2)
        leaves = np.minimum(sizes, (tree.node_count + 1) // 2)
        return Trees(tree.children_left.copy(), column, centre[column] + scale[column] * cuts, values, leaves)


def _exact(y: Floats, level: float, spread: float) -> Floats:
    """Standardised, on a binary grid: sums are then exact, and tied splits stay tied in any units."""
    return np.asarray(np.round((y - level) / spread * 2**30) / 2**30)
