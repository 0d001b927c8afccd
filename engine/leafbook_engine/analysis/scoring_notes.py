"""Why a new row's score may be less sure than the others."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from leafbook_engine.core.arrays import Flags, Floats, Ints
from leafbook_engine.core.notices import Notice
from leafbook_engine.core.wording import briefly_alike, counted
from leafbook_engine.data.doubts import Concern, Doubt, quoted
from leafbook_engine.data.encoding import Predictor, date_of
from leafbook_engine.data.schema import ColumnType


class Notes:
    """Each row's reasons for caution. Rows with the same reasons share one text."""

    def __init__(self, rows: int) -> None:
        self._codes, self._texts = np.zeros(rows, np.int64), [""]

    def column(self) -> pd.Categorical:
        codes, texts = pd.factorize(np.array([text or None for text in self._texts], object))
        return pd.Categorical.from_codes(
            codes[self._codes], pd.Index(texts, dtype="str")
        ).remove_unused_categories()

    def add(
        self,
        predictor: Predictor,
        typed: pd.Series,
        values: Floats,
        extremes: Floats,
        doubts: Sequence[Doubt],
    ) -> Iterator[Notice]:
        name, is_blank = predictor.name, np.isnan(values)
        for doubt in doubts:
            if doubt.column == name and doubt.concern in (Concern.NOT_NUMBERS, Concern.NOT_DATES):
                self._note(doubt.rows, [f"{name} is not a {predictor.type}, so it is treated as missing"])
                is_blank[doubt.rows] = False
        if not predictor.has_blanks and (
            blank := self._note_where(is_blank, f"{name} is blank, as it never was in training")
        ):
            yield Notice(f"{name} is blank in {counted(blank, 'row')}, but never was in training.")
        if predictor.has_levels:
            if len(rows := np.flatnonzero(values == len(predictor.levels))):
                which, levels = pd.factorize(typed.iloc[rows])
                self._note(rows, [f"{name} {quoted([each])} is new" for each in levels], which)
                examples = quoted(levels[:10].tolist())
                yield Notice(f"{name} has {counted(len(rows), 'cell')} that training never saw ({examples}).")
            return
        low, high = extremes
        if outside := np.count_nonzero((values < low) | (values > high)):
            is_date = predictor.type is ColumnType.DATE
            least, most = (
                [str(date_of(day).date()) for day in extremes] if is_date else briefly_alike(low, high)
            )
            self._note_where(values < low, f"{name} is below the lowest in training, {least}")
            self._note_where(values > high, f"{name} is above the highest in training, {most}")
            span = f"{least} to {most}"
            yield Notice(f"{name} is outside the training range, {span}, in {counted(int(outside), 'row')}.")

    def _note_where(self, applies: Flags, text: str) -> int:
        self._note(rows := np.flatnonzero(applies), [text])
        return len(rows)

    def _note(self, rows: Ints, texts: list[str], which: Ints | int = 0) -> None:
        pairs, pair_of_rows = np.unique(self._codes[rows] * len(texts) + which, return_inverse=True)
        self._codes[rows] = len(self._texts) + pair_of_rows
        for earlier, new in (divmod(pair, len(texts)) for pair in pairs.tolist()):
            self._texts.append(f"{self._texts[earlier]}; {texts[new]}".removeprefix("; "))
