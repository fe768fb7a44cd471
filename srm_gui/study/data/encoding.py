"""From named columns to a matrix of numbers, the same way for the data and for any new rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from srm_gui import limits
from srm_gui.arrays import Floats, Indices, Mask
from srm_gui.errors import InputError
from srm_gui.stored import stored
from srm_gui.study.data.table import Column, Kind, synonyms
from srm_gui.work import blocks, parallel_map

DAY = 86_400


def _gist(label: str, same: Mapping[str, str]) -> str | float:
    """What stays the same however a level is typed: “North ” and “north”, or “2.0” and “2”."""
    label = label.strip().casefold()
    try:
        return same.get(label) or same.get(f"{float(label):g}") or float(label)
    except ValueError:
        return label


@stored("variable")
@dataclass(frozen=True)
class Variable:
    """A column as the models saw it: its range, or the levels that occurred."""

    name: str
    kind: Kind
    low: float = 0.0
    high: float = 0.0
    levels: tuple[str, ...] = ()
    unit: str = ""
    gappy: bool = False  # some of its values were missing, and a 0/1 column says which

    @classmethod
    def of(cls, column: Column, *, as_levels: bool = False) -> Variable:
        values, gappy = column.present, bool(column.missing)
        if not len(values):
            raise InputError(f"“{column.name}” has no value in the rows that are used. Leave it out.")
        if column.labelled or as_levels:
            return cls(column.name, column.kind, levels=tuple(map(column.text, np.unique(values))), gappy=gappy)
        low, high = values.item(values.argmin()), values.item(values.argmax())  # quicker than min and max
        if max(-low, high) > 1e100 or 0 < high - low < 1e-100:
            raise InputError(f"“{column.name}” runs from {low:g} to {high:g}, too extreme to square. Rescale it.")
        return cls(column.name, column.kind, low, high, unit=column.unit, gappy=gappy)

    def read(self, column: Column) -> Floats:
        """The column's values, or the indices of its levels: −1 for an unknown one, NaN if missing."""
        if not self.levels:
            if column.kind != self.kind and column.missing < len(column.values):
                raise InputError(f"“{self.name}” must hold {self.kind}s, as it did when the model was fitted.")
            if self.unit and column.unit and column.unit != self.unit:
                raise InputError(
                    f"“{self.name}” is in {column.unit} here, but the model was fitted in {self.unit}. Convert it."
                )
            if (
                self.unit == "%"
                and not column.unit
                and np.abs(column.present).max(initial=0) > max(1, 2 * self.high)
            ):
                raise InputError(f"The model was fitted on percentages of “{self.name}”. Give 20% as 0.2.")
            return column.values
        same = synonyms(self.levels)
        known = {_gist(level, same): at for at, level in enumerate(self.levels)}
        exact = {level: at for at, level in enumerate(self.levels)}
        values, inverse = np.unique(column.values, return_inverse=True)
        found = [exact.get(text, known.get(_gist(text, same), -1)) for text in map(column.text, values)]
        return np.asarray(np.where(np.isnan(values), np.nan, found)[inverse])


@stored("encoding")
@dataclass(frozen=True)
class Encoding:
    inputs: tuple[Variable, ...]
    every_level: bool  # a column for each level of a category; else none for its first

    def marked(self, variable: Variable) -> range:
        """The levels that have a column."""
        count = len(variable.levels)
        return range(0 if count == 1 or (self.every_level and count > 2) else 1, count)

    @cached_property
    def source(self) -> Indices:
        """For each column of the matrix, its input."""
        counts = [(len(self.marked(v)) if v.levels else 1) + v.gappy for v in self.inputs]
        return np.repeat(np.arange(len(self.inputs)), counts)

    @property
    def indicator(self) -> Mask:
        """For each column of the matrix, whether it marks a level, or that a value was missing."""
        later = np.diff(self.source, prepend=-1) == 0
        return np.asarray(np.array([bool(variable.levels) for variable in self.inputs])[self.source] | later)

    @property
    def names(self) -> list[str]:
        names = []
        for variable in self.inputs:
            plain = f"{variable.name} (days since 1970)" if variable.kind == "date" else variable.name
            names += [f"[{plain} = {variable.levels[at]}]" for at in self.marked(variable)] or [plain]
            if variable.gappy:
                names.append(f"[{variable.name} is missing]")
        return names

    def read(self, columns: Sequence[Column]) -> list[Floats]:
        return [variable.read(column) for variable, column in zip(self.inputs, columns, strict=True)]

    def matrix(self, values: Sequence[Floats]) -> Floats:
        """Rows × columns, from what `read` gives. A gap stays NaN, unless it is a level of its category."""
        limits.CELLS.check(len(values[0]) * len(self.source), "With its categories spelled out, the table")
        matrix = np.zeros((len(values[0]), len(self.source)))
        firsts = np.searchsorted(self.source, np.arange(len(self.inputs))).tolist()
        numbers: dict[int, Floats] = {}
        for first, variable, own in zip(firsts, self.inputs, values, strict=True):
            if variable.levels:
                self._mark(matrix[:, first:], variable, own)
                continue
            numbers[first] = own / DAY if variable.kind == "date" else own
            if variable.gappy:
                numbers[first + 1] = np.isnan(own)
        columns = slice(None) if len(numbers) == matrix.shape[1] else list(numbers)

        def fill(cut: slice) -> None:
            matrix[cut, columns] = np.array([own[cut] for own in numbers.values()]).T

        if numbers:  # in blocks that are turned over within the cache
            list(parallel_map(fill, blocks(len(matrix), 4 * len(numbers), 1_000)))
        return matrix

    def _mark(self, columns: Floats, variable: Variable, levels: Floats) -> None:
        """Set the ones of a category in the first of `columns`."""
        marked = self.marked(variable)
        rows = np.flatnonzero(levels >= marked.start)
        columns[rows, levels[rows].astype(np.intp) - marked.start] = 1
        if variable.gappy:
            columns[np.isnan(levels), len(marked)] = 1
        else:
            columns[np.isnan(levels), : len(marked)] = np.nan
