"""`leafbook score`: a saved model's predictions for the rows of a file."""

import json
from argparse import Namespace
from collections.abc import Collection, Sequence
from typing import Any

from leafbook_engine.analysis.new_rows import (
    Matching,
    check_matched,
    match_columns,
    needed_predictors,
    score_new_rows,
)
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.wording import counted, listed
from leafbook_engine.data.encoding import Predictor
from leafbook_engine.data.reading import match_names, read_cells
from leafbook_engine.data.schema import Column, ColumnType
from leafbook_engine.data.table import RawTable
from leafbook_engine.project.file import load_scorer
from leafbook_engine.reports.new_scores import check_scores_path, write_scores

_FIX = "; name its column with --map PREDICTOR=COLUMN, or score without it with --missing PREDICTOR"


def score(arguments: Namespace, reading: dict[str, Any]) -> str:
    name, scorer, fitted_on = load_scorer(arguments.project, arguments.model)
    check_scores_path(arguments.out, arguments.file, fitted_on)
    rows, schema = read_cells(arguments.file, **reading), scorer.model.schema
    matching = _matching(schema, rows, arguments)
    check_matched(needed_predictors(scorer.model), rows, matching, _FIX)
    scored = score_new_rows(scorer, rows, matching)
    write_scores(scored, arguments.out, fitted_on)
    notices, count = [each.text for each in scored.notices], len(scored.added)
    if arguments.json:
        return json.dumps({"model": name, "rows": count, "columns": matching, "notices": notices}, indent=2)
    what = f"{name} ({scorer.model.description} for {scorer.model.target.name})"
    return "\n".join([*notices, f"Scored {counted(count, 'row')} with {what}, into {arguments.out}."])


def _matching(schema: Sequence[Predictor], rows: RawTable, arguments: Namespace) -> Matching:
    matching, predictors = match_columns(schema, rows), [each.name for each in schema]
    for pair in arguments.map:
        predictor, equals, column = pair.partition("=")
        if not equals:
            raise InputError(f"--map takes PREDICTOR=COLUMN, not '{pair}'.")
        matching[_among(predictors, predictor, "The model")] = _among(rows.columns, column, rows.source.title)
    return matching | {_among(predictors, each, "The model"): None for each in arguments.missing}


def _among(names: Collection[str], typed: str, owner: str) -> str:
    for name in match_names(list(names), (Column(typed, ColumnType.TEXT),)):
        return name
    raise InputError(f"{owner} has no column '{typed}'; choose from {listed(list(names), 12)}.")
