"""The commands and their flags. Flags follow from the declared options."""

from argparse import Action, ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, NoReturn

from srm_gui.cli import commands
from srm_gui.report.command import SIMULATION_FLAGS
from srm_gui.report.content import Size
from srm_gui.report.document import SECTIONS
from srm_gui.study.data.systems import Simulation
from srm_gui.study.data.table import ReadOptions
from srm_gui.study.experiments.plan import Plan
from srm_gui.study.project import ReportOptions
from srm_gui.study.setup.options import options
from srm_gui.study.setup.settings import Settings
from srm_gui.study.setup.value_types import Choice, Flag, Names, RowNumbers, Several
from srm_gui.version import VERSION


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See “{self.prog} --help”.\n")


class Joining(Action):
    """A list may be given in parts: `--exclude 3 --exclude 7`."""

    def __call__(self, parser: ArgumentParser, found: Namespace, value: Any, flag: str | None = None) -> None:
        before = getattr(found, self.dest)
        setattr(found, self.dest, value if before is None else f"{before},{value}")


def _declared(
    command: ArgumentParser,
    title: str,
    record: type,
    renamed: dict[str, str] | None = None,
    only: Collection[str] | None = None,
) -> Any:
    group = command.add_argument_group(title)
    for name, declared in options(record).items():
        if only is not None and name not in only:
            continue
        kind, default, text = declared.kind, declared.default, declared.help
        if isinstance(kind, Choice):
            text += f" One of: {', '.join(kind.labels)}."
        if name == "sections":
            text += f" Some of: {', '.join(SECTIONS)}."
        if default not in (None, (), "") and not isinstance(kind, Flag):
            text += f" Default: {kind.show(default)}."
        form: dict[str, Any] = {"metavar": "X"}
        if isinstance(kind, Flag):
            form = {"action": BooleanOptionalAction}
        elif isinstance(kind, Names | RowNumbers | Several):
            form["action"] = Joining
        flag = (renamed or {}).get(name, name.replace("_", "-"))
        group.add_argument(f"--{flag}", dest=f"{record.__name__}.{name}", help=text.replace("%", "%%"), **form)
    return group


def _reading(command: ArgumentParser) -> None:
    _declared(command, "reading the table", ReadOptions).add_argument(
        "--kind", action="append", default=[], metavar="NAME=KIND",
        help="Read a column as number, category, date or text. May be repeated.",
    )  # fmt: skip


def _outputs(command: ArgumentParser) -> None:
    group = _declared(command, "files to write", Size)
    for flag, metavar, text in (
        ("report", "F.pdf|F.html|F.docx", "The whole report."),
        ("plot", "F.svg|F.pdf|F.png|F.csv", "A figure, or its numbers."),
        ("tables", "F.xlsx|F.csv", "All tables as a workbook, or the positions as CSV."),
    ):
        group.add_argument(f"--{flag}", type=Path, action="append", default=[], metavar=metavar, help=text)
    group.add_argument("--figure", metavar="NAME", help="Which figure --plot draws: risks, model, residuals, …")
    group.add_argument("--save", type=Path, metavar="F.srm", help="A project that the window opens.")
    _declared(command, "the report", ReportOptions)


def _inverse(command: ArgumentParser) -> None:
    text = "The table holds measured signals: give the amount behind each, with its 95%% interval."
    command.add_argument("--inverse", action="store_true", help=text)


def parse(words: Sequence[str]) -> Namespace:
    """A switch is `--intercept` or `--no-intercept`, and may also be given as `--intercept no`."""
    declared = options(Settings) | options(ReadOptions)
    switches = [f"--{name.replace('_', '-')}" for name, own in declared.items() if isinstance(own.kind, Flag)]
    plain: list[str] = []
    for word in words:
        flag, _, value = word.partition("=")
        for piece in [flag, value] if flag in switches and value else [word]:
            if plain and plain[-1] in switches and piece.lower() in ("yes", "no"):
                plain[-1] = plain[-1] if piece.lower() == "yes" else f"--no-{plain[-1][2:]}"
            else:
                plain.append(piece)
    return parser().parse_args(plain)


def parser() -> ArgumentParser:
    top = Parser(prog="srm", description="How complex should my model be, and how sure can I be?")
    top.add_argument("--version", action="version", version=f"srm-gui {VERSION}")
    chooser = top.add_subparsers(metavar="COMMAND", required=True)

    def add(function: Any) -> ArgumentParser:
        text = function.__doc__
        command = chooser.add_parser(function.__name__, help=text, description=text, usage="%(prog)s [options] …")
        command.set_defaults(command=function)
        if function is not commands.predict:
            command.add_argument("--json", action="store_true", help="Print JSON instead of sentences.")
        return command

    for function in (commands.analyze, commands.compare, commands.experiment, commands.curve):
        command = add(function)
        command.add_argument("file", type=Path, nargs="?", metavar="TABLE|PROJECT", help="Or use --simulate.")
        if function is commands.analyze:
            command.add_argument("--predict", type=Path, metavar="TABLE", help="New rows, also for the report.")
            _inverse(command)
        if function is commands.experiment:
            command.add_argument(
                "--paper-row", metavar="1..8", help="A row of the paper's tables, or several: 1:8."
            )
        if function in (commands.experiment, commands.curve):
            default = 100 if function is commands.experiment else 20
            command.add_argument("--repetitions", type=int, default=default, help=f"Default: {default}.")
        _declared(command, "settings", Settings)
        _outputs(command)
        _declared(
            command, "a simulated system, or with --rows a subsample of the table", Simulation, SIMULATION_FLAGS
        )
        _reading(command)

    command = add(commands.inspect)
    command.add_argument("file", type=Path, metavar="TABLE")
    _reading(command)

    command = add(commands.predict)
    command.add_argument("project", type=Path, metavar="PROJECT")
    command.add_argument("file", type=Path, metavar="TABLE")
    command.add_argument("--k", type=int, help="The position to predict with. Default: the one in use.")
    _inverse(command)
    command.add_argument(
        "--output", type=Path, action="append", default=[], metavar="F.csv|F.xlsx",
        help="Write the table to a file. Without it, the table is printed as CSV.",
    )  # fmt: skip
    _declared(command, "the model", Settings, only=("use", "use_family", "threshold"))
    _outputs(command)
    _reading(command)

    _declared(add(commands.plan), "the plan", Plan)
    return top
