"""The marks in a figure: 1,234.5 or 1.234,5.

The style belongs to a thread, and only the window's own has any but `PLAIN`. So whatever a job, a helper
process or the command line words, stores or writes is plain, unless it is wrapped in `in_style`. A plain
sentence that was kept, such as a notice, is `restyled` when it is shown.
"""

import re
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, wraps

# Not part of a longer run such as 1.2.3, v1.5 or 2.5.xlsx, nor the seconds of a time.
_PLAIN_FIGURE = r"(?<![\w.,:])(?:[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?|\d+\.\d+)(?![.,]?\d|\.\w)"
_HAS_MARK = re.compile(r"\d[.,]\d")


@dataclass(frozen=True)
class NumberStyle:
    thousands: str
    decimal: str

    def of(self, plain_figure: str) -> str:
        return plain_figure.translate({ord(","): self.thousands, ord("."): self.decimal})


PLAIN = NumberStyle(",", ".")


class _Thread(threading.local):
    style = PLAIN


_thread = _Thread()


def number_style() -> NumberStyle:
    return _thread.style


def use_style(style: NumberStyle) -> None:
    """On this thread, from now on."""
    _thread.style = style


@contextmanager
def writing_in(style: NumberStyle) -> Iterator[None]:
    before, _thread.style = _thread.style, style
    try:
        yield
    finally:
        _thread.style = before


def in_style[**Given, Result](work: Callable[Given, Result]) -> Callable[Given, Result]:
    """`work` with this thread's style, on whichever it runs. For words that are shown and never stored."""
    style = _thread.style

    @wraps(work)
    def styled_work(*given: Given.args, **named: Given.kwargs) -> Result:
        with writing_in(style):
            return work(*given, **named)

    return styled_work


class cached_by_style[Owner, Words]:
    """As `cached_property`, for words with figures in them."""

    def __init__(self, make: Callable[[Owner], Words]) -> None:
        self._make = make

    def __get__(self, owner: Owner, _: type) -> Words:
        made: dict[NumberStyle, Words] = vars(owner).setdefault(f"_{self._make.__name__}_by_style", {})
        if (style := _thread.style) not in made:
            made[style] = self._make(owner)
        return made[style]


def local(plain_figure: str) -> str:
    """One number as Python wrote it, with this thread's marks."""
    return plain_figure if (style := _thread.style) is PLAIN else style.of(plain_figure)


def figure(value: float, spec: str = ",") -> str:
    """Use it in place of `f"{value:,}"` for whatever the window may show."""
    return local(format(value, spec))


def restyled(sentence: str, own_words: Iterable[str] = ()) -> str:
    """A plain sentence with this thread's marks. What is in quotes, or among the user's own words, stays."""
    if (style := _thread.style) == PLAIN or not _HAS_MARK.search(sentence):
        return sentence
    own = sorted({each for each in own_words if each in sentence and _HAS_MARK.search(each)}, key=len)
    spared = ['"[^"]*"', r"(?<!\w)'[^']*'(?!\w)"]
    spared += [rf"(?<![\d.,]){re.escape(each)}(?![.,]?\d)" for each in reversed(own)]
    return re.sub(
        f"{'|'.join(spared)}|(?P<figure>{_PLAIN_FIGURE})",
        lambda found: style.of(found[0]) if found["figure"] else found[0],
        sentence,
    )


def unstyled(typed: str) -> str:
    """Numbers typed in this thread's style, as Python reads them. 1.5 can only mean one thing, and stays."""
    style = _thread.style

    def bare(found: re.Match[str]) -> str:
        return ".".join(re.sub(r"\D", "", part) for part in found[0].split(style.decimal))

    return _typed_number(style).sub(bare, typed)


def unstyled_column(typed: Sequence[str]) -> Sequence[str]:
    """Unchanged if any is plainly in another style, since all of them then are."""
    number = _typed_number(_thread.style)
    if any(_HAS_MARK.search(number.sub("", each)) for each in typed):
        return typed
    return [unstyled(each) for each in typed]


@cache
def _typed_number(style: NumberStyle) -> re.Pattern[str]:
    # Keyboards have no narrow space and no curled apostrophe.
    group = (
        r"\s" if style.thousands.isspace() else "['’]" if style.thousands == "’" else f"[{style.thousands}]"
    )
    decimals = rf"[{style.decimal}]\d+"
    return re.compile(
        rf"(?<![\d.,])(?:[1-9]\d{{0,2}}(?:{group}\d{{3}})+(?:{decimals})?|\d*{decimals})(?![.,]?\d)"
    )
