"""Find best model as a job, and what it adds to the project."""

from dataclasses import replace

from leafbook_app.document.operations import Operations
from leafbook_app.jobs.services import Services
from leafbook_engine.analysis.methods import method_of
from leafbook_engine.analysis.nodes import NodeFacts
from leafbook_engine.analysis.search.finding import METHODS_TO_WARM, find_best
from leafbook_engine.analysis.search.leaderboard import Found
from leafbook_engine.analysis.search.options import SearchOptions
from leafbook_engine.core.progress import Progress
from leafbook_engine.project.records import DataSheet, Fitted, Plan, new_id

TITLE = "Find best model"


def search(
    services: Services, sheet: DataSheet, plan: Plan, options: SearchOptions, progress: Progress
) -> tuple[Found, list[Fitted]]:
    """For a job's thread."""
    for method in METHODS_TO_WARM:
        services.engine.kernels(method, progress)
    found, models = find_best(sheet.table, plan.settings, options, progress), []
    for name, analysis in found.analyses.items():
        method = method_of(analysis.options).name
        its_plan = replace(
            plan,
            settings=analysis.study.settings,
            methods=(method,),
            options={**plan.options, method: analysis.options},
            new_sheet=None,
        )
        nodes = NodeFacts.if_single_tree(analysis)
        models.append(Fitted(new_id(), name, sheet.id, its_plan, analysis, nodes, None))
    return found, models


def add_found(operations: Operations, models: list[Fitted]) -> None:
    """As one change. The sheet takes their target; it takes their partition only if the user asks."""
    project, best = operations.document.project, models[-1]
    if (sheet := project.sheet(best.sheet_id)) is None:
        return
    settings = best.plan.settings
    plan = sheet.plan.with_target(settings.target, settings.task)
    project = project.with_sheet(replace(sheet, plan=plan))
    for each in models:
        project = project.with_model(replace(each, colour=project.unused_colour()))
    operations.document.change(TITLE, project)
    operations.added.emit(best.id)
