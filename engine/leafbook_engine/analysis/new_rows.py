"""Scoring rows that a model has never met: matching their columns, and typing them as its own were."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress, count
from typing import Self

import numpy as np
import pandas as pd

from leafbook_engine.analysis.results import Analysis
from leafbook_engine.analysis.scoring import prediction_columns
from leafbook_engine.analysis.scoring_notes import Notes
from leafbook_engine.core.arrays import Floats
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.notices import Notice
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.wording import listed
from leafbook_engine.data.conversion import (
    Conventions,
    Draft,
    Values,
    convert,
    draft_as,
    draft_inferred,
    settle,
)
from leafbook_engine.data.doubts import Concern, Doubt, as_notices
from leafbook_engine.data.encoding import Predictor, encode
from leafbook_engine.data.reading import match_names, read_cells
from leafbook_engine.data.retyping import conventions_of
from leafbook_engine.data.table import RawTable, Source, Table
from leafbook_engine.model.base import Model
from leafbook_engine.sheets.cells import Cells
from leafbook_engine.trees.sums import TreeSumModel

Matching = Mapping[str, str | None]  # predictor -> its column, or None if it is declared missing

NOTES = "Scoring notes"
_AS_FITTED = {Concern.DATE_ORDER: "Dates", Concern.DECIMAL_MARK: "Numbers"}


@dataclass(frozen=True, eq=False)
class Scorer:
    """A model, and what else scoring needs to know of the rows that it was fitted on."""

    model: Model
    ranges: Floats  # [predictor, 2]: the lowest and the highest in training
    conventions: Conventions

    @classmethod
    def of(cls, analysis: Analysis) -> Self:
        matrix = analysis.problem.training.matrix
        ranges = np.column_stack([np.fmin.reduce(matrix, axis=1), np.fmax.reduce(matrix, axis=1)])
        return cls(analysis.model, ranges, conventions_of(analysis.study.table.source))


@dataclass(frozen=True, eq=False)
class Scored:
    model: Model
    rows: RawTable
    values: dict[str, Values]  # a text file's columns of numbers and dates, as such
    decimal: str  # the mark that the rows are written with
    added: pd.DataFrame  # Prediction, probabilities, leaf and notes
    notices: tuple[Notice, ...]


def needed_predictors(model: Model) -> tuple[Predictor, ...]:
    """Those that can move a prediction. New rows may do without the rest."""
    if not isinstance(model, TreeSumModel):
        return model.schema
    is_asked = np.zeros(len(model.schema), np.bool_)
    for tree in model.tree_sum.trees:
        is_asked[tree.predictor[tree.splits]] = True
        if is_asked.all():
            break
    return tuple(compress(model.schema, is_asked))


def match_columns(schema: Sequence[Predictor], rows: RawTable) -> dict[str, str | None]:
    """By name, whatever the case, spacing and order. Predictors with no column are left out."""
    return {column.name: name for name, column in match_names(list(rows.columns), tuple(schema)).items()}


def unmatched(schema: Sequence[Predictor], matching: Matching) -> list[str]:
    return [each.name for each in schema if each.name not in matching]


def check_matched(schema: Sequence[Predictor], rows: RawTable, matching: Matching, fix: str = "") -> None:
    if absent := unmatched(schema, matching):
        raise InputError(
            f"{rows.source.title} cannot be scored, as it has no column for {listed(absent, 5)}{fix}."
        )


def read_sheet_to_score(
    source: Source, sheet: str, schema: Sequence[Predictor], progress: Progress | None = None
) -> RawTable:
    """Another sheet of the same workbook, which must have every predictor of `schema`."""
    rows = read_cells(source.origin, sheet, progress=progress)
    check_matched(schema, rows, match_columns(schema, rows))
    return rows


def score_new_rows(
    scorer: Scorer, rows: RawTable, matching: Matching | None = None, progress: Progress | None = None
) -> Scored:
    """Cells are typed by the model's schema, so a row's score owes nothing to the rows around it."""
    model, progress = scorer.model, progress or Progress()
    matching = match_columns(model.schema, rows) if matching is None else matching
    needed = {each.name for each in needed_predictors(model)}
    if all(matching.get(name) is None for name in needed or matching):
        raise InputError(
            "None of the model's predictors has a column here, so every score would be the same."
        )
    drafts, inferred, own = _drafted(model, rows, matching, progress)
    conventions = with_fallback(own, scorer.conventions)
    columns, doubts, notices = {}, [], list(rows.notices)
    for draft in drafts:
        progress.check()
        columns[draft.column.name], found = convert(draft, conventions)
        doubts += found
        if conventions != own and draft.readings is not None and draft.readings.ambiguous.any():
            notices += _settled_as_fitted(convert(draft, own)[1], found)
    frame = pd.DataFrame(columns, copy=False)
    matrix = encode(frame, model.schema)
    added = prediction_columns(model, matrix, model.outputs(matrix, progress.part(0.6, 0.9)))

    notes = Notes(len(frame))
    for predictor, values, extremes in zip(model.schema, matrix, scorer.ranges, strict=True):
        progress.check()
        if matching.get(predictor.name) is not None:
            notices += notes.add(predictor, frame[predictor.name], values, extremes, doubts)
        elif predictor.name in matching:
            notices.append(Notice(f"{predictor.name} is treated as missing in every row."))
    added[NOTES] = notes.column()
    added.columns = pd.Index([_unused(name, rows) for name in added.columns])
    typed = {
        each.column.name: convert(each, conventions)[0] for each in inferred if not each.column.has_levels
    }
    decimal = conventions.decimal or ("," if conventions.separator == ";" else ".")
    unsaid = [each for each in doubts if each.concern not in (Concern.KEPT_AS_CATEGORY, Concern.CASE_MERGED)]
    return Scored(
        model, rows, typed, decimal, added, (*model.caveats, *dict.fromkeys(notices), *as_notices(unsaid))
    )


def as_table(scorer: Scorer, rows: RawTable, progress: Progress) -> Table:
    """For charts of new rows: the predictors just as scoring types them, and the other columns."""
    matching = match_columns(scorer.model.schema, rows)
    drafts, _, own = _drafted(scorer.model, rows, matching, progress)
    drafts += [
        draft_inferred(name, cells) for name, cells in rows.columns.items() if name not in matching.values()
    ]
    conventions = with_fallback(own, scorer.conventions)
    frame = pd.DataFrame({each.column.name: convert(each, conventions)[0] for each in drafts}, copy=False)
    types = {each.column.name: each.column.type for each in drafts}
    return Table(frame, types, rows.row_numbers, (), rows.source)


def _drafted(
    model: Model, rows: RawTable, matching: Matching, progress: Progress
) -> tuple[list[Draft], list[Draft], Conventions]:
    """The predictors; every column of a text file; and how they write numbers and dates."""
    check_matched(needed_predictors(model), rows, matching)
    blanks = Cells.of_numbers(np.full(len(rows.row_numbers), np.nan))
    drafts: list[Draft] = []
    for predictor in model.schema:
        progress.report(0.3 * len(drafts) / len(model.schema))
        name = matching.get(predictor.name)
        drafts.append(draft_as(predictor, blanks if name is None else rows.columns[name]))
    inferred: list[Draft] = []
    for name, cells in rows.columns.items() if rows.source.sheet is None else ():
        progress.report(0.3 + 0.3 * len(inferred) / len(rows.columns))
        inferred.append(draft_inferred(name, cells))
    return drafts, inferred, settle([*drafts, *inferred], conventions_of(rows.source))


def with_fallback(own: Conventions, fitted: Conventions) -> Conventions:
    """Where a file leaves 01/02/2024 or 1,234 open, it is read as the model's own data was."""
    is_other_style = own.separator == "," and fitted.separator != ","  # then the commas say more
    return replace(
        own,
        decimal=own.decimal or (None if is_other_style else fitted.decimal),
        day_first=fitted.day_first if own.day_first is None else own.day_first,
    )


def _settled_as_fitted(before: Sequence[Doubt], after: Sequence[Doubt]) -> Iterator[Notice]:
    for doubt in before:
        if doubt.concern in _AS_FITTED and all(each.concern is not doubt.concern for each in after):
            yield Notice(
                f'{_AS_FITTED[doubt.concern]} such as "{doubt.example}" in {doubt.column} could be read '
                "two ways, and are read as in the data that the model was fitted on."
            )


def _unused(name: str, rows: RawTable) -> str:
    """A file that was scored before has a Prediction already."""
    names = (name if number == 1 else f"{name} ({number})" for number in count(1))
    return next(each for each in names if each not in rows.columns)
