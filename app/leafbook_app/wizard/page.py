"""What the wizard's pages have in common."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QLabel, QLayout, QWizard, QWizardPage

from leafbook_app.widgets.basics import STRETCH, ElidedLabel, column, label, row, styled
from leafbook_app.wizard.draft import Draft

_STEPS = ("Data", "Partition", "Method", "Output")


class _Step(QLabel):
    """Goes to its page when clicked. The keyboard has Next and Back."""

    def __init__(self, page: Page, place: int) -> None:
        super().__init__(f"{place + 1}  {_STEPS[place]}")
        self._page, self._place = page, place

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._page.isComplete():
            self._page.wizard().setCurrentId(self._place)


class Page(QWizardPage):
    """Finish is on every page, and works as soon as there is a target."""

    def __init__(self, draft: Draft, title: str, subtitle: str) -> None:
        super().__init__()
        self.draft = draft
        self.problem = label(look="error", wrap=True)
        self.setAccessibleName(title)
        self.steps = [
            styled(_Step(self, place), "current_step" if each == title else "step")
            for place, each in enumerate(_STEPS)
        ]
        self._header = row(
            column(label(title, "headline"), ElidedLabel(subtitle, "muted"), spacing=0),
            STRETCH,
            column(row(*self.steps, spacing=4), STRETCH),
            margins=(0, 0, 0, 6),
            spacing=4,
        )
        self.setFinalPage(True)
        draft.changed.connect(self._follow_draft)

    def set_body(self, body: QLayout) -> None:
        self.setLayout(column(self._header, (body, 1), self.problem, margins=(6, 2, 6, 0), spacing=6))

    def refresh(self) -> None:
        """Show the draft as it is now."""
        raise NotImplementedError

    def isComplete(self) -> bool:
        """Next stays open despite a problem, whose fix may be on a later page."""
        return self.draft.plan.is_answered

    def show_draft(self) -> None:
        self.refresh()
        self.problem.setText(self.draft.problem or self.draft.objection)
        self.problem.setVisible(bool(self.problem.text()))
        self.completeChanged.emit()
        for step in self.steps:
            step.setCursor(
                Qt.CursorShape.PointingHandCursor if self.isComplete() else Qt.CursorShape.ArrowCursor
            )
        finish = self.wizard().button(QWizard.WizardButton.FinishButton)
        finish.setEnabled(self.isComplete() and not self.draft.problem)

    def _follow_draft(self) -> None:
        if self.wizard().currentPage() is self:
            self.show_draft()
