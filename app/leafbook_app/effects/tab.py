"""The Effects tab."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Literal

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from leafbook_app.document.operations import Operations
from leafbook_app.effects.detail import Detail
from leafbook_app.effects.overview import PANELS, Overview
from leafbook_app.effects.pins import Pins, named
from leafbook_app.effects.rail import Rail
from leafbook_app.effects.settings import SettingsPanel
from leafbook_app.effects.source import EffectSource
from leafbook_app.effects.what_if import WhatIfPanel
from leafbook_app.results.tab import ResultTab
from leafbook_app.widgets.actions import Action, context_menu
from leafbook_app.widgets.basics import (
    STRETCH,
    Banner,
    button,
    column,
    frame,
    icon_button,
    literal,
    row,
)
from leafbook_app.widgets.messages import explain, show_error
from leafbook_app.widgets.segments import Segments
from leafbook_engine.analysis.effect_plots import make_plot, overview, with_pins
from leafbook_engine.analysis.effect_requests import EffectRequest, Plot, RowSet, first_request
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.number_style import PLAIN, writing_in
from leafbook_engine.core.progress import Progress
from leafbook_engine.data.partition import Part
from leafbook_engine.effects.charts import CurveChart
from leafbook_engine.effects.interactions import Interaction, rank_pairs
from leafbook_engine.effects.response import Response
from leafbook_engine.project.records import Fitted

Page = Literal["overview", "detail", "what_if"]

_PREDICTORS_TO_PAIR = 8
_PAGES: dict[Hashable, tuple[str, str]] = {
    "overview": ("Overview", "A small chart for each predictor, all on one scale"),
    "detail": ("In detail", "One predictor, or a pair, in a large chart"),
    "what_if": ("What if", "Change one row's values, and watch its prediction move"),
}
_FORMS: dict[Hashable, tuple[str, str]] = {
    False: ("Heat map", "Colour shows the prediction"),
    True: ("3-D surface", "Height shows the prediction. Drag it, or use the arrow keys, to turn it."),
}
_KINDS: dict[Hashable, tuple[str, str]] = {
    "pd": ("Average", "Partial dependence: the average prediction as the predictor changes"),
    "ice": ("Each row", "ICE: a curve for each row, with a dot at the row's own value"),
    "centred": ("Centred", "Centred ICE: every curve starts at 0, so that differences in slope show"),
    "ale": ("Local", "Accumulated local effects, which are safer when predictors are correlated"),
}


class EffectsTab(ResultTab):
    title = "Effects"
    help = "How each predictor moves the prediction"
    follows_part = False

    def __init__(self, operations: Operations, fitted: Fitted, part: Part) -> None:
        super().__init__(operations, fitted, part)
        self._source, self._pins = EffectSource(operations.services, fitted), Pins.of(operations)
        self.request = first_request(fitted.analysis).about(next(iter(self._source.importance)))
        self.page: Page = "overview"
        self._first_panel = 0
        self._plot: Plot | None = None  # without its pins
        self._pairs_of: object = None

        self.pages, self.kinds = Segments("View", _PAGES), Segments("Kind of curve", _KINDS)
        self.forms = Segments("Form", _FORMS)
        self.pin = button(
            "Pin curve",
            self._pin,
            help="Keep this curve on view, to compare with another model, other rows or another setting",
        )
        self.unpin = button("Clear pins", self._unpin, "link")
        self.add, self.kept = (
            button(
                "Add to report",
                self._add_to_report,
                help="Put what is on view in the Excel report and the PDF",
            ),
            button("", self._offer_removal, "link", "Take charts out of the report"),
        )
        self.more = icon_button("content-copy", "Copy or save the chart", self._offer_chart_actions)
        self.rail, self.settings, self._stack = Rail(), SettingsPanel(), QStackedWidget()
        self.rail.show_predictors(self._source.importance)
        self.problem = Banner()
        bar = row(
            self.pages,
            self.kinds,
            self.forms,
            STRETCH,
            self.unpin,
            self.pin,
            self.kept,
            self.add,
            self.more,
            margins=(10, 6, 10, 6),
        )
        body = row(self.rail, (self._stack, 1), self.settings, spacing=0)
        self.setLayout(column(frame(bar, "bar"), self.problem, (frame(body, "surface"), 1), spacing=0))

        self.pages.chosen.connect(self.show_page)
        self.kinds.chosen.connect(lambda kind: self.ask(replace(self.request, kind=kind)))
        self.forms.chosen.connect(lambda is_solid: self.ask(replace(self.request, is_solid=is_solid)))
        self.settings.changed.connect(self.ask)
        self.rail.chosen.connect(self._choose_from_rail)
        self.rail.pairs_wanted.connect(
            lambda: self.ask(self.request.about(*self.request.predictors[: 1 + self.rail.shows_pairs]))
        )

    # Pages are made when they are first wanted, so that the tab opens at once.

    @cached_property
    def overview(self) -> Overview:
        self._stack.addWidget(made := Overview(self.jobs))
        made.enlarged.connect(self._enlarge)
        made.turned.connect(self._turn_overview)
        return made

    @cached_property
    def detail(self) -> Detail:
        self._stack.addWidget(made := Detail(self.jobs))
        made.rows_wanted.connect(self.rows_wanted)
        made.row_clicked.connect(lambda number: self.show_page("what_if", number))
        made.titles_changed.connect(lambda titles: self.ask(replace(self.request, titles=titles)))
        return made

    @cached_property
    def what_if(self) -> WhatIfPanel:
        self._stack.addWidget(made := WhatIfPanel(self.jobs))
        return made

    def refresh(self) -> None:
        is_new_model = self.fitted.analysis.model is not self._source.model
        if is_new_model:
            self.jobs.cancel_all(self)
            self._source, self._pairs_of = EffectSource(self.operations.services, self.fitted), None
            self.rail.show_predictors(self._source.importance)
        if is_new_model or not self._stack.count():
            self.jobs.later(lambda: self.show_page(self.page), self, "chart")
        self._show_controls()

    def showEvent(self, event: QShowEvent) -> None:
        if self._plot is not None:
            self._show_plot(self._plot)  # another model's tab may have pinned a curve

    def ask(self, request: EffectRequest) -> None:
        if not Response(self._source.model, request.raw).is_additive:
            request = replace(request, method="exact")
        self.request = request
        self.show_page(self.page)

    def show_page(self, page: Page, row_number: int | None = None) -> None:
        self.page, source, request = page, self._source, self.request
        self._stack.setCurrentWidget(getattr(self, page))
        if page == "overview":
            first, names = self._first_panel, list(source.importance)
            self._start(
                lambda rows, progress: overview(
                    source.model, rows, request, names[first : first + PANELS], progress
                ),
                lambda plots: self.overview.show_plots(plots, first, len(names)),
            )
        elif page == "detail":
            self._start(
                lambda rows, progress: make_plot(source.model, rows, request, progress), self._show_plot
            )
            self._rank_pairs()
        else:
            self._start(
                lambda rows, _: (source.what_if, rows.table),
                lambda ready: self.what_if.show_table(*ready, source.ranking, request.classes[0], row_number),
            )
        self._show_controls()

    def _start[Result](
        self, work: Callable[[RowSet, Progress], Result], show: Callable[[Result], object], key: str = "chart"
    ) -> None:
        """The last job with this key is cancelled, and the last chart stays until the new one is ready."""
        source, request, project = self._source, self.request, self.operations.document.project

        def done(result: Result) -> None:
            if key == "chart":
                self.problem.say("")
            show(result)

        self.jobs.start(
            lambda progress: work(source.rows(request, project, progress), progress),
            done,
            owner=self,
            title="Working out the effects",
            key=key,
            failed=self._show_failure,
        )

    def _show_failure(self, error: BaseException) -> None:
        if isinstance(error, InputError):
            self.problem.say(explain(error))
        else:
            show_error(self, error)

    def _show_controls(self) -> None:
        request, is_detail, is_what_if = self.request, self.page == "detail", self.page == "what_if"
        is_pair, kept = is_detail and len(request.predictors) == 2, self.fitted.effects
        self.pages.select(self.page)
        self.kinds.select(request.kind)
        self.forms.select(request.is_solid)
        self.rail.mark(request.predictors)
        self.settings.show_request(self.fitted, request, list(self._source.importance), is_detail)
        self.kept.setText(f"{len(kept)} in the report")
        has_pins = self._plot is not None and bool(self._pins.curves_for(self._plot))
        for widget, is_shown in (
            (self.kinds, not is_pair and not is_what_if),
            (self.forms, is_pair),
            (self.pin, is_detail and not is_pair),
            (self.unpin, is_detail and has_pins),
            (self.kept, bool(kept)),
            (self.rail, is_detail),
            (self.settings, not is_what_if),
        ):
            widget.setVisible(is_shown)

    def _show_plot(self, plot: Plot) -> None:
        self._plot, pins = plot, self._pins.curves_for(plot)
        if pins and isinstance(chart := plot.chart, CurveChart):
            plot = replace(plot, chart=replace(chart, curves=named(chart.curves, self._curve_name(plot))))
        self.detail.show_plot(with_pins(plot, pins))
        if self.page == "detail":
            self.unpin.setVisible(bool(pins))
            self.settings.follow_plot(plot)

    def _enlarge(self, name: str) -> None:
        self.request = self.request.about(name)
        self.rail.show_predictors(self._source.importance)
        self._pairs_of = None
        self.show_page("detail")
        self.rail.list.setFocus()

    def _turn_overview(self, pages: int) -> None:
        self._first_panel = min(
            max(self._first_panel + pages * PANELS, 0), (len(self._source.ranking) - 1) // PANELS * PANELS
        )
        self.show_page("overview")

    def _choose_from_rail(self, names: tuple[str, ...]) -> None:
        self.ask(self.request.about(*dict.fromkeys([*names, *self.request.predictors[len(names) :]])))

    def _rank_pairs(self) -> None:
        source, request = self._source, self.request
        subject = request.rows, request.sample, request.classes[0]
        if not self.rail.shows_pairs or subject == self._pairs_of:
            return

        def show(pairs: Sequence[Interaction]) -> None:
            self._pairs_of = subject
            self.rail.show_pairs(pairs)
            if pairs and self.rail.shows_pairs and len(self.request.predictors) == 1:
                self.ask(self.request.about(*pairs[0].names))
            self.rail.mark(self.request.predictors)

        self._pairs_of = None
        self.rail.show_pairs(None)
        places = source.ranking[:_PREDICTORS_TO_PAIR]
        self._start(
            lambda rows, progress: rank_pairs(
                source.model, rows.matrix, places, request.classes[0], progress
            ),
            show,
            "pairs",
        )

    def _curve_name(self, plot: Plot) -> str:
        with writing_in(PLAIN):  # it may be stored
            return f"{self.fitted.name}, {plot.request.summary}"

    def _pin(self) -> None:
        if self._plot is not None:
            self._pins.pin(self._plot, self._curve_name(self._plot))
            self._show_plot(self._plot)

    def _unpin(self) -> None:
        if self._plot is not None:
            self._pins.clear(self._plot)
            self._show_plot(self._plot)

    def _plots_on_view(self) -> Sequence[Plot]:
        if self.page == "overview":
            return self.overview.plots
        if self.page == "detail":
            return [self.detail.plot] if self.detail.plot else []
        chart, request = self.what_if.waterfall.effect, replace(self.request, predictors=())
        with writing_in(PLAIN):  # it may be stored
            return (
                [Plot(request, chart, self.what_if.caption, self._source.model.description)] if chart else []
            )

    def _add_to_report(self) -> None:
        if plots := self._plots_on_view():
            # Adding a chart twice replaces it.
            added = {(each.request, each.chart.title) for each in plots}
            others = [each for each in self.fitted.effects if (each.request, each.chart.title) not in added]
            self._keep("Add to report", [*others, *plots])

    def _keep(self, title: str, plots: Sequence[Plot]) -> None:
        document = self.operations.document
        document.change(title, document.project.with_model(replace(self.fitted, effects=tuple(plots))))

    def _offer_removal(self) -> None:
        kept = self.fitted.effects
        actions = [
            Action(
                str(place),
                literal(f"Remove “{plot.chart.title}”"),
                partial(self._keep, "Remove from report", kept[:place] + kept[place + 1 :]),
            )
            for place, plot in enumerate(kept)
        ]
        self._pop_up(
            self.kept,
            [*actions, None, Action("all", "Remove &all", partial(self._keep, "Remove from report", ()))],
        )

    def _offer_chart_actions(self) -> None:
        holder = self.what_if.waterfall if self.page == "what_if" else getattr(self, self.page)
        self._pop_up(self.more, holder.chart_actions())

    def _pop_up(self, under: QWidget, actions: Sequence[Action | None]) -> None:
        context_menu(self, actions).popup(under.mapToGlobal(under.rect().bottomLeft()))
