"""The Rules tab: a sortable row for each leaf."""

from functools import partial

from leafbook_app.document.operations import Operations
from leafbook_app.grid.view import GridView
from leafbook_app.results.tab import ResultTab
from leafbook_app.widgets.basics import ElidedLabel, button, column, frame, readable, row, unbroken
from leafbook_engine.core.number_style import figure, in_style
from leafbook_engine.core.wording import counted
from leafbook_engine.data.partition import Part
from leafbook_engine.project.records import Fitted
from leafbook_engine.reports.report import Listing
from leafbook_engine.reports.tree_tables import rules_listing, short_rules

_RULE_COLUMN = 1
_WIDEST_FIGURES = 130  # so that long class names leave the rules some room


class RulesTab(ResultTab):
    title = "Rules"
    help = "Each leaf as an IF … THEN rule"
    follows_part = False

    def __init__(self, operations: Operations, fitted: Fitted, part: Part) -> None:
        super().__init__(operations, fitted, part)
        self._listed: object = None
        self.view = GridView(self.jobs, "Rules")
        self.view.setSelectionBehavior(GridView.SelectionBehavior.SelectRows)
        self.caption = ElidedLabel(look="muted")
        self.show_in_tree = button(
            "Show in tree", lambda: self.node_wanted.emit(self._leaf), help="Go to this rule's leaf (Enter)"
        )
        self.show_rows = button(
            "Show rows",
            lambda: self.show_rows_of_node(self.fitted.single_tree()[0], self._leaf),
            help="Show this rule's rows on the sheet",
        )
        self.view.activated.connect(self.show_in_tree.click)
        self.view.current_moved.connect(self._enable_buttons)
        bar = row((self.caption, 1), self.show_in_tree, self.show_rows, margins=(12, 5, 10, 5))
        self.setLayout(column(frame(bar, "bar"), (self.view, 1), spacing=0))
        self.setFocusProxy(self.view)
        self._enable_buttons()

    @staticmethod
    def applies_to(fitted: Fitted) -> bool:
        return fitted.nodes is not None

    @property
    def _leaf(self) -> int:
        grid = self.view.grid
        return int(grid.columns[0].values[grid.order[self.view.currentIndex().row()]]) - 1

    def refresh(self) -> None:
        facts, model = self.fitted.single_tree()
        self.jobs.cancel_all(self)  # an undo may have brought back the tree that is listed
        if model is not self._listed:
            self.jobs.start(
                in_style(
                    lambda progress: (
                        rules_listing(facts, model, progress),
                        short_rules(facts, model, progress),
                    )
                ),
                lambda result: self._show(model, *result),
                owner=self,
                title="Writing the rules",
                key="rules",
            )

    def _show(self, model: object, listing: Listing, short: list[str]) -> None:
        self._listed = model
        # The last column, of cases that training never saw, is for the export and the node's panel.
        self.view.grid.show_frame(listing.frame.iloc[:, :-1], listing.formats)
        # Only the words on screen are short. A rule that is copied is exact.
        rules = self.view.grid.columns[_RULE_COLUMN]
        words = dict(zip(rules.values, short, strict=True))
        rules.words = lambda exact: unbroken(readable(words[exact]))
        self.view.grid.columns[-1].words = partial(figure, spec=",.2f")  # the lift
        self.view.fit_columns(_WIDEST_FIGURES)
        self.view.wrap_column(_RULE_COLUMN)
        self.view.setCurrentIndex(self.view.grid.index(0, 0))
        options = self.fitted.single_tree()[1].options
        is_smoothed = bool(self.fitted.analysis.model.target.classes and options.smoothing)
        self.caption.setText(
            f"{counted(len(listing.frame), 'rule')}, one for each leaf. Click a heading to sort."
            + " A probability is the training rate, pulled a little towards the overall rate." * is_smoothed
        )

    def _enable_buttons(self) -> None:
        for each in (self.show_in_tree, self.show_rows):
            each.setEnabled(self.view.currentIndex().isValid())
