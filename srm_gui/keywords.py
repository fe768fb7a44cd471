"""The keywords of the Python functions, typed for an editor's completion. A test holds them to `Settings`."""

import textwrap
from collections.abc import Iterable, Sequence
from typing import Any, Literal, TypedDict

from numpy.typing import ArrayLike

from srm_gui.study.setup.options import options
from srm_gui.study.setup.value_types import Choice


class SettingKeywords(TypedDict, total=False):
    target: str | None
    inputs: Sequence[str] | None
    task: Literal["regression", "classification"] | None
    exclude: Iterable[int]
    exclude_reasons: Sequence[str]
    family: Any  # a name, or a scikit-learn estimator
    parameter: str  # of that estimator
    descending: bool | None
    sizes: Iterable[float] | str | None
    basis: str | None
    basis_size: int | None
    intercept: bool
    use: int | str | None
    use_family: str | None
    threshold: float
    weights: str | ArrayLike | None
    gaps: Literal["fill", "drop"]
    transform: Literal["none", "log"] | None
    log_inputs: Sequence[str] | None
    spectra: str | Sequence[str] | None
    spectral_range: tuple[float, float] | str | None
    cv: Any  # a scheme's name, a number of folds, a scikit-learn splitter, or (train, test) pairs
    group: str | ArrayLike | None
    groups: ArrayLike | None
    time: str | ArrayLike | None
    folds: int | None
    holdout: float
    loss: Literal["squared", "absolute", "brier", "log", "error"] | None
    clip: tuple[float, float] | str | None
    repeats: int
    stratify: bool | None
    srm_only: bool
    seed: int
    delta: int
    eta: float
    eta_b: float
    loss_bound: float | None
    estimate_bound: bool
    capacity: Literal["vc", "growth", "finite", "own"]
    capacities: Iterable[float] | str | None


def described(record: type) -> str:
    """A record's options as a docstring's last section, for `help`."""
    lines = ["", "Other Parameters", "----------------"]
    for name, declared in options(record).items():
        values = f"{{{', '.join(declared.kind.labels)}}}, " if isinstance(declared.kind, Choice) else ""
        default = "optional" if declared.default in (None, ()) else f"default {declared.default!r}"
        lines += textwrap.wrap(f"{name} : {values}{default}", 100, subsequent_indent=" " * 8)
        lines += textwrap.wrap(declared.help, 100, initial_indent=" " * 4, subsequent_indent=" " * 4)
    return textwrap.indent("\n".join(lines), " " * 4)
