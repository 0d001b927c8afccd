"""The Training / Validation / Test switch."""

from collections.abc import Iterable

from leafbook_app.widgets.segments import Segments
from leafbook_engine.data.partition import Part

PURPOSES = {
    Part.TRAINING: "The model learns from these rows, so it always does best on them.",
    Part.VALIDATION: "These rows choose how large the model should be, so that it does not learn noise.",
    Part.TEST: "These rows play no part until the end, so they give the fairest figure to quote.",
}


def part_switch(parts: Iterable[Part]) -> Segments:
    return Segments("Rows shown", {part: (part.title, PURPOSES[part]) for part in parts})
