"""Data to try the program on."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
lazy from sklearn import datasets

from srm_gui.study.analysis.sources import DataSource
from srm_gui.study.data.systems import Simulation
from srm_gui.study.data.table import Column, Table
from srm_gui.study.experiments.paper import PAPER_ROWS
from srm_gui.study.laboratory import simulated
from srm_gui.study.setup.settings import Settings


@dataclass(frozen=True)
class Example:
    label: str
    load: Callable[[], DataSource]
    settings: Settings = field(default_factory=Settings)


def _shipped(name: str, loader: str, target: str, credit: str, **options: bool) -> Table:
    bunch = getattr(datasets, loader)(**options)
    labels = tuple(map(str, bunch.get("target_names", ())))
    inputs = (Column(str(n), "number", v) for n, v in zip(bunch.feature_names, bunch.data.T.copy(), strict=True))
    outcome = Column(target, "category" if labels else "number", np.asarray(bunch.target, float), labels)
    return Table(name, (*inputs, outcome), (f"Real data from {credit}, as scikit-learn ships them.",))


_PAPER_SOURCE, _PAPER_SETTINGS = PAPER_ROWS[3].conditions()
TYPICAL_SAMPLE = 4  # the first of its samples in which the recommendation, cross-validation and the truth agree

EXAMPLES = (
    Example(
        "The paper's system (simulated)", lambda: replace(_PAPER_SOURCE, sample=TYPICAL_SAMPLE), _PAPER_SETTINGS
    ),
    Example("A calibration with unknowns (simulated)", simulated.calibration, Settings(target="Peak area")),
    Example("An immunoassay with unknowns (simulated)", simulated.assay, Settings(target="Absorbance")),
    Example("A drug's elimination (simulated)", simulated.elimination, Settings(target="Plasma level (mg/L)")),
    Example("Near-infrared spectra (simulated)", simulated.spectra, Settings(target="Protein (%)")),
    Example("A designed experiment (simulated)", simulated.design, Settings(target="Yield (%)")),
    Example("A noisy sine (simulated)", lambda: Simulation("sine", 60, 0.25)),
    Example("A step (simulated)", lambda: Simulation("step", 200, 0.2), Settings(family="cosine")),
    Example("Two classes (simulated)", lambda: Simulation("classes", 300)),
    Example(
        "Diabetes progression (real, regression)",
        lambda: _shipped("Diabetes", "load_diabetes", "progression", "Efron et al. (2004)", scaled=False),
        Settings(target="progression", family="lasso"),
    ),
    Example(
        "Wine cultivars (real, three classes)",
        lambda: _shipped("Wine", "load_wine", "cultivar", "Forina et al., through the UCI repository"),
        Settings(target="cultivar", family="stepwise"),
    ),
)
