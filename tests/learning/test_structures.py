"""Steps between degrees, longer structures, robust curves, trees' rules, and formulas for a spreadsheet."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import srm_gui
from srm_gui.errors import InputError
from srm_gui.learning.extension import longer
from srm_gui.learning.families import FAMILIES, tree
from srm_gui.learning.linear.ladder import Ladder, Rung
from srm_gui.learning.linear.moments import Moments
from srm_gui.learning.sample import Sample
from tests.samples import wavy


def with_category(rows=200, inputs=2, seed=0):
    x, y = wavy(rows, inputs, seed=seed)
    levels = np.eye(3)[np.arange(rows) % 3, 1:]
    source = np.minimum(np.arange(inputs + 2), inputs)
    return Sample(np.hstack([x, levels]), y + x[:, 0] * levels[:, 0], 0, source, source == inputs)


@pytest.mark.parametrize(
    ("size", "terms"),
    [
        (1, "u v a b"),
        (1.1, "u v a b ua ub va vb"),
        (1.5, "u v a b uv"),
        (2, "u v a b uv uu vv"),
        (2.1, "u v a b uv uu vv ua ub va vb"),
        (2.5, "u v a b uv uu vv uuu vvv"),
        (2.7, "u v a b uv uu vv ua ub va vb uva uvb uua uub vva vvb uuu vvv"),
    ],
)
def test_each_step_of_a_polynomial_has_its_own_terms(size, terms):
    sample, family = with_category(), FAMILIES["polynomial"]
    columns = dict(zip("uvab", sample.x.T, strict=True))
    design = np.column_stack(
        [np.prod([columns[f] for f in term], axis=0) for term in terms.split()] + [np.ones(200)]
    )
    path = family.fit(sample, np.array([size, 3.0 + round(size * 10) % 5 / 10]))
    assert path.outputs(sample.x)[:, 0, 0] == pytest.approx(design @ np.linalg.lstsq(design, sample.y)[0])
    assert path.dimension[0] == len(path.formula(0, list("uvab")).terms) == design.shape[1]


@given(st.lists(st.booleans(), min_size=1, max_size=4), st.integers(0, 2), st.integers(0, 3))
def test_each_rung_begins_with_the_one_below(curved, levels, by_level):
    ladder = Ladder(np.array(curved), levels, np.arange(levels))
    rungs = ladder.rungs(4, by_level)
    longest = ladder.powers(rungs[-1])
    assert len(np.unique(longest, axis=0)) == len(longest)
    for rung in rungs[1:]:
        assert Rung.of(rung.size) == rung
        assert ladder.powers(rung).tolist() == longest[: ladder.terms(rung) - 1 - levels].tolist()


@pytest.mark.parametrize(
    ("sizes", "remedy"), [([1.1, 2], "Use 2.1"), ([2, 3.1], "Use 2.1"), ([1.25], "such as 1.5")]
)
def test_sizes_that_are_not_nested_are_refused(sizes, remedy):
    with pytest.raises(InputError, match=remedy):
        FAMILIES["polynomial"].structure(sizes, with_category(), 180)


def test_a_slope_for_each_alloy(public_data):
    result = srm_gui.analyze(
        srm_gui.read_table(public_data / "cases" / "interaction.csv"), "wear", family="polynomial"
    )
    assert result.phrase(result.selected["one_se"]) == "degree 1 with a slope for each category"
    assert result.fit.cv_risk[result.recommended - 1] ** 0.5 == pytest.approx(0.5, abs=0.05)


def test_a_response_surface_climbs_to_the_quadratic(public_data):
    result = srm_gui.analyze(
        srm_gui.read_table(public_data / "cases" / "surface.csv"), "Yield", family="polynomial"
    )
    assert (result.fit.sizes.tolist(), result.recommended) == ([0, 1, 1.5, 2], 4)
    assert result.fit.models.formula(4).terms[1:] == ["pH", "Minutes", "pH²", "pH · Minutes", "Minutes²"]


def test_if_one_input_is_centred_in_a_formula_all_are():
    x, y = wavy(60, 2)
    path = FAMILIES["polynomial"].fit(Sample.of(x * [8, 20] + [0, 2000], y), np.array([1.0, 2]))
    assert path.formula(0, ["dose", "year"]).terms[1:] == ["dose", "year"]
    assert path.formula(1, ["dose", "year"]).terms[1:3] == ["(dose − 4)", "(year − 2010)"]


def test_a_code_of_two_values_is_never_squared():
    x, y = wavy(60, 2)
    x[:, 1] = 1 + (x[:, 1] > 0.5)
    path = FAMILIES["polynomial"].fit(Sample.of(x, y), np.array([2.0]))
    assert path.formula(0, ["dose", "sex"]).terms[1:] == ["dose", "sex", "dose²", "dose · sex"]


@pytest.mark.parametrize(
    ("family", "sizes", "more"),
    [
        ("polynomial", [0, 1, 1.1], [1.6, 2.1, 2.6]),
        ("spline", [1, 2, 3], [4, 5, 6]),
        ("ridge", [10, 1], [0.1, 0.01, 0.001]),
        ("knn", [8, 4], [2, 1]),
        ("columns", [1, 2], [3]),
        ("columns", [2, 3], None),
        ("spline", [80, 90], None),
    ],
)
def test_a_structure_grows_at_its_complex_end(family, sizes, more):
    found = longer(FAMILIES[family], with_category(), np.array(sizes, float), 180)
    assert found is more or found.tolist() == sizes + more


def test_additive_curves_find_a_curve_in_a_skewed_input_among_idle_ones():
    rng = np.random.default_rng(0)
    x = np.exp(1.5 * rng.standard_normal((2300, 10)))
    x[:, 1] = rng.integers(1, 5, 2300)
    truth = np.log(x[:, 0]) + (x[:, 1] == 3)
    sample = Sample.of(x, truth + 0.5 * rng.standard_normal(2300)).take(slice(300))
    path = FAMILIES["additive"].fit(sample, np.ones(1))
    assert np.mean((path.outputs(x[300:]).ravel() - truth[300:]) ** 2) < 0.06
    assert np.abs(path.outputs(np.full((1, 10), 1e9))) < 10


def test_additive_curves_are_the_same_by_the_rows_or_by_the_terms(monkeypatch):
    sample, sizes = Sample.of(*wavy(30, 12)), np.array([3, 0.3])
    by_rows = FAMILIES["additive"].fit(sample, sizes)
    monkeypatch.setattr(Moments, "wide", False)
    assert by_rows.basis.width > sample.rows
    assert FAMILIES["additive"].fit(sample, sizes).outputs(sample.x / 2) == pytest.approx(
        by_rows.outputs(sample.x / 2)
    )


def test_a_tree_tells_apart_inputs_that_span_decades():
    dose = np.geomspace(1e-12, 1e6, 200)[:, None]
    path = FAMILIES["tree"].fit(Sample.of(dose, (dose[:, 0] > 1e-9) * 1.0), np.array([2.0]))
    assert path.outputs(dose).ravel().tolist() == (dose[:, 0] > 1e-9).tolist()


def test_a_trees_rules_are_in_words_with_their_rows():
    table = pd.DataFrame({"site": ["north", "south", "east"] * 20, "dose": np.arange(60.0) // 3})
    y = np.where(table["site"] == "south", 9.0, table["dose"] > 4)
    formula = srm_gui.analyze(table, y, family="tree", sizes=[3], cv="k-fold").fit.models.formula(1)
    assert dict(zip(formula.terms, formula.rows, strict=True)) == {
        "site is not south and dose is at most 4.5": 10,
        "site is not south and dose is over 4.5": 30,
        "site is south": 20,
    }


def test_the_leaves_of_a_tree_grown_on_some_rows_hold_all_rows(monkeypatch):
    monkeypatch.setattr(tree, "_growing_rows", lambda sample: 50)
    sample = replace(with_category(), weights=np.linspace(1, 3, 200))
    path = FAMILIES["tree"].fit(sample, np.array([2.0, 6]))
    for index, outputs in enumerate(path.outputs(sample.x)[:, :, 0].T):
        formula = path.formula(index, list("uvab"))
        for (value,), rows in zip(formula.values, formula.rows, strict=True):
            within = outputs == value
            assert (value, rows) == pytest.approx(
                (np.average(sample.y[within], weights=sample.weights[within]), within.sum())
            )


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(
    "family", ["polynomial", "spline", "cosine", "rbf", "columns", "pls", "lasso", "additive", "tree"]
)
def test_the_formula_for_a_spreadsheet_gives_the_predictions(family, intercept):
    sample, family = with_category(), FAMILIES[family]
    sample = replace(
        sample,
        x=sample.x * [3, 10, 1, 1] + [-1, 205 * intercept, 0, 0],
        intercept=intercept or not family.through_origin,
    )
    sizes = family.structure(None, sample, 180)
    path, new = family.fit(sample, sizes), sample.x + np.array([0.4, -1, 0, 0])
    functions = {"COS": np.cos, "EXP": np.exp, "MAX": np.maximum, "MEDIAN": np.clip}
    for index in (0, 1, len(sizes) // 2):
        (expression,) = path.formula(index, list("uvab")).expressions
        code = re.sub(r"\{(\d+)\}", r"x[\1]", expression).replace("^", "**")
        assert eval(code, functions | {"x": new.T}) == pytest.approx(path.outputs(new)[:, index, 0], abs=1e-9)
