"""Sizes past which input is refused, before any memory is taken for it."""

from dataclasses import dataclass

from srm_gui.errors import InputError


@dataclass(frozen=True)
class Limit:
    most: int
    unit: str
    remedy: str

    def check(self, amount: float, subject: str) -> None:
        if amount > self.most:
            raise InputError(
                f"{subject} has {round(amount):,} {self.unit}, and the limit is {self.most:,}. {self.remedy}"
            )


FILE_SIZE = Limit(2_000, "MB", "Split the file, or leave out rows or columns.")
ROWS = Limit(10_000_000, "rows", "Use a sample of the rows.")
COLUMNS = Limit(20_000, "columns", "Leave out some columns.")
CELLS = Limit(250_000_000, "values", "Use fewer rows or fewer inputs.")
TERMS = Limit(5_000, "terms", "Use smaller sizes or fewer inputs.")
POSITIONS = Limit(1_000, "positions", "Use a larger step between sizes.")
CLASSES = Limit(100, "classes", "Choose another target, or regress on it if it is a number.")
REFITS = Limit(10_000, "folds to fit", "Use k-fold with fewer folds or repeats.")
MOST_HOURS = 2  # for the folds of one family, at the pace of the first
REPETITIONS = Limit(100_000, "repetitions", "Use fewer.")
SHEET_ROWS = Limit(1_048_575, "rows", "A workbook holds no more: save it as CSV.")
SHEET_COLUMNS = Limit(16_384, "columns", "A workbook holds no more: save it as CSV.")
PROJECT_SIZE = Limit(8_000, "MB of content", "Keep fewer runs in one project.")
PROJECT_TEXT = Limit(500, "MB of text", "Leave columns of free text out of the table.")
