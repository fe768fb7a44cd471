"""The table of unknowns, to be read."""

from srm_gui.report.content import Field, Sheet, SheetColumns
from srm_gui.study.analysis.fit import Fit
from srm_gui.study.data.table import Column, Table
from srm_gui.study.laboratory.unknowns import DILUTION
from srm_gui.wording import capitalised

MOST_GIVEN_COLUMNS = 4


def amounts_sheet(fit: Fit, solved: Table) -> Sheet:
    """`solved` is what `read_unknowns` gives."""
    *given, estimate, low, high, note = solved.columns
    if len(given) > MOST_GIVEN_COLUMNS:  # the sample's name comes first, and its signal last
        given = [*given[: MOST_GIVEN_COLUMNS // 2], *given[-MOST_GIVEN_COLUMNS // 2 :]]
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
    if "replicates" in solved.names:
        text += " A sample's replicates are averaged, which narrows it."
    if any(DILUTION.search(column.name) for column in given):
        text += " Amounts are those of the solutions as measured: no dilution is applied."
    return Sheet.of("Unknowns", columns, note=text)


def _texts(column: Column) -> list[str]:
    return [column.text(value) for value in column.values]
