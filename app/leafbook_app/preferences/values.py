"""What the user prefers, where it is kept, and putting it into effect."""

from dataclasses import asdict, dataclass
from typing import Self

from PySide6.QtCore import QLocale, QSettings

from leafbook_app.widgets.theme import choose_theme
from leafbook_engine.core.number_style import NumberStyle, use_style
from leafbook_engine.core.threads import prefer_threads, usable_cores

SYSTEM = "system"
THEMES = (SYSTEM, "light", "dark")
# By a locale that writes so, since Qt's own boxes take their marks from one.
NUMBER_STYLES = {
    "en_US": NumberStyle(",", "."),
    "de_DE": NumberStyle(".", ","),
    "fr_FR": NumberStyle("\N{NO-BREAK SPACE}", ","),
    "de_CH": NumberStyle("’", "."),
}


@dataclass(frozen=True)
class Preferences:
    theme: str = SYSTEM
    threads: int = 0  # 0 is one for each core
    numbers: str = SYSTEM

    @classmethod
    def stored(cls) -> Self:
        """What cannot be used, such as more threads than there are cores, gives way to the default."""
        theme, threads, numbers = (str(QSettings().value(f"preferences/{name}")) for name in asdict(cls()))
        return cls(
            theme if theme in THEMES else SYSTEM,
            int(threads) if threads.isdecimal() and int(threads) <= usable_cores() else 0,
            numbers if numbers in NUMBER_STYLES else SYSTEM,
        )

    def store(self) -> None:
        for name, value in asdict(self).items():
            QSettings().setValue(f"preferences/{name}", value)

    def apply(self, before: Preferences | None = None) -> None:
        if before is None or before.theme != self.theme:  # restyling every widget takes a while
            choose_theme(self.theme)
        prefer_threads(self.threads or None)
        system = QLocale.system()
        name = nearest_style(system) if self.numbers == SYSTEM else self.numbers
        use_style(style := NUMBER_STYLES[name])
        is_systems = self.numbers == SYSTEM and system.decimalPoint() == style.decimal
        QLocale.setDefault(system if is_systems else QLocale(name))


def nearest_style(locale: QLocale) -> str:
    if locale.decimalPoint() == ",":
        return "de_DE" if locale.groupSeparator() == "." else "fr_FR"
    return "de_CH" if locale.groupSeparator() in ("'", "’") else "en_US"
