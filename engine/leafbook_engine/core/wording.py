"""Numbers, counts and lists as an analyst reads them."""

import math
import re
from collections.abc import Sequence
from datetime import datetime

from leafbook_engine.core.number_style import figure, local

# Control characters other than tab and line feed, and the code points that XML forbids.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def visible_text(text: str) -> str:
    """`text` with the characters that a screen cannot show, or XML hold, spelt out, such as \\x07."""
    return _UNWRITABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def rounded(value: float, digits: int = 4, grouped: bool = True) -> str:
    """About `digits` significant digits, but every whole digit: 0.01235, 12.35, 123,457."""
    if not math.isfinite(value):
        return "–"
    if value == 0:
        return "0"
    if not 1e-5 <= abs(value) < 1e15:
        return figure(value, f".{digits}g")
    decimals = max(0, digits - 1 - math.floor(math.log10(abs(value))))
    text = f"{value:{',' * grouped}.{decimals}f}"
    return local(text.rstrip("0").rstrip(".") if decimals else text)


def compact(value: float, digits: int = 4) -> str:
    """12.5k, 3M, 1.425T."""
    for size, letter in ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k")):
        if size <= abs(value) < 1e15:
            return rounded(value / size, digits) + letter
    return rounded(value, digits)


def in_full(value: float) -> str:
    """The shortest text that reads back as the very same number. It is plain in every style."""
    return repr(float(value) + 0.0).removesuffix(".0")


def brief(value: float) -> str:
    """A value of the user's data, rounded only if it is long: a year stays 2005.5, and not 2,006."""
    if abs(value) >= 10_000:
        return rounded(value, 6)
    return local(text) if len(text := in_full(value)) <= 7 else rounded(value, grouped=False)


def briefly_alike(*values: float) -> list[str]:
    """`brief` for values that are read together: if one has thousands marks, all do."""
    is_large = max(map(abs, values)) >= 10_000
    return [rounded(each, 6) if is_large and abs(each) >= 1_000 else brief(each) for each in values]


def percent(share: float, decimals: int = 1) -> str:
    return figure(share, f".{decimals}%") if math.isfinite(share) else "–"


def counted(count: int, noun: str, plural: str = "") -> str:
    """'1 row', '1,200 rows'."""
    return f"{figure(count)} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Sequence[str], most: int | None = None) -> str:
    """'A, B, C +12'."""
    if most is None or len(items) <= most:
        return ", ".join(items)
    return f"{', '.join(items[:most])} +{figure(len(items) - most)}"


def joined(items: Sequence[str]) -> str:
    """'A, B and C'."""
    return " and ".join(filter(None, [listed(items[:-1]), *items[-1:]]))


def in_a_phrase(label: str) -> str:
    """'log loss', but 'RMSE'."""
    return label if label.isupper() else label.lower()


def level_text(level: object) -> str:
    """A category's label as Excel would show it: 3.0 is '3' and True is 'TRUE'."""
    if isinstance(level, bool):
        return str(level).upper()
    return in_full(level) if isinstance(level, float) else str(level)


def cell_text(value: object) -> str:
    """A cell as Excel's General format would show it."""
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    if isinstance(value, float):
        return in_full(value) if value.is_integer() else f"{value:.10g}"
    return level_text(value)


def local_cell_text(value: object) -> str:
    """`cell_text`, with a number in this thread's style."""
    return local(cell_text(value)) if isinstance(value, float) else cell_text(value)
