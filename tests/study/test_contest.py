"""With no family named: which are tried, which is recommended, and what is said of the others."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import srm_gui
from srm_gui.study import comparison
from srm_gui.study.analyse import analyse
from srm_gui.study.contest import beats_baseline
from srm_gui.study.data.frames import to_columns
from srm_gui.study.data.table import Table
from srm_gui.study.laboratory.regression import regression_of
from srm_gui.study.laboratory.statistics import estimates, undetermined
from srm_gui.study.setup.settings import Settings
from tests.samples import wavy


def names(result):
    return [fit.name for fit in result.contest.fits]


def table_of(**columns):
    return Table("data", tuple(to_columns(pd.DataFrame(columns))))


@pytest.fixture(scope="module")
def rippled():
    """A table that no formula fits, its result, and the provisional results before it."""
    rng, early = np.random.default_rng(0), []
    a, b, c = rng.uniform(-2, 2, (3, 150))
    table = table_of(a=a, b=b, c=c, y=np.sin(2.5 * np.hypot(a - 1, b)) + 0.05 * rng.standard_normal(150))
    return table, analyse(table, Settings(target="y", folds=5), publish=early.append), early


def test_a_clear_winner_is_recommended_with_certainty(rippled):
    _, result, _ = rippled
    assert result.fit.name == "gp" and result.p_best_family > 0.95 and not result.contest.reason
    assert result.contest.p_best.sum() == pytest.approx(1)
    for rival in result.rivals[1:]:  # so clear a gap is the likely cost
        ratio = rival.fit.cv_risk[rival.recommended - 1] / result.fit.cv_risk[result.recommended - 1]
        assert 1 + result.contest.excess[result.contest.fits.index(rival.fit)] == pytest.approx(ratio, rel=0.25)


def test_a_quick_answer_comes_first_and_is_marked_provisional(rippled):
    _, result, early = rippled
    assert [names(own) for own in early] == [names(result)[:count] for count in range(1, len(names(result)))]
    assert early[0].fit.name == "polynomial" and all(own.provisional for own in early) and not result.provisional


def test_a_rival_is_what_naming_its_family_gives(rippled):
    table, result, _ = rippled
    for fit in result.contest.fits[::3]:
        named = analyse(table, Settings(target="y", folds=5, family=fit.name))
        assert named.contest is None and named.fit.fold_risks == pytest.approx(fit.fold_risks)


@pytest.mark.parametrize("seed", range(3))
def test_a_plane_gets_a_formula(seed):
    rng = np.random.default_rng(seed)
    x = rng.standard_normal((300, 3))
    assert srm_gui.analyze(x, x @ [1, 2, -1] + rng.standard_normal(300), folds=5).fit.family.readable


def test_one_measured_input_never_gets_a_staircase():
    rng = np.random.default_rng(1)
    x = rng.random(80)
    result = srm_gui.analyze(x, (x > 0.5) + 0.05 * rng.standard_normal(80), folds=4)
    assert "gp" in names(result) and not any(fit.family.staircase for fit in result.contest.fits)


def test_a_line_is_called_a_polynomial_and_an_exact_one_is_found():
    x = np.random.default_rng(2).random(30)
    for noise in (0, 0.02):
        result = srm_gui.analyze(x, 3 * x + noise * np.random.default_rng(5).standard_normal(30), folds=5)
        assert (result.fit.name, result.size(result.used)) == ("polynomial", "1")


def test_through_the_origin_only_families_that_can_are_tried():
    result = srm_gui.analyze(*wavy(60), intercept=False, folds=3)
    assert result.predict(np.zeros((1, 3))) == pytest.approx(0, abs=1e-9)
    assert any("origin" in note and "Gaussian process" in note for note in result.contest.skipped)


def test_an_assay_gets_its_sigmoid_and_a_decay_its_exponentials():
    rng = np.random.default_rng(3)
    dose, hours = np.repeat(2.0 ** np.arange(-4, 6), 2), np.geomspace(0.25, 12, 14)
    assay = srm_gui.analyze(dose, 0.1 + 2 / (1 + (1.5 / dose) ** 1.3) + rng.normal(0, 0.02, 20))
    decay = srm_gui.analyze(
        hours, 2 * np.exp(-1.8 * hours) + 0.4 * np.exp(-0.15 * hours) + rng.normal(0, 0.004, 14)
    )
    assert (assay.fit.name, decay.fit.name) == ("sigmoid", "exponentials")


def test_a_steep_rise_is_not_called_an_assay():
    celsius = np.arange(0.0, 380, 20)
    for seed in range(4):
        noise = np.random.default_rng(seed).normal(0, 0.2, len(celsius))
        result = srm_gui.analyze(celsius, np.exp(17.9 - 7100 / (celsius + 273)) + noise)
        assert not (result.fit.name == "sigmoid" and "usual" in result.contest.reason)


def test_a_gentle_bend_is_not_called_a_sum_of_growths():
    height = np.arange(58.0, 73)
    for seed in range(4):
        noise = np.random.default_rng(seed).normal(0, 0.25, len(height))
        result = srm_gui.analyze(height, np.polyval([0.004, 0.083, 3.3, 135], height - 65) + noise)
        assert not (
            result.fit.name == "exponentials" and result.recommended > 1 and "usual" in result.contest.reason
        )


def test_a_curve_whose_parameters_run_off_is_not_recommended_for_groups_either():
    tree, age = np.repeat(np.arange(14), 6), np.tile([3.0, 5, 10, 15, 20, 25], 14)
    for seed in range(3):
        rng = np.random.default_rng(seed)
        height = np.polyval([-0.05, 4, -7.6], age) * rng.normal(1, 0.03, 14)[tree] + rng.normal(0, 0.5, 84)
        result = srm_gui.analyze(pd.DataFrame({"tree": tree, "age": age, "height": height}), target="height")
        curve = regression_of(result.fit, result.used - 1)
        assert result.fit.scheme == "grouped"
        assert all(abs(own.value) < 1e4 for own in estimates(curve))
        noise = rng.normal(0, 0.05, 84)
        loose = srm_gui.analyze(
            pd.DataFrame({"tree": tree, "age": age, "y": age + noise}), "y", family="sigmoid", sizes=[4]
        )
        assert "EC50" in undetermined(regression_of(loose.fit, loose.used - 1))


def test_nothing_beats_the_baseline_on_noise():
    beaten = 0
    for seed in range(12):
        rng = np.random.default_rng(seed)
        beaten += srm_gui.analyze(rng.standard_normal((100, 20)), rng.standard_normal(100)).beats_baseline
    assert beaten <= 1


def test_the_mean_alone_does_not_beat_the_baseline_but_a_real_effect_does():
    fit = srm_gui.analyze(*wavy(), family="polynomial").fit
    assert not beats_baseline(fit, 0) and beats_baseline(fit, 1, tried=10)


def test_a_rare_class_that_is_ranked_well_beats_the_baseline():
    rng = np.random.default_rng(6)
    x = rng.standard_normal((600, 2))
    result = srm_gui.analyze(x, rng.random(600) < 0.012 * np.exp(1.1 * x[:, 0]), family="ridge")
    assert result.fit.cv_risk.min() > 0.9 * result.baseline_risk and result.beats_baseline


def test_unrelated_random_walks_get_no_black_box():
    for seed in range(4):
        a, b, y = np.random.default_rng(seed).standard_normal((3, 150)).cumsum(axis=1)
        table = pd.DataFrame({"t": np.arange(150) + 0.5, "a": a, "b": b, "y": y})
        result = srm_gui.analyze(table, "y", time="t", inputs=["a", "b"])
        assert not result.beats_baseline and result.fit.family.readable


@settings(max_examples=3, deadline=None)
@given(st.integers(0, 2**32))
def test_units_change_neither_the_family_nor_its_probability(seed):
    (x, y), scales = wavy(60, seed=seed), 10.0 ** np.random.default_rng(seed).integers(-6, 7, 4)
    before = srm_gui.analyze(x, y + 5, folds=3).contest
    after = srm_gui.analyze(x * scales[:3], (y + 5) * scales[3], folds=3).contest
    assert after.recommended == before.recommended and after.p_best == pytest.approx(before.p_best, abs=2e-3)


def test_runs_are_ranked_together_only_if_their_risks_measure_the_same():
    x, y = wavy(60, 2)
    columns = {"a": x[:, 0], "b": x[:, 1], "w": 1 + x[:, 1], "y": y}

    def run(edits=None, **changes):
        asked = {"target": "y", "inputs": ("a", "b"), "family": "polynomial"} | changes
        return analyse(table_of(**columns | (edits or {})), Settings(**asked))

    def rankings(other):
        return [len(own) for own in comparison.contests([run(), other])]

    for other in (run(), run(family="ridge"), run(inputs=("a",)), run(folds=4), run({"w": 2 + x[:, 0]})):
        assert rankings(other) == [2]
    changed = (
        run({"y": y + x[:, 0]}),
        run({"a": x[:, 0] ** 2}),
        run({"b": np.append(np.nan, x[1:, 1])}, gaps="drop"),
    )
    for other in (*changed, run(exclude=(3,)), run(loss="absolute"), run(weights="w"), run(cv="forward")):
        assert rankings(other) == [1, 1]
    assert comparison.rank([run(), run(folds=4)])[1].behind is None
    assert comparison.rank([run(), run(family="ridge")])[1].behind > 0


@pytest.mark.parametrize(("noise", "polynomial"), [(0.3, False), (0, True)])
def test_a_long_polynomial_of_a_long_tailed_input_must_win_clearly(noise, polynomial):
    rng = np.random.default_rng(7)
    x = rng.uniform(-1, 1, (400, 4))
    x[:, 3] = rng.standard_t(3, 400)
    y = 4 * x[:, 0] * x[:, 1] * x[:, 2] + x[:, 0] ** 3 + noise * rng.standard_normal(400)
    result = srm_gui.analyze(x, y, folds=4)
    assert result.contest.fits[0].cv_risk.min() < 0.15
    assert (result.fit.name == "polynomial") == polynomial


def test_spectra_are_treated_where_scatter_hides_the_signal():
    rng, waves = np.random.default_rng(8), np.arange(1100, 1300, 5)
    amount = rng.uniform(0.2, 2, 50)
    pure = amount[:, None] * np.exp(-(((waves - 1150) / 15) ** 2)) + 5 * np.exp(-(((waves - 1240) / 20) ** 2))
    spectra = pure * rng.lognormal(0, 0.4, (50, 1)) + rng.normal(0, 0.002, pure.shape)
    result = srm_gui.analyze(pd.DataFrame(spectra, columns=waves.astype(str)).assign(fat=amount), "fat", folds=5)
    assert names(result)[0] == "pls" and result.fit.name.startswith("pls-snv")
