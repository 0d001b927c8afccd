"""What must hold whatever the monkey has done."""

import multiprocessing
import threading
from weakref import WeakSet

import numpy as np
import pandas as pd

from leafbook_app.grid.page import SheetPage
from leafbook_app.results.page import ModelPage
from leafbook_app.results.rules_tab import RulesTab
from leafbook_app.results.tab import ResultTab
from leafbook_app.results.tree_tab import TreeTab
from leafbook_app.widgets.basics import literal
from leafbook_engine.analysis.study import prepare
from leafbook_engine.core.progress import Progress
from leafbook_engine.data.editing import Edited
from leafbook_engine.data.encoding import encode
from leafbook_engine.project.file import load_project, save_project

_checked = WeakSet()  # values never change, so each needs checking once


def always(workspace):
    project, pages, page = workspace.document.project, workspace.pages, workspace.pages.current
    names = [each.name for each in (*project.sheets, *project.models)]
    names += ["Compare"] * (len(project.comparable_models) > 1)
    assert [pages.tabText(place) for place in range(pages.count())] == list(map(literal, names))
    assert workspace.window().isWindowModified() == workspace.saving.is_unsaved
    assert all(project.sheet(each.sheet_id) for each in project.models), "a model has no sheet"
    if isinstance(page, SheetPage):
        assert page.sheet is project.sheet(page.sheet.id)
    elif isinstance(page, ModelPage):
        assert page.fitted is project.model(page.fitted.id)
        assert page.out_of_date.isVisibleTo(page) == project.is_out_of_date(page.fitted)
    else:
        assert page.models == project.comparable_models


def at_rest(workspace, interrupted, folder):
    always(workspace)
    project, page, saving = workspace.document.project, workspace.pages.current, workspace.saving
    if isinstance(page, SheetPage):
        _grid_shows_its_sheet(page)
    elif isinstance(page, ModelPage):
        _tab_shows_its_model(page, interrupted)
    elif id(page) not in interrupted:
        assert dict(page.comparison.analyses) == {each.name: each.analysis for each in page.models}
    for sheet in filter(_is_new, project.sheets):
        _sheet_follows_from_its_changes(sheet)
    for fitted in filter(_is_new, project.models):
        _model_follows_from_its_table(fitted)
    if saving.path is not None and not saving.is_unsaved:
        _assert_same_project(load_project(saving.path), project)
    elif _is_new(project):
        save_project(project, folder / "checked.leafbook")
        _assert_same_project(load_project(folder / "checked.leafbook"), project)


def nothing_left_running():
    assert not [each for each in threading.enumerate() if each.name.startswith("leafbook")]
    assert not multiprocessing.active_children()


def _is_new(value):
    is_new = value not in _checked
    _checked.add(value)
    return is_new


def _assert_same_cells(one, other):
    """A column may keep a level that an edit has taken out of use."""
    pd.testing.assert_frame_equal(one.astype(object), other.astype(object))


def _grid_shows_its_sheet(page):
    grid, table = page.view.grid, page.sheet.table
    shown = [each.series for each in grid.columns[-len(table.types) :]]
    _assert_same_cells(pd.concat(shown, axis=1), table.frame)
    assert len(set(grid.order.tolist()) & set(range(len(table.frame)))) == len(grid.order)
    assert page.filtering.isVisible() or len(grid.order) == len(table.frame), "rows are hidden unannounced"
    excluded = [] if grid.is_excluded is None else np.flatnonzero(grid.is_excluded).tolist()
    assert excluded == table.excluded.tolist()


def _tab_shows_its_model(page, interrupted):
    (tab,) = (each for each in page.findChildren(ResultTab) if each.isVisible())
    assert (tab.fitted, tab.part) == (page.fitted, page.part)
    model = page.fitted.analysis.model
    if isinstance(tab, TreeTab):
        assert tab.viewer.shown.full is model.full
        assert tab.viewer.canvas.faces.facts is page.fitted.nodes
    elif isinstance(tab, RulesTab) and id(tab) not in interrupted:
        assert sorted(tab.view.grid.columns[0].values - 1) == sorted(model.tree.leaves)


def _sheet_follows_from_its_changes(sheet):
    replayed = Edited.of(sheet.data.original).changed(sheet.data.changes).table
    _assert_same_cells(sheet.table.frame, replayed.frame)
    assert sheet.table.types == replayed.types
    assert {name: each.missing for name, each in sheet.profiles.items()} == dict(replayed.frame.isna().sum())


def _model_follows_from_its_table(fitted):
    """A model is shown as current only while this table is its sheet's."""
    analysis = fitted.analysis
    table, model = analysis.study.table, analysis.model
    if model.target.is_known:
        asked = prepare(table, fitted.plan.settings, Progress())
        np.testing.assert_array_equal(analysis.study.partition.parts, asked.partition.parts)
        assert [each.name for each in model.schema] == asked.predictors
    for scores in analysis.scores.values():
        rows = table.frame.iloc[scores.rows]
        np.testing.assert_allclose(scores.outputs, model.outputs(encode(rows, model.schema)), atol=1e-9)
        np.testing.assert_array_equal(scores.outcomes, model.target.outcomes(rows))
    assert fitted.nodes is None or fitted.nodes.analysis is analysis


def _assert_same_project(reopened, project):
    for one, other in zip(reopened.sheets, project.sheets, strict=True):
        _assert_same_cells(one.table.frame, other.table.frame)
        assert (one.name, one.plan, one.table.types) == (other.name, other.plan, other.table.types)
        np.testing.assert_array_equal(one.table.excluded, other.table.excluded)
    for one, other in zip(reopened.models, project.models, strict=True):
        assert (one.name, one.plan, len(one.effects)) == (other.name, other.plan, len(other.effects))
        assert reopened.is_out_of_date(one) == project.is_out_of_date(other)
        assert reopened.sheet(one.sheet_id).name == project.sheet(other.sheet_id).name
        for part, scores in other.analysis.scores.items():
            np.testing.assert_equal(one.analysis.scores[part].metrics, scores.metrics)
