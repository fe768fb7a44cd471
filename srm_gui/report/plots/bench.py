"""Figures of experiments, and of planning one."""

from dataclasses import replace

import numpy as np

from srm_gui.learning.family import size_text
from srm_gui.report.content import SYMBOLS, Axis, Figure, Panel, Series, style_of
from srm_gui.report.plots.risks import LOOKS
from srm_gui.study.analysis.problem import family_of
from srm_gui.study.experiments.bench import LearningCurve
from srm_gui.study.experiments.experiment import DELTAS, Outcome
from srm_gui.study.experiments.paper import PAPER_ROWS
from srm_gui.study.experiments.plan import Plan
from srm_gui.study.result import Result
from srm_gui.theory import bounds, planner
from srm_gui.wording import capitalised

SHORT_RULES = {
    "recommended": "Recommended", "cv": "CV", "one_se": "1 s.e.", "aicc": "AICc", "bic": "BIC", "srm": "SRM",
    "practical": "Practical", "rademacher": "Rademacher", "true": "True best",
}  # fmt: skip
SHARE = Axis("", (-0.02, 1.04), form="percent")


def stated_and_observed(outcome: Outcome) -> Figure:
    titles = {"scenario_1": "Scenario I", "scenario_2": "Scenario II", "scenario_3": "Scenario III"}
    paper, x, panels = PAPER_ROWS.get(outcome.experiment.paper_row or 0), DELTAS + 1.0, []
    for at, (claim, title) in enumerate(titles.items()):
        score = outcome.score(claim)
        series = [
            Series("whiskers", x, score.observed - score.error, y2=score.observed + score.error),
            Series("line", x, score.observed, "Observed ± s.e.", symbol="o"),
        ]
        if score.stated is not None:
            series.append(Series("line", x, score.stated, "Stated by the theorem", 4, "dash", "s"))
        if (
            claim != "scenario_2"
            and (calibrated := outcome.score("calibrated_srm" if at else "calibrated").stated) is not None
        ):
            series.append(Series("line", x, calibrated, "Calibrated", 3, "dashdot", "t1"))
        if paper and at < 2:
            series.append(
                Series("points", x + 0.15, np.array(paper.observed[at]), "Paper: observed", hollow=True, size=7)
            )
            series.append(
                Series(
                    "points",
                    x + 0.15,
                    np.array(paper.stated[at]),
                    "Paper: stated",
                    4,
                    symbol="s",
                    hollow=True,
                    size=7,
                )
            )
        up = replace(SHARE, label="" if at else "Within Δ")
        panels.append(Panel(Axis("Δ", (0.6, 3.5), ticks=["0", "1", "2"]), up, series, title))
    return Figure("experiment", "Stated probabilities and observed frequencies", panels, columns=3, shape=0.48)


def minima(outcome: Outcome) -> Figure:
    x = np.arange(1.0, len(outcome.sizes) + 1)
    knob = capitalised(family_of(outcome.experiment.settings).knob)
    axis = Axis(knob, (0.4, len(x) + 0.6), ticks=[size_text(size) for size in outcome.sizes])
    shares = {rule: np.bincount(ks - 1, minlength=len(x)) / len(outcome) for rule, ks in outcome.selected.items()}
    top = 1.1 * max(share.max() for share in shares.values())
    truth = Series("line", x, shares.pop("true"), "True best", 2, symbol="t1", size=4)
    panels = [
        Panel(
            axis,
            Axis("", (0, top), form="percent"),
            [Series("bars", x, share, "The rule's choice", 0, size=0.75), truth],
            SHORT_RULES[rule],
        )
        for rule, share in shares.items()
    ]
    return Figure("minima", "Where each rule's minimum fell", panels, columns=3, shape=0.75)


def costs(outcome: Outcome) -> Figure:
    rules = [rule for rule in outcome.selected if rule != "true"]
    x = np.arange(1.0, len(rules) + 1)
    low, middle, high = np.quantile([outcome.excess(rule) for rule in rules], [0.1, 0.5, 0.9], axis=1)
    series = [
        Series("bars", x, middle, "Median", 0, size=0.6),
        Series("whiskers", x, low, "10% to 90% of repetitions", y2=high),
    ]
    narrow = {"recommended": "Verdict", "rademacher": "Radem."}
    top = 1.1 * min(high.max(), max(3 * high.min(), 1.2 * middle.max())) or 0.01
    axis = Axis("", (0.4, len(x) + 0.6), ticks=[narrow.get(rule, SHORT_RULES[rule]) for rule in rules])
    panel = Panel(axis, Axis("True risk above the best", (0, top), form="percent"), series)
    return Figure("costs", "What each rule cost in true risk", [panel], shape=0.45)


def reliability(outcome: Outcome) -> Figure:
    series = [Series("line", np.array([0, 1.0]), np.array([0, 1.0]), "Comes true as stated", "muted", "dot")]
    for claim, name, ink, symbol in (
        ("calibrated", "Calibrated", 3, "t1"),
        ("scenario_1", "Theorems 1 and 2", 4, "s"),
    ):
        stated, observed, counts = outcome.reliability(claim)
        keep = counts >= min(5, counts.max())
        error = np.sqrt(observed * (1 - observed) / counts)[keep]
        series.append(Series("whiskers", stated[keep], observed[keep] - error, ink=ink, y2=observed[keep] + error))
        series.append(Series("line", stated[keep], observed[keep], name, ink, style_of(ink - 3), symbol))
    panel = Panel(replace(SHARE, label="Stated probability"), replace(SHARE, label="Observed frequency"), series)
    return Figure(
        "reliability", "Reliability: the best lies within Δ = 0, 1 or 2 of CV's choice", [panel], shape=0.55
    )


EXPERIMENT_FIGURES = {
    "experiment": stated_and_observed, "minima": minima, "costs": costs, "reliability": reliability
}  # fmt: skip


def approximation(plan: Plan) -> Figure:
    """The paper's Figure 9, cut along each of its axes."""
    rows = np.geomspace(max(min(plan.rows, plan.rows_needed) / 10, 2), 5.0 * max(plan.rows, plan.rows_needed), 60)
    folds = np.geomspace(1.2, max(2.5 * plan.folds, 50), 80)
    here, wanted = np.array([plan.approximation_error]), np.full(2, plan.error)
    by_rows = [
        Series("line", rows, planner.approximation_error(rows, n), f"n = {n}", ink, style_of(ink))
        for ink, n in enumerate(dict.fromkeys([plan.folds, 3, 100]))
    ]
    by_rows.append(Series("line", rows[[0, -1]], wanted, "Wanted error", "muted", "dot"))
    by_rows.append(Series("points", np.array([plan.rows]), here, "Your plan", size=9))
    by_folds = [
        Series("marker", np.array([planner.BEST_FOLDS]), name="Best n", ink=3),
        Series("line", folds, planner.approximation_error(plan.rows, folds), f"I = {plan.rows:,}", "text"),
        Series("points", np.array([plan.folds]), here, "Your plan", size=9),
    ]
    panels = [
        Panel(Axis("Sample size I", log=True), Axis("Order of the error (79)", log=True), by_rows),
        Panel(Axis("Folds n", log=True), Axis("Order of the error (79)"), by_folds),
    ]
    return Figure("planner", "The error of the normal approximation", panels, columns=2, shape=0.48)


def holdout_share(result: Result) -> Figure:
    """More rows held out make the choice surer, and leave fewer to fit on."""
    found, rows, eta = result.conclusions, result.fit.rows, result.settings.eta
    k, share = result.recommended, np.linspace(0.02, 0.9, 89)
    choosing = bounds.holdout_against_srm(len(result.positions), share * rows, found.whole_bound, eta)
    fitting = bounds.vapnik_bound(
        np.zeros(1), np.array(found.whole_bound), found.log_capacity[k - 1], (1 - share) * rows, eta
    )
    total = choosing + fitting
    series = [
        Series("line", share, choosing, "Hold-out against SRM", 0, "dash"),
        Series("line", share, fitting, "Fitting the choice on the rest", 1, "dashdot"),
        Series("line", share, total, "Their sum"),
        Series(
            "points",
            share[[total.argmin()]],
            total[[total.argmin()]],
            f"Best share: {share[total.argmin()]:.0%}",
            size=16,
            hollow=True,
        ),
        Series("marker", np.array([result.settings.holdout]), name="Your share", ink=3),
    ]
    panel = Panel(
        Axis("Held-out share", form="percent"), Axis("Bound on the extra risk", (0, 2 * total.min())), series
    )
    return Figure("holdout", "How the held-out share trades off", [panel], shape=0.5)


def learning(curve: LearningCurve) -> Figure:
    rows, family = curve.rows.astype(float), family_of(curve.outcomes[0].experiment.settings)
    risks = [replace(LOOKS[name], x=rows, y=curve.risk(name)) for name in ("empirical", "cv", "true")]
    sizes = [
        Series("band", rows, curve.size("recommended", 0.25), "Middle half", 3, y2=curve.size("recommended", 0.75))
    ]
    for at, (rule, ink) in enumerate({"recommended": 3, "true": 2, "srm": 1}.items()):
        sizes.append(Series("line", rows, curve.size(rule), SHORT_RULES[rule], ink, style_of(at), SYMBOLS[at]))
    across = Axis("Sample size I", log=True)
    panels = [
        Panel(across, Axis("Risk of the choice"), risks, weight=4),
        Panel(across, Axis(capitalised(family.knob), log=family.logarithmic), sizes),
    ]
    return Figure(
        "learning",
        f"Learning curve of {curve.outcomes[0].experiment.settings.target}",
        panels,
        shared_x=True,
        shape=0.7,
    )
