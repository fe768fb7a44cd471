"""Tables 1 and 2, averaged over three systems, as Markdown."""

import time

import numpy as np

from benchmarks.measuring import show
from srm_gui.study.experiments import bench
from srm_gui.study.experiments.experiment import Experiment
from srm_gui.study.experiments.paper import PAPER_ROWS

CLAIMS = "scenario_1", "scenario_2"


def triple(values, form):
    return " / ".join(format(value, form) for value in values)


def distances(systems):
    """For each table, the mean distance of our stated probabilities from the paper's."""
    ours = [[[outcome.score(claim).stated for claim in CLAIMS] for outcome in rows] for rows in systems]
    return triple(np.abs(np.array(ours) - [row.stated for row in PAPER_ROWS.values()]).mean(axis=(0, 1, 3)), ".3f")


def run(seed):
    systems = []
    for system in range(seed, seed + 3):
        started = time.perf_counter()
        systems.append([bench.run(Experiment.of_paper(row, 100, system)) for row in PAPER_ROWS])
        show(f"all eight rows of system {system}", f"{time.perf_counter() - started:.1f} s")
    for at, claim in enumerate(CLAIMS):
        stated, observed = (
            np.array([[getattr(outcome.score(claim), what) for outcome in rows] for rows in systems])
            for what in ("stated", "observed")
        )
        print(f"\nTable {at + 1}\n| Row | Stated | The paper's | Observed | The paper's |\n|---|---|---|---|---|")
        for (number, row), ours, seen in zip(
            PAPER_ROWS.items(), stated.mean(axis=0), observed.mean(axis=0), strict=True
        ):
            cells = [triple(ours, ".3f"), triple(row.stated[at], ".3f")]
            cells += [triple(seen, ".2f"), triple(row.observed[at], ".2f")]
            print(f"| {number} | {' | '.join(cells)} |")
        stated, observed = stated.mean(axis=0), observed.mean(axis=0)
        margins = (observed - stated) / np.sqrt(stated * (1 - stated) / 300)
        show("least excess of observed over stated, in standard errors", f"{margins.min():.1f}")
    show("mean distance from the paper's stated figures, Tables 1 / 2", distances(systems))
    for bound in (1, 4):
        others = [
            [
                bench.run(Experiment.of_paper(row, 100, system).changed({}, {"loss_bound": bound}))
                for row in PAPER_ROWS
            ]
            for system in range(seed, seed + 3)
        ]
        show(f"    with B = {bound}", distances(others))
    for claim in ("scenario_3", "calibrated", "calibrated_srm"):
        scores = [outcome.score(claim) for rows in systems for outcome in rows]
        stated = (
            "" if claim == "scenario_3" else "stated " + triple(np.mean([s.stated for s in scores], axis=0), ".2f")
        )
        show(
            f"{claim}: observed, over all rows",
            triple(np.mean([s.observed for s in scores], axis=0), ".2f"),
            stated,
        )
    show("coverage of the calibrated 90% set", f"{np.mean([o.coverage for rows in systems for o in rows]):.2f}")
    for rule in ("recommended", "cv", "srm"):
        show(
            f"mean extra true risk of {rule}",
            f"{np.mean([o.excess(rule).mean() for rows in systems for o in rows]):.1%}",
        )
