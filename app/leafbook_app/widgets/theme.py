"""Light and dark looks."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import asdict, dataclass
from functools import cache
from string import Template
from typing import cast

import qtawesome
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from leafbook_engine.core.number_style import PLAIN, writing_in
from leafbook_resources import FOLDER

_Role = QPalette.ColorRole
_is_on_paper = ContextVar("is_on_paper", default=False)
_chosen = "system"


@dataclass(frozen=True)
class Colours:
    window: str
    surface: str
    raised: str
    line: str
    border: str
    text: str
    muted: str
    faint: str
    accent: str
    on_accent: str
    selection: str
    notice: str
    error: str


@cache
def scheme(name: str) -> Colours:
    return Colours(**tomllib.loads((FOLDER / "themes" / "colours.toml").read_text("utf-8"))[name])


def colours() -> Colours:
    """Of the theme in use. Widgets that paint themselves ask each time, and so follow a change."""
    is_dark = not _is_on_paper.get() and QApplication.palette().window().color().lightness() < 128
    return scheme("dark" if is_dark else "light")


@contextmanager
def on_paper() -> Iterator[None]:
    """What this thread draws meanwhile is for a report, and so is light and plain whatever is preferred."""
    token = _is_on_paper.set(True)
    try:
        with writing_in(PLAIN):
            yield
    finally:
        _is_on_paper.reset(token)


def dress(app: QApplication) -> None:
    """Once, before `choose_theme`."""
    app.setStyle("Fusion")
    app.setWindowIcon(QIcon(str(FOLDER / "icons" / "leafbook.svg")))
    app.styleHints().colorSchemeChanged.connect(_follow_choice)


def choose_theme(name: str) -> None:
    """It is "light", "dark" or "system"."""
    global _chosen
    _chosen = name
    schemes = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
    QApplication.styleHints().setColorScheme(schemes.get(name, Qt.ColorScheme.Unknown))  # for title bars
    _follow_choice()


def _follow_choice() -> None:
    system = "dark" if QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else "light"
    apply_theme(cast(QApplication, QApplication.instance()), system if _chosen == "system" else _chosen)


def apply_theme(app: QApplication, name: str) -> None:
    theme = scheme(name)
    palette = QPalette(QColor(theme.window))
    for colour, roles in (
        (theme.surface, (_Role.Base, _Role.Button, _Role.ToolTipBase)),
        (theme.window, (_Role.Window, _Role.AlternateBase)),
        (theme.line, (_Role.Mid,)),
        (theme.text, (_Role.Text, _Role.WindowText, _Role.ButtonText, _Role.ToolTipText)),
        (theme.muted, (_Role.PlaceholderText,)),
        (theme.accent, (_Role.Highlight, _Role.Accent, _Role.Link)),
        (theme.on_accent, (_Role.HighlightedText,)),
    ):
        for role in roles:
            palette.setColor(role, QColor(colour))
    for role in (_Role.Text, _Role.WindowText, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(theme.faint))
    app.setPalette(palette)
    palette.setColor(_Role.Highlight, QColor(theme.selection))  # on the accent, a menu's icons would vanish
    palette.setColor(_Role.HighlightedText, QColor(theme.text))
    app.setPalette(palette, "QMenu")  # type: ignore[arg-type]
    style = Template((FOLDER / "themes" / "leafbook.qss").read_text("utf-8"))
    app.setStyleSheet(style.substitute(asdict(theme), icons=(FOLDER / "icons").as_posix()))


def icon(name: str, colour: str = "#2A9466") -> QIcon:
    """A Material Design icon, by default in a green that reads on both themes."""
    return QIcon(qtawesome.icon(f"mdi6.{name}", color=colour, color_disabled="#8C9591"))


def blend(base: str | QColor, tint: str | QColor, amount: float) -> QColor:
    one, other = QColor(base), QColor(tint)
    channels = zip(
        (one.red(), one.green(), one.blue()), (other.red(), other.green(), other.blue()), strict=True
    )
    return QColor(*(round(start + (end - start) * amount) for start, end in channels))


def bold(font: QFont) -> QFont:
    heavier = QFont(font)
    heavier.setWeight(QFont.Weight.DemiBold)
    return heavier
