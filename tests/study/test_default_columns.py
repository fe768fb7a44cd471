"""The columns that are taken, or left out, by default."""

import numpy as np
import pytest

from srm_gui.study.setup import roles
from srm_gui.study.setup.settings import Settings
from tests.study.test_detection import detection, settled

RNG = np.random.default_rng(0)
ROWS = 120
A, B, C, ROOM = RNG.uniform(1, 10, (4, ROWS))


@pytest.mark.parametrize(
    ("columns", "target", "inputs"),
    [
        ({"a": A, "b": B}, A + B, ()),
        ({"a": A.round(1), "b": B.round(1), "c": C.round(1)}, (A + B + C).round(1), ()),
        ({"a": A, "b": B, "both": A + B, "c": C}, A + B + C, ()),
        ({"both": A + B, "a": A, "b": B, "c": C}, A + B + C, ()),
        ({"a": A, "b": B, "c": C}, (A + B + C) / 3, ()),
        ({"a": A, "b": B}, 100 - A - B, ()),
        ({"a": np.where(C > 6, np.nan, A), "b": B}, A + B, ()),
        ({"a": A, "b": B}, A + B + 50 * (np.arange(ROWS) == 3), ()),
        ({"a": A, "total": A + B}, B, ("a",)),
        ({"a": A, "b": B}, 2 * A + 3 * B, ("a", "b")),
        ({"a": A, "b": B}, A * B, ("a", "b")),
        ({"a": A, "b": B}, A + B + 5, ("a", "b")),
        ({"a": A, "b": B}, A + B + RNG.normal(0, 0.05, ROWS), ("a", "b")),
        ({"a": A, "b": B}, np.where(A > 4, "up", "down"), ("b",)),
        ({"a": A.round(), "b": B}, np.where(A > 4.2, "up", "down"), ("b",)),
        ({"a": A, "b": B}, np.array(["low", "mid", "high"])[np.digitize(A, [3, 7])], ("b",)),
        ({"a": A, "b": B}, np.where(abs(A - 5) < 2, "pass", "fail"), ("b",)),
        ({"a": A + 20 * (C > 5), "b": B}, np.where(C > 5, "oak", "ash"), ("a", "b")),
    ],
)
def test_bookkeeping_is_left_out_and_laws_are_kept(columns, target, inputs):
    assert settled({"room": ROOM, **columns, "result": target}).settings.inputs == ("room", *inputs)


@pytest.mark.parametrize(
    ("last", "target"),
    [
        ({"dose": np.tile(np.repeat([0.5, 1, 2], 20), 2)}, "length"),
        ({"group": np.repeat(["control", "low", "high"], 40)}, "length"),
        ({"chick": np.arange(ROWS) // 6 * 7 % 20, "diet": np.arange(ROWS) // 30}, "length"),
        ({"species": np.repeat(["oak", "ash", "elm"], 40)}, "species"),
        ({"ill": np.repeat([0, 1], 60)}, "ill"),
        ({"grade": np.digitize(B, [3, 7])}, "grade"),
        ({"width": B, "plot": np.repeat(["north", "east", "south"], 40)}, "plot"),
    ],
)
def test_the_one_measurement_of_an_experiment_is_its_target(last, target):
    choices = settled({"length": A, "feed": np.where(C > 5, "juice", "acid"), **last})
    assert (choices.settings.target, choices.target_guessed) == (target, True)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("shuffled", [False, True])
def test_numbered_subjects_are_groups_whatever_their_heading_but_amounts_are_inputs(seed, shuffled):
    rng = np.random.default_rng(seed)
    number, week = np.divmod(rng.permutation(160) if shuffled else np.arange(160), 8)
    noise = week + rng.normal(0, 0.5, 160)
    followed = settled({"herd": number + 301, "week": week, "y": rng.normal(0, 2, 20)[number] + noise})
    assert (followed.settings.group, followed.settings.inputs) == ("herd", ("week",))
    for effect in (number / 3, 4 * np.sin(number / 4), 0):
        assert settled({"salt": number, "week": week, "y": effect + noise}).settings.group is None


def test_a_count_or_a_species_of_fish_is_an_input_and_a_numbered_rat_is_a_group():
    fish, rat = np.random.default_rng(1).geometric(0.3, ROWS), np.arange(ROWS) % 15
    assert settled({"fish": fish, "b": B, "y": fish + A / 9}).settings.group is None
    species = np.array(["pike", "perch", "roach", "bream", "smelt"])[rat % 5]
    assert settled({"fish": species, "b": B, "y": rat % 5 + A / 9}).settings.group is None
    assert settled({"Rat": rat, "b": B, "y": A}).settings.group == "Rat"


def test_parts_that_are_chosen_or_alone_are_kept_with_a_warning():
    for choices in (
        settled({"a": A, "b": B, "total": A + B}),
        settled({"room": ROOM, "a": A, "b": B, "total": A + B}, inputs=["a", "b"]),
    ):
        assert choices.settings.inputs == ("a", "b") and "a part of “total”" in choices.warnings[0]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("qc_flag", np.where(C > 3, "A", "E")),
        ("Valid", 1 * (C > 3)),
        ("Status", np.where(C > 1.5, "OK", "ERR")),
        ("Counter", 5000 + np.arange(ROWS)),
        ("Cycle", np.arange(ROWS) // 10),
        ("Wavelength", 400 + 2 * np.arange(ROWS)),
        ("Replicate", np.arange(ROWS) % 3 + 1),
    ],
)
def test_the_target_is_never_a_flag_a_counter_or_a_wavelength(name, values):
    choices = settled({"wind": A, "rain": B, name: values})
    assert (choices.target_candidates, choices.target_guessed) == (("rain", "wind"), True)


def test_a_named_or_chosen_target_is_no_guess():
    assert not settled({"response": A, "b": B, "c": C}).target_guessed
    assert not settled({"a": A, "b": B, "c": C}, target="c").target_guessed


@pytest.mark.parametrize(
    ("name", "task"), [("class", "classification"), ("Cover_Type", "classification"), ("rooms", "regression")]
)
def test_a_few_whole_numbers_are_classes_only_under_such_a_name(name, task):
    columns = {"a": A, "b": B, name: np.digitize(C, [3, 7]) + 1}
    assert settled(columns).settings.task == task
    assert settled(columns, task="regression").settings.task == "regression"


def test_telephone_and_parcel_numbers_are_identifiers():
    rng = np.random.default_rng(1)
    long = {name: rng.integers(2 * 10**9, 10**10, ROWS) for name in ("Phone", "contact")}
    columns = {**long, "Parcel No": rng.integers(526_000, 527_000, ROWS), "people": (1e8 * A).round(-3), "y": B}
    assert settled(columns).settings.inputs == ("people",)


def test_only_a_nearly_empty_column_is_left_out_unless_rows_are_dropped():
    row = np.arange(ROWS)
    columns = {"a": A, "sparse": np.where(row % 5, np.nan, B), "rare": np.where(row % 20, np.nan, ROOM), "y": C}
    assert settled(columns).settings.inputs == ("a", "sparse")
    assert settled(columns, gaps="drop").settings.inputs == ("a",)


@pytest.mark.parametrize("name", ["date", "a", "y"])
@pytest.mark.parametrize("role", roles.ROLES)
def test_a_column_gets_the_role_that_it_is_given(name, role):
    frame = detection.walks(np.random.default_rng(0), 80).assign(date=detection.days(80))
    asked = roles.assign(Settings(), settled(frame).settings, name, role)
    assert roles.role_of(settled(frame, **vars(asked)).settings, name) == role
