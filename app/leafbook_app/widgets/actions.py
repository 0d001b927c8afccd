"""Actions as data: one record feeds the menus, the toolbar and the shortcut."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QToolBar, QWidget, QWidgetAction

from leafbook_app.widgets.basics import label, tip
from leafbook_app.widgets.theme import icon

_MNEMONIC = re.compile(r"&(&|\w)")


@dataclass(frozen=True)
class Action:
    id: str
    title: str
    run: Callable[[], object]
    shortcut: str | QKeySequence.StandardKey = ""  # "; " parts several, and menus show the first
    icon: str = ""
    help: str = ""
    enabled: Callable[[], bool] = lambda: True


class Actions:
    """The QActions of a set of records."""

    def __init__(self, owner: QWidget) -> None:
        self._owner = owner
        self._made: dict[str, tuple[Action, QAction]] = {}

    def add(self, *records: Action) -> None:
        for record in records:
            action = QAction(record.title, self._owner)
            keys = record.shortcut
            action.setShortcuts(
                QKeySequence.listFromString(keys) if isinstance(keys, str) else [QKeySequence(keys)]
            )
            key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            action.setToolTip(
                tip(f"{record.help.removesuffix('.')} ({key})" if record.help and key else record.help)
            )
            if record.icon:
                action.setIcon(icon(record.icon))
            action.triggered.connect(lambda *_, run=record.run: run())
            self._made[record.id] = record, action
        self.refresh()

    def __getitem__(self, id: str) -> QAction:
        return self._made[id][1]

    def refresh(self) -> None:
        for record, action in self._made.values():
            action.setEnabled(record.enabled())


def fill(holder: QMenu | QToolBar, actions: Actions, ids: Iterable[str | None]) -> None:
    """None is a separator."""
    for id in ids:
        if id is None:
            holder.addSeparator()
        else:
            holder.addAction(actions[id])


def add_heading(menu: QMenu, title: str) -> None:
    """Not `addSection`, whose text most styles leave out."""
    if menu.actions():
        menu.addSeparator()
    heading, text = QWidgetAction(menu), label(title, "muted")
    text.setContentsMargins(10, 4, 10, 2)
    heading.setDefaultWidget(text)
    heading.setEnabled(False)
    menu.addAction(heading)


def mnemonic(title: str) -> str:
    return next((each.lower() for each in _MNEMONIC.findall(title) if each != "&"), "")


def prepare(menu: QMenu) -> None:
    """Shows its tooltips, and finds a free letter for each item that has none of its own."""
    menu.setToolTipsVisible(True)
    taken = {mnemonic(each.text()) for each in menu.actions()}
    # The shortest first, since they have the fewest letters to choose from.
    for action in sorted(menu.actions(), key=lambda each: len(each.text())):
        if not mnemonic(title := action.text()):
            words = title.partition("\t")[0]
            for letter in (*re.finditer(r"\b[A-Za-z]", words), *re.finditer(r"[A-Za-z\d]", words)):
                if letter[0].lower() not in taken:
                    taken.add(letter[0].lower())
                    action.setText(f"{title[: letter.start()]}&{title[letter.start() :]}")
                    break


def context_menu(parent: QWidget, records: Sequence[Action | None]) -> QMenu:
    """The menu deletes itself once it has been used."""
    menu = QMenu(parent)
    menu.aboutToHide.connect(menu.deleteLater)
    actions = Actions(menu)
    actions.add(*filter(None, records))
    fill(menu, actions, [record.id if record else None for record in records])
    prepare(menu)
    return menu
