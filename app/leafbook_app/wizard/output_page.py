"""Page 4: what the report will hold, and the whole choice in a sentence."""

from dataclasses import replace

from leafbook_app.widgets.basics import STRETCH, buddy, card, column, combo, label, row, set_choices
from leafbook_app.widgets.checklist import Checklist
from leafbook_app.wizard.draft import Draft
from leafbook_app.wizard.page import Page
from leafbook_engine.analysis.methods import METHODS, method_named
from leafbook_engine.analysis.study import Study
from leafbook_engine.core.wording import counted, joined
from leafbook_engine.data.partition import SCORED_PARTS, Part
from leafbook_engine.reports.workbook_plan import (
    ENSEMBLE_SHEETS,
    MODEL_TABLES,
    SHEETS,
    TREE_SHEETS,
    score_sheet,
    sheet_name,
)


class OutputPage(Page):
    def __init__(self, draft: Draft) -> None:
        super().__init__(
            draft,
            "Output",
            "Results open in the window; Export to Excel then writes the sheets ticked here.",
        )
        self.reports, self.scores = Checklist(), Checklist()
        self.new_sheet = combo(
            "Sheet of new data", "Another sheet of this workbook, with rows to predict for."
        )
        self.sentence = label(wrap=True)
        new_data = row(
            buddy("Also score the &sheet", self.new_sheet), (self.new_sheet, 1), margins=(0, 8, 0, 0)
        )
        cards = row(
            (card("Reports", self.reports, STRETCH), 1),
            (card("Rows to score", self.scores, new_data, STRETCH), 1),
            spacing=12,
        )
        self.set_body(column(cards, card("When you press Finish", self.sentence), STRETCH, spacing=12))
        for each in (self.reports, self.scores):
            each.changed.connect(
                lambda: draft.set_plan(
                    replace(draft.plan, skipped_sheets=self.reports.unticked | self.scores.unticked)
                )
            )
        self.new_sheet.activated.connect(
            lambda: draft.set_plan(replace(draft.plan, new_sheet=self.new_sheet.currentData()))
        )

    def refresh(self) -> None:
        plan, study, source = self.draft.plan, self.draft.study, self.draft.sheet.table.source
        others: dict[object, str] = {name: name for name in source.sheets if name != source.sheet}
        set_choices(self.new_sheet, {None: "None"} | others, plan.new_sheet)
        self.new_sheet.setEnabled(bool(others))
        if study is None:
            return
        of_trees = set(plan.methods) & {each.name for each in METHODS if each.family is None}
        left_out = {
            "ChosenTree",
            *(() if plan.needs_target else ("LiftChart", "Importance")),
            "SteeredTree",
            "NewScore",
            *map(score_sheet, SCORED_PARTS),
            *(() if "tree" in plan.methods else TREE_SHEETS),
            *(() if of_trees - {"tree"} else ENSEMBLE_SHEETS),
            *(() if of_trees < set(plan.methods) else [MODEL_TABLES]),
        }
        for checklist, keys in (
            (self.reports, [key for key in SHEETS if key not in left_out]),
            (self.scores, [score_sheet(part) for part in SCORED_PARTS if study.partition.count(part)]),
        ):
            checklist.show_items(
                {key: (sheet_name(key, study.target), SHEETS[key]) for key in keys}, plan.skipped_sheets
            )
        self.sentence.setText(self._in_a_sentence(study))

    def _in_a_sentence(self, study: Study) -> str:
        plan, count = self.draft.plan, study.partition.count
        steps = [f"learn from {counted(count(Part.TRAINING), 'training row')}"]
        if count(Part.VALIDATION):
            steps.append(f"check against {counted(count(Part.VALIDATION), 'validation row')}")
        if count(Part.TEST):
            steps.append(f"judge the result on {counted(count(Part.TEST), 'test row')}")
        if plan.new_sheet:
            steps.append(f"score the rows of {plan.new_sheet}")
        methods = joined([method_named(name).title for name in plan.methods])
        predictors = counted(len(study.predictors), "predictor")
        aim = f"Leafbook will use {methods} to predict {study.target.name} from {predictors}."
        return f"{aim} It will {joined(steps)}."
