"""The leaking tables of the public cases, opened in the window with default settings."""

import pytest


@pytest.mark.parametrize(
    ("name", "scheme", "low", "high"),
    [
        ("walk.csv", "forward", 50, 150),
        ("serial.csv", "forward", 40, 52),
        ("replicates.csv", "grouped", 4, 5.5),
        ("longid.csv", "grouped", 7, 9),
        ("sum-of-parts.csv", "k-fold", 50, 600),
        ("sign-of-input.csv", "k-fold", 0.2, 0.3),
    ],
)
def test_no_case_gets_a_flattering_error(start, public_data, name, scheme, low, high):
    result = start().open(public_data / "cases" / name)
    assert result.fit.scheme == scheme and low < result.fit.cv_risk[result.used - 1] < high


def test_a_wild_degree_is_not_the_likeliest_on_a_walk(start, public_data):
    result = start().open(public_data / "cases" / "walk.csv")
    risks = result.fit.cv_risk
    assert risks[result.p_best["calibrated"].argmax()] < 10 * risks.min()
