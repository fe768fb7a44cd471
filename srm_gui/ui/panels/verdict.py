"""The answer, to be taken in at a glance."""

from functools import partial

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QMenu

from srm_gui.report.phrases import subject
from srm_gui.study.result import Result
from srm_gui.study.setup.settings import SCHEMES
from srm_gui.ui import using
from srm_gui.ui.widgets.basics import Card, Label, Line, Message, column, link, row
from srm_gui.ui.widgets.facts import Facts
from srm_gui.ui.workspace import Workspace
from srm_gui.wording import listing
lazy from srm_gui.report.verdict import Verdict

LONG = 60  # characters; a longer headline is set smaller


class VerdictCard(Card):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.provisional, self.subject, self.headline = Message(), Line(muted=True), Label(bold=True)
        self.aside, self.facts, self.alternatives = Label(), Facts(), Label()
        self.laboratory = Label()
        self.scheme, self.edge = Label(muted=True), Label()
        self.back_button = link("Use the recommended", workspace.use_model, "Give the choice back to the program.")
        self.extend_button = link("Extend", partial(using.extend, workspace), "Try sizes beyond these.")
        self.scheme_button = link("Change", lambda: None, "Part the rows for testing in another way.")
        self.scheme_button.setMenu(schemes := QMenu(self))
        self.schemes = {
            name: schemes.addAction(label, partial(workspace.configure, cv=name))
            for name, label in [(None, "Automatic"), *SCHEMES.items()]
        }
        for action in self.schemes.values():
            action.setCheckable(True)
        self.edge_row = row(self.edge, self.extend_button, stretch=0)
        self.back_row = row(self.back_button, None)
        column(
            self.provisional,
            column(self.subject, self.headline, self.aside, self.back_row, spacing=2),
            self.facts,
            self.laboratory,
            self.alternatives,
            self.edge_row,
            row(self.scheme, self.scheme_button, stretch=0),
            into=self,
            margin=10,
        )

    def show_verdict(self, result: Result, said: Verdict, *, extensible: bool) -> None:
        pending = result.contest.pending if result.contest else ()
        self.provisional.note(f"Provisional. Still to try: {listing(pending, 2)}." if pending else "")
        self.subject.say(subject(result))
        font, plain = self.headline.font(), result.provisional or result.beats_baseline is False
        font.setPointSizeF(self.font().pointSizeF() * (1.15 if len(said.headline) > LONG else 1.4))
        self.headline.setFont(font)
        self.headline.setForegroundRole(QPalette.ColorRole.Text if plain else QPalette.ColorRole.Link)
        self.headline.say(said.headline)
        self.aside.say(said.aside)
        self.facts.show_facts(said.facts)
        self.laboratory.say("\n".join(said.laboratory))
        self.alternatives.say(said.alternatives)
        self.scheme.say(said.scheme)
        self.edge.say(said.edge)
        self.edge_row.setVisible(bool(said.edge))
        self.extend_button.setVisible(extensible)

    def refresh(self) -> None:
        settings = self.workspace.settings
        self.back_row.setVisible(bool(settings.use or settings.use_family))
        self.extend_button.setEnabled(using.can_choose(self.workspace))
        self.scheme_button.setVisible(not settings.srm_only)
        for name, action in self.schemes.items():
            action.setChecked(name == settings.cv)
            action.setVisible(
                self.workspace.table is not None or name not in ("grouped", "forward", "blocked", "levels")
            )
