"""Upper bounds on the true risk. I is `rows`, B is `loss_bound`, ln N is `log_capacity`."""

import numpy as np

from srm_gui.arrays import Floats


def estimated_loss_bound(test_risk: Floats, loss_bound: float, test_rows: int, eta_b: float) -> Floats:
    """B_k by (17), from one fold's testing risks, and never above B."""
    return np.asarray(np.minimum(loss_bound, test_risk + loss_bound * np.sqrt(-np.log(eta_b) / (2 * test_rows))))


def vapnik_bound(risk: Floats, loss_bound: Floats, log_capacity: Floats, rows: int | Floats, eta: float) -> Floats:
    """V_k by (16) and (63): it exceeds the true risk with probability 1 − η."""
    return np.asarray(risk + loss_bound * np.sqrt((log_capacity - np.log(eta)) / (2 * rows)))


def practical_bound(risk: Floats, dimension: Floats, rows: int) -> Floats:
    """Vapnik's practical bound for regression: R_emp / (1 − √(p − p ln p + ln I / 2I)), p = h/I."""
    p = np.minimum(dimension / rows, 1)
    bracket = 1 - np.sqrt(p - p * np.log(p) + np.log(rows) / (2 * rows))
    return np.asarray(np.divide(risk, bracket, out=np.full(len(risk), np.inf), where=bracket > 0))


def practical_bound_01(risk: Floats, dimension: Floats, rows: int, eta: float) -> Floats:
    """Its form for 0/1 loss: R_emp + ε/2·(1 + √(1 + 4R_emp/ε)), ε = 4(h(ln(2I/h) + 1) − ln(η/4))/I."""
    h = np.minimum(dimension, rows)
    epsilon = 4 * (h * (np.log(2 * rows / h) + 1) - np.log(eta / 4)) / rows
    return np.asarray(risk + epsilon / 2 * (1 + np.sqrt(1 + 4 * risk / epsilon)))


def massart_complexity(loss_bound: float, log_capacity: Floats, rows: int) -> Floats:
    """The Rademacher complexity of N losses in [0, B] is at most B√(2 ln N / I)."""
    return np.asarray(loss_bound * np.sqrt(2 * log_capacity / rows))


def norm_ball_complexity(loss_bound: float, norm: Floats, kernel_trace: float, rows: int) -> Floats:
    """The term 4Mγ√(trace K)/I for squared loss on ‖w‖ ≤ γ, where M² = B."""
    return np.asarray(4 * np.sqrt(loss_bound * kernel_trace) * norm / rows)


def norm_ball_bound(risk: Floats, complexity: Floats, loss_bound: float, rows: int, eta: float) -> Floats:
    """R_emp + 4Mγ√(trace K)/I + 3M²√(ln(2/η)/2I), which holds with probability 1 − η."""
    return np.asarray(risk + complexity + 3 * loss_bound * np.sqrt(np.log(2 / eta) / (2 * rows)))


def rademacher_criterion(risk: Floats, complexity: Floats, loss_bound: float, rows: int) -> Floats:
    """What SRM minimises in the lecture notes: R_emp + Rad_k + B√(ln k / I)."""
    return np.asarray(risk + complexity + loss_bound * np.sqrt(np.log(np.arange(1, len(risk) + 1)) / rows))


def holdout_band(positions: Floats, test_rows: float | Floats, loss_bound: float, eta: float) -> Floats:
    """With probability 1 − η, every true risk is this near its hold-out risk, for all k at once."""
    return np.asarray(
        loss_bound * (np.sqrt(np.log(positions) / test_rows) + np.sqrt(np.log(4 / eta) / (2 * test_rows)))
    )


def holdout_against_srm(position: int, test_rows: float | Floats, loss_bound: float, eta: float) -> Floats:
    """How much more true risk hold-out's choice can have than SRM's on the training part.

    `position` is the greater of the two choices. It holds with probability 1 − η.
    """
    return 2 * holdout_band(np.asarray(position), test_rows, loss_bound, eta)
