"""A form made from option fields, so that a new option needs no code here."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QPushButton, QSizePolicy, QWidget

from leafbook_app.widgets.basics import buddy, button, combo, explained, literal, set_choices, styled
from leafbook_app.widgets.numbers import shown, typed_number
from leafbook_app.wizard.draft import Draft
from leafbook_app.wizard.table_editors import edit_in_table
from leafbook_engine.core.options import Kind, Options, Spec
from leafbook_engine.core.wording import level_text

_FIELD_WIDTH = 190


class OptionsForm(QWidget):
    def __init__(
        self,
        draft: Draft,
        options_type: type[Options],
        names: Sequence[str],
        get: Callable[[], Options],
        put: Callable[[Options], None],
    ) -> None:
        super().__init__()
        self._draft, self._specs, self._get, self._put = draft, options_type.specs(), get, put
        self._form = QFormLayout(self, horizontalSpacing=14, verticalSpacing=6)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.fields = {name: self._field(name, self._specs[name]) for name in names}
        for name, field in self.fields.items():
            explained(field, shown(self._specs[name].help), self._specs[name].label)
            title = buddy("" if isinstance(field, QCheckBox) else literal(self._specs[name].label), field)
            title.setMinimumWidth(_FIELD_WIDTH - 20)
            self._form.addRow(title, field)

    def _field(self, name: str, spec: Spec) -> QWidget:
        if spec.kind is Kind.SWITCH:
            tick = QCheckBox(literal(spec.label))
            tick.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
            tick.setMinimumHeight(tick.fontMetrics().height() + 10)  # as tall as the other fields
            tick.clicked.connect(lambda: self._set(name, tick.isChecked()))
            return tick
        if spec.kind in (Kind.CHOICE, Kind.COLUMN):
            box = combo(spec.label)
            box.activated.connect(lambda: self._set(name, box.currentData()))
            return box
        if spec.kind in (Kind.WHOLE, Kind.DECIMAL, Kind.TEXT):
            line = QLineEdit(placeholderText=spec.unset or "")
            line.textEdited.connect(partial(self._type, name, line))
            return line
        return button(
            "",
            lambda: edit_in_table(
                self, self._draft, spec, getattr(self._get(), name), partial(self._set, name)
            ),
        )

    def _set(self, name: str, value: object) -> None:
        self._put(replace(self._get(), **{name: value}))

    def _type(self, name: str, line: QLineEdit, text: str) -> None:
        spec = self._specs[name]
        number = None if spec.kind is Kind.TEXT else typed_number(text)
        value = spec.parse(text if number is None else level_text(number)) if text.strip() else None
        styled(line, "" if spec.allows(value) else "error")
        if spec.allows(value):
            self._set(name, value)
        self._draft.set_typing_error(
            line, "" if spec.allows(value) else f"{spec.label} must be {spec.wanted}."
        )

    @property
    def wrong_fields(self) -> list[QWidget]:
        return [field for field in self.fields.values() if field.property("look") == "error"]

    def forget_typing_errors(self) -> None:
        for field in self.wrong_fields:
            field.clearFocus()  # so that its text is put right
            self._draft.set_typing_error(styled(field, ""), "")

    def refresh(self) -> None:
        options = self._get()
        for name, field in self.fields.items():
            spec, value = self._specs[name], getattr(options, name)
            is_shown = options.applies(name, self._draft.has_classes)
            self._form.setRowVisible(field, is_shown)
            if isinstance(field, QCheckBox):
                field.setChecked(value)
            elif isinstance(field, QComboBox):
                set_choices(field, self._choices(spec), value)
            elif isinstance(field, QPushButton):
                field.setText(f"{spec.unset if value is None else 'Set by you'}…")
            elif isinstance(field, QLineEdit):
                is_wrong = field in self.wrong_fields
                if is_wrong and not is_shown:
                    self._draft.set_typing_error(styled(field, ""), "")
                if not (field.hasFocus() or is_wrong):
                    point = "." if spec.kind is Kind.TEXT else QLocale().decimalPoint()
                    field.setText("" if value is None else level_text(value).replace(".", point))

    def _choices(self, spec: Spec) -> dict[object, str]:
        choices: dict[object, str] = {None: spec.unset} if spec.unset else {}
        if spec.kind is Kind.COLUMN:
            return choices | {name: name for name in self._draft.sheet.profiles}
        return choices | dict(spec.choices.items())
