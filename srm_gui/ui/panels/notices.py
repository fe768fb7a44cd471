"""Above the pages: a target that was only guessed, and whatever may make the answer wrong."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from srm_gui.study.setup import roles
from srm_gui.ui.widgets.basics import Message, column, link, literal, primary, row
from srm_gui.ui.workspace import Workspace

MOST_LISTED = 40  # columns; the settings list them all


class Notices(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace, self.all_shown = workspace, False
        self.question, self.warning = Message(), Message()
        self.yes_button = primary("Yes", lambda: self.confirm(self.guessed), "Predict this column.")
        self.other_button = QPushButton("Another")
        self.other_button.setMenu(QMenu(self))
        self.other_button.menu().aboutToShow.connect(self.list_targets)
        self.more_button = link("", self._turn, "Show all the warnings, or only the first.")
        self.guess = row(self.question, self.yes_button, self.other_button, stretch=0)
        self.warnings = row(self.warning, self.more_button, stretch=0)
        column(self.guess, self.warnings, into=self, spacing=4).setContentsMargins(6, 6, 6, 0)
        workspace.changed.connect(self.refresh)
        self.refresh()

    @property
    def guessed(self) -> str | None:
        choices = self.workspace.choices
        unconfirmed = choices and choices.target_guessed and self.workspace.settings.target is None
        return choices.settings.target if choices and unconfirmed else None

    def confirm(self, target: str | None) -> None:
        workspace, result = self.workspace, self.workspace.result
        settings = replace(workspace.settings, target=target)
        if target == self.guessed and result and workspace.project.current:  # the answer stands as it is
            workspace.edit(settings=settings, result=replace(result, settings=settings))
        elif target == self.guessed:
            workspace.edit(settings=settings)
        elif target:
            workspace.edit(settings=roles.assign(workspace.settings, workspace.roles, target, "target"))

    def list_targets(self) -> None:
        menu, choices = self.other_button.menu(), self.workspace.choices
        menu.clear()
        names = dict.fromkeys([*choices.target_candidates, *choices.table.names]) if choices else {}
        for name in [own for own in names if own != self.guessed][:MOST_LISTED]:
            menu.addAction(literal(name), partial(self.confirm, name))

    def _turn(self) -> None:
        self.all_shown = not self.all_shown
        self.refresh()

    def refresh(self) -> None:
        workspace, guessed = self.workspace, self.guessed is not None
        self.question.caution(f"The target is a guess. Is “{self.guessed}” what you want to predict?")
        self.guess.setVisible(guessed)
        warnings = workspace.result.fit.warnings if workspace.result and workspace.project.current else ()
        self.warning.caution("\n⚠ ".join(warnings if self.all_shown else warnings[:1]))
        self.more_button.setText("Fewer" if self.all_shown else f"{len(warnings) - 1} more")
        self.more_button.setVisible(len(warnings) > 1)
        self.warnings.setVisible(bool(warnings))
        self.setVisible(guessed or bool(warnings))
