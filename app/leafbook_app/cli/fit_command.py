"""`leafbook fit`: flags become the same settings that the wizard makes."""

import json
import math
from argparse import Namespace
from dataclasses import replace
from itertools import cycle, islice
from typing import Any

from leafbook_app.cli import best
from leafbook_app.cli.layout import aligned
from leafbook_app.cli.like import earlier_models
from leafbook_app.cli.model_files import check_model_flags, write_model_files
from leafbook_engine.analysis.comparison import Comparison, compare, fairest_part
from leafbook_engine.analysis.methods import method_named, method_of
from leafbook_engine.analysis.new_rows import needed_predictors, read_sheet_to_score
from leafbook_engine.analysis.results import Analysis, analyse
from leafbook_engine.analysis.settings import Settings
from leafbook_engine.core.chart import MODEL_COLOURS
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.options import Options, assigned_name
from leafbook_engine.core.progress import Progress
from leafbook_engine.data.editing import Edited
from leafbook_engine.data.encoding import column_of
from leafbook_engine.data.partition import SCORED_PARTS, PartitionOptions
from leafbook_engine.data.reading import read_table
from leafbook_engine.data.schema import ColumnType
from leafbook_engine.data.table import RawTable, Table
from leafbook_engine.ensembles.model import EnsembleModel
from leafbook_engine.evaluation.metrics import Metrics
from leafbook_engine.project.file import check_project_path, save_project
from leafbook_engine.project.records import DataSheet, Fitted, Plan, Project, new_id
from leafbook_engine.project.repeating import (
    data_like,
    fingerprint,
    read_like,
    settings_like,
    with_choices_of,
)
from leafbook_engine.reports import compare_tables, summary
from leafbook_engine.reports.model_tables import table_records, table_text
from leafbook_engine.reports.workbook_plan import build_report, plan_comparison, plan_formulas, plan_sheets
from leafbook_engine.trees.model import TreeModel

_Fits = tuple[Edited, dict[str, Any], dict[str, Analysis]]  # the data, how it was read, and the models


def fit(arguments: Namespace, reading: dict[str, Any]) -> str:
    if arguments.new_sheet and not arguments.report:
        raise InputError("--new-sheet needs --report, which is where its scores go.")
    if arguments.model and not arguments.like:
        raise InputError("--model names a model of the project after --like; for a new one use --method.")
    check_model_flags(arguments)
    if arguments.save:
        check_project_path(arguments.save, arguments.file)
    stamp = fingerprint(arguments.file) if arguments.save else None
    found = None
    if arguments.like or (budget := best.search_options(arguments)) is None:
        data, reading, analyses = (_fit_like if arguments.like else _fit_afresh)(arguments, reading)
    else:
        data = _read(arguments, reading)
        found = best.search(data.table, _settings(data.table, arguments), budget, bool(arguments.partition))
        analyses = {"best": found.best.analysis}
    table = data.table
    if len(analyses) > 1 and arguments.new_sheet:
        raise InputError("--new-sheet scores with one model; give a single --method or --model.")
    analysis = next(iter(analyses.values()))
    comparison = compare(analyses, fairest_part(analysis)) if len(analyses) > 1 else None

    new_rows = None
    if arguments.new_sheet:
        new_rows = read_sheet_to_score(table.source, arguments.new_sheet, needed_predictors(analysis.model))

    write_model_files(arguments, analyses.values())
    if arguments.save:
        sheet = DataSheet(new_id(), data, {}, reading | {"sheet": table.source.sheet}, fingerprint=stamp)
        saved, has_names = (found.analyses, True) if found else (analyses, bool(arguments.like))
        save_project(_project(sheet, saved, new_rows, has_names), arguments.save)
    if arguments.report:
        _write_report(arguments, analyses, comparison, new_rows)
    if found is not None and arguments.json:
        models = {name: _data(each) for name, each in found.analyses.items()}
        return json.dumps(_data(analysis) | best.search_data(found) | {"models": models}, indent=2)
    if found is not None:
        return best.search_text(found, _notices(analysis))
    if comparison is not None:
        return (
            json.dumps(_comparison_data(comparison), indent=2)
            if arguments.json
            else _comparison_text(comparison)
        )
    return json.dumps(_data(analysis), indent=2) if arguments.json else _text(analysis)


def _write_report(
    arguments: Namespace,
    analyses: dict[str, Analysis],
    comparison: Comparison | None,
    new_rows: RawTable | None,
) -> None:
    from leafbook_engine.reports.xlsx import write_workbook  # openpyxl is slow to load

    of_models = [
        [*plan_sheets(each, new_rows), *([plan_formulas(each)] if arguments.formulas else [])]
        for each in analyses.values()
    ]
    planned, first = of_models[0], next(iter(analyses.values()))
    if comparison is not None:
        if not arguments.like:  # named as the window would name them
            named = {f"{method_of(each.options).title} 1": each for each in analyses.values()}
            comparison = compare(named, comparison.part)
        colours = list(islice(cycle(MODEL_COLOURS), len(analyses)))
        planned = plan_comparison(comparison, colours, of_models)
    report = build_report(planned, first.model.target, Progress())
    write_workbook(report, arguments.report, source=first.study.table.source.path)


def _read(arguments: Namespace, reading: dict[str, Any]) -> Edited:
    data = Edited.of(read_table(arguments.file, **reading))
    if names := _names(data.table, arguments.categorical):
        data = data.changed(data.changes.with_type(names, ColumnType.CATEGORY))
    return data


def _fit_afresh(arguments: Namespace, reading: dict[str, Any]) -> _Fits:
    options, data = _options(arguments), _read(arguments, reading)
    settings = _settings(data.table, arguments)
    return data, reading, {name: analyse(data.table, settings, each) for name, each in options.items()}


def _fit_like(arguments: Namespace, given: dict[str, Any]) -> _Fits:
    models, its_reading = earlier_models(arguments)
    options = _assigned({each.name: each.analysis.options for each in models}, arguments.set)
    table, reading = read_like(models[0].analysis.study.table.source, its_reading, arguments.file, given)
    data, analyses = data_like([each.analysis for each in models], table), {}
    for each in models:
        analysis = analyse(data.table, settings_like(each.analysis, data.table), options[each.name])
        analyses[each.name] = with_choices_of(each.analysis, analysis, Progress())
    return data, reading, analyses


def _project(
    sheet: DataSheet, analyses: dict[str, Analysis], new_rows: RawTable | None, has_names: bool
) -> Project:
    """As the window would have made it. What is only shown, such as profiles, is worked out on opening."""
    project = Project((sheet,))
    options = {method_of(each.options).name: each.options for each in analyses.values()}
    for key, analysis in analyses.items():
        study, new_sheet = analysis.study, new_rows.source.sheet if new_rows else None
        settings = replace(study.settings, target=study.target.column or "")
        plan = Plan(settings, tuple(options), options, new_sheet=new_sheet)
        name = key if has_names else project.unused_name(method_of(analysis.options).title)
        fitted = Fitted(new_id(), name, sheet.id, plan, analysis, None, new_rows, project.unused_colour())
        project = project.with_model(fitted).with_sheet(replace(sheet, plan=plan))
    return project


def _options(arguments: Namespace) -> dict[str, Options]:
    """By method."""
    methods = [method_named(name) for name in arguments.method or ["tree"]]
    if not arguments.target and any(each.needs_target for each in methods):
        raise InputError("Say what to predict with --target COLUMN, or repeat a project with --like PROJECT.")
    if len(set(methods)) > 1 and (alone := [each.name for each in methods if not each.needs_target]):
        raise InputError(f"{alone[0]} has no target, so it cannot be compared with other methods.")
    is_seeded = arguments.seed is not None and any("seed" in each.options.specs() for each in methods)
    seed = [f"seed={arguments.seed}"] * is_seeded
    return _assigned({method.name: method.options() for method in methods}, seed + arguments.set)


def _assigned(options: dict[str, Options], assignments: list[str]) -> dict[str, Options]:
    """Of several methods, each takes the options that it has."""
    for assignment in assignments:
        takers = [name for name, each in options.items() if assigned_name(assignment) in each.specs()]
        for name in takers or options:  # with no taker, the first says what it does take
            options[name] = options[name].assigned([assignment])
    return options


def _names(table: Table, typed: list[str]) -> frozenset[str]:
    return frozenset(str(column_of(table.frame, name).name) for name in typed)


def _settings(table: Table, arguments: Namespace) -> Settings:
    only, ignored = _names(table, arguments.predictor), _names(table, arguments.ignore)
    if arguments.target and only & _names(table, [arguments.target]):
        raise InputError(f"'{arguments.target}' is the target, so it cannot also be a predictor.")
    kept = only | _names(table, arguments.keep)
    if only:
        ignored |= table.types.keys() - kept
    return Settings(
        target=arguments.target or "",
        task=arguments.task,
        positive_class=arguments.positive_class,
        weights=next(iter(_names(table, [arguments.weights]))) if arguments.weights else None,
        ignored=ignored | ({table.source.partition_column} if table.source.partition_column else set()),
        kept=kept,
        partition=_partition(table, arguments),
    )


def _partition(table: Table, arguments: Namespace) -> PartitionOptions:
    try:
        shares = [float(share) for share in (arguments.partition or "60/40").split("/")]
    except ValueError:
        shares = []
    if len(shares) > len(SCORED_PARTS) or not math.isclose(sum(shares), 100):
        raise InputError(
            f"--partition takes shares that add up to 100, like 50/30/20, not '{arguments.partition}'."
        )
    way: dict[str, Any] = {}
    if arguments.stratify:
        way = {"method": "stratified"}
    elif arguments.order_by:
        way = {"method": "ordered", "column": arguments.order_by}
    elif arguments.partition_column:
        way = {"method": "column", "column": arguments.partition_column}
    elif arguments.oversample is not None:
        way = {"method": "oversampled", "rare_share": arguments.oversample}
    elif arguments.partition is None and table.source.partition_column:
        way = {"method": "column", "column": table.source.partition_column}
    options = PartitionOptions(training=shares[0], validation=sum(shares[1:2]), **way)
    return options if arguments.seed is None else replace(options, seed=arguments.seed)


def _notices(analysis: Analysis) -> list[str]:
    return [each.text for each in (*analysis.study.table.notices, *analysis.notices)]


def _figures(metrics: Metrics) -> dict[str, float | None]:
    return {key: value if math.isfinite(value) else None for key, value in metrics.items()}


def _data(analysis: Analysis) -> dict[str, object]:
    model = analysis.model
    result: dict[str, object] = {
        "rows": {part.name.lower(): analysis.study.partition.count(part) for part in SCORED_PARTS}
    }
    if isinstance(model, TreeModel):
        result["splits"] = len(model.tree.splits)
    if isinstance(model, EnsembleModel):
        result["trees"] = len(model.members.trees)
    if model.tables:
        result["tables"] = {each.title: table_records(each) for each in model.tables}
    metrics = {part.name.lower(): _figures(scores.metrics) for part, scores in analysis.scores.items()}
    if analysis.out_of_bag is not None:
        metrics["out_of_bag"] = _figures(analysis.out_of_bag)
    return result | {"notices": _notices(analysis), "metrics": metrics}


def _comparison_data(comparison: Comparison) -> dict[str, object]:
    return {
        "compared_on": comparison.part.name.lower(),
        "measure": comparison.measure,
        "standings": [
            {"name": each.name, "behind": each.behind, "interval": [each.low, each.high]}
            for each in comparison.standings
        ],
        "models": {name: _data(each) for name, each in comparison.analyses.items()},
    }


def _text(analysis: Analysis) -> str:
    model, part = analysis.model, analysis.main_part
    found = [summary.headline(analysis, part), *summary.findings(analysis, part)]
    if isinstance(model, EnsembleModel):
        found.append(model.ending)
    found += [f"{label}: {value}" for label, value in model.facts.items()]
    figures = summary.metrics_text(summary.metrics_frame(analysis))
    paragraphs = [_paragraphs(_notices(analysis), found, figures, summary.cautions(analysis))]
    for table in model.tables:
        lines = table_text(table)
        cells = aligned(lines, numeric=range(len(table.words), len(lines[0])))
        paragraphs.append(f"{table.title}\n{cells}\n{table.note}")
    return "\n\n".join(paragraphs)


def _comparison_text(comparison: Comparison) -> str:
    found, table = compare_tables.compare_headline(comparison), compare_tables.standings_text(comparison)
    return _paragraphs(_notices(comparison.first), [found], table, [compare_tables.compare_caption()])


def _paragraphs(notices: list[str], found: list[str], table: list[list[str]], cautions: list[str]) -> str:
    paragraphs = notices, found, [aligned(table, numeric=range(1, len(table[0])))], cautions
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)
