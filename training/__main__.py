"""Fit the networks in resources/calibration.npz to seeded random problems.

python -m training        goes on from the stored weights
python -m training --anew --problems 80000 --epochs 20 --rate 0.004
"""

import argparse
import json
from pathlib import Path

import numpy as np

from srm_gui.learning.calibration import network
from srm_gui.learning.calibration.features import describe
from srm_gui.version import VERSION
from srm_gui.work import one_blas_thread
from training import descent
from training.cases import Case
from training.lessons import lessons_of

NETWORKS = 4
FIRST_PROBLEM = 30_000  # the first 10,000 are kept for comparing designs


def feature_names():
    x = np.random.default_rng(0).normal(size=(20, 2))
    evidence, _ = Case(x, x[:, 0] ** 2, {"family": "columns", "cv": "k-fold"}, x, x[:, 0]).evidence()
    return describe(evidence, np.arange(2)).names


def stored_networks(names):
    """Each network's weights, and their provenance. A feature that they do not know yet starts at no weight."""
    with np.load(network.FILE) as stored:
        known, history = stored["features"].tolist(), json.loads(str(stored["provenance"]))
    stacks = network.load_networks(tuple(known))
    first = np.pad(stacks["input.weight"], ((0, 0), (0, 1), (0, 0)))
    stacks = stacks | {"input.weight": first[:, [known.index(name) if name in known else -1 for name in names]]}
    return [dict(zip(stacks, own, strict=True)) for own in zip(*stacks.values(), strict=True)], history


def fit_and_store(lessons, options):
    names = feature_names()
    starts, history = ([None] * NETWORKS, []) if options.anew else stored_networks(names)
    with one_blas_thread():
        fitted = [
            descent.train(lessons, seed=seed, epochs=options.epochs, rate=options.rate, start=start)
            for seed, start in enumerate(starts)
        ]
    if not options.anew:  # a short run forgets some of what a long one learned, which a mean of the two keeps
        pairs = zip(starts, fitted, strict=True)
        fitted = [
            {name: start[name] + options.share * (own[name] - start[name]) for name in own} for start, own in pairs
        ]
    stage = {"script": "training", "version": VERSION, "numpy": np.__version__, "lessons": len(lessons)}
    stage |= {name: getattr(options, name) for name in ("first", "problems", "epochs", "rate", "share")}
    stacks = {name: np.float16([weights[name] for weights in fitted]) for name in fitted[0]}
    np.savez_compressed(options.output, features=names, provenance=json.dumps([*history, stage]), **stacks)


def parse(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--anew", action="store_true", help="start from random weights")
    parser.add_argument("--first", type=int, default=FIRST_PROBLEM, help="the seed of the first problem")
    parser.add_argument("--problems", type=int, default=14_000)
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--rate", type=float, default=1e-3)
    parser.add_argument("--share", type=float, default=0.75, help="of the new weights, beside the stored ones")
    parser.add_argument("--output", type=Path, default=network.FILE)
    return parser.parse_args(arguments)


def main(arguments=None):
    options, lessons = parse(arguments), []
    for done, number in enumerate(range(options.first, options.first + options.problems), 1):
        lessons += [lesson for lesson, _, _ in lessons_of(number)]
        if done % 500 == 0:
            print(f"{done:,} problems gave {len(lessons):,} lessons", flush=True)
    fit_and_store(lessons, options)


if __name__ == "__main__":
    main()
