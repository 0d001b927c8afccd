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
    given: dict[str, tuple[QAction, int]] = {}

    def give(action: QAction, tried: set[str]) -> bool:
        """If all its letters are given, it takes one from an item that can do with another."""
        words = action.text().partition("\t")[0]
        letters = *re.finditer(r"\b[A-Za-z]", words), *re.finditer(r"[A-Za-z\d]", words)
        for found in sorted(letters, key=lambda each: each[0].lower() in given):
            if (letter := found[0].lower()) not in tried:
                tried.add(letter)
                if letter not in given or give(given[letter][0], tried):
                    given[letter] = action, found.start()
                    return True
        return False

    for action in menu.actions():
        if not mnemonic(action.text()):
            give(action, set(taken))
    for action, place in given.values():
        action.setText(f"{action.text()[:place]}&{action.text()[place:]}")


def context_menu(parent: QWidget, records: Sequence[Action | None]) -> QMenu:
    """The menu deletes itself once it has been used."""
    menu = QMenu(parent)
    menu.aboutToHide.connect(menu.deleteLater)
    actions = Actions(menu)
    actions.add(*filter(None, records))
    fill(menu, actions, [record.id if record else None for record in records])
    prepare(menu)
    return menu
