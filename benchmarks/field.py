"""Every family's whole analysis against the fastest tools of its field, as one table."""

import os

import numpy as np
import pandas as pd

import srm_gui
from benchmarks.fastest import Peers
from benchmarks.measuring import seconds
from benchmarks.shapes import draw

GLMNET, SKLEARN = {"glmnet": Peers.glmnet}, {"scikit-learn": Peers.scikit_learn}
PLS = {"R's pls": Peers.r_pls, "ikpls": Peers.ikpls}

# The family, the shape with its typical rows, inputs and classes, the peers, and any settings.
CASES = [
    ("columns", ("ill-conditioned", 4_000, 200), SKLEARN, {}),
    ("polynomial", ("tall", 2_000, 3), SKLEARN, {}),
    ("polynomial", ("tall", 2_000, 3, 2), SKLEARN, {}),
    ("spline", ("tall", 2_000, 3), SKLEARN, {}),
    ("rbf", ("tall", 2_000, 2, 2), SKLEARN, {}),
    ("stepwise", ("correlated", 1_000, 60), SKLEARN, {}),
    ("pcr", ("correlated", 100, 600), {"R's pls": Peers.r_pls}, {}),
    ("pls", ("correlated", 80, 600), PLS, {"cv": "loo"}),
    ("pls", ("correlated", 200, 1_500), PLS, {}),
    ("pls", ("tall", 20_000, 100), PLS, {}),
    ("ridge", ("wide", 120, 1_500), GLMNET | SKLEARN, {"cv": "loo"}),
    ("ridge", ("ill-conditioned", 20_000, 180), SKLEARN, {"cv": "loo"}),
    ("ridge", ("weights", 5_000, 80), GLMNET, {}),
    ("ridge", ("wide", 90, 1_800, 2), GLMNET | SKLEARN, {}),
    ("ridge", ("tall", 900, 60, 2), GLMNET | SKLEARN, {}),
    ("ridge", ("tall", 2_000, 20, 2), GLMNET | SKLEARN, {"cv": "loo"}),
    ("ridge", ("categories", 20_000, 5, 2), GLMNET | SKLEARN, {}),
    ("ridge", ("tall", 2_000, 16, 26), SKLEARN, {}),
    ("lasso", ("wide", 120, 1_500), GLMNET, {}),
    ("lasso", ("wide", 100, 5_000), GLMNET, {}),
    ("lasso", ("correlated", 300, 800), GLMNET, {}),
    ("lasso", ("tall", 700, 40), GLMNET | SKLEARN, {}),
    ("lasso", ("gaps", 2_000, 30), GLMNET | SKLEARN, {}),
    ("lasso", ("categories", 20_000, 5), GLMNET, {}),
    ("lasso", ("wide", 90, 1_800, 2), GLMNET, {}),
    ("lasso", ("tall", 900, 60, 2), GLMNET, {}),
    ("lasso", ("wide", 63, 2_300, 4), GLMNET, {}),
    ("lasso", ("tall", 1_000, 16, 10), GLMNET, {}),
    ("additive", ("tall", 3_000, 8), {"mgcv": Peers.mgcv}, {}),
    ("additive", ("tall", 3_000, 8, 2), {"mgcv": Peers.mgcv}, {}),
    ("knn", ("tall", 30_000, 8), SKLEARN, {}),
    ("tree", ("tall", 5_000, 10), SKLEARN, {}),
    ("boosting", ("tall", 3_000, 10), {"LightGBM": Peers.lightgbm}, {}),
]


def prepared(number, seed):
    """A case, its folds, and our analysis of it."""
    family, shape, _, settings = CASES[number]
    rng = np.random.default_rng([seed, number])
    case = draw(rng, *shape)
    folds = None if settings.get("cv") == "loo" else rng.permutation(len(case.y)) % 10
    if folds is not None:
        settings = {"cv": [(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in range(10)]}
    x = case.x
    if case.weights is not None:
        x, settings = pd.DataFrame(x).add_prefix("x").assign(weight=case.weights), settings | {"weights": "weight"}
    return case, folds, lambda: srm_gui.analyze(x, case.y, family=family, **settings)


def run(seed):
    print("| Family | Table | Ours | Fastest peer | Its time | Times as fast |\n|---|---|---|---|---|---|")
    families = os.environ.get("FAMILIES", "").split()
    for number, (family, _, tools, _) in enumerate(CASES):
        if families and family not in families:
            continue
        case, folds, analyse = prepared(number, seed)
        peers = Peers(case, analyse(), folds)
        ours = seconds(analyse, 0.6, 5)
        theirs = {name: time for name, tool in tools.items() if (time := tool(peers))}
        name = case.name + (", leave-one-out" if folds is None else "")
        cells = ["not installed", "", ""]
        if theirs:
            best = min(theirs, key=theirs.get)
            ratio = theirs[best] / ours
            cells = [best, _time(theirs[best]), f"{ratio:.0f}" if ratio >= 10 else f"{ratio:.1f}"]
        print(f"| `{family}` | {name} | {_time(ours)} | {' | '.join(cells)} |", flush=True)


def _time(seconds):
    return f"{1e3 * seconds:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"
