"""A simulated table for each job, laid out as an analyst would save it. Each says what its truth is."""

from itertools import product

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.study.data.table import Column, Table


def _table(name: str, truth: str, columns: dict[str, Floats], *first: Column) -> Table:
    numbers = (Column(label, "number", np.asarray(values, float)) for label, values in columns.items())
    return Table(name, (*first, *numbers), (f"Simulated: {truth}.",))


def _run(standards: Floats, unknowns: list[float], replicates: int) -> tuple[Column, Floats, Floats]:
    """The samples' names, their true amounts, and the amounts as the table shows them: blank for an unknown."""
    names = [f"Standard {n + 1}" for n in range(len(standards))] + [
        f"Unknown {c}" for c in "ABCD"[: len(unknowns)]
    ]
    sample = np.repeat(np.arange(len(names)), replicates)
    amounts = np.append(standards, unknowns)[sample]
    shown = np.where(sample < len(standards), amounts, np.nan)
    return Column("Sample", "category", sample.astype(float), tuple(names)), amounts, shown


def calibration() -> Table:
    names, amounts, shown = _run(np.array([1, 3, 10, 30, 100, 300, 1000.0]), [2.4, 47, 620, 2500], 3)
    areas = (4 + 52 * amounts) * np.random.default_rng(0).normal(1, 0.04, len(amounts))
    return _table(
        "Calibration",
        "a straight line with 4% noise. The unknowns hold 2.4, 47, 620 and 2,500 ng/mL",
        {"Concentration (ng/mL)": shown, "Peak area": areas.round(1)},
        names,
    )


def assay() -> Table:
    names, amounts, shown = _run(np.append(0, 2000 / 2.5 ** np.arange(9.0)[::-1]).round(2), [12, 85, 410], 2)
    densities = 0.06 + 2.7 * amounts**1.15 / (amounts**1.15 + 120**1.15)
    densities += np.random.default_rng(2).normal(0, 0.02, len(amounts))
    return _table(
        "Immunoassay",
        "a sigmoid from 0.06 to 2.76 with an EC50 of 120. The unknowns hold 12, 85 and 410 pg/mL",
        {"Concentration (pg/mL)": shown, "Absorbance": densities.round(3)},
        names,
    )


def elimination() -> Table:
    hours = np.array([0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 30, 36])
    levels = (
        32 * 0.5 ** (hours / 0.6) + 11 * 0.5 ** (hours / 7) + np.random.default_rng(3).normal(0, 0.2, len(hours))
    )
    return _table(
        "Elimination",
        "two exponentials with half-lives of 0.6 and 7 hours",
        {"Time (h)": hours, "Plasma level (mg/L)": levels.round(2)},
    )


def spectra() -> Table:
    rng, wavelengths, rows = np.random.default_rng(4), np.arange(1100, 2500, 10), 80
    bands = {  # the centre, width and height of each
        "water": [(1450, 45, 1.0), (1940, 50, 2.0)],
        "protein": [(1510, 40, 0.5), (2055, 35, 0.8), (2180, 40, 0.9)],
        "fat": [(1210, 25, 0.4), (1730, 25, 1.0), (2310, 25, 1.4)],
        "starch": [(1560, 80, 0.5), (2100, 60, 0.9), (2280, 50, 0.6)],
    }
    pure = [sum(h * np.exp(-0.5 * ((wavelengths - c) / w) ** 2) for c, w, h in own) for own in bands.values()]
    water, protein, fat = rng.uniform([9, 8, 1], [15, 17, 5], (rows, 3)).T
    shares = np.column_stack([water, protein, fat, 100 - water - protein - fat]) / 100
    absorbances = (shares @ np.array(pure) + 0.2) * rng.normal(1, 0.08, (rows, 1)) + rng.normal(0, 0.04, (rows, 1))
    absorbances += rng.normal(0, 0.0005, absorbances.shape)
    columns = {f"{at} nm": own.round(5) for at, own in zip(wavelengths, absorbances.T, strict=True)}
    return _table(
        "Flour spectra",
        "mixtures of water, protein, fat and starch, with scatter. The reference values have an error of 0.1",
        {"Protein (%)": (protein + rng.normal(0, 0.1, rows)).round(2), **columns},
    )


def design() -> Table:
    """A central composite design in three factors, in random order."""
    rng = np.random.default_rng(5)
    coded = np.vstack([list(product([-1, 1], repeat=3)), 1.68 * np.eye(3), -1.68 * np.eye(3), np.zeros((6, 3))])
    coded = rng.permutation(coded)
    a, b, c = (coded - [0.5, 0.4, -0.4]).T
    yields = 88 - 3.2 * a**2 - 2.1 * b**2 - 1.6 * c**2 - 1.8 * a * b + rng.normal(0, 0.5, len(coded))
    temperature, minutes, catalyst = (coded * [10, 15, 0.5] + [70, 60, 2]).round(2).T
    return _table(
        "Reaction yield",
        "a quadratic whose maximum is 88, at 75 °C, 66 minutes and 1.8% of catalyst",
        {
            "Temperature (°C)": temperature,
            "Time (min)": minutes,
            "Catalyst (%)": catalyst,
            "Yield (%)": yields.round(1),
        },
    )
