"""Every setting of an analysis, declared once. `None` leaves a choice to the data."""

from dataclasses import dataclass, replace
from typing import Any

from srm_gui import limits
from srm_gui.learning.families import FAMILIES
from srm_gui.learning.family import Family
from srm_gui.learning.linear.smooth import SmoothFamily
from srm_gui.stored import stored
from srm_gui.study.setup.options import (
    Checked,
    Choice,
    Flag,
    Mark,
    Names,
    Numbers,
    Real,
    Span,
    Whole,
    option,
    options,
)

SCHEMES = {
    "k-fold": "k-fold",
    "monte-carlo": "Monte Carlo",
    "loo": "Leave-one-out",
    "hold-out": "Hold-out",
    "grouped": "Grouped k-fold",
    "forward": "Forward in time",
}
TASKS = {"regression": "Regression", "classification": "Classification"}
CAPACITIES = {"vc": "VC bound (19)", "growth": "Exact sum (18)", "finite": "Finite class", "own": "Own ln N"}
BASES = {name: family.label for name, family in FAMILIES.items() if isinstance(family, SmoothFamily)}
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
    target: str | None = option(None, "Target", Mark({}), "The column to predict.")
    inputs: tuple[str, ...] | None = option(
        None, "Inputs", Names(), "The columns to predict it from, in order.")
    group: str | None = option(
        None, "Group", Mark({}), "The subject or batch of each row; a group is never split.", "None")
    time: str | None = option(
        None, "Time", Mark({}), "The column that orders the rows, so that models see only the past.", "Row order")
    task: str | None = option(
        None, "Task", Choice(TASKS), "Text or two values classify, and other numbers regress.")

    family: str | Family | None = option(
        None, "Family", Choice({name: family.label for name, family in FAMILIES.items()}, Family),
        "The kind of model whose complexity is varied.")
    sizes: tuple[float, ...] | None = option(
        None, "Sizes", Numbers(), "The family's knob at each position: 1:10, 10:250:30 or 1,2,5.")
    basis: str | None = option(
        None, "Basis", Choice(BASES), "The terms that ridge or the lasso penalises.", "The inputs")
    basis_size: int | None = option(
        None, "Basis size", Whole(1, limits.TERMS.most), "The size of that basis, such as its degree.")
    clip: tuple[float, ...] | None = option(
        None, "Clip to", Span(), "Predictions are kept within low:high, as in the paper's (60).")

    cv: str | GivenSplits | None = option(
        None, "Scheme", Choice(SCHEMES, GivenSplits),
        "How rows are parted for testing. k-fold shuffles them; Monte Carlo is the paper's independent splits.")
    folds: int | None = option(
        None, "Folds n", Whole(2, limits.REFITS.most), "The number of testing sets: 10, if the data allow.")
    repeats: int = option(
        1, "Repeats", Whole(1, limits.REFITS.most), "How often the folds are drawn again and averaged.")
    holdout: float = option(0.25, "Held-out share", Real(1), "The share of rows that hold-out tests on.")
    stratify: bool | None = option(
        None, "Stratify", Flag(), "Keep the classes in proportion in every fold.")
    srm_only: bool = option(
        False, "SRM only", Flag(), "Skip cross-validation, but for the one fold that (17) needs.")
    seed: int = option(0, "Seed", SEED, "The same seed gives the same splits, basis and results.")

    delta: int = option(
        1, "Neighbourhood Δ", Whole(0, limits.POSITIONS.most),
        "How many positions on each side of the choice count as near it.")
    eta: float = option(0.05, "Bound risk η", Real(1), "The probability that a bound may fail.")
    eta_b: float = option(
        0.25, "Estimate risk η_B", Real(1), "The probability that the estimate (17) of B may fail.")
    loss_bound: float | None = option(
        None, "Loss bound B", Real(),
        "The largest loss: by default the squared range of the target, or 1 for classes.")
    estimate_bound: bool = option(
        True, "Estimate B from a fold", Flag(), "Tighten B at each position, by the paper's (17).")
    capacity: str = option(
        "vc", "Capacity ln N", Choice(CAPACITIES), "How the richness of each position's models is measured.")
    capacities: tuple[float, ...] | None = option(
        None, "Own figures", Numbers(),
        "For each position, simplest first: h for (18) and (19), N for a finite class, or ln N.", "none")
    # fmt: on

    def for_fitting(self) -> "Settings":
        """Without the settings that change only what is concluded from the fits."""
        declared = options(self)
        return replace(self, **{name: declared[name].default for name in CONCLUDING})


CONCLUDING = ("delta", "eta", "eta_b", "loss_bound", "estimate_bound", "capacity", "capacities")
