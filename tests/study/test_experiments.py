import json

import numpy as np
import pandas as pd
import pytest

import srm_gui
from srm_gui import Simulation
from srm_gui.cli import main
from srm_gui.errors import Cancelled
from srm_gui.learning.loss import LOSSES
from srm_gui.study.analyse import analyse
from srm_gui.study.analysis.sources import settle_source
from srm_gui.study.data.frames import to_columns, to_frame
from srm_gui.study.data.population import Subsample
from srm_gui.study.data.table import Table
from srm_gui.study.experiments import bench
from srm_gui.study.experiments.experiment import Experiment
from srm_gui.study.setup.settings import Settings
from tests.samples import wavy

SINE = Experiment(Simulation("sine", 40, 0.3), Settings(sizes="0:7", folds=5), 12)


def test_the_scores_are_those_of_the_repetitions():
    outcome = bench.run(SINE, workers=1)
    found = [bench.repetition(outcome.experiment, number).to_dict() for number in range(1, 13)]
    scores = outcome.to_dict()
    for scenario, centre, other in (
        ("scenario_1", "cv", "true"),
        ("scenario_2", "srm", "cv"),
        ("scenario_3", "srm", "true"),
    ):
        gaps = np.array([abs(one["selected"][centre] - one["selected"][other]) for one in found])
        assert scores[scenario]["observed"] == pytest.approx([np.mean(gaps <= delta) for delta in range(3)])
    stated = np.mean([[near["theorem"] for near in one["neighbourhoods"][:3]] for one in found], axis=0)
    assert scores["scenario_1"]["stated"] == pytest.approx(stated)
    assert scores["scenario_3"]["stated"] is None


def test_any_number_of_cores_gives_the_same_result(monkeypatch):
    monkeypatch.setattr(bench, "WORTH_PROCESSES", 0)
    row = Experiment.of_paper(1, repetitions=6, seed=2)
    assert bench.run(row, workers=2).to_dict() == bench.run(row, workers=1).to_dict()


def test_cancelling_keeps_the_finished_repetitions(monkeypatch):
    monkeypatch.setattr(bench, "BATCH", 0)
    published = []

    def progress(text, share):
        if len(published) == 4:
            raise Cancelled

    with pytest.raises(Cancelled):
        bench.run(SINE, progress, published.append, workers=1)
    assert published[-1].risks["true"].tolist() == bench.run(SINE, workers=1).risks["true"][:4].tolist()


def test_the_papers_first_row_is_near_its_table():
    found = srm_gui.experiment(paper_row=1, repetitions=20, workers=1).to_dict()["scenario_1"]
    assert found["stated"] == pytest.approx(found["published"]["stated"], abs=0.08)


def test_a_table_as_population_takes_true_risks_from_the_other_rows():
    x, y = wavy(300, 1)
    outcome = srm_gui.experiment(x, y, rows=50, repetitions=3, sizes="1:3", workers=1)
    result = bench.repetition(outcome.experiment, 2)
    rest = ~np.isin(y, result.fit.table["y"].values)
    assert rest.sum() == 250
    assert outcome.risks["true"][1, 2] == pytest.approx(np.mean((result.predict(x[rest], 3) - y[rest]) ** 2))


def parts(frame, rows, sample=1, **settings):
    table = Table("t", tuple(to_columns(frame)))
    choices = settle_source(Subsample(table, rows, 0, sample), Settings(target="y", **settings))
    return to_frame(choices.table), to_frame(choices.remainder), choices.settings


@pytest.mark.parametrize("sample", range(4))
def test_a_subsample_finds_the_tables_groups_and_draws_them_whole(sample):
    x, y = wavy(200, 1)
    frame = pd.DataFrame({"subject": np.arange(200) % 17, "x": x[:, 0], "y": y})
    drawn, rest, settings = parts(frame, 30, sample)
    assert (settings.cv, settings.group) == ("grouped", "subject")
    assert set(drawn.subject).isdisjoint(rest.subject) and len(drawn) + len(rest) == 200
    assert drawn.equals(parts(frame, 30, sample, group="subject", cv="grouped", inputs=["x"])[0])


@pytest.mark.parametrize("sample", range(4))
def test_a_series_is_judged_on_the_coming_span(sample):
    days = pd.date_range("2020-01-01", periods=150).repeat(2)
    frame = pd.DataFrame({"date": days, "y": np.random.default_rng(0).normal(size=300).cumsum()})
    drawn, rest, settings = parts(frame[::-1], 100, sample)
    assert (settings.cv, settings.time, len(drawn), len(rest)) == ("forward", "date", 100, 10)
    assert rest.date.min() - drawn.date.max() == pd.Timedelta(days=1)


def standards():
    amount = np.repeat(3.0 ** np.arange(8), 3)
    return pd.DataFrame({"amount": amount, "y": (1 + 2 * amount) * np.random.default_rng(0).normal(1, 0.04, 24)})


@pytest.mark.parametrize("loss", ["squared", "absolute"])
def test_standards_are_judged_between_their_levels_and_on_the_scale_of_their_weights(loss):
    frame = standards()
    outcome = srm_gui.experiment(frame, "y", repetitions=2, family="polynomial", sizes="1:2", loss=loss, workers=1)
    result = bench.repetition(outcome.experiment, 2)
    drawn = result.fit.table["amount"].values
    rest = frame[~frame.amount.isin(drawn)]
    assert (drawn.min(), drawn.max(), len(rest), result.fit.scheme) == (1, 3**7, 6, "levels")
    assert outcome.to_dict()["rows"] == len(drawn)
    errors = np.abs(result.predict(rest, 1) - rest.y) ** (2 if loss == "squared" else 1)
    assert outcome.risks["true"][1, 0] == pytest.approx(np.mean(errors / rest.amount**2) / np.mean(drawn**-2))


@pytest.mark.parametrize("loss", LOSSES)
def test_a_systems_true_risk_is_in_the_analysiss_loss(loss):
    system = "classes" if LOSSES[loss].classifies else "sine"
    fit = srm_gui.analyze(Simulation(system, 200, 0.3), sizes=[1, 3], loss=loss).fit
    fresh = Simulation(system, 100_000, 0.3, sample=9).draw()
    assert fit.true_risk == pytest.approx(fit.models.risks(fresh, LOSSES[loss]), rel=0.02)


def test_an_open_family_is_settled_once_by_the_whole_table():
    x, y = wavy(60, 1)
    table = Table("t", tuple(to_columns({"x": x[:, 0], "y": y})))
    whole = analyse(table, Settings(use_family="spline"))
    planned = Experiment.of(table, whole.settings, 3, 30, earlier=whole)
    assert planned.settings.family == "spline"
    assert bench.run(planned, workers=1).to_dict()["family"] == "spline"


def test_the_command_line_draws_the_same_subsample_with_the_group_left_open_or_named(tmp_path, capsys):
    x, y = wavy(120, 1)
    names = [f"S{row // 3}_{row % 3 + 1}" for row in range(120)]
    pd.DataFrame({"Name": names, "x": x[:, 0], "y": y}).to_csv(tmp_path / "t.csv", index=False)
    command, found = ["analyze", str(tmp_path / "t.csv"), "--rows=40", "--sample=3", "--sizes=1:3", "--json"], []
    for named in ([], ["--group=Replicate set", "--cv=grouped", "--inputs=x", "--target=y"]):
        assert not main([*command, *named])
        found.append(json.loads(capsys.readouterr().out))
    assert (found[0]["rows"], found[0]["cv"]) == (42, "grouped")
    assert all(found[0][key] == found[1][key] for key in ("fold_risks", "true_risk"))


def test_excluded_rows_are_neither_drawn_nor_judged_on():
    x, y = wavy(60, 1)
    y[6] = 1e6
    outcome = srm_gui.experiment(x, y, exclude=[7], sizes="1:2", repetitions=4, workers=1)
    assert outcome.risks["true"].max() < 1


def test_a_learning_curve_is_only_of_its_own_table_and_target():
    x, y = wavy(60, 2)
    frame = pd.DataFrame({"a": x[:, 0], "b": x[:, 1], "y": y})
    curve = srm_gui.learning_curve(frame, "y", sizes="0:1", repetitions=1)

    def is_of(data, target="y", **settings):
        return curve.is_of(srm_gui.analyze(data, target, sizes="0:1", **settings))

    assert is_of(frame.copy())
    assert not is_of(frame.assign(y=y + (np.arange(60) == 5)))
    assert not is_of(frame[:50])
    assert not is_of(frame, "b")
    assert not is_of(frame, exclude=[3])
    assert not is_of(frame, loss="absolute")
    assert not is_of(Simulation("sine", 60), None)


def test_more_rows_bring_less_risk_and_more_complexity(monkeypatch):
    monkeypatch.setattr(bench, "WORTH_PROCESSES", np.inf)
    found = srm_gui.learning_curve(Simulation("runge", 200), repetitions=5)
    assert found.is_of(srm_gui.analyze(Simulation("runge", 200)))
    assert not found.is_of(srm_gui.analyze(Simulation("runge", 200, noise=0.3)))
    curve = found.to_dict()
    assert curve["true_risk"][-1] < curve["true_risk"][0]
    assert curve["size"]["true"][-1] > curve["size"]["true"][0]
