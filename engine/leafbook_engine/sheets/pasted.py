"""Cells that came from the clipboard. They stand wherever a file's path can."""

import re
from dataclasses import dataclass, field
from typing import Self

from leafbook_engine.core.number_style import number_style

_COMMA_IN_NUMBER = re.compile(r",(?<=\d,)\d")  # starting at the comma makes the search many times as fast


@dataclass(frozen=True)
class Pasted:
    text: str = field(repr=False)  # tab-separated, as Excel copies it
    name: str = "Pasted data"
    decimal: str | None = field(default=None, compare=False)  # the mark, if the cells leave it open

    @classmethod
    def by_user(cls, text: str, name: str = "Pasted data") -> Self:
        """Excel copies numbers as it shows them, which is taken to be in this thread's style."""
        style = number_style()
        # Where spaces mark thousands, the point of 9.965 can only mark decimals.
        has_its_marks = style.thousands == "." or _COMMA_IN_NUMBER.search(text)
        return cls(text, name, style.decimal if has_its_marks else ".")

    @property
    def stem(self) -> str:
        return self.name
