"""Single rows of the table: which they are, and how each is named."""

from srm_gui.study.analysis.fit import Fit
from srm_gui.study.data.table import Table
from srm_gui.study.result import Result
from srm_gui.study.setup.settings import Settings
from srm_gui.ui.workspace import Workspace

MOST_NAMED = 3  # inputs, in the description of a row


def own_fit(workspace: Workspace) -> Fit | None:
    """The last fit, unless it is of other data than those now open."""
    result = workspace.result
    return result.fit if result and result.fit.source == workspace.project.source else None


def analysed(workspace: Workspace) -> Table | None:
    """The table whose rows are numbered: standards that stood side by side are stacked in it."""
    fit, choices = own_fit(workspace), workspace.choices
    if choices and workspace.table is workspace.project.source:
        return choices.table
    return fit.table if fit else workspace.table


def exclusions(settings: Settings) -> dict[int, str]:
    """Each excluded row, from 0, and its reason."""
    reasons = dict(zip(settings.exclude, settings.exclude_reasons, strict=False))
    return {number - 1: reasons.get(number, "") for number in settings.exclude}


def describe(result: Result, row: int) -> str:
    """Its number and name, and then a line for each of its values."""
    table, settings = result.fit.table, result.fit.settings
    if row >= table.rows:
        return ""
    inputs = settings.inputs or ()
    label = next((own for own in table.columns if own.kind == "text" and own.name not in inputs), None)
    name = label.text(label.values[row]) if label else ""
    lines = [f"Row {row + 1:,}: {name}" if name else f"Row {row + 1:,}"]
    shown = [settings.group, settings.time, *(inputs if len(inputs) <= MOST_NAMED else ()), settings.target]
    for column in (table[own] for own in dict.fromkeys(filter(None, shown))):
        value = column.values[row]
        text = column.text(float(f"{value:.6g}") if column.kind == "number" else value)
        lines.append(f"{column.name} = {text or 'missing'}")
    if (reason := exclusions(result.settings).get(row)) is not None:
        lines.append(f"Excluded: {reason}" if reason else "Excluded")
    return "\n".join(lines)
