"""Projects of release 1.0, brought to today's format while they are still JSON."""

from typing import Any

from srm_gui.files.records import Record

# Format 1 named each record by its class.
TAGS = {
    "Calibration": "calibration",
    "Caption": "caption",
    "Column": "column",
    "Columns": "column-basis",
    "Conclusions": "conclusions",
    "Cosines": "cosine-basis",
    "Encoding": "encoding",
    "Experiment": "experiment",
    "Fit": "fit",
    "Gaussians": "gaussian-basis",
    "LearningCurve": "learning-curve",
    "Legendre": "legendre-basis",
    "LinearPath": "linear-path",
    "Models": "models",
    "Neighbours": "neighbours",
    "Origin": "origin",
    "Outcome": "outcome",
    "Plan": "plan",
    "Project": "project",
    "ReadOptions": "read-options",
    "Result": "result",
    "ScenarioOne": "scenario-1",
    "ScenarioTwo": "scenario-2",
    "Settings": "settings",
    "Simulation": "simulation",
    "Splines": "spline-basis",
    "Subsample": "subsample",
    "Table": "table",
    "Trees": "trees",
    "Variable": "variable",
}


# What release 1.0 chose by itself, and today might choose otherwise.
CHOSEN = ("target", "inputs", "group", "time", "task", "family", "sizes", "basis_size", "cv")

Fields = dict[str, Any]


def migrate(old: list[Record]) -> list[Record]:
    """No number changes. Each analysis's settings are spelled out, so that they still mean that analysis."""
    new: list[Record] = []
    numbers: dict[int, int] = {}

    def renumbered(value: Any) -> Any:
        match value:
            case {"map": dict(content)}:
                return {"map": {key: renumbered(item) for key, item in content.items()}}
            case {"record": number}:
                return {"record": numbers[number]}
            case list():
                return list(map(renumbered, value))
        return value

    for number, record in enumerate(old):
        fields = {name: renumbered(value) for name, value in record["fields"].items()}
        if record["type"] == "Subsample":  # it now takes these from the settings, which have them too
            del fields["group"], fields["time"]
        if record["type"] == "ReadOptions":  # a reload reads −999 as it did
            fields["missing_codes"] = False
        if settings := _settings(record, old):
            new.append({"type": "settings", "fields": settings})
            fields["settings"] = {"record": len(new) - 1}
        numbers[number] = len(new)
        new.append({"type": TAGS[record["type"]], "fields": fields})
    return new


def _settings(record: Record, old: list[Record]) -> Fields | None:
    """The record's settings in today's terms, if those differ."""

    def held(fields: Fields, name: str) -> Fields:
        return dict(old[fields[name]["record"]]["fields"])

    def simulated(fields: Fields) -> bool:
        return bool(old[fields["source"]["record"]]["type"] == "Simulation")

    fields = record["fields"]
    match record["type"]:
        case "Fit" | "Experiment":
            settings = held(fields, "settings")
            loss = "error" if settings["task"] == "classification" else "squared"
            if simulated(fields):
                return settings | {"loss": loss, "weights": "none"}
            return _of_table(settings, settings) | {"loss": loss}
        case "Result" if not simulated(fit := held(fields, "fit")):
            return _of_table(held(fields, "settings"), held(fit, "settings"))
        case "Project" if fields["result"]:
            result = held(fields, "result")
            same_data = held(fields, "source") == held(held(result, "fit"), "source")
            if same_data and held(fields, "settings") == held(result, "settings"):
                return _settings({"type": "Result", "fields": result}, old)
    return None


def _of_table(asked: Fields, settled: Fields) -> Fields:
    settings = asked | {name: settled[name] for name in CHOSEN} | {"gaps": "drop", "weights": "none"}
    if settled["task"] == "classification":
        return settings | {"loss": "error"}
    return settings | {"clip": asked["clip"] or []}  # an empty range: no floor at zero
