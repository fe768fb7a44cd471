import numpy as np
from sklearn.linear_model import LinearRegression, RidgeCV
from sklearn.neighbors import KNeighborsRegressor

import srm_gui
from benchmarks.measuring import alone, costs, faster, gaussians, seconds, table
from benchmarks.peers import Leading, curve
from srm_gui.learning import calibration
from srm_gui.study.analysis import fitting
from srm_gui.study.experiments import bench
from srm_gui.study.experiments.experiment import Experiment
from tests.samples import splits_of

SURFACE = "x = rng.random(({0}, 2)); y = np.sin(6 * x[:, 0]) * x[:, 1] + 0.1 * rng.standard_normal({0})"


def run(seed):
    rng = np.random.default_rng(seed)
    curve(Leading(), "count", [1, 2], *table(rng, 50, 2), 5)  # its worker processes start untimed
    for rows, terms, positions in ((500, 300, 10), (5_000, 300, 30), (50_000, 200, 20), (200_000, 60, 20)):
        least_squares(rng, rows, terms, positions)
    ridge_and_neighbours(rng)
    for rows in (250_000, 1_000_000):
        name = f"{rows:,} rows, 2 inputs, 100 Gaussians, 20 positions"
        alone(name, SURFACE.format(rows), seed, family="rbf", sizes=range(5, 101, 5))
    experiments(seed)


def least_squares(rng, rows, terms, positions):
    x = rng.random((rows, 2))
    design, y = gaussians(rng, x, terms), np.sin(6 * x[:, 0]) * x[:, 1] + 0.1 * rng.standard_normal(rows)
    sizes, splits = np.arange(1, positions + 1) * (terms // positions), splits_of(rows, 10, rng.integers(99))
    name = f"least squares {rows:,} × {terms}, K = {positions}"

    def analyse():
        return srm_gui.analyze(design, y, family="columns", sizes=sizes, cv=splits).to_dict()

    ours = seconds(analyse, 2)
    if rows <= 5_000:
        theirs = seconds(lambda: curve(Leading(), "count", sizes, design, y, splits), 2)
        faster(f"{name}: over validation_curve", ours, theirs)
    whole = np.column_stack([np.ones(rows), design])
    one_fit = seconds(lambda: np.linalg.lstsq(whole, y), 2)
    costs(f"{name}: in lstsq fits", ours, one_fit)
    if rows >= 50_000:
        costs(
            "    as the rbf family, basis and per-fold ranges included",
            seconds(lambda: srm_gui.analyze(x, y, family="rbf", sizes=sizes), 2),
            one_fit,
        )
    if rows == 5_000:
        evidence = []
        fitting.calibrate = lambda given: (evidence.append(given), calibration.calibrate(given))[1]
        analyse()
        fitting.calibrate = calibration.calibrate
        added = seconds(lambda: calibration.calibrate(evidence[0]))
        costs("    calibration, as a share of the rest", added, ours - added)


def ridge_and_neighbours(rng):
    (x, y), sizes = table(rng, 20_000, 180), np.geomspace(1e-5, 100, 30)
    theirs = seconds(lambda: RidgeCV(sizes * len(y)).fit(x, y), 3)
    for cv in ("k-fold", "loo"):
        ours = seconds(lambda cv=cv: srm_gui.analyze(x, y, family="ridge", sizes=sizes, cv=cv), 2)
        faster(f"ridge 20,000 × 180, K = 30, {cv}: over RidgeCV", ours, theirs)
    for rows, inputs in ((5_000, 3), (5_000, 20)):
        (x, y), sizes, splits = table(rng, rows, inputs), range(1, 60, 3), splits_of(rows, 10)
        ours = seconds(lambda: srm_gui.analyze(x, y, family="knn", sizes=sizes, cv=splits))  # noqa: B023
        theirs = seconds(lambda: curve(KNeighborsRegressor(), "n_neighbors", sizes, x, y, splits))  # noqa: B023
        faster(f"k-NN {rows:,} × {inputs}, K = 20: over validation_curve", ours, theirs)


def experiments(seed):
    row = Experiment.of_paper(7, 100, seed)
    bench.run(Experiment.of_paper(7, 60, seed), workers=2)  # the processes start untimed
    one, two = (seconds(lambda workers=workers: bench.run(row, workers=workers), 6, 2) for workers in (1, 2))
    faster("row 7, 100 repetitions: two cores over one", two, one)
    theirs = seconds(repetition_by_scikit_learn(row, np.random.default_rng(seed)), 3)
    faster("row 7, a repetition on one core: over a scikit-learn loop", one / 100, theirs)
    faster("row 7, a repetition on two cores: over that loop", two / 100, theirs)


def repetition_by_scikit_learn(row, rng):
    """The same fits and true risks, without the probabilities."""
    basis = bench.repetition(row, 1).fit.models.path.basis
    grid = np.stack(np.meshgrid(*[np.linspace(0, 1, 128)] * 2), axis=-1).reshape(-1, 2)
    everywhere, truth = basis.design(grid)[:, 1:], row.source.truth(grid)

    def once():
        x = rng.random((500, 2))
        design, y = basis.design(x)[:, 1:], row.source.truth(x) + 0.1 * rng.standard_normal(500)
        orders, risks = [rng.permutation(500) for _ in range(10)], []
        for size in map(int, row.settings.sizes):
            for train, test in (np.split(order, [450]) for order in orders):
                model = LinearRegression().fit(design[train, :size], y[train])
                risks.append(np.mean((np.clip(model.predict(design[test, :size]), -1, 1) - y[test]) ** 2))
            model = LinearRegression().fit(design[:, :size], y)
            for points, wanted in ((design, y), (everywhere, truth)):
                risks.append(np.mean((np.clip(model.predict(points[:, :size]), -1, 1) - wanted) ** 2))

    return once
