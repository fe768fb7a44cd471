"""The stored networks, the features that they read and the script that fits them belong together."""

import itertools
import json

import numpy as np
import pytest

import srm_gui
from srm_gui.learning.calibration import features, network
from training import pins

PINS = json.loads(pins.FILE.read_text())


@pytest.mark.parametrize("name", PINS)
def test_features_and_answers_are_those_recorded(name):
    found, pinned = pins.measure(name), PINS[name]
    assert list(found["features"]) == list(pinned["features"])
    for part in ("features", "chances", "regret"):
        assert found[part] == pytest.approx(pinned[part], rel=2e-3, abs=2e-3)


def test_no_two_features_could_be_swapped_unnoticed():
    table = np.array([list(pinned["features"].values()) for pinned in PINS.values()]).T
    for one, other in itertools.combinations(table, 2):
        assert not np.allclose(one, other, rtol=5e-3, atol=5e-3)


def test_weights_that_were_fitted_to_another_order_are_refused(monkeypatch):
    places = features._places
    monkeypatch.setattr(features, "_places", lambda errors: dict(reversed(places(errors).items())))
    case = pins.problems()["plain"]
    with pytest.raises(RuntimeError, match="other features"):
        srm_gui.analyze(case.x, case.y, family="columns")


def test_the_script_writes_weights_that_the_product_loads_and_that_say_where_they_came_from(tmp_path, monkeypatch):
    pytest.importorskip("autograd")
    from training.__main__ import feature_names, main

    names, output = feature_names(), tmp_path / "weights.npz"
    stored = network.load_networks(names)
    main(["--problems", "6", "--epochs", "1", "--rate", "1e-9", "--output", str(output)])
    monkeypatch.setattr(network, "FILE", output)
    after = network.load_networks.__wrapped__(names)
    for name, weights in stored.items():
        np.testing.assert_allclose(after[name], weights, atol=2e-3)
    first, *_, last = json.loads(str(np.load(output)["provenance"]))
    assert (first["problems"], last["problems"]) == (80_000, 6)


def test_training_from_random_weights_learns_its_lessons():
    pytest.importorskip("autograd")
    from training import descent

    rng = np.random.default_rng(0)
    values = rng.normal(size=(200, 4, 3)).astype(np.float32)
    best = np.eye(4, dtype=np.float32)[values[:, :, 0].argmax(axis=1)]
    batch = descent.Lesson(values, np.full_like(best, 0.25), np.zeros_like(best), best, 1 - best)
    weights = descent.train(list(map(descent.Lesson, *batch, strict=True)), seed=0, epochs=30, rate=0.01)
    log_odds, _ = network.forward(weights, values, network.contexts(batch.focus), batch.log_guess)
    assert np.mean(log_odds.argmax(axis=1) == best.argmax(axis=1)) > 0.85
