"""The user's own words, which may look like figures and which no number format may touch."""

from collections.abc import Iterator

from leafbook_engine.core.wording import level_text
from leafbook_engine.project.records import Project

_MOST_LEVELS = 1000  # more than that are names or IDs, which sentences only ever quote


def own_words(project: Project) -> Iterator[str]:
    yield project.source.origin.name
    yield from project.source.sheets
    for sheet in project.sheets:
        yield sheet.name
        for name, dtype in sheet.table.frame.dtypes.items():
            yield str(name)
            if len(levels := getattr(dtype, "categories", ())) <= _MOST_LEVELS:
                yield from map(level_text, levels)
    for fitted in project.models:
        yield fitted.name
        yield from fitted.analysis.model.target.class_names
