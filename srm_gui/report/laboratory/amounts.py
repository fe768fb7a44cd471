"""The table of unknowns, to be read."""

from srm_gui.report.content import Field, Sheet, SheetColumns
from srm_gui.study.analysis.fit import Fit
from srm_gui.study.data.table import Column, Table
from srm_gui.study.laboratory.unknowns import DILUTION, SAMPLE, signal_columns
from srm_gui.wording import capitalised

MOST_NAMES = 3


def amounts_sheet(fit: Fit, solved: Table) -> Sheet:
    """`solved` is what `read_unknowns` gives."""
    *given, estimate, low, high, note = solved.columns
    averaged = f"mean {fit.models.target.name}" in solved.names and given[-1].name == "replicates"
    names = [c for c in given if c.kind != "number" or SAMPLE.fullmatch(c.name) or DILUTION.search(c.name)]
    names = [column for column in names if column.missing < solved.rows]
    # The saved table keeps every column that was given. Here the sample's names and its signal will do.
    given = [*names[:MOST_NAMES], *(given[-2:] if averaged else signal_columns(fit, given))]
    columns: SheetColumns = [
        (
            Field(capitalised(own.name), form=".5g" if own.name.startswith("mean ") else "measured"),
            own.values if own.kind == "number" else _texts(own),
        )
        for own in given
    ]
    columns += [
        (Field(fit.models.encoding.inputs[0].name, "Read off the curve."), estimate.values),
        (Field("95% low"), low.values),
        (Field("95% high"), high.values),
        (Field("Note"), _texts(note) if note.labels else None),
    ]
    text = "The interval holds every amount at which the signal lies within the curve's 95% prediction band."
    if averaged:
        text += " A sample's replicates are averaged, which narrows it."
    if any(DILUTION.search(column.name) for column in names):
        text += " Amounts are those of the solutions as measured: no dilution is applied."
    return Sheet.of("Unknowns", columns, note=text)


def _texts(column: Column) -> list[str]:
    return [column.text(value) for value in column.values]
