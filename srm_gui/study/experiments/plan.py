"""What to expect of the theorems' normal approximation, before any data are gathered (Appendix B)."""

from dataclasses import dataclass

from srm_gui.stored import stored
from srm_gui.study.setup.options import Checked, option
from srm_gui.study.setup.value_types import Real, Whole
from srm_gui.theory import planner


@stored("plan")
@dataclass(frozen=True)
class Plan(Checked):
    rows: int = option(500, "Sample size I", Whole(2, 10**12), "The number of rows that you have or plan.")
    folds: int = option(10, "Folds n", Whole(2, 10**7), "The number of testing sets.")
    error: float = option(0.05, "Wanted error", Real(10), "The order (79) of the error that you would accept.")

    @property
    def approximation_error(self) -> float:
        return float(planner.approximation_error(self.rows, self.folds))

    @property
    def rows_needed(self) -> int:
        return planner.rows_needed(max(self.error, 1e-100), self.folds)

    def to_dict(self) -> dict[str, float]:
        found = {"approximation_error": self.approximation_error, "rows_needed": self.rows_needed}
        return found | {"best_folds": planner.BEST_FOLDS}
