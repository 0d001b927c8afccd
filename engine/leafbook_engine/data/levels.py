"""From a column's cells to its categories."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd

from leafbook_engine.core.arrays import Floats, Ints
from leafbook_engine.core.wording import level_text
from leafbook_engine.data.doubts import Concern, Doubt, quoted
from leafbook_engine.data.schema import Column
from leafbook_engine.sheets.cells import NO_TEXT, Cells
from leafbook_engine.sheets.words import BOOLEANS, fold, is_error, means_no_value, narrow, tidy

Labels = list[str | None]  # the level of each distinct text, or None where it is missing

OFTEN_MEANT_AS_MISSING = ("na", "n/a", "nan", "null", "?")


def all_as_text(cells: Cells) -> Cells:
    """The same column with its numbers written out."""
    is_number = np.isfinite(cells.numbers)
    distinct, positions = np.unique(cells.numbers[is_number], return_inverse=True)
    codes = cells.codes.copy()
    codes[is_number] = positions + len(cells.texts)
    texts = cells.texts + [level_text(number) for number in distinct.tolist()]
    return Cells(np.broadcast_to(np.nan, len(codes)), codes, texts) if len(distinct) else cells


def own_labels(cells: Cells, merge_case: bool) -> Labels:
    """Each text's level is the commonest spelling of it."""
    spellings = [tidy(text) for text in cells.texts]
    keys = cells.folded if merge_case else [text if text.isascii() else narrow(text) for text in spellings]
    if len(set(keys)) < len(keys):
        tally: Counter[tuple[str, str]] = Counter()
        for key, spelling, count in zip(keys, spellings, cells.counts.tolist(), strict=True):
            tally[key, spelling] += count
        # Rarest first, so that the commonest is left standing; ties do not depend on the order of rows.
        commonest = dict(sorted(tally, key=lambda pair: (-tally[pair], pair), reverse=True))
        spellings = [commonest[key] for key in keys]
    return [
        None if not folded or is_error(folded) else folded.upper() if folded in BOOLEANS else spelling
        for folded, spelling in zip(cells.folded, spellings, strict=True)
    ]


def schema_labels(cells: Cells, values: Floats, column: Column, level_values: Floats) -> Labels:
    """A model's spelling of each text's level. Numbers and dates match by value: 20 and 20.0 are "020"."""
    known = [level_text(level) for level in column.levels]
    exact = set(known)
    key = narrow if column.rules.keeps_case else fold
    by_key = {key(level): level for level in known}
    by_value = dict(zip(level_values.tolist(), known, strict=True))
    # Levels that were numbers or dates had no "NA" among them, because there it meant a missing value.
    were_values = bool(known) and not np.isnan(level_values).any()
    labels = own_labels(cells, merge_case=not column.rules.keeps_case)
    for n, (text, folded, value) in enumerate(zip(cells.texts, cells.folded, values.tolist(), strict=True)):
        if tidy(text) in exact:
            labels[n] = tidy(text)
        elif were_values and means_no_value(folded):
            labels[n] = None
        else:
            labels[n] = by_key.get(key(text)) or by_value.get(value) or labels[n]
    return labels


def without_words(cells: Cells, labels: Labels, missing_words: tuple[str, ...]) -> Labels:
    return [
        None if folded in missing_words else label for folded, label in zip(cells.folded, labels, strict=True)
    ]


def categorical(cells: Cells, labels: Labels) -> pd.Categorical:
    levels = _in_order(
        label for label in dict.fromkeys(labels) if label is not None
    )  # a set would shuffle them
    code_of: dict[str | None, int] = {level: code for code, level in enumerate(levels)}
    codes = np.array([code_of.get(label, NO_TEXT) for label in labels], np.int32)
    return pd.Categorical.from_codes(cells.spread(codes, NO_TEXT), pd.Index(levels, dtype="str"))


def level_doubts(name: str, cells: Cells, labels: Labels) -> list[Doubt]:
    found: dict[Concern, dict[int, str]] = {}
    for code, (text, folded, label) in enumerate(zip(cells.texts, cells.folded, labels, strict=True)):
        if label is None:
            if is_error(folded):
                found.setdefault(Concern.ERRORS, {})[code] = tidy(text)
        elif folded in OFTEN_MEANT_AS_MISSING:
            found.setdefault(Concern.KEPT_AS_CATEGORY, {})[code] = label
        elif (
            text != label
            and folded not in BOOLEANS
            and folded == fold(label)
            and narrow(text) != narrow(label)
        ):
            found.setdefault(Concern.CASE_MERGED, {})[code] = tidy(text)
    return [
        Doubt(concern, name, quoted(list(texts.values())), np.flatnonzero(np.isin(cells.codes, list(texts))))
        for concern, texts in found.items()
    ]


def with_levels(levels: pd.Index, new: list[str]) -> tuple[pd.Index, Ints]:
    """The levels with the new ones slotted in, and each old code's new one, ending in that of a blank.

    Sorting or hashing a million IDs afresh would hold the GIL long enough to freeze the window.
    """
    old, new = np.asarray(levels), _in_order(new)
    try:
        places = sorted(bisect(old, float(level), key=float) for level in new)
    except ValueError:
        places = sorted(bisect(old, level) for level in new)
    merged = pd.Index(np.insert(old, places, np.array(new, object)), dtype="str")
    _ = merged.is_monotonic_increasing  # tells pandas that they are distinct, without a hash table
    return merged, np.append(
        np.arange(len(old)) + np.searchsorted(places, np.arange(len(old)), "right"), NO_TEXT
    )


def _in_order(levels: Iterable[str]) -> list[str]:
    """Sorted, by value if all are numbers, so that 10 follows 9."""
    ordered = sorted(levels)
    try:
        return sorted(ordered, key=float)
    except ValueError:
        return ordered
