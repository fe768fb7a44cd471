"""Every setting of an analysis, declared once. `None` leaves a choice to the data."""

from dataclasses import dataclass, replace
from typing import Any

from srm_gui import limits
from srm_gui.learning.families import FAMILIES
from srm_gui.learning.family import Family
from srm_gui.learning.linear.smooth import SmoothFamily
from srm_gui.learning.loss import LOSSES
from srm_gui.stored import stored
from srm_gui.study.setup.options import Checked, option, options
from srm_gui.study.setup.value_types import (
    Choice,
    ColumnName,
    Flag,
    Mark,
    Names,
    Numbers,
    PositionOrRule,
    Real,
    RowNumbers,
    Several,
    Span,
    Whole,
)

SCHEMES = {
    "k-fold": "k-fold",
    "monte-carlo": "Monte Carlo",
    "loo": "Leave-one-out",
    "hold-out": "Hold-out",
    "grouped": "Grouped k-fold",
    "forward": "Forward in time",
    "blocked": "Blocks of rows",
    "levels": "Leave a level out",
}
TASKS = {"regression": "Regression", "classification": "Classification"}
CAPACITIES = {"vc": "VC bound (19)", "growth": "Exact sum (18)", "finite": "Finite class", "own": "Own ln N"}
BASES = {name: family.label for name, family in FAMILIES.items() if isinstance(family, SmoothFamily)}
WEIGHTS = {"none": "none", "1/x": "1/x", "1/x2": "1/x2", "1/y": "1/y", "1/y2": "1/y2"}
SPECTRA = {
    "none": "None",
    "snv": "SNV",
    "derivative-1": "First derivative",
    "derivative-2": "Second derivative",
    "snv,derivative-1": "SNV and first derivative",
    "snv,derivative-2": "SNV and second derivative",
}
RULES = {
    "recommended": "Recommended",
    "cv": "Minimum of C_k",
    "one_se": "One standard error",
    "aicc": "AICc",
    "bic": "BIC",
    "srm": "SRM: minimum of V_k",
    "practical": "Vapnik's practical bound",
    "rademacher": "SRM with Rademacher complexity",
    "true": "Minimum of the true risk",
}
USUAL_FOLDS = 10
SEED = Whole(0, 2**63 - 1)


@dataclass(frozen=True, eq=False)
class GivenSplits:
    """A Python caller's own (train, test) pairs, or a scikit-learn splitter."""

    splitter: Any


# fmt: off
@stored("settings")
@dataclass(frozen=True)
class Settings(Checked):
    target: str | None = option(None, "Target", ColumnName({}), "The column to predict.", section="data")
    inputs: tuple[str, ...] | None = option(
        None, "Inputs", Names(), "The columns to predict it from, in order.", section="")
    task: str | None = option(
        None, "Task", Choice(TASKS), "Text or two values classify, and other numbers regress.", section="data")
    exclude: tuple[int, ...] = option(
        (), "Excluded rows", RowNumbers(), "Rows to leave out, numbered as the table shows them.", section="")
    exclude_reasons: tuple[str, ...] = option(
        (), "Reasons", Names(), "Why each excluded row is left out, in the same order.", section="")

    family: str | Family | None = option(
        None, "Family", Choice({name: family.label for name, family in FAMILIES.items()}, Family),
        "The kind of model whose complexity is varied. By default every suitable one is tried.", section="model")
    sizes: tuple[float, ...] | None = option(
        None, "Sizes", Numbers(), "The family's knob at each position: 1:10, 10:250:30 or 1,2,5.", section="model")
    basis: str | None = option(
        None, "Basis", Choice(BASES), "The terms that ridge or the lasso penalises.", "The inputs",
        section="model")
    basis_size: int | None = option(
        None, "Basis size", Whole(1, limits.TERMS.most), "The size of that basis, such as its degree.",
        section="model")
    intercept: bool = option(
        True, "Intercept", Flag(), "Without it, a curve passes through the origin, or decays to zero.",
        section="model")
    use: int | str | None = option(
        None, "Use", PositionOrRule(RULES), "The model that is reported and predicts: a position, or a rule.",
        "Recommended", section="")
    use_family: str | None = option(
        None, "Use family", Mark({}), "Which of the families tried is reported and predicts.", "Recommended",
        section="")
    threshold: float = option(
        0.5, "Threshold", Real(1), "Of two classes, the rarer is predicted where it is likelier than this.",
        section="")

    weights: str | None = option(
        None, "Weights", ColumnName(WEIGHTS),
        "How much each row counts, in the fit and in the risk: none, 1/x, 1/x2, 1/y, 1/y2, or a column.",
        section="preparation")
    gaps: str = option(
        "fill", "Missing inputs", Choice({"fill": "Fill them", "drop": "Drop the row"}),
        "What becomes of a row that lacks some inputs.", section="preparation")
    transform: str | None = option(
        None, "Transform target", Choice({"none": "None", "log": "Logarithm"}),
        "Fit to the logarithm of the target. Predictions and risks stay in its own units.", section="preparation")
    log_inputs: tuple[str, ...] | None = option(
        None, "Logarithm of", Names(), "The inputs whose logarithms are used.", "None", section="preparation")
    spectra: str | None = option(
        None, "Treat spectra", Several(SPECTRA),
        "snv, derivative-1, derivative-2, or snv and one derivative: snv,derivative-1.", "None",
        section="preparation")
    spectral_range: tuple[float, ...] | None = option(
        None, "Wavelengths", Span(), "The part of the spectrum to use, as low:high.", "All", section="preparation")

    cv: str | GivenSplits | None = option(
        None, "Scheme", Choice(SCHEMES, GivenSplits),
        "How rows are parted for testing. k-fold shuffles them; Monte Carlo is the paper's independent splits.",
        section="validation")
    group: str | None = option(
        None, "Group", ColumnName({}), "The subject or batch of each row; a group is never split.", "None",
        section="validation")
    time: str | None = option(
        None, "Time", ColumnName({}), "The column that orders the rows, so that models see only the past.",
        "Row order", section="validation")
    folds: int | None = option(
        None, "Folds n", Whole(2, limits.REFITS.most), "The number of testing sets: 10, if the data allow.",
        section="validation")
    holdout: float = option(
        0.25, "Held-out share", Real(1), "The share of rows that hold-out tests on.", section="validation")
    loss: str | None = option(
        None, "Loss", Choice({name: loss.label for name, loss in LOSSES.items()}),
        "What a wrong prediction costs: squared error for numbers, and Brier's score for a table's classes.",
        section="validation")

    clip: tuple[float, ...] | None = option(
        None, "Clip to", Span(),
        "Predictions are kept within low:high, as in the paper's (60). With none, they may also be negative.")
    repeats: int = option(
        1, "Repeats", Whole(1, limits.REFITS.most), "How often the folds are drawn again and averaged.")
    stratify: bool | None = option(
        None, "Stratify", Flag(), "Keep the classes in proportion in every fold.")
    srm_only: bool = option(
        False, "SRM only", Flag(), "Skip cross-validation, but for the one fold that (17) needs.")
    seed: int = option(0, "Seed", SEED, "The same seed gives the same splits, basis and results.")

    delta: int = option(
        1, "Neighbourhood Δ", Whole(0, limits.POSITIONS.most),
        "How many positions on each side of the choice count as near it.", section="")
    eta: float = option(0.05, "Bound risk η", Real(1), "The probability that a bound may fail.")
    eta_b: float = option(
        0.25, "Estimate risk η_B", Real(1), "The probability that the estimate (17) of B may fail.")
    loss_bound: float | None = option(
        None, "Loss bound B", Real(),
        "The largest loss: by default the one that the loss and the target's range allow.")
    estimate_bound: bool = option(
        True, "Estimate B from a fold", Flag(), "Tighten B at each position, by the paper's (17).")
    capacity: str = option(
        "vc", "Capacity ln N", Choice(CAPACITIES), "How the richness of each position's models is measured.")
    capacities: tuple[float, ...] | None = option(
        None, "Own figures", Numbers(),
        "For each position, simplest first: h for (18) and (19), N for a finite class, or ln N.", "none")
    # fmt: on

    def for_fitting(self) -> Settings:
        """Without the settings that change only what is concluded from the fits."""
        declared = options(self)
        return replace(self, **{name: declared[name].default for name in CONCLUDING})


CONCLUDING = (
    *("use", "use_family", "threshold", "exclude_reasons", "delta"),
    *("eta", "eta_b", "loss_bound", "estimate_bound", "capacity", "capacities"),
)
