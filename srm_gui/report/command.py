"""The command that gets a result again."""

import re
import shlex
from pathlib import PurePath
from typing import Any

from srm_gui.study.data.population import Subsample
from srm_gui.study.data.systems import Simulation
from srm_gui.study.project import origin_of
from srm_gui.study.result import Result
from srm_gui.study.setup.options import options
from srm_gui.study.setup.value_types import Flag

SIMULATION_FLAGS = {"system": "simulate", "seed": "system-seed"}
PLAIN = re.compile(r"[A-Za-z0-9_./:=+-]+")
# Between double quotes, one shell or another expands or ends on these.
SPECIAL = re.compile(r'[$`"!\\“”„]|%.*%', re.DOTALL)


def commands(result: Result) -> dict[str, str]:
    """One line for every shell; or, where a name holds a character that they treat differently, one for each."""
    words = _words(result)
    if not SPECIAL.search(" ".join(words)):
        return {"cmd, PowerShell or a POSIX shell": " ".join(w if PLAIN.fullmatch(w) else f'"{w}"' for w in words)}
    doubled = (w if PLAIN.fullmatch(w) else "'" + re.sub("(['‘’‚‛])", r"\1\1", w) + "'" for w in words)
    return {"a POSIX shell": shlex.join(words), "PowerShell": " ".join(doubled)}


def _words(result: Result) -> list[str]:
    """Only what was asked for: the same version makes the same choices from the same data."""
    source = result.fit.source
    if isinstance(source, Simulation):
        words = _flags(source, SIMULATION_FLAGS)
    elif origin := origin_of(source):
        name = PurePath(origin.path.replace("\\", "/")).name
        words = [f"./{name}" if name.startswith("-") else name, *_flags(origin.options)]
        words += [f"--kind={column}={kind}" for column, kind in origin.options.kinds]
    else:
        words = ["TABLE"]
    if isinstance(source, Subsample):
        words += [f"--rows={source.rows}", f"--sample={source.sample}", f"--system-seed={source.seed}"]
    return ["srm", "analyze", *words, *_flags(result.settings)]


def _flags(record: Any, renamed: dict[str, str] | None = None) -> list[str]:
    flags = []
    for name, declared in options(record).items():
        value, flag = getattr(record, name), (renamed or {}).get(name, name.replace("_", "-"))
        if name == "exclude_reasons" or (value == declared.default and flag != "simulate"):
            continue
        if isinstance(declared.kind, Flag):
            flags.append(f"--{flag}" if value else f"--no-{flag}")
        else:
            flags.append(f"--{flag}={declared.kind.show(value)}")
    return flags
