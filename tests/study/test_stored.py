"""Whatever the program can compute, it can store and open again."""

from dataclasses import fields, is_dataclass, replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import srm_gui
from srm_gui import InputError
from srm_gui.files import projects
from srm_gui.study.analyse import analyse
from srm_gui.study.examples import EXAMPLES
from srm_gui.study.project import Project
from tests.samples import EVERY_FAMILY, mixed


def assert_same(one, other, seen):
    if id(one) in seen:
        assert seen[id(one)] is other  # what was shared still is
    elif is_dataclass(one):
        assert type(one) is type(other)
        seen[id(one)] = other
        for item in fields(one):
            assert_same(getattr(one, item.name), getattr(other, item.name), seen)
    elif isinstance(one, dict):
        assert list(one) == list(other)
        assert_same(tuple(one.values()), tuple(other.values()), seen)
    elif isinstance(one, tuple):
        for pair in zip(one, other, strict=True):
            assert_same(*pair, seen)
    else:
        np.testing.assert_equal(other, one)


def assert_survives(result, folder):
    project = Project(result.fit.source, result.settings, result)
    projects.save(project, folder / "work.srm")
    assert_same(project, reopened := projects.load(folder / "work.srm"), {})
    assert reopened.current


@pytest.mark.parametrize("example", EXAMPLES[:6], ids=lambda example: example.label)
def test_each_job(example, tmp_path):
    assert_survives(
        analyse(example.load(), replace(example.settings, folds=example.settings.folds or 3)), tmp_path
    )


CHOICES = {
    "inputs": [["stężenie <mg/l>"], ["θ & φ", "=batch"], ["day", "θ & φ"]],
    "cv": ["k-fold", "loo", "hold-out", "forward", "blocked", "monte-carlo"],
    "loss": ["absolute", "log", "error"],
    "weights": ["1/y2", "stężenie <mg/l>"],
    "transform": ["log"],
    "log_inputs": [["θ & φ"]],
    "gaps": ["drop"],
    "intercept": [False],
    "srm_only": [True],
    "repeats": [2],
    "exclude": [[2, 5]],
    "use": [1, "srm"],
    "eta": [0.4],
}


@settings(max_examples=50)
@given(
    rows=st.sampled_from([9, 14, 40]),
    target=st.sampled_from(["p<n", "p<n", "=batch"]),
    family=st.sampled_from(EVERY_FAMILY),
    chosen=st.lists(st.sampled_from([(name, one) for name, own in CHOICES.items() for one in own]), max_size=3),
)
def test_any_settings(rows, target, family, chosen, tmp_path):
    try:
        result = srm_gui.analyze(mixed(rows), target, family=family, folds=3, **dict(chosen))
    except InputError:
        return
    assert_survives(result, tmp_path)
