"""Moved to srm_gui.study.intervals."""

from srm_gui.study.intervals import prediction_interval, risk_interval

__all__ = ["prediction_interval", "risk_interval"]
