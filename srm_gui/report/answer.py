"""The verdict as blocks, for a report's first page and for the terminal."""

from collections.abc import Sequence

from srm_gui.report.content import Fact, Field, Sheet, Text
from srm_gui.report.theorems import DIFFERENCE, theorem_facts
from srm_gui.report.verdict import verdict
from srm_gui.study.result import Result


def answer(result: Result) -> list[Text | Sheet]:
    said = verdict(result)
    blocks: list[Text | Sheet] = [Text(said.headline, "lead"), Text(said.aside), _facts("Verdict", said.facts)]
    blocks += [Text(" ".join(said.laboratory))]
    blocks += [Text(said.alternatives), Text(said.evidence), Text(said.scheme, "note")]
    blocks += [Text(warning, "warning") for warning in (*said.warnings, said.edge)]
    return [block for block in blocks if isinstance(block, Sheet) or block.text]


def theorems(result: Result) -> list[Text | Sheet]:
    facts = theorem_facts(result)
    note = DIFFERENCE if result.fit.calibration else ""
    return [_facts("The theorems", facts, note)] if facts else []


def _facts(title: str, facts: Sequence[Fact], note: str = "") -> Sheet:
    return Sheet(title, [Field("Measure"), Field("Figure"), Field("Meaning")], facts, note=note, headed=False)
