"""Page 2: which rows train, validate and test."""

from dataclasses import replace

from leafbook_app.results.part_switch import PURPOSES
from leafbook_app.widgets.basics import STRETCH, buddy, card, column, explained, label, row
from leafbook_app.widgets.figures import Figures
from leafbook_app.widgets.numbers import DecimalBox
from leafbook_app.wizard.draft import Draft
from leafbook_app.wizard.options_form import OptionsForm
from leafbook_app.wizard.page import Page
from leafbook_app.wizard.share_bar import ShareBar
from leafbook_engine.core.number_style import figure
from leafbook_engine.core.options import Options
from leafbook_engine.core.wording import percent, rounded
from leafbook_engine.data.partition import SCORED_PARTS, Part, PartitionOptions
from leafbook_engine.reports.class_words import result_name

_FIELDS = ("method", "column", "rare_share", "seed")


class PartitionPage(Page):
    def __init__(self, draft: Draft) -> None:
        subtitle = "Drag the dividers, or type the shares."
        super().__init__(draft, "Partition", subtitle)
        self.bar, self.counts = ShareBar(), Figures()
        self.shares = {
            part: explained(DecimalBox(maximum=100, decimals=1, singleStep=5, suffix="%"), PURPOSES[part])
            for part in SCORED_PARTS
        }
        self.shares[Part.TRAINING].setMinimum(0.1)
        self.form = OptionsForm(
            draft, PartitionOptions, _FIELDS, lambda: draft.plan.settings.partition, self._set
        )
        self._note = label(look="muted", wrap=True)

        boxes = [column(buddy(part.title, box, "muted"), box, spacing=3) for part, box in self.shares.items()]
        how = card("How rows are dealt", row(*boxes), self.form, STRETCH)
        what = card("What each part gets", self.counts, STRETCH, self._note)
        purposes = [
            (
                card(
                    part.title + " (optional)" * (part is Part.TEST), label(text, "muted", wrap=True), STRETCH
                ),
                1,
            )
            for part, text in PURPOSES.items()
        ]
        cards = row((how, 1), (what, 1), spacing=12)
        self.set_body(column(self.bar, cards, row(*purposes, spacing=12), STRETCH, spacing=12))
        self.bar.dragged.connect(self._set_shares)
        for part, box in self.shares.items():
            box.setKeyboardTracking(False)
            box.valueChanged.connect(lambda share, part=part: self._type_share(part, share))

    def _set(self, options: Options) -> None:
        self.draft.set_plan(self.draft.plan.with_settings(partition=options))

    def _set_shares(self, training: float, validation: float) -> None:
        partition = self.draft.plan.settings.partition
        self._set(replace(partition, training=round(training, 1), validation=round(validation, 1)))

    def _type_share(self, part: Part, share: float) -> None:
        """The other parts give way, so that the shares always add up to 100."""
        now = self.draft.plan.settings.partition
        if part is Part.TRAINING:
            self._set_shares(share, max(100 - share - now.test, 0))
            return
        share = min(share, 99.9)
        training = min(now.training, 100 - share)
        if part is Part.VALIDATION and not now.test:
            training = 100 - share
        self._set_shares(training, share if part is Part.VALIDATION else 100 - training - share)

    def refresh(self) -> None:
        options, study = self.draft.plan.settings.partition, self.draft.study
        has_shares = options.applies("training")
        shares = [options.training, options.validation, options.test]
        if study is not None and not has_shares:
            counts = [study.partition.count(part) for part in SCORED_PARTS]
            shares = [100 * count / sum(counts) for count in counts]
        self.bar.show_shares(*shares[:2])
        self.bar.setEnabled(has_shares)
        for box, share in zip(self.shares.values(), shares, strict=True):
            box.blockSignals(True)
            if share != box.value():  # it would wipe what is being typed
                box.setValue(share)
            box.blockSignals(False)
            box.setEnabled(has_shares)
        self.form.refresh()
        if study is None:
            return
        target = study.target
        words = percent if target.classes else rounded
        result = result_name(target) if target.classes else f"Average {target.name}"
        lines = [
            [part.title, figure(count), words(study.target_averages[part])]
            for part in Part
            if (count := study.partition.count(part)) or part in SCORED_PARTS
        ]
        self.counts.show_rows([each[: 2 + target.is_known] for each in (["", "Rows", result], *lines)])
        note = "Models of this sheet share the partition, so they compare fairly."
        if not study.partition.count(Part.VALIDATION):
            note = f"With no validation rows, the model's size is chosen within the training rows. {note}"
        self._note.setText(note)
