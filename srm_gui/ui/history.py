"""The steps that Undo and Redo travel between."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from srm_gui.study.project import Project

UNDO_STEPS, UNDO_RESULTS = 200, 8


@dataclass(frozen=True)
class Step:
    project: Project
    stamp: object  # the same for two steps that need no saving between them

    def amended(self, update: Callable[[Project], Project]) -> Step:
        project = update(self.project)
        return self if project is self.project else Step(project, object())


class History:
    def __init__(self) -> None:
        self.past: list[Step] = []
        self.future: list[Step] = []

    def record(self, step: Step) -> None:
        """Before an edit, with the state that it leaves."""
        self.past[:], self.future[:] = [*self.past[-UNDO_STEPS:], step], []
        if len(self.past) > UNDO_RESULTS:  # older results are computed again, not held
            old = self.past[-UNDO_RESULTS - 1]
            self.past[-UNDO_RESULTS - 1] = Step(replace(old.project, result=None), old.stamp)

    def back(self, present: Step) -> Step:
        self.future.append(present)
        return self.past.pop()

    def forward(self, present: Step) -> Step:
        self.past.append(present)
        return self.future.pop()

    def amend(self, update: Callable[[Project], Project]) -> None:
        for steps in (self.past, self.future):
            steps[:] = [step.amended(update) for step in steps]
