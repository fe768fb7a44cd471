"""Which settings the data call for, and why the automatic ones came out as they did."""

from srm_gui.learning.linear.penalised import PenalisedFamily
from srm_gui.study.analysis.fit import Fit
from srm_gui.study.analysis.problem import family_of
from srm_gui.study.result import Result
from srm_gui.study.setup.options import options
from srm_gui.study.setup.settings import Settings
from srm_gui.ui import rows
from srm_gui.ui.workspace import Workspace

DECADE = 10  # an input is worth a logarithm once its ends are this many times apart


def positive_inputs(fit: Fit | None) -> list[str]:
    inputs = fit.models.encoding.inputs if fit and fit.wavelengths is None else ()
    return [own.name for own in inputs if own.kind == "number" and not own.levels and own.low > 0]


def relevant(workspace: Workspace) -> dict[str, bool]:
    """For the settings that do not always apply. One that the user has changed stays in view."""
    settings, fit, table = workspace.settings, rows.own_fit(workspace), workspace.table
    settled = workspace.settled or workspace.roles
    scheme = settings.cv or settled.cv or (fit.scheme if fit else "k-fold")
    family = family_of(settings) if settings.family else fit.family if fit else None
    target, inputs = (fit.models.target, fit.models.encoding.inputs) if fit else (None, ())
    classes = bool(target and target.levels)
    measured = bool(table and target and not classes and target.kind == "number")
    spectra = bool(fit and fit.wavelengths is not None)
    positive = positive_inputs(fit)
    applies = {
        "basis": isinstance(family, PenalisedFamily) and not spectra,
        "basis_size": bool(settled.basis),
        "intercept": measured and len(inputs) == 1,
        "weights": table is not None and not spectra,
        "gaps": bool(fit and len(inputs) > 1 and any(fit.table[own.name].missing for own in inputs)),
        "transform": measured and target is not None and target.low > 0,
        "log_inputs": table is not None
        and any(own.name in positive and own.high > DECADE * own.low for own in inputs),
        "spectra": spectra,
        "spectral_range": spectra,
        "group": table is not None and scheme == "grouped",
        "time": table is not None and scheme in ("forward", "blocked"),
        "folds": scheme not in ("loo", "hold-out", "levels"),
        "holdout": scheme == "hold-out",
        "repeats": scheme in ("k-fold", "monte-carlo", "grouped"),
        "stratify": classes,
        "clip": not classes,
        "eta_b": settings.estimate_bound,
    }
    declared = options(Settings)
    return {name: own or getattr(settings, name) != declared[name].default for name, own in applies.items()}


def _about_sizes(result: Result) -> str:
    said = f"A size is the {result.fit.family.knob}"
    step = next((k for k in result.positions if result.tick(k) != result.size(k)), None)
    return f"{said}, or a step between two: {result.size(step)} is {result.phrase(step)}." if step else f"{said}."


def reasons(workspace: Workspace) -> dict[str, str]:
    """A line to stand under each setting that was left to the program."""
    found, settings = workspace.choices.reasons if workspace.choices else {}, workspace.settings
    found = {name: text for name, text in found.items() if getattr(settings, name) is None}
    found = {name: text for name, text in found.items() if name == "cv" or text != found.get("cv")}
    if workspace.result and workspace.settled:
        found["sizes"] = _about_sizes(workspace.result)
        if settings.intercept and not workspace.settled.intercept:
            found["intercept"] = "One is allowed, but the model in use has none."
        if len(fits := workspace.result.contest.fits if workspace.result.contest else ()) > 1:
            by_hand = workspace.result.fit is not workspace.result.advised.fit
            found["family"] = f"{'Your choice' if by_hand else 'Chosen'} from {len(fits)}, on the same splits."
    return found
