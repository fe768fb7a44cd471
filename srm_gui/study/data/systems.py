"""Simulated systems, whose true risks are known."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np
import scipy

from srm_gui import limits
from srm_gui.arrays import Floats
from srm_gui.errors import InputError
from srm_gui.learning.families.rbf import Gaussians, draw_gaussians
from srm_gui.learning.family import ModelPath
from srm_gui.learning.linear.basis import LinearPath
from srm_gui.learning.loss import LOSSES, Loss
from srm_gui.learning.walk import FAILED, Clip, clipped_outputs
from srm_gui.stored import stored
from srm_gui.study.data.table import Column, Table
from srm_gui.study.setup.options import Checked, option
from srm_gui.study.setup.settings import SEED
from srm_gui.study.setup.value_types import Choice, Real, Whole
from srm_gui.work import blocks, parallel_map


@dataclass(frozen=True)
class System:
    """A function on the unit interval or square. For classes, its sign after noise is the class."""

    label: str
    inputs: int
    function: Callable[..., Floats] | None  # the paper's is drawn from a seed
    classes: tuple[str, ...] = ()


SYSTEMS = {
    "paper": System("The paper's system", 2, None),
    "sine": System("Sine", 1, lambda x: np.sin(2 * np.pi * x)),
    "sinc": System("Sinc", 1, lambda x: np.sinc(8 * x - 4)),
    "runge": System("Runge's function", 1, lambda x: 1 / (1 + 25 * (2 * x - 1) ** 2)),
    "step": System("Step", 1, lambda x: 1.0 * (x > 0.5)),
    "cubic": System("Cubic", 1, lambda x: 4 * (2 * x - 1) ** 3 - 3 * (2 * x - 1)),
    "classes": System("Two classes", 2, lambda a, b: b - 0.5 - 0.25 * np.sin(2 * np.pi * a), ("A", "B")),
}


# fmt: off
@stored("simulation")
@dataclass(frozen=True)
class Simulation(Checked):
    system: str = option(
        "paper", "System", Choice({name: system.label for name, system in SYSTEMS.items()}),
        "The true function behind the data.")
    rows: int = option(250, "Sample size I", Whole(4, limits.ROWS.most), "The number of rows to draw.")
    noise: float = option(0.1, "Noise σ", Real(1e6, zero=True), "The standard deviation of the noise.")
    terms: int = option(
        1000, "System terms", Whole(1, 20_000), "The number of Gaussian terms in the paper's system.")
    seed: int = option(0, "System seed", SEED, "Draws the paper's system, and every sample.")
    sample: int = option(0, "Sample number", SEED, "Another number gives a fresh sample of the same system.")
    # fmt: on

    @property
    def name(self) -> str:
        return f"{SYSTEMS[self.system].label} (simulated)"

    def redrawn(self, sample: int) -> Simulation:
        return replace(self, sample=sample)

    def truth(self, x: Floats) -> Floats:
        """The system's values, without noise."""
        if function := SYSTEMS[self.system].function:
            return function(*x.T)
        basis, weights, _ = _paper_system(self.terms, self.seed)
        parts = parallel_map(lambda cut: basis.combine(x[cut], weights), blocks(len(x), self.terms))
        values: Floats = np.concatenate(list(parts))[:, 0]
        return values.clip(-1, 1)

    def draw(self) -> Table:
        system, rng = SYSTEMS[self.system], np.random.default_rng([self.seed, self.sample, 52])
        x = rng.random((self.rows, system.inputs))
        y = self.truth(x) + self.noise * rng.standard_normal(self.rows)
        names = ["x"] if system.inputs == 1 else ["x1", "x2"]
        target = Column("class", "category", 1.0 * (y > 0), system.classes) if system.classes else None
        inputs = (Column(name, "number", values) for name, values in zip(names, x.T.copy(), strict=True))
        return Table(self.name, (*inputs, target or Column("y", "number", y)))

    def true_risk(self, path: ModelPath, clip: Clip, loss: Loss | None = None) -> Floats:
        """(1) for each position, by quadrature over the inputs."""
        system = SYSTEMS[self.system]
        judge = loss or LOSSES["error" if system.classes else "squared"]
        axis, points, weights = _quadrature(system.inputs)
        truth = self.truth(points) if system.function else _paper_system(self.terms, self.seed)[2]

        def risk(outputs: Floats, cut: slice) -> Floats:
            with np.errstate(over="ignore", invalid="ignore"):
                return np.asarray(weights[cut] @ self._expected(judge, outputs, truth[cut]))

        square = system.inputs == 2 and not system.classes
        if square and isinstance(path, LinearPath) and isinstance(path.basis, Gaussians):
            sums = path.basis.on_square(axis, path.weights[:, :, 0])
            outputs = (np.clip(sums, *clip, out=sums) if clip else sums)[:, :, None]
            return np.fmin(risk(outputs, slice(None)), FAILED)
        cuts = blocks(len(points), path.width)
        parts = parallel_map(lambda cut: risk(clipped_outputs(path, points[cut], clip), cut), cuts)
        return np.asarray(np.fmin(sum(parts), FAILED))

    def _expected(self, loss: Loss, outputs: Floats, truth: Floats) -> Floats:
        """Points × positions: the loss, averaged over the noise."""
        noise = max(self.noise, 1e-12)
        if loss.classifies:
            second = scipy.special.ndtr(truth / noise)[:, None]
            if_first, if_second = (loss(outputs, np.full(len(truth), index)) for index in (0, 1))
            return np.asarray(if_first + second * (if_second - if_first))
        errors = loss(outputs, truth)
        if loss.name == "squared":
            return np.asarray(np.add(errors, self.noise**2, out=errors))
        if loss.name == "absolute":  # the mean of a folded normal distribution
            scaled = errors / (noise * np.sqrt(2))
            from_noise = noise * np.sqrt(2 / np.pi) * np.exp(-(scaled**2))
            return np.asarray(from_noise + errors * scipy.special.erf(scaled))
        raise InputError(f"A simulated system gives no true risk in {loss.words}. Choose another loss.")


@cache
def _quadrature(inputs: int) -> tuple[Floats, Floats, Floats]:
    """Gauss–Legendre panels: the nodes of one axis, all points, and their weights."""
    panels, (nodes, weights) = 256 if inputs == 1 else 16, np.polynomial.legendre.leggauss(8)
    axis = ((np.arange(panels)[:, None] + (nodes + 1) / 2) / panels).ravel()
    weights = np.tile(weights / (2 * panels), panels)
    if inputs == 1:
        return axis, axis[:, None], weights
    points = np.column_stack([np.repeat(axis, len(axis)), np.tile(axis, len(axis))])
    return axis, points, np.outer(weights, weights).ravel()


@lru_cache(maxsize=4)
def _paper_system(terms: int, seed: int) -> tuple[Gaussians, Floats, Floats]:
    """A broader relative of (60), as in §5.2: its basis, its weights, and its values on the quadrature."""
    rng = np.random.default_rng([seed, 51])
    unit_square = np.empty(0, int), np.arange(2), np.zeros(2), np.ones(2)
    basis = Gaussians(*unit_square, *draw_gaussians(rng, terms, 2, (0.01, 0.6)))
    weights = np.append(0, rng.uniform(-0.5, 0.5, terms))[:, None]
    axis, _, areas = _quadrature(2)
    values = basis.on_square(axis, weights)[:, 0]
    weights[0] = -areas @ values
    return basis, weights, np.clip(values + weights[0], -1, 1)
