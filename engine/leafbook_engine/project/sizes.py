"""Roughly how much memory it takes to be able to undo a change."""

from leafbook_engine.ensembles.memory import tree_bytes
from leafbook_engine.ensembles.model import EnsembleModel
from leafbook_engine.project.records import DataSheet, Fitted, Project

_CELL_BYTES = 8
_NOTICED_ROW_BYTES = 40  # a Python integer in a tuple
_SCORED_ROW_CELLS = 4  # its position, outcome, weight and leaf, besides its outputs


def bytes_let_go(before: Project, after: Project) -> float:
    """Of what `before` holds and `after` does not. What several models share is counted once."""
    sheets = sum(_of_sheet(each, after.sheet(each.id)) for each in before.sheets)
    gone = {each.analysis.problem for each in before.models} - {
        each.analysis.problem for each in after.models
    }
    rows = [part for problem in gone for part in (problem.training, problem.validation) if part is not None]
    models = sum(_of_model(each, after.model(each.id)) for each in before.models)
    return sheets + models + sum(each.matrix.nbytes for each in rows)


def _of_sheet(old: DataSheet, new: DataSheet | None) -> int:
    if new is not None and new.data is old.data:
        return 0
    names = list(old.table.types)
    if new is not None and new.data.original is old.data.original:
        names = old.data.changes.columns_unlike(new.data.changes)
    noticed = sum(len(each.rows) for each in old.table.notices if each not in old.data.original.notices)
    return _CELL_BYTES * len(names) * len(old.table.frame) + _NOTICED_ROW_BYTES * noticed


def _of_model(old: Fitted, new: Fitted | None) -> float:
    if new is not None and new.analysis is old.analysis:
        return 0
    model, scores = old.analysis.model, old.analysis.scores.values()
    size: float = sum(each.outputs.nbytes + _SCORED_ROW_CELLS * each.rows.nbytes for each in scores)
    if new is None:
        trees = (
            model.members.trees if isinstance(model, EnsembleModel) else [old.nodes.full] if old.nodes else []
        )
        size += sum(tree_bytes(len(each) / 2, each.value.shape[1]) for each in trees)
    return size
