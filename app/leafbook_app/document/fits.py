"""Fitting models, and fitting them again in place of the old ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from leafbook_app.document.document import Document
from leafbook_app.document.new_rows import read_new_rows
from leafbook_app.jobs.services import Services
from leafbook_engine.analysis.methods import Method, method_named, method_of
from leafbook_engine.analysis.new_rows import check_matched, match_columns, needed_predictors
from leafbook_engine.analysis.nodes import NodeFacts
from leafbook_engine.analysis.results import analyse
from leafbook_engine.analysis.warm_up import EFFECTS
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.wording import counted, joined
from leafbook_engine.project.records import COMPARISON_ID, DataSheet, Fitted, Plan, Project, new_id
from leafbook_engine.project.repeating import choices_dropped, plots_like, settings_like, with_choices_of


@dataclass(frozen=True, eq=False)
class _Request:
    sheet: DataSheet
    plan: Plan
    method: Method
    replacing: Fitted | None = None
    id: int = field(default_factory=new_id)  # of the model that it will make

    def fit(self, services: Services, project: Project, progress: Progress) -> Fitted:
        """For a job's thread."""
        table, plan = self.sheet.table, self.plan
        if self.method.family is None:
            services.engine.kernels(self.method.name, progress)
        analysis = analyse(
            table, plan.settings, plan.options.get(self.method.name) or self.method.options(), progress
        )
        schema, new_rows, source = analysis.model.schema, None, table.source
        if self.replacing is not None and source.path is not None and not source.path.exists():
            new_rows = self.replacing.new_rows
        elif plan.new_sheet is not None:
            new_rows = read_new_rows(services, project, source.origin, plan.new_sheet, progress.part(1, 1))
            check_matched(needed_predictors(analysis.model), new_rows, match_columns(schema, new_rows))
        return Fitted(
            self.id, "", self.sheet.id, plan, analysis, NodeFacts.if_single_tree(analysis), new_rows
        )


@dataclass(frozen=True)
class _Turn:
    """One of several requests that were made together."""

    requests: Sequence[_Request]
    place: int = 0

    @property
    def request(self) -> _Request:
        return self.requests[self.place]

    @property
    def title(self) -> str:
        count = len(self.requests)
        return self.request.method.title + f" ({self.place + 1} of {count})" * (count > 1)


class Fits(QObject):
    added = Signal(int)
    noted = Signal(str)

    def __init__(self, document: Document, services: Services, owner: QObject) -> None:
        super().__init__(owner)
        self._document, self._services, self._jobs, self._owner = document, services, services.jobs, owner
        self._heirs: dict[int, int] = {}  # by model, the id of the last request to replace it

    def start(self, sheet: DataSheet, plan: Plan) -> None:
        """Each of the plan's methods."""
        self._fit_in_turn([_Request(sheet, plan, method_named(name)) for name in plan.methods])

    def repeat(self, models: Sequence[tuple[Fitted, Plan]]) -> None:
        """On their sheets as they are now, less the columns that those have gained."""
        requests = []
        for fitted, plan in models:
            if (sheet := self._document.project.sheet(fitted.sheet_id)) is not None:
                old = fitted.analysis.study.table
                plan = plan.carried_over(old, sheet.table).using(sheet.table.types.keys() - old.types, False)
                requests.append(_Request(sheet, plan, method_of(fitted.analysis.options), fitted))
                self._heirs[fitted.id] = requests[-1].id
        self._fit_in_turn(requests)

    def repeat_all(self) -> None:
        """For new data, as `leafbook fit --like` does: the same predictors, task and class of interest."""
        project = self._document.project
        self.repeat(
            [
                (each, replace(each.plan, settings=settings_like(each.analysis, sheet.table)))
                for each in project.models
                if (sheet := project.sheet(each.sheet_id)) is not None
            ]
        )

    def _fit_in_turn(self, requests: Sequence[_Request]) -> None:
        """One after another, since each uses every core. Cancelling one cancels the rest."""
        if requests:
            self._fit(_Turn(requests))

    def _fit(self, turn: _Turn) -> None:
        request = turn.request
        if request.replacing is None or self._to_replace(request) is not None:
            work = partial(request.fit, self._services, self._document.project)
            self._run(turn, work, partial(self._inherit if request.replacing else self._add_new, turn))
        else:
            self._go_on(turn)

    def _run(self, turn: _Turn, work: Callable[[Progress], Fitted], done: Callable[[Fitted], None]) -> None:
        def fail(error: BaseException) -> None:
            self._jobs.failed.emit(error)
            self._go_on(turn)

        self._jobs.start(work, done, owner=self._owner, title=turn.title, failed=fail)

    def _go_on(self, turn: _Turn) -> None:
        if turn.place + 1 < len(turn.requests):
            self._fit(replace(turn, place=turn.place + 1))
        elif turn.place and len(self._document.project.comparable_models) > 1:
            self.added.emit(COMPARISON_ID)

    def _add_new(self, turn: _Turn, fresh: Fitted) -> None:
        project, request = self._document.project, turn.request
        if project.sheet(fresh.sheet_id) is None:
            self.noted.emit(f"The fit was dropped, because Undo closed {request.sheet.name} meanwhile.")
            return
        name = project.unused_name(request.method.title)
        self._add(turn, replace(fresh, name=name, colour=project.unused_colour()), project)

    def _inherit(self, turn: _Turn, fresh: Fitted) -> None:
        if (old := self._to_replace(turn.request)) is None:
            self._go_on(turn)
        else:
            self._run(
                turn, partial(_heir_of, self._services, old, fresh), partial(self._succeed, turn, old, fresh)
            )

    def _succeed(self, turn: _Turn, old: Fitted, fresh: Fitted, heir: Fitted) -> None:
        if self._to_replace(turn.request) is not old:  # changed meanwhile
            self._inherit(turn, fresh)
            return
        if losses := _losses(old, heir):
            self.noted.emit(losses)
        self._add(turn, heir, self._document.project.without_model(old.id))

    def _add(self, turn: _Turn, fitted: Fitted, project: Project) -> None:
        # Unlike a change of type, a model is still worth having if its sheet has changed: it is marked.
        self._document.change(f"Fit {fitted.name}", project.with_model(fitted))
        if not turn.place:
            self.added.emit(fitted.id)
        self._go_on(turn)

    def _to_replace(self, request: _Request) -> Fitted | None:
        """As it is now. None if it has been deleted, or a later request will replace it."""
        if (old := request.replacing) is None or self._heirs[old.id] != request.id:
            return None
        return self._document.project.model(old.id)


def _heir_of(services: Services, old: Fitted, fresh: Fitted, progress: Progress) -> Fitted:
    """For a job's thread. With what the analyst gave the old model."""
    analysis = with_choices_of(old.analysis, fresh.analysis, progress.part(1, 1))
    if old.effects:
        services.engine.kernels(EFFECTS, progress)
    plots = plots_like(
        old.effects, old.analysis, analysis, progress.part(1, 1, "Drawing the report's charts")
    )
    nodes = fresh.nodes and fresh.nodes.following(analysis)
    return replace(
        fresh, name=old.name, colour=old.colour, analysis=analysis, nodes=nodes, effects=tuple(plots)
    )


def _losses(old: Fitted, heir: Fitted) -> str:
    sentences = []
    if choices := choices_dropped(old.analysis, heir.analysis):
        sentences.append(
            f"{old.name} has lost the {joined(choices)} that you chose, since choices made on rows that "
            "are now test rows would flatter it."
        )
    if lost := len(old.effects) - len(heir.effects):
        sentences.append(f"{counted(lost, 'chart')} in the report of {old.name} could not be made again.")
    return " ".join(sentences)
