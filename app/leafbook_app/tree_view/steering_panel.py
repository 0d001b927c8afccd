"""Changes the selected node by hand. Every change shows its cost before it is made."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QLineEdit

from leafbook_app.jobs.runner import Jobs
from leafbook_app.tree_view.offers_table import Offers, OffersTable
from leafbook_app.widgets.basics import (
    ElidedLabel,
    buddy,
    button,
    column,
    combo,
    explained,
    label,
    row,
    set_choices,
    styled,
    tip,
)
from leafbook_app.widgets.messages import explain
from leafbook_app.widgets.numbers import shown
from leafbook_engine.core.number_style import unstyled
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.wording import counted
from leafbook_engine.data.schema import ColumnType
from leafbook_engine.model.problem import Problem
from leafbook_engine.reports.steering_words import cost_text, dropped_text
from leafbook_engine.trees.model import TreeModel
from leafbook_engine.trees.steering import Below, Steering, Trial
from leafbook_engine.trees.tree import LEAF
from leafbook_engine.trees.typed_splits import as_typed


class SteeringPanel(QFrame):
    steered = Signal(object)  # the new TreeModel
    undo_wanted = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self._subject: tuple[Problem, TreeModel, int] | None = None
        self._steering: Steering | None = None
        self._trial: Trial | None = None
        self._applies_when_costed = False
        self.title, self.offers = ElidedLabel(look="heading"), Offers()
        self.table = OffersTable(self.offers)
        self.cut = explained(QLineEdit(), "Type another cut, or the levels that answer yes, and press Enter.")
        self.below = combo(
            "Below the split", "What becomes of the questions under a node that you split anew."
        )
        self._cut_name = buddy("C&ut at", self.cut)
        self.cost, self.last = label(wrap=True), label(look="muted", wrap=True)
        self.apply = button("&Apply", self._apply, "primary", "Make this change. Ctrl+Z takes it back.")
        self.undo = button("Undo", self.undo_wanted.emit, "link")
        self._dropped = label(look="muted", wrap=True)
        self.cost.setMinimumSize(1, 2 * self.fontMetrics().lineSpacing())
        set_choices(self.below, {each.name: each.value for each in Below}, Below.KEEP.name)
        below_name = buddy("S&plits below", self.below)
        self._cut_name.setMinimumWidth(below_name.sizeHint().width())
        styled(self, "surface").setLayout(
            column(
                self.title,
                (self.table, 1),
                row(self._cut_name, (self.cut, 1)),
                row(below_name, (self.below, 1)),
                self._dropped,
                row((self.cost, 1), self.apply),
                row((self.last, 1), self.undo),
                margins=(12, 4, 12, 8),
                spacing=6,
            )
        )
        self.table.selectionModel().currentRowChanged.connect(lambda: self._show_offer())
        self.table.doubleClicked.connect(lambda: self._apply())
        QShortcut(QKeySequence("Return"), self.table, self._apply, context=Qt.ShortcutContext.WidgetShortcut)
        self.cut.textEdited.connect(self._try_typed)
        self.cut.returnPressed.connect(self._apply)
        self.below.activated.connect(self._list_offers)

    def show_node(self, problem: Problem, model: TreeModel, node: int, can_undo: bool) -> None:
        self.undo.setVisible(can_undo and bool(model.steering))
        if self._subject is not None and self._subject[1:] == (model, node):
            return
        self._subject = problem, model, node
        kind = "Leaf" if model.tree.left[node] == LEAF else "Node"
        self.title.setText(f"{kind} {node + 1} has {counted(int(model.full.rows[node]), 'training row')}")
        self.last.setVisible(bool(model.steering))
        if model.steering:
            self.last.setText(f"Last change: {cost_text(model.steering[-1])}")
            self.last.setToolTip(tip(shown(model.steering[-1].description)))
        self._list_offers()

    @property
    def _below(self) -> Below:
        return Below[self.below.currentData()]

    @property
    def _offer(self) -> Trial | None:
        place = self.table.currentIndex().row()
        return self.offers.trials[place] if place >= 0 else None

    def _list_offers(self) -> None:
        if (subject := self._subject) is None:
            return
        below, before = self._below, self._offer
        is_same_node = (
            self._steering is not None and (self._steering.model, self._steering.node) == subject[1:]
        )
        typed = self.cut.text() if self.cut.isModified() else None

        def work(progress: Progress) -> tuple[Steering, list[Trial]]:
            steering = Steering(*subject)
            return steering, steering.offers(below, progress)

        def show(result: tuple[Steering, list[Trial]]) -> None:
            self._steering, trials = result
            self.offers.show_trials(trials)
            self._show_offer()
            titles = [each.title for each in trials]
            if is_same_node and before is not None and before.title in titles:
                self.table.selectRow(titles.index(before.title))
                if typed is not None:
                    self.cut.setText(typed)
                    self.cut.setModified(True)
                    self._try_typed()

        self._dropped.setText(dropped_text(*subject[1:], below))
        self._dropped.setVisible(bool(self._dropped.text()))
        self._steering = None
        self.offers.show_trials(())
        self._show_offer()
        self._jobs.start(work, show, owner=self, title="Trying splits", key="offers")

    def _show_offer(self) -> None:
        self._jobs.cancel_all(self, "typed")
        self._applies_when_costed = False
        offer = self._offer
        condition = offer.condition if offer else None
        self.cut.setEnabled(condition is not None)
        self.cut.setText(as_typed(condition) if condition else "")
        self.cut.setCursorPosition(0)
        self._cut_name.setText("&Yes for" if condition and condition.predictor.has_levels else "C&ut at")
        advice = "Choose a change to see what it would cost."
        if not self.offers.trials:
            advice = "This leaf is pure, or has too few rows to split." if self._steering else ""
        self._show_trial(offer, advice)

    def _try_typed(self) -> None:
        steering, offer, text, below = self._steering, self._offer, self.cut.text(), self._below
        if steering is None or offer is None or (like := offer.condition) is None:
            return
        self._trial, text = None, unstyled(text) if like.predictor.type is ColumnType.NUMBER else text
        self._jobs.start(
            lambda progress: steering.typed(like, text, below, progress),
            self._show_trial,
            owner=self,
            key="typed",
            failed=lambda error: self._show_trial(None, explain(error), "error"),
        )

    def _show_trial(self, trial: Trial | None, otherwise: str = "", look: str = "muted") -> None:
        self._trial = trial
        styled(self.cost, "" if trial else look).setText(cost_text(trial.change) if trial else otherwise)
        self.apply.setEnabled(trial is not None)
        if self._applies_when_costed:
            self._apply()

    def _apply(self) -> None:
        """Enter may come while the last key typed is still being costed."""
        steering, trial = self._steering, self._trial
        self._applies_when_costed = trial is None and self.apply.isEnabled()
        if steering is not None and trial is not None:
            self._jobs.start(
                lambda _: steering.made(trial), self.steered.emit, owner=self, title="Steering", key="apply"
            )
