"""The guide's Markdown files: their order, their sections, and searching them."""

import re
from dataclasses import dataclass
from functools import cache

from leafbook_resources import GUIDE

CONTENTS = "README.md"

_LINK = re.compile(r"\[([^\]]*)\]\(([^)]*)\)")
_HEADING = re.compile(r"^#+ (.*)\n", re.MULTILINE)
_GLIMPSE = 70


@dataclass(frozen=True)
class Section:
    topic: str  # such as grid.md#notices
    page_title: str
    title: str
    text: str


def markdown(page: str) -> str:
    return (GUIDE / page).read_text("utf-8")


def anchor(heading: str) -> str:
    """As GitHub makes it, so that the same links work there."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


@cache
def contents() -> dict[str, dict[str, str]]:
    """Under each heading of the contents page, the titles of its pages by file."""
    _, *parts = _HEADING.split(markdown(CONTENTS))
    groups = zip(parts[::2], map(_LINK.findall, parts[1::2]), strict=True)
    return {group: {page: title for title, page in links} for group, links in groups if links}


@cache
def sections() -> list[Section]:
    found = []
    for page in (page for pages in contents().values() for page in pages):
        _, *parts = _HEADING.split(markdown(page))
        for title, body in zip(parts[::2], parts[1::2], strict=True):
            words = re.sub(r"[*`]|\|[-|]+\|", "", _LINK.sub(r"\1", body)).replace("|", " ").split()
            found.append(Section(f"{page}#{anchor(title)}", parts[0], title, " ".join(words)))
    return found


def search(words: list[str]) -> list[Section]:
    """Those that have every word, best first. A word counts where one in the text starts with it."""
    patterns = [re.compile(rf"(?<!\w){re.escape(word)}", re.IGNORECASE) for word in words]

    def score(section: Section) -> int:
        counts = [
            10 * len(each.findall(section.title)) + len(each.findall(section.text)) for each in patterns
        ]
        return sum(counts) if all(counts) else 0

    return sorted(filter(score, sections()), key=score, reverse=True)


def glimpse(section: Section, word: str) -> str:
    """A few words from where that one is first used."""
    place = max(0, section.text.lower().find(word.lower()))
    start = section.text.rfind(" ", 0, max(0, place - 8)) + 1
    return "…" * bool(start) + section.text[start : start + _GLIMPSE]
