"""A step of preparation, and steps wrapped around the fits of any family."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from threading import Lock

from srm_gui.arrays import Floats
from srm_gui.learning.family import ALL, Family, FoldFitter, ModelPath
from srm_gui.learning.sample import Sample
from srm_gui.learning.splits import Splits


class Step:
    """A subclass is a frozen, stored dataclass that overrides what it changes. It keeps the number of columns."""

    learns = False  # if it does not, the folds can still share their work
    on_target = False

    def fit(self, sample: Sample) -> Step:
        """This step with what it learns from a training set."""
        return self

    def for_folds(self, sample: Sample) -> Step:
        """A first step for the training sets of `sample`, whose fits will meet no other rows."""
        return self

    def inputs(self, x: Floats) -> Floats:
        return x

    def names(self, names: list[str]) -> list[str]:
        """What the columns are called in a formula, once they have passed through."""
        return names

    def target(self, y: Floats) -> Floats:
        return y

    def outputs(self, outputs: Floats) -> Floats:
        """Undoes `target`."""
        return outputs


def prepare_sample(steps: Sequence[Step], sample: Sample) -> tuple[tuple[Step, ...], Sample]:
    """The steps fitted to `sample`, each to what the earlier ones leave, and what the last leaves."""
    fitted = []
    for step in steps:
        fitted.append(step := step.fit(sample))
        sample = replace(sample, x=step.inputs(sample.x), y=step.target(sample.y))
    return tuple(fitted), sample


def prepare_inputs(steps: Sequence[Step], x: Floats) -> Floats:
    for step in steps:
        x = step.inputs(x)
    return x


def restore_outputs(steps: Sequence[Step], outputs: Floats) -> Floats:
    for step in reversed(steps):
        outputs = step.outputs(outputs)
    return outputs


@dataclass(frozen=True, eq=False)
class PreparedPath(ModelPath):
    """Takes inputs as they were measured, and gives outputs in the target's own units."""

    steps: tuple[Step, ...]
    path: ModelPath

    def __post_init__(self) -> None:
        object.__setattr__(self, "dimension", self.path.dimension)

    @property
    def width(self) -> int:
        return self.path.width

    def outputs(self, x: Floats, positions: slice = ALL) -> Floats:
        return restore_outputs(self.steps, self.path.outputs(prepare_inputs(self.steps, x), positions))


class FitsInStep(ABC):
    """A family that is quicker on several small samples at once than on one after another."""

    @abstractmethod
    def at_once(self, sample: Sample) -> int:
        """How many samples like this one are worth taking together."""

    @abstractmethod
    def fit_each(self, samples: Sequence[Sample], sizes: Floats) -> Sequence[ModelPath]: ...


class PreparedFitter:
    """A family's fits to a sample and to its folds, with steps that learn from training rows alone."""

    def __init__(
        self, steps: Sequence[Step], family: Family, sample: Sample, sizes: Floats, splits: Splits
    ) -> None:
        self.family, self.sample, self.sizes, self.splits = family, sample, sizes, splits
        self.steps, self.prepared = prepare_sample(steps, sample)
        self.shares = not any(step.learns for step in steps)
        self.inner: FoldFitter = family.fold_fitter(self.prepared, sizes, splits)
        self._fold_steps = [*(first.for_folds(sample) for first in self.steps[:1]), *self.steps[1:]]
        self._at_once = family.at_once(self.prepared) if isinstance(family, FitsInStep) and not self.shares else 1
        self._lock, self._batches = Lock(), dict[int, list[PreparedPath]]()

    def full(self) -> PreparedPath:
        return PreparedPath(self.steps, self.inner.full())

    def fold(self, index: int) -> PreparedPath:
        if self.shares:
            return PreparedPath(self.steps, self.inner.fold(index))
        if self._at_once == 1:
            steps, training = self._training(index)
            return PreparedPath(steps, self.family.fit(training, self.sizes))
        batch, place = divmod(index, self._at_once)
        with self._lock:
            if batch not in self._batches:
                self._batches.pop(batch - 2, None)  # a slow thread may still want the one before
                self._batches[batch] = self._fit_batch(range(index - place, len(self.splits))[: self._at_once])
            return self._batches[batch][place]

    def _training(self, index: int) -> tuple[tuple[Step, ...], Sample]:
        return prepare_sample(self._fold_steps, self.sample.take(self.splits.train(index)))

    def _fit_batch(self, folds: range) -> list[PreparedPath]:
        assert isinstance(self.family, FitsInStep)
        steps, samples = zip(*map(self._training, folds), strict=True)
        return [PreparedPath(*own) for own in zip(steps, self.family.fit_each(samples, self.sizes), strict=True)]

    def left_out(self, rows: slice) -> Floats | None:
        """Rows × positions × outputs by the family's closed form; NaN where a row needs a refit."""
        predicted = self.inner.left_out(rows) if self.shares else None
        return (
            None if predicted is None else restore_outputs(self.steps, predicted.reshape(*predicted.shape[:2], -1))
        )

    def influence(self) -> tuple[Floats, Floats] | None:
        return None if any(step.on_target for step in self.steps) else self.inner.influence()
