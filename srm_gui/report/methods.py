"""How a result was got: a paragraph for a paper, and the command that gets it again."""

import shlex
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from srm_gui.report.content import Field, Sheet, percent
from srm_gui.study.analysis.problem import listing
from srm_gui.study.data.population import Subsample
from srm_gui.study.data.systems import Simulation
from srm_gui.study.project import origin_of
from srm_gui.study.result import Result
from srm_gui.study.setup.options import Flag, options
from srm_gui.study.setup.settings import CONCLUDING
from srm_gui.version import VERSION

REFERENCES = (
    "Klęsk, P. (2010). Probabilities of discrepancy between minima of cross-validation, Vapnik bounds and true "
    "risks. International Journal of Applied Mathematics and Computer Science 20(3), 525–544.",
    "Vapnik, V. (1998). Statistical Learning Theory. Wiley, New York.",
)
SIMULATION_FLAGS = {"system": "simulate", "seed": "system-seed"}


def paragraph(result: Result) -> str:
    fit, settings, k = result.fit, result.fit.settings, result.recommended
    loss = "0/1 loss" if fit.models.target.levels else "squared loss"
    scheme = {
        "k-fold": f"shuffled {fit.folds}-fold cross-validation",
        "monte-carlo": f"{fit.folds} independently drawn splits",
        "loo": "leave-one-out cross-validation",
        "hold-out": f"hold-out validation on {fit.test_rows:,} rows",
        "grouped": f"{fit.folds}-fold cross-validation that kept each {settings.group} whole",
        "forward": f"{fit.folds} forward-chaining splits in order of {settings.time or 'the rows'}",
        "given": f"{fit.folds} given splits",
    }[fit.scheme] + (f", repeated {settings.repeats} times" if len(fit.fold_risks) > fit.folds else "")
    text = (
        f"We modelled {settings.target} as a function of {listing(settings.inputs or ())} on {fit.rows:,} "
        f"complete rows, with {loss}. The structure ({fit.family.label.lower()}) had {len(fit.sizes)} positions, "
        f"with the {fit.family.knob} from {result.size(1)} to {result.size(len(fit.sizes))}. "
    )
    if (theorem := result.p_best["theorem"]) is not None and fit.calibration:
        text += (
            f"Risks were estimated by {scheme}, and were least with {result.phrase(result.selected['cv'])}; by "
            f"Theorem 1 of Klęsk (2010), with η = {result.settings.eta:g}, that position has the least true risk "
            f"with a conservative probability of {percent(theorem[result.selected['cv'] - 1])}. We chose "
            f"{result.phrase(k)}, the position of least expected excess risk, whose calibrated probability of "
            f"being the best is {percent(fit.calibration.p_best[k - 1])}. "
        )
    return text + (
        f"Structural risk minimisation (Vapnik, 1998) chose {result.phrase(result.selected['srm'])}. "
        f"The analysis used srm-gui {VERSION} with seed {settings.seed}."
    )


def _flags(record: Any, renamed: dict[str, str] | None = None) -> list[str]:
    flags = []
    for name, declared in options(record).items():
        value, flag = getattr(record, name), (renamed or {}).get(name, name.replace("_", "-"))
        if value != declared.default or flag == "simulate":
            plain = isinstance(declared.kind, Flag)
            flags.append(f"--{'no-' * (not value)}{flag}" if plain else f"--{flag}={declared.kind.show(value)}")
    return flags


def command(result: Result) -> str:
    """For a POSIX shell, in the folder of the table."""
    source, asked = result.fit.source, result.settings
    settings = replace(result.fit.settings, **{name: getattr(asked, name) for name in CONCLUDING})
    settings = replace(settings, sizes=asked.sizes, stratify=asked.stratify, task=asked.task)
    if isinstance(source, Simulation):
        words = _flags(source, SIMULATION_FLAGS)
        settings = replace(settings, target=None, inputs=None)
    elif origin := origin_of(source):
        name = PurePath(origin.path.replace("\\", "/")).name
        words = [f"./{name}" if name.startswith("-") else name, *_flags(origin.options)]
        words += [f"--kind={column}={kind}" for column, kind in origin.options.kinds]
    else:
        words = ["TABLE"]
    if isinstance(source, Subsample):
        words += [f"--rows={source.rows}", f"--sample={source.sample}", f"--system-seed={source.seed}"]
    lines = ["srm analyze"]
    for word in map(shlex.quote, [*words, *_flags(settings)]):
        lines[-1:] = (
            [f"{lines[-1]} {word}"] if len(lines[-1]) + len(word) < 80 else [lines[-1] + " \\", f"  {word}"]
        )
    return "\n".join(lines)


def provenance(result: Result) -> Sheet:
    fit, origin = result.fit, origin_of(result.fit.source)
    rows = [("Program", f"srm-gui {VERSION}"), ("Data", fit.table.name)]
    if origin:
        rows.append(("SHA-256 of the file", origin.checksum))
    applies = {
        "holdout": fit.scheme == "hold-out",
        "stratify": bool(fit.models.target.levels),
    }
    for record in [fit.source] * isinstance(fit.source, Simulation) + [fit.settings]:
        for name, declared in options(record).items():
            value = getattr(result.settings if name in CONCLUDING else record, name)
            if value is not None and applies.get(name, True):
                sizes = listing([result.size(k) for k in result.positions], 30)
                shown = (
                    listing(value, 30)
                    if name == "inputs"
                    else sizes
                    if name == "sizes"
                    else declared.kind.show(value)
                )
                rows.append((declared.label, {"True": "yes", "False": "no"}.get(shown, shown)))
    return Sheet("Settings", [Field("Setting"), Field("Value")], rows)
