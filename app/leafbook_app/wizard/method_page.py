"""Page 3: the methods, as cards to tick, and their options."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFrame

from leafbook_app.widgets.basics import (
    STRETCH,
    button,
    column,
    explained,
    frame,
    label,
    row,
    scrolling,
    styled,
)
from leafbook_app.widgets.theme import bold
from leafbook_app.wizard.draft import Draft
from leafbook_app.wizard.options_form import OptionsForm
from leafbook_app.wizard.page import Page
from leafbook_engine.analysis.estimates import exact_search_warning
from leafbook_engine.analysis.methods import METHODS, MORE_METHODS, TREE_METHODS, Method
from leafbook_engine.core.options import Options


class MethodCard(QFrame):
    """A few options in view while it is ticked, and the rest under More."""

    def __init__(self, draft: Draft, method: Method) -> None:
        super().__init__()
        self._draft, self._method = draft, method
        self.tick = explained(QCheckBox(method.title), method.summary)
        self.tick.setFont(bold(self.font()))
        self.tick.setMinimumWidth(180)
        self.tick.clicked.connect(self._set_ticked)
        self.forms: list[OptionsForm] = []
        self._basics, self._rest = QFrame(), QFrame()
        self._rest.hide()
        self.more = button("More options", self._toggle_more, "link")
        self.more.setHidden(all(spec.basic for spec in method.options.specs().values()))
        self._reset = button("Reset to defaults", self._reset_options, "link")
        self._warning = label(look="error", wrap=True)
        self._options = frame(
            column(
                self._basics,
                self._rest,
                self._warning,
                row(self.more, self._reset, STRETCH),
                margins=(22, 4, 0, 0),
                spacing=6,
            )
        )
        title = row(self.tick, (label(method.summary, "muted", wrap=True), 1))
        styled(self, "card").setLayout(column(title, self._options, margins=(14, 10, 14, 10), spacing=4))

    def _fill(self, holder: QFrame) -> None:
        """When first shown, since most never are. Two columns keep a card short."""
        if holder.layout() is not None:
            return
        kind, get = self._method.options, partial(self._draft.options, self._method)
        names = [name for name, spec in kind.specs().items() if spec.basic == (holder is self._basics)]
        middle = (len(names) + 1) // 2
        forms = [
            OptionsForm(self._draft, kind, half, get, self._set_options)
            for half in (names[:middle], names[middle:])
        ]
        holder.setLayout(row(*((column(form, STRETCH), 1) for form in forms), spacing=28))
        self.forms += forms

    def refresh(self) -> None:
        draft = self._draft
        self.tick.setChecked(is_ticked := self._method.name in draft.plan.methods)
        self._options.setVisible(is_ticked)
        if not is_ticked:
            return
        self._fill(self._basics)
        for form in self.forms:
            form.refresh()
        options = draft.options(self._method)
        self._reset.setVisible(
            options != self._method.options() or any(form.wrong_fields for form in self.forms)
        )
        classes = len(draft.study.target.classes) if draft.study else 0
        self._warning.setText(exact_search_warning(options, draft.levels, classes))
        self._warning.setVisible(bool(self._warning.text()))

    def _toggle_more(self) -> None:
        self._fill(self._rest)
        self.refresh()
        self._rest.setVisible(self._rest.isHidden())
        self.more.setText("More options" if self._rest.isHidden() else "Fewer options")

    def _forget_typing_errors(self) -> None:
        for form in self.forms:
            form.forget_typing_errors()

    def _reset_options(self) -> None:
        self._forget_typing_errors()
        self._set_options(self._method.options())

    def _set_ticked(self, is_ticked: bool) -> None:
        self._forget_typing_errors()
        ticked = set(self._draft.plan.methods) - {self._method.name} | (
            {self._method.name} if is_ticked else set()
        )
        self._draft.set_plan(
            replace(self._draft.plan, methods=tuple(each.name for each in METHODS if each.name in ticked))
        )

    def _set_options(self, options: Options) -> None:
        plan = self._draft.plan
        self._draft.set_plan(replace(plan, options={**plan.options, self._method.name: options}))


class MethodPage(Page):
    def __init__(self, draft: Draft) -> None:
        super().__init__(
            draft,
            "Method",
            "The defaults suit most tables. Point at an option to learn what it does.",
        )
        self.cards: dict[str, MethodCard] = {}
        self.more = button("More methods: regression, SVM, neural network and others", self._unfold, "link")
        self._list = column(row(self.more, STRETCH), STRETCH, margins=(0, 0, 4, 0))
        self._area = scrolling(self._list)
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.set_body(column(self._area))

    def refresh(self) -> None:
        ticked = [each for each in MORE_METHODS if each.name in self.draft.plan.methods]
        self._add_cards((*TREE_METHODS, *ticked))
        for card in self.cards.values():
            card.refresh()

    def _add_cards(self, methods: Sequence[Method]) -> None:
        """Made late, since most runs finish on the first page."""
        for method in methods:
            if method.name not in self.cards:
                place = sum(each.name in self.cards for each in METHODS[: METHODS.index(method)])
                self.cards[method.name] = card = MethodCard(self.draft, method)
                card.refresh()
                self._list.insertWidget(place, card)

    def _unfold(self) -> None:
        """A card at a time, so that the window stays live."""
        self.more.hide()
        if missing := [each for each in MORE_METHODS if each.name not in self.cards]:
            self._add_cards(missing[:1])
            self.draft.operations.jobs.later(self._unfold, self)
