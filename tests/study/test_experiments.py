import numpy as np
import pytest

import srm_gui
from srm_gui import Simulation
from srm_gui.errors import Cancelled
from srm_gui.study.data.population import Subsample
from srm_gui.study.data.table import Column, Table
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


def test_subsamples_respect_groups_and_time():
    table = Table(
        "t", (Column("g", "number", np.arange(200.0) % 17), Column("t", "number", np.arange(200.0)[::-1]))
    )
    for sample in range(5):
        grouped, timed = Subsample(table, 50, 0, sample, group="g"), Subsample(table, 50, 0, sample, time="t")
        assert set(grouped.draw()["g"].values).isdisjoint(grouped.remainder()["g"].values)
        assert timed.draw()["t"].values.max() < timed.remainder()["t"].values.min()


def test_more_rows_bring_less_risk_and_more_complexity(monkeypatch):
    monkeypatch.setattr(bench, "WORTH_PROCESSES", np.inf)
    curve = srm_gui.learning_curve(Simulation("runge", 200), repetitions=5).to_dict()
    assert curve["true_risk"][-1] < curve["true_risk"][0]
    assert curve["size"]["true"][-1] > curve["size"]["true"][0]
