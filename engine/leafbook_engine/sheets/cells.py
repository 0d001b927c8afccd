"""A sheet's cells, untyped, held by column so that a million rows stay small and quick."""

import pickle
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import batched
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from leafbook_engine.core.arrays import Codes, Flags, Floats, Ints
from leafbook_engine.core.wording import level_text
from leafbook_engine.sheets.addresses import Area
from leafbook_engine.sheets.words import fold, looks_like_value, means_no_value, tidy

NO_TEXT = -1  # pandas' code for a missing value; as an index it picks the default that `spread` appends
_BATCH = 20_000


class Kind(IntEnum):
    GAP = 0  # empty, or a word such as "n/a"
    VALUE = 1
    WORD = 2


@dataclass(frozen=True, eq=False)
class Cells:
    """One column. A cell is empty, a number or a text; dates, booleans and errors are held as text."""

    numbers: Floats  # NaN where the cell is not a number
    codes: Codes  # positions in `texts`, or NO_TEXT
    texts: list[str]

    @classmethod
    def of_numbers(cls, numbers: Floats) -> Cells:
        return cls(numbers, np.broadcast_to(np.int32(NO_TEXT), len(numbers)), [])

    @classmethod
    def of_texts(cls, texts: NDArray[np.object_] | pd.Series[Any]) -> Cells:
        codes, distinct = pd.factorize(texts)
        no_numbers = np.broadcast_to(np.nan, len(codes))
        return cls(
            no_numbers,
            codes.astype(np.int32),
            [text if type(text) is str else level_text(text) for text in distinct.tolist()],
        )

    @classmethod
    def joined(cls, parts: Sequence[Cells]) -> Cells:
        """The parts, one under another."""
        known: dict[str, int] = {}
        codes = [
            part.spread(np.array([known.setdefault(t, len(known)) for t in part.texts], np.int32), NO_TEXT)
            for part in parts
        ]
        return cls(np.concatenate([part.numbers for part in parts]), np.concatenate(codes), list(known))

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle remembers each text that it meets, and would hold the GIL long to keep track of millions."""
        batches = [
            np.frombuffer(pickle.dumps(each), np.uint8) for each in batched(self.texts, _BATCH, strict=False)
        ]
        return _unpickled, (self.numbers, self.codes, batches)

    def spread(self, per_text: NDArray[Any], default: float) -> NDArray[Any]:
        """From one value per distinct text to one per cell."""
        values, end = np.append(per_text, per_text.dtype.type(default)), self._end_of_texts
        spread = np.empty(len(self.codes), values.dtype)
        spread[:end], spread[end:] = values[self.codes[:end]], values[NO_TEXT]
        return spread

    @cached_property
    def _end_of_texts(self) -> int:
        """A long column of numbers has texts only at its top, if at all."""
        has_text = self.codes != NO_TEXT if self.texts else np.zeros(0, bool)
        return has_text.tobytes().rfind(1) + 1

    def take(self, rows: Ints) -> Cells:
        """These rows, which ascend, with only the texts that they use."""
        unbroken = len(rows) and rows[-1] - rows[0] == len(rows) - 1
        index = slice(rows[0], rows[-1] + 1) if unbroken else rows  # a slice copies nothing
        chosen = Cells(self.numbers[index], self.codes[index], self.texts)
        used = chosen.counts > 0
        codes = chosen.spread(np.cumsum(used, dtype=np.int32) - 1, NO_TEXT)
        return Cells(chosen.numbers, codes, [self.texts[code] for code in np.flatnonzero(used).tolist()])

    def overwritten(self, rows: Ints, others: Cells) -> Cells:
        """With `others` in these rows."""
        both, picks = Cells.joined([self, others]), np.arange(len(self.codes))
        picks[rows] = len(picks) + np.arange(len(rows))
        return both.picked(picks)

    def picked(self, rows: Ints) -> Cells:
        """These rows, in any order and perhaps repeated."""
        return Cells(self.numbers[rows], self.codes[rows], self.texts).take(np.arange(len(rows)))

    @cached_property
    def counts(self) -> Ints:
        """How many cells hold each text."""
        return np.bincount(self.codes[: self._end_of_texts] - NO_TEXT, minlength=len(self.texts) + 1)[1:]

    @cached_property
    def folded(self) -> list[str]:
        together = "".join(self.texts)
        if together.isascii() and together.isprintable() and " " not in together:  # numbers, dates and IDs
            return self.texts if together == together.lower() else [text.lower() for text in self.texts]
        return [fold(text) for text in self.texts]

    def filled(self) -> Flags:
        visible = np.array([bool(text.strip()) for text in self.texts], bool)
        filled: Flags = self.spread(visible, False) | ~np.isnan(self.numbers)
        return filled

    def kinds(self) -> NDArray[np.int8]:
        kinds = self.spread(np.array([_kind(text) for text in self.folded], np.int8), Kind.GAP)
        kinds[~np.isnan(self.numbers)] = Kind.VALUE
        return kinds

    def text(self, row: int) -> str:
        if self.codes[row] != NO_TEXT:
            return tidy(self.texts[self.codes[row]])
        return "" if np.isnan(self.numbers[row]) else level_text(float(self.numbers[row]))


@dataclass(frozen=True, eq=False)
class Grid:
    """Columns of equal height. The first cell is A1, so positions are the sheet's own."""

    columns: list[Cells]
    merges: Sequence[Area] = ()  # only the first cell of each holds its value

    @cached_property
    def filled(self) -> Flags:
        """Shape (rows, columns)."""
        return np.array([column.filled() for column in self.columns], bool, ndmin=2).T

    def kinds(self, rows: Ints, columns: Sequence[int]) -> NDArray[np.int8]:
        """Shape (rows, columns). Only the few rows that decide a table's edges are ever looked at."""
        return np.array([self.columns[column].take(rows).kinds() for column in columns]).T

    def texts(self, row: int, columns: Sequence[int]) -> list[str]:
        return [self.columns[column].text(row) for column in columns]


def _kind(folded: str) -> Kind:
    if means_no_value(folded):
        return Kind.GAP
    return Kind.VALUE if looks_like_value(folded) else Kind.WORD


def _unpickled(numbers: Floats, codes: Codes, batches: list[NDArray[np.uint8]]) -> Cells:
    return Cells(numbers, codes, [text for each in batches for text in pickle.loads(each.data)])
