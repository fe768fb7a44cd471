"""How a result was got, in words for a paper."""

from typing import Any

from srm_gui.learning.calibration import METHODS
from srm_gui.report.content import Field, Sheet
from srm_gui.report.numbers import percent
from srm_gui.report.phrases import inputs_of, model_name, run_name, scheme_name
from srm_gui.study.contest import METHOD
from srm_gui.study.data.systems import Simulation
from srm_gui.study.project import origin_of
from srm_gui.study.result import Result
from srm_gui.study.setup.options import options
from srm_gui.study.setup.settings import CONCLUDING, SPECTRA, WEIGHTS
from srm_gui.version import VERSION
from srm_gui.wording import counted, in_sentence, listing

REFERENCES = (
    "Klęsk, P. (2010). Probabilities of discrepancy between minima of cross-validation, Vapnik bounds and true "
    "risks. International Journal of Applied Mathematics and Computer Science 20(3), 525–544.",
    "Vapnik, V. (1998). Statistical Learning Theory. Wiley, New York.",
)


def paragraph(result: Result) -> str:
    """The method in three sentences: the data, the validation, and the probabilities."""
    fit, settings, calibration = result.fit, result.fit.settings, result.fit.calibration
    data = (
        f"With srm-gui {VERSION} (seed {settings.seed}), we modelled {settings.target} as a function of "
        f"{inputs_of(fit, 8)} on {fit.rows:,} rows{''.join(f', {clause}' for clause in _preparation(result))}."
    )
    sizes = (
        f"{counted(len(fit.sizes), 'size')} ({fit.family.knob} {result.tick(1)} to {result.tick(len(fit.sizes))})"
    )
    tried = f"{sizes} of one family, {in_sentence(run_name(result))},"
    if len(result.rivals) > 1:
        names = listing([in_sentence(run_name(rival)) for rival in result.rivals], 20)
        tried = f"{len(result.rivals)} families of models ({names}), each from simple to complex,"
    if calibration is None:
        return (
            f"{data} We ranked {tried} by Vapnik's (1998) bound on the risk under {fit.loss.words}. "
            "Nothing was cross-validated."
        )
    return (
        f"{data} We compared {tried} by {fit.loss.words} under {scheme_name(fit)}. {METHODS[calibration.method]}"
    )


def _preparation(result: Result) -> list[str]:
    fit, settings, clauses = result.fit, result.fit.settings, []
    if settings.exclude:
        clauses.append(f"after excluding {len(set(settings.exclude)):,}")
    if fit.weights is not None:
        by = settings.weights or ""
        clauses.append(f"weighted by {by.replace('2', '²') if by in WEIGHTS else by}")
    if any(variable.gappy for variable in fit.models.encoding.inputs) and not fit.family.takes_gaps:
        clauses.append("with missing inputs marked as such and filled from each training set")
    if settings.log_inputs:
        clauses.append(f"with logarithms of {listing(settings.log_inputs)}")
    if settings.spectra not in (None, "none"):
        clauses.append(f"with spectra treated by {in_sentence(SPECTRA[settings.spectra or ''])}")
    return clauses


def outcome(result: Result) -> str:
    """How the family was chosen, and what the method came to."""
    advised, calibration, theorem = result.advised, result.fit.calibration, result.p_best["theorem"]
    text = f"{METHOD} " if len(result.rivals) > 1 else ""
    text += f"The program recommended {model_name(advised, advised.recommended)}"
    text += f"; we used {model_name(result, result.used)}." if result.overruled else ", which we used."
    if calibration and theorem is not None and len(theorem) > 1:
        least = result.selected["cv"]
        text += (
            f" It is the best size of its family with a calibrated probability of "
            f"{percent(calibration.p_best[result.used - 1])}. In that family C_k was least with "
            f"{result.phrase(least)}, to which Theorem 1 of Klęsk (2010), with η = {result.settings.eta:g}, gives "
            f"a probability of {percent(theorem[least - 1])}."
        )
    return f"{text} Structural risk minimisation (Vapnik, 1998) chose {result.phrase(result.selected['srm'])}."


def provenance(result: Result) -> Sheet:
    fit, origin = result.fit, origin_of(result.fit.source)
    rows = [("Program", f"srm-gui {VERSION}"), ("Data", fit.table.name)]
    if origin:
        rows.append(("SHA-256 of the file", origin.checksum))
    records: list[Any] = [fit.source, fit.settings] if isinstance(fit.source, Simulation) else [fit.settings]
    applies = {
        "holdout": fit.scheme == "hold-out",
        "stratify": bool(fit.models.target.levels),
        "threshold": len(fit.models.target.levels) == 2,
        "exclude_reasons": False,
    }
    written = {
        "inputs": inputs_of(fit, 30),
        "sizes": listing([result.size(k) for k in result.positions], 30),
        "family": fit.family.label,
        "use": model_name(result, result.used),
    }
    for record in records:
        for name, declared in options(record).items():
            value = getattr(result.settings if name in CONCLUDING else record, name)
            if value not in (None, ()) and applies.get(name, True):
                shown = written.get(name) or declared.kind.show(value)
                rows.append((declared.label, {"True": "yes", "False": "no"}.get(shown, shown)))
    return Sheet("Settings", [Field("Setting"), Field("Value")], rows)
