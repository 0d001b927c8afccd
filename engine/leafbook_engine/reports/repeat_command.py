"""The `leafbook fit` command that gives the same model again."""

import json
import os
import re
import shlex
from collections.abc import Iterator, Mapping
from itertools import chain

from leafbook_engine.analysis.methods import method_of
from leafbook_engine.analysis.results import Analysis
from leafbook_engine.analysis.study import Study
from leafbook_engine.core.notices import Remedy
from leafbook_engine.core.options import Options
from leafbook_engine.core.wording import in_full, joined, level_text
from leafbook_engine.data.partition import PartitionOptions
from leafbook_engine.data.table import Table
from leafbook_engine.reports.report import Paragraph
from leafbook_engine.trees.model import TreeModel

_Flags = Iterator[tuple[str, str | None]]
_TITLE = "To repeat this run"


def quoted_for_windows(argument: str) -> str:
    """`subprocess.list2cmdline` quotes only for spaces, and a shell would act on the > of >50K."""
    if re.fullmatch(r"[\w./\\:=+-]+", argument):
        return argument
    doubled = re.sub(r'(\\+)(?="|$)', r"\1\1", argument)  # a backslash escapes only a quote
    return '"' + doubled.replace('"', '""') + '"'


def repeat_paragraph(analysis: Analysis) -> Paragraph:
    if analysis.study.table.source.path is None:
        return Paragraph("The data were pasted, so save the project to keep them and these settings.", _TITLE)
    arguments = fit_arguments(analysis)
    text = "leafbook " + (
        " ".join(map(quoted_for_windows, arguments)) if os.name == "nt" else shlex.join(arguments)
    )
    if by_hand := _made_by_hand(analysis):
        text += (
            f"\nThat command leaves out what was done by hand: {joined(by_hand)}. "
            "The saved project keeps it; open that and choose Reload and refit."
        )
    return Paragraph(text, _TITLE)


def fit_arguments(analysis: Analysis) -> list[str]:
    study = analysis.study
    name = study.table.source.origin.name
    arguments = ["fit", f"./{name}" if name.startswith("-") else name]
    for flag, value in (
        *_reading(study.table),
        *_roles(analysis),
        *_partition(study.settings.partition),
        *_method(analysis.options, study),
    ):
        if value is None:
            arguments.append(f"--{flag}")
        else:
            arguments += [f"--{flag}={value}"] if value.startswith("-") else [f"--{flag}", value]
    return arguments


def _reading(table: Table) -> _Flags:
    source = table.source
    if source.sheet:
        yield "sheet", source.sheet
    yield "range", source.cells
    yield "no-header" if source.header_row is None else "header", None
    if _may_have_kept_subtotals(table):
        yield "keep-totals", None
    if source.encoding and not source.encoding.lower().startswith("utf"):
        yield "encoding", source.encoding
    if source.decimal == "," or (source.decimal and source.separator == ";"):  # semicolons suggest a comma
        yield "decimal", source.decimal
    if source.day_first is not None:
        yield "date-order", "dmy" if source.day_first else "mdy"


def _may_have_kept_subtotals(table: Table) -> bool:
    """A range keeps its last row, but not a subtotal above it. Where there is none, the flag does no harm."""
    if any(each.remedy is Remedy.INCLUDE_TOTALS for each in table.notices):
        return False
    levels = [getattr(dtype, "categories", ()) for dtype in table.frame.dtypes]
    return any("total" in str(word).lower() for word in chain(*levels, *table.as_written.values()))


def _roles(analysis: Analysis) -> _Flags:
    study, target = analysis.study, analysis.model.target
    if target.is_known:
        yield "target", target.name
    if study.settings.task:
        yield "task", study.settings.task
    if study.settings.positive_class is not None and target.classes:
        yield "positive-class", target.class_names[target.positive]
    if study.settings.weights:
        yield "weights", study.settings.weights
    used = set(study.predictors)
    unused = [name for name in study.table.types if name not in used | study.reserved]
    if len(unused) > len(used):
        yield from (("predictor", name) for name in study.predictors)
    else:
        yield from (("ignore", name) for name in unused)
        yield from (("keep", name) for name in study.doubts if name in used)
    for each in analysis.model.schema:
        # Any column with a digit to start a level could have been read as numbers or dates.
        if each.has_levels and any(level_text(level).lstrip("-")[:1].isdigit() for level in each.levels):
            yield "categorical", each.name


def _partition(partition: PartitionOptions) -> _Flags:
    if partition.applies("training"):
        shares = (partition.training, partition.validation, partition.test)
        yield "partition", "/".join(map(in_full, shares)).removesuffix("/0").removesuffix("/0")
    ways: dict[str, tuple[str, str | None]] = {
        "stratified": ("stratify", None),
        "ordered": ("order-by", partition.column),
        "column": ("partition-column", partition.column),
        "oversampled": ("oversample", in_full(partition.rare_share)),
    }
    if partition.method in ways:
        yield ways[partition.method]
    yield "seed", str(partition.seed)


def _method(options: Options, study: Study) -> _Flags:
    yield "method", method_of(options).name
    usual = type(options)()
    for name in options.specs():
        value = getattr(options, name)
        # --seed sets the method's seed along with the partition's.
        if value != (study.settings.partition.seed if name == "seed" else getattr(usual, name)):
            yield "set", f"{name}={_typed(value)}"


def _typed(value: object) -> str:
    if isinstance(value, Mapping):
        return json.dumps(_with_text_keys(value), ensure_ascii=False)
    return value if isinstance(value, str) else str(value).lower()


def _with_text_keys(value: object) -> object:
    if not isinstance(value, Mapping):
        return value
    return {level_text(key): _with_text_keys(each) for key, each in value.items()}


def _made_by_hand(analysis: Analysis) -> list[str]:
    model, table = analysis.model, analysis.study.table
    done = {
        "changes to the data": table.is_changed,
        "the cutoff": model.cutoff is not None,
    }
    if isinstance(model, TreeModel):
        done["steering"] = bool(model.steering)
        is_resized = model.step != model.path.named_steps.get(model.options.pruning)
        done["the tree's size"] = is_resized and not model.steering
    return [what for what, was_done in done.items() if was_done]
