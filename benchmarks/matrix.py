import os
from collections import defaultdict
from itertools import product

import numpy as np

import srm_gui
from benchmarks.measuring import peak_megabytes, seconds, table
from benchmarks.peers import peer
from srm_gui.learning.families import FAMILIES
from srm_gui.study.analysis.fit import prepare
from srm_gui.study.setup.settings import SCHEMES

ROWS = {"small": 50, "usual": 1_000, "large": 10_000}
SMOOTH = ("polynomial", "spline", "cosine", "rbf")
PEER_FOLDS = 4  # a peer with more folds is timed on this many, and scaled, where it would take seconds


def run(seed):
    rng, ratios = np.random.default_rng(seed), defaultdict(list)
    print("family     task       rows scheme       ours, ms  peer, ms  faster   fits peak MB")
    families = os.environ.get("FAMILIES", "").split() or FAMILIES
    for family, classes, (size, rows) in product(families, (False, True), ROWS.items()):
        x, y = table(rng, rows, 2 if family in SMOOTH else 5 if family in ("knn", "tree") else 20, classes)
        for scheme in SCHEMES:
            if ratio := case(family, scheme, x, y, seed):
                ratios[family, classes, size].append(ratio)
    print("\nTimes as fast as the peer: median (least) over the schemes")
    for family in families:
        cells = (ratios[family, classes, size] for classes in (False, True) for size in ROWS)
        print(
            f"| `{family}` | "
            + " | ".join(
                f"{np.median(own):.2g} ({min(own):.2g})"
                if np.median(own) < 10
                else f"{np.median(own):.0f} ({min(own):.1f})"
                for own in cells
            )
            + " |"
        )


def case(family, scheme, x, y, seed):
    classes, rows = y.dtype.kind == "i", len(y)
    closed_form = not classes and family in ("polynomial", "cosine", "rbf", "columns")
    if scheme == "loo" and rows > 50 and not (closed_form or (family == "ridge" and not classes)):
        return None  # a refit for every row, on both sides
    group = {"group": np.arange(rows) % 23} if scheme == "grouped" else {}

    def analyse():
        return srm_gui.analyze(x, y, family=family, cv=scheme, seed=seed, **group)

    result = analyse()
    made = prepare(result.fit.source, result.settings)[1].splits
    whole, one_fit = peer(result, x, y)
    ours, one = seconds(analyse, 0.15, 5), seconds(one_fit, 0.02, 3)
    if family == "ridge" and scheme == "loo" and not classes:
        theirs = seconds(lambda: whole(None), 0.2, 3)  # its own closed form
    else:
        slow = len(made) > 50 or one * len(made) * len(result.positions) > 3
        folds = np.linspace(0, len(made) - 1, min(len(made), PEER_FOLDS) if slow else len(made)).astype(int)
        splits = [(made.train(fold), made.test(fold)) for fold in folds]
        theirs = seconds(lambda: whole(splits), 0.2, 3) * len(made) / len(folds)
    peak = f"{peak_megabytes(analyse):8.1f}" if scheme == "k-fold" else ""
    task = "classes" if classes else "numbers"
    figures = f"{1e3 * ours:9.1f}{1e3 * theirs:10.0f}{theirs / ours:8.1f}{ours / one:7.1f}{peak}"
    print(f"{family:11}{task:9}{rows:6} {scheme:12}{figures}", flush=True)
    return theirs / ours
