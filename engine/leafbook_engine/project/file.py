"""Saving and opening a .leafbook file. docs/file-format.md describes it."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from pathlib import Path
from typing import Annotated, Any, Literal
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import msgspec
import numpy as np

from leafbook_engine.analysis.new_rows import Scorer
from leafbook_engine.analysis.nodes import NodeFacts
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.files import check_not_source, replacing
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.wording import listed
from leafbook_engine.data.editing import Edited
from leafbook_engine.data.profile import profile_columns
from leafbook_engine.data.table import Table
from leafbook_engine.model.problem import Problem
from leafbook_engine.project.archive import Array, Colour, Count, Damaged, Reader, Record, Writer, require
from leafbook_engine.project.records import DataSheet, Fitted, Project, new_id
from leafbook_engine.project.stored_models import StoredAnalysis
from leafbook_engine.project.stored_plots import StoredPlot
from leafbook_engine.project.stored_settings import StoredPlan
from leafbook_engine.project.stored_tables import (
    StoredChanges,
    StoredNewRows,
    StoredNotice,
    StoredTable,
    restore_notices,
    store_notices,
)
from leafbook_engine.sheets.suffixes import PROJECT_SUFFIX
from leafbook_engine.sheets.words import name_key

FORMAT = 1
MANIFEST = "project.json"

_MOST_BYTES = 16 << 30  # unzipped
_MOST_MANIFEST_BYTES = 256 << 20
# What zipfile, msgspec, NumPy, pandas and our own checks raise for contents that make no sense.
_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, msgspec.MsgspecError)
_NONSENSE = (ValueError, LookupError, TypeError, ArithmeticError)

ReadingKey = Literal["sheet", "cells", "header", "totals", "encoding", "day_first", "decimal"]


class StoredSheet(Record, frozen=True):
    as_read: Count  # positions in `tables`
    as_changed: Count
    changes: StoredChanges
    change_notices: dict[str, list[StoredNotice]]
    edited_cells: dict[str, Array]
    reading: dict[ReadingKey, str | bool | None]
    fingerprint: str | None
    plan: StoredPlan


class StoredFitted(Record, frozen=True):
    name: str
    colour: Colour
    sheet: Count
    table: Count  # not its sheet's, if it is out of date
    plan: StoredPlan
    analysis: StoredAnalysis
    new_rows: StoredNewRows | None
    plots: list[StoredPlot]


class Manifest(Record, frozen=True):
    format: int
    tables: list[StoredTable]
    sheets: Annotated[list[StoredSheet], msgspec.Meta(min_length=1)]
    models: list[StoredFitted]


class _Version(msgspec.Struct):
    format: Annotated[int, msgspec.Meta(ge=1)]


def check_project_path(path: Path, source: Path | None) -> None:
    check_not_source(path, source)
    if path.suffix.lower() != PROJECT_SUFFIX:
        raise InputError(f"A project's name must end in {PROJECT_SUFFIX}, which {path.name} does not.")


def save_project(project: Project, path: Path, progress: Progress | None = None) -> None:
    """After an error, a cancel or a crash, an earlier file at `path` is as it was."""
    check_project_path(path, project.source.path)
    progress = progress or Progress()
    of_sheets = [table for sheet in project.sheets for table in (sheet.data.original, sheet.table)]
    tables = list(dict.fromkeys([*of_sheets, *(each.analysis.study.table for each in project.models)]))
    expected_bytes = 8 * sum(sheet.table.frame.size for sheet in project.sheets)
    with replacing(path) as file, ZipFile(file, "w", compresslevel=1) as archive:
        writer = Writer(archive, expected_bytes, progress.part(0, 0.9))
        manifest = _manifest(project, tables, path.parent.resolve(), writer)
        archive.compression = ZIP_DEFLATED
        with archive.open(MANIFEST, "w") as member:
            member.write(
                msgspec.json.format(msgspec.json.encode(manifest, enc_hook=np.generic.item), indent=1)
            )
        progress.report(1)


def _manifest(project: Project, tables: list[Table], folder: Path, writer: Writer) -> Manifest:
    sheet_places = {sheet.id: place for place, sheet in enumerate(project.sheets)}
    stored_tables = [StoredTable.of(table, folder, writer) for table in tables]
    sheets = [
        StoredSheet(
            as_read=tables.index(each.data.original),
            as_changed=tables.index(each.table),
            changes=StoredChanges.of(each.data.changes, writer),
            change_notices={name: store_notices(n, writer) for name, n in each.data.column_notices.items()},
            edited_cells={name: writer.array(flags, "bool") for name, flags in each.data.is_edited.items()},
            reading=msgspec.convert(each.reading, dict[ReadingKey, Any]),
            fingerprint=each.fingerprint,
            plan=StoredPlan.of(each.plan),
        )
        for each in project.sheets
    ]
    models = [
        StoredFitted(
            name=each.name,
            colour=each.colour,
            sheet=sheet_places[each.sheet_id],
            table=tables.index(each.analysis.study.table),
            plan=StoredPlan.of(each.plan),
            analysis=StoredAnalysis.of(each.analysis, writer),
            new_rows=StoredNewRows.of(each.new_rows, folder, writer) if each.new_rows else None,
            plots=[StoredPlot.of(plot, writer) for plot in each.effects],
        )
        for each in project.models
    ]
    return Manifest(FORMAT, stored_tables, sheets, models)


def load_project(path: Path, progress: Progress | None = None) -> Project:
    """Needs nothing but the file."""
    progress, folder = progress or Progress(), path.parent.resolve()
    with _opened(path, progress.part(0, 0.4)) as (manifest, reader):
        tables = [each.restored(folder, reader) for each in manifest.tables]
        sheets = tuple(_sheet(each, tables, reader, progress.part(0.4, 0.7)) for each in manifest.sheets)
        require(len({sheet.name for sheet in sheets}) == len(sheets), "two sheets have one name")
        problems: dict[object, Problem] = {}
        models: list[Fitted] = []
        for each in manifest.models:
            progress.report(0.7 + 0.3 * len(models) / len(manifest.models))
            analysis = each.analysis.restored(tables[each.table], reader, problems)
            model = analysis.model
            models.append(
                Fitted(
                    new_id(),
                    each.name,
                    sheets[each.sheet].id,
                    each.plan.restored(),
                    analysis,
                    NodeFacts.if_single_tree(analysis),
                    each.new_rows.restored(folder, reader) if each.new_rows else None,
                    each.colour,
                    tuple(plot.restored(model, reader) for plot in each.plots),
                )
            )
        return reduce(Project.with_model, models, Project(sheets))  # which parts models of one name


def _sheet(stored: StoredSheet, tables: list[Table], reader: Reader, progress: Progress) -> DataSheet:
    original, table = tables[stored.as_read], tables[stored.as_changed]
    is_same_table = list(original.types) == list(table.types) and len(original.frame) == len(table.frame)
    require(is_same_table, "a sheet's changes belong to another table")
    notices = {
        name: restore_notices(each, reader, len(table.frame)) for name, each in stored.change_notices.items()
    }
    is_edited = {
        name: reader.array(each, "bool", len(table.frame)) for name, each in stored.edited_cells.items()
    }
    return DataSheet(
        new_id(),
        Edited(original, stored.changes.restored(reader), table, notices, is_edited),
        profile_columns(table.frame, table.types, progress),
        {str(key): value for key, value in stored.reading.items()},
        stored.plan.restored(),
        stored.fingerprint,
    )


def load_scorer(path: Path, name: str | None = None) -> tuple[str, Scorer, Path | None]:
    """A model's name, the model, and the file it was fitted on. It reads none of the project's rows."""
    with _opened(path, Progress()) as (manifest, _):
        names = [each.name for each in manifest.models]
    stored = manifest.models[place_of_model(names, name, path)]  # outside, where an error is not damage
    with _opened(path, Progress()) as (_, reader):
        source = manifest.tables[stored.table].source
        scorer = stored.analysis.model.scorer(source, reader)
        return stored.name, scorer, source.restored(path.parent, reader).path


def place_of_model(names: list[str], name: str | None, path: Path) -> int:
    """The one of that name, whatever its case, or else the newest."""
    if not names:
        raise InputError(f"{path.name} holds no model; fit one, and save the project again.")
    if name is None:
        return len(names) - 1
    if name in names:
        return names.index(name)
    if (loose := name_key(name)) in (all_loose := [name_key(each) for each in names]):
        return all_loose.index(loose)
    raise InputError(f"{path.name} has no model '{name}'; choose from {listed(names)}.")


@contextmanager
def _opened(path: Path, progress: Progress) -> Iterator[tuple[Manifest, Reader]]:
    """Whatever goes wrong while the contents are read or checked becomes one sentence."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"{path} cannot be opened ({error.strerror}); check its name and folder.") from error
    try:
        with file, ZipFile(file) as archive, np.errstate(all="ignore"):
            _check_members(archive)
            content = archive.read(MANIFEST)
            if msgspec.json.decode(content, type=_Version).format <= FORMAT:
                yield msgspec.json.decode(content, type=Manifest), Reader(archive, progress)
                return
    except (*_DAMAGE, *_NONSENSE) as error:
        cause = f" ({error})" if isinstance(error, Damaged) else ""
        raise InputError(
            f"{path.name} is damaged or is not a Leafbook project{cause}; open another copy of it."
        ) from error
    raise InputError(f"{path.name} was saved by a newer Leafbook; update Leafbook to open it.")


def _check_members(archive: ZipFile) -> None:
    members = archive.infolist()
    is_plain = all(each.compress_type in (ZIP_STORED, ZIP_DEFLATED) for each in members)
    require(is_plain, "it is packed in another way")
    is_small = archive.getinfo(MANIFEST).file_size <= _MOST_MANIFEST_BYTES
    require(is_small and sum(each.file_size for each in members) <= _MOST_BYTES, "it is too large unzipped")
