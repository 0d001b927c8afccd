"""What a cell's text is, before its column has a type."""

import re
import unicodedata

MONTH = (
    r"jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
WEEKDAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?"
CURRENCY = r"(?:us|[acr]|au|ca|nz|hk)?\$|[€£¥₹₩₽₺₪₫฿円元]|usd|eur|gbp|jpy|chf|cad|aud|inr|cny|kr\.?|zł|rs\.?"
BOOLEANS = {"false": 0.0, "true": 1.0}

_ERROR = re.compile(r"#(?:n/a|getting_data|name\?|div/0!|[a-z]+!)|#{3,}")
_INFINITY = re.compile(r"[-+−]?(?:inf|infinity|∞)")
MISSING_WORDS = frozenset(
    {"na", "n/a", "n.a.", "nan", "nat", "<na>", "none", "null", "nil", "missing", "unknown", "(blank)", r"\n"}
    | {"?", ".", "..", "-", "--", "–", "—", "$-", "$ -"}
)
_LETTERS_OF_VALUES = re.compile(
    rf"\b{WEEKDAY}|{MONTH}|{CURRENCY}|(?<=\d)(?:[et](?=[-+]?\d)|st|nd|rd|th| ?(?:[ap]m|z|utc|gmt)|[年月日])"
)
_DIGIT = re.compile(r"\d")
_LETTER = re.compile(r"[^\W\d]")


def tidy(text: str) -> str:
    """As it looks on screen: no stray or invisible spaces, and one form of each accent."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.replace("\u200b", "").replace("\ufeff", ""))
    elif " " not in text and text.isprintable():
        return text  # as most IDs are, and a million copies would be slow
    return " ".join(text.split())


def narrow(text: str) -> str:
    """Tidy, with full-width and other variant characters as their plain twins."""
    return tidy(unicodedata.normalize("NFKC", text))


def fold(text: str) -> str:
    """The same for all spellings of a word. The tests below take folded text."""
    return narrow(text).casefold()


def name_key(name: str) -> str:
    """The same for all spellings of a column's or model's name. Levels use `fold`, as A-1 is not A1."""
    return re.sub(r"[- _]", "", fold(name))


def is_error(folded: str) -> bool:
    return folded.startswith("#") and _ERROR.fullmatch(folded) is not None


def means_no_value(folded: str) -> bool:
    """Whether this stands for a gap when it is among numbers or dates."""
    return not folded or folded in MISSING_WORDS or is_error(folded) or bool(_INFINITY.fullmatch(folded))


def looks_like_value(folded: str) -> bool:
    """A rough test for a number, date, time or boolean, as opposed to a label."""
    if _DIGIT.search(folded) is None:
        return folded in BOOLEANS
    return _LETTER.search(_LETTERS_OF_VALUES.sub("", folded)) is None
