"""What the wizard's pages have in common."""

from PySide6.QtWidgets import QLayout, QWizard, QWizardPage

from leafbook_app.widgets.basics import STRETCH, ElidedLabel, column, label, row
from leafbook_app.wizard.draft import Draft

_STEPS = ("Data", "Partition", "Method", "Output")


class Page(QWizardPage):
    """Finish is on every page, and works as soon as there is a target."""

    def __init__(self, draft: Draft, title: str, subtitle: str) -> None:
        super().__init__()
        self.draft = draft
        self.problem = label(look="error", wrap=True)
        self.setAccessibleName(title)
        steps = (
            label(f"{number}  {each}", "current_step" if each == title else "step")
            for number, each in enumerate(_STEPS, 1)
        )
        self._header = row(
            column(label(title, "headline"), ElidedLabel(subtitle, "muted"), spacing=0),
            STRETCH,
            column(row(*steps, spacing=4), STRETCH),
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
        finish = self.wizard().button(QWizard.WizardButton.FinishButton)
        finish.setEnabled(self.isComplete() and not self.draft.problem)

    def _follow_draft(self) -> None:
        if self.wizard().currentPage() is self:
            self.show_draft()
