"""Nearest neighbours: one search for the largest k, then running means for all the others."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import scipy

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.family import ALL, Family, ModelPath, by_ratios
from srm_gui.learning.linear.effort import check_effort
from srm_gui.learning.sample import Sample, standardisation
from srm_gui.stored import stored
from srm_gui.work import blocks, check_cancelled

TIE = 1e-9  # distances this close, in standard deviations, are equal but for rounding
TREE_COLUMNS = 7


@stored("neighbours")
@dataclass(frozen=True, eq=False)
class Neighbours(ModelPath):
    """Rows tied for the k-th place share it equally, so the order of the rows never matters."""

    centre: Floats
    scale: Floats
    points: Floats  # the distinct training inputs, standardised
    tallies: Floats  # for each point: how many rows it stands for, then the sums of their targets
    sizes: Indices
    dimension: Floats
    weighted: bool = False  # the sums are weighted, and the last of them is the weight itself

    @property
    def width(self) -> int:
        return int(int(self.sizes.max()) * self.tallies.shape[1] * 2)

    @cached_property
    def _tree(self) -> Any:
        return scipy.spatial.KDTree(self.points, leafsize=24, balanced_tree=False, compact_nodes=False)

    @cached_property
    def _factors(self) -> Floats:
        """With [z 1], these give the squared distances less ‖z‖². A few points at no finite distance follow."""
        factors = np.zeros((self.points.shape[1] + 1, len(self.points) + 16))
        factors[-1] = 1e300
        factors[:, : len(self.points)] = np.vstack([-2 * self.points.T, (self.points**2).sum(axis=1)])
        return factors

    def _nearest(self, z: Floats, count: int) -> tuple[Floats, Indices]:
        if z.shape[1] <= TREE_COLUMNS:
            distances, found = self._tree.query(z, count)
            return distances.reshape(len(z), count), found.reshape(len(z), count)
        # In many dimensions a tree visits nearly every point, and one product is quicker.
        group = int(np.clip(np.sqrt(len(self.points) / count), 1, 16))
        factors = self._factors[:, : -(-len(self.points) // group) * group]
        squares, found = np.empty((len(z), count)), np.empty((len(z), count), np.intp)
        for cut in blocks(len(z), factors.shape[1], min(8, 1 + 2_000_000 // factors.shape[1])):
            check_cancelled()
            every = np.column_stack([z[cut], np.ones(len(z[cut]))]) @ factors
            squares[cut], found[cut] = _least(every, count, group)
        return squares, found

    def outputs(self, x: Floats, positions: slice = ALL) -> Floats:
        sizes = self.sizes[positions]
        means = self._means((x - self.centre) / self.scale, sizes, int(sizes.max()) + 1)
        return means[..., :-1] / means[..., -1:] if self.weighted else means

    def _means(self, z: Floats, sizes: Indices, count: int) -> Floats:
        count = min(count, len(self.points))
        distances, found = self._nearest(z, count)
        tied = np.diff(distances, axis=1) <= TIE
        if not tied.any() and len(self.points) == self.tallies[:, 0].sum():
            return np.asarray(
                np.cumsum(self.tallies[:, 1:].take(found, axis=0), axis=1)[:, sizes - 1] / sizes[:, None]
            )
        running = np.zeros((len(z), count + 1, self.tallies.shape[1]))
        np.cumsum(self.tallies.take(found, axis=0), axis=1, out=running[:, 1:])
        # Between the two ends of the run of ties that holds the k-th row, the sum grows evenly.
        edges = np.pad(~tied, ((0, 0), (1, 1)), constant_values=True) * np.arange(count + 1)
        starts = np.maximum.accumulate(edges, axis=1)
        ends = np.minimum.accumulate(np.where(edges, edges, count)[:, ::-1], axis=1)[:, ::-1]
        row = np.arange(len(z))[:, None]
        stride = running[:, -1, 0].max() + 1
        place = np.searchsorted((running[:, :, 0] + row * stride).ravel(), sizes + row * stride) - row * (
            count + 1
        )
        last = ends[row, place]
        before, after = running[row, starts[row, place - 1]], running[row, last]
        share = (sizes - before[..., 0]) / (after[..., 0] - before[..., 0])
        means = (before + (after - before) * share[..., None])[..., 1:] / sizes[:, None]
        if count < len(self.points):  # a run that reaches the end of the search may go on beyond it
            again = np.flatnonzero((last == count).any(axis=1))
            for cut in blocks(len(again), 4 * count, 16):
                means[again[cut]] = self._means(z[again[cut]], sizes, count + count // 2 + 4)
        return np.asarray(means)


def _least(values: Floats, count: int, group: int) -> tuple[Floats, Indices]:
    """The `count` least of each row, rising, and their places. They lie in the groups with the least minima."""
    rows, stride = len(values), values.shape[1] // group
    starts = np.arange(rows)[:, None] * values.shape[1]
    if group < 3:
        places = np.argpartition(values, count - 1, axis=1)[:, :count] + starts
    else:
        best = np.argpartition(values.reshape(rows, group, stride).min(axis=1), count - 1, axis=1)[:, :count]
        places = ((best + starts)[:, None] + stride * np.arange(group)[:, None]).reshape(rows, -1)
        places = np.take_along_axis(places, np.argpartition(values.take(places), count - 1, axis=1)[:, :count], 1)
    places = np.take_along_axis(places, np.argsort(values.take(places), axis=1), 1)
    return values.take(places), places - starts


class NearestNeighbours(Family):
    name = "knn"
    label = "Nearest neighbours"
    help = "The mean, or the vote, of the nearest rows, on standardised inputs."
    knob = "number of neighbours"
    phrase = "{} neighbours"
    singular = "1 neighbour"
    in_sentence = "the average of {}"
    capacity = "the number of rows over the number of neighbours"
    heuristic_capacity = descending = logarithmic = every_level = staircase = True
    least_size = 1

    def default_sizes(self, sample: Sample, train_rows: int) -> Floats:
        return by_ratios(min(train_rows, max(2, train_rows // 2), 128), 17)

    def largest_size(self, sample: Sample, train_rows: int) -> tuple[float, str]:
        return train_rows, "a training set has no more rows"

    def objection(self, sample: Sample) -> str | None:
        slow = sample.rows > (200_000 if sample.x.shape[1] <= 4 else 50_000)
        return "it is slow on so many rows" if slow else None

    def fit(self, sample: Sample, sizes: Floats) -> Neighbours:
        centre, scale = standardisation(sample.x)
        z, tallies = (sample.x - centre) / scale, np.column_stack([np.ones(sample.rows), sample.targets])
        if sample.weights is not None:
            tallies = np.column_stack([tallies[:, 0], sample.weights[:, None] * np.roll(tallies, -1, axis=1)])
        # Equal rows become one point, or a few discrete inputs would tie thousands of neighbours.
        keys = np.einsum("ij,j->i", z, np.random.default_rng(0).random(z.shape[1]))
        order = np.argsort(keys)
        if (np.diff(keys[order]) == 0).any():
            z = z[order]
            starts = np.flatnonzero(np.append(True, (z[1:] != z[:-1]).any(axis=1)))
            z, tallies = z[starts], np.add.reduceat(tallies[order], starts)
        # Each row is looked up twice, as fitted and as held out, and in many dimensions it meets every point.
        search = len(z) * (z.shape[1] + 15) if z.shape[1] > TREE_COLUMNS else 0
        check_effort(sample, 2 * max(search, 2_000 * sizes.max()), "nearest neighbours")
        return Neighbours(
            centre, scale, z, tallies, sizes.astype(int), sample.rows / sizes, sample.weights is not None
        )
