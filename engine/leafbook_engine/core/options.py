"""Option fields. The wizard's form, `--set`, validation and the report's Inputs all read them."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from enum import Enum
from numbers import Integral, Real
from typing import Any, Self

from leafbook_engine.core.errors import InputError
from leafbook_engine.core.number_style import figure
from leafbook_engine.core.wording import level_text, listed

DIRECTIONS = ("increasing", "decreasing")


class Kind(Enum):
    """What a field holds, in the words of an error message."""

    SWITCH = "true or false"
    WHOLE = "a whole number"
    DECIMAL = "a number"
    CHOICE = "one of"
    COLUMN = "a column's name"
    TEXT = "text"
    CLASS_SHARES = '"equal", or a share above 0 for each class, like {"Yes": 0.3, "No": 0.7}'
    CLASS_COSTS = 'costs of 0 or more by actual and then predicted class, like {"Yes": {"No": 5}}'
    DIRECTIONS = '"increasing" or "decreasing" for each of some predictors, like {"Age": "increasing"}'


@dataclass(frozen=True)
class Spec:
    kind: Kind
    label: str
    help: str
    low: float = 0
    high: float = 2**31 - 1
    choices: Mapping[str, str] = field(default_factory=dict)  # value -> label
    unset: str | None = None  # what None means, where it is allowed
    basic: bool = False  # in view, not under More
    classes_only: bool = False

    def allows(self, value: object) -> bool:
        if value is None:
            return self.unset is not None
        match self.kind:
            case Kind.SWITCH:
                return isinstance(value, bool)
            case Kind.WHOLE:
                return isinstance(value, Integral) and self._in_range(value)
            case Kind.DECIMAL:
                return self._in_range(value)
            case Kind.CHOICE:
                return isinstance(value, str) and value in self.choices
            case Kind.COLUMN | Kind.TEXT:
                return isinstance(value, str)
            case Kind.CLASS_SHARES:
                if isinstance(value, Mapping):
                    return self._by_class(value) and all(value.values())
                return isinstance(value, str) and value == "equal"
            case Kind.CLASS_COSTS:
                return isinstance(value, Mapping) and all(map(self._by_class, value.values()))
            case Kind.DIRECTIONS:
                return isinstance(value, Mapping) and all(each in DIRECTIONS for each in value.values())

    def _in_range(self, value: object) -> bool:
        return (
            isinstance(value, Real) and not isinstance(value, bool) and self.low <= float(value) <= self.high
        )

    def _by_class(self, value: object) -> bool:
        return isinstance(value, Mapping) and all(map(self._in_range, value.values()))

    @property
    def wanted(self) -> str:
        """What it allows, in words."""
        if self.kind is Kind.CHOICE:
            return f"{self.kind.value} {listed(list(self.choices))}"
        if self.kind in (Kind.WHOLE, Kind.DECIMAL):
            return f"{self.kind.value} from {figure(self.low)} to {figure(self.high)}"
        return str(self.kind.value)

    def parse(self, text: str) -> object:
        """Read a value as typed on the command line. Text that is not JSON stands for itself."""
        word = text.strip().lower()
        if self.kind in (Kind.COLUMN, Kind.TEXT):
            return text
        if word in self.choices:
            return word
        if word in ("none", "auto", "equal", "true", "false"):
            return {"equal": "equal", "true": True, "false": False}.get(word)
        try:
            return float(text) if self.kind is Kind.DECIMAL else json.loads(text)
        except ValueError:
            return text

    def describe(self, value: object) -> object:
        """The value as a report shows it; numbers stay numbers."""
        if value is None:
            return self.unset
        if isinstance(value, bool):
            return "Yes" if value else "No"
        if isinstance(value, Mapping):
            return _mapping_text(value)
        return self.choices.get(value, value) if isinstance(value, str) else value


def _mapping_text(mapping: Mapping[object, object]) -> str:
    return "; ".join(
        f"{level_text(key)} predicted as {_mapping_text(value)}"
        if isinstance(value, Mapping)
        else f"{level_text(key)}: {level_text(value)}"
        for key, value in mapping.items()
    )


def assigned_name(assignment: str) -> str:
    return assignment.partition("=")[0].strip().lower().replace("-", "_")


def option(default: object, kind: Kind, label: str, help: str, **details: Any) -> Any:
    return field(default=default, metadata={"spec": Spec(kind, label, help, **details)})


def option_like(options: type[Options], name: str, **changes: Any) -> Any:
    """Another method's option, with `changes` to its `default` or its Spec. It is basic only if they say."""
    default = changes.pop("default", getattr(options, name))
    changes.setdefault("basic", False)
    return field(default=default, metadata={"spec": replace(options.specs()[name], **changes)})


@dataclass(frozen=True, kw_only=True)
class Options:
    """Base of every set of options. An instance is always valid."""

    def __post_init__(self) -> None:
        for name, spec in self.specs().items():
            if not spec.allows(value := getattr(self, name)):
                raise InputError(f"{spec.label} ({name}) must be {spec.wanted}, not {value!r}.")

    @classmethod
    def specs(cls) -> dict[str, Spec]:
        return {each.name: each.metadata["spec"] for each in fields(cls)}

    def assigned(self, assignments: Iterable[str]) -> Self:
        """With each "name=value" applied."""
        specs = self.specs()
        changes = {}
        for assignment in assignments:
            name, (_, equals, text) = assigned_name(assignment), assignment.partition("=")
            if not equals or name not in specs:
                raise InputError(f"'{assignment}' must be OPTION=VALUE, with one of {listed(list(specs))}.")
            changes[name] = specs[name].parse(text)
        return replace(self, **changes)

    def with_automatic(self, values: Mapping[str, Any]) -> Self:
        """With those values for the options that are unset."""
        return replace(self, **{name: value for name, value in values.items() if getattr(self, name) is None})

    def without_class_choices(self) -> Self:
        """For another target, to which choices that name classes cannot apply."""
        by_class = (Kind.CLASS_SHARES, Kind.CLASS_COSTS)
        return replace(self, **{name: None for name, spec in self.specs().items() if spec.kind in by_class})

    def applies(self, name: str, has_classes: bool = True) -> bool:
        """Whether that option bears on the result, given the kind of target and the other options."""
        return has_classes or not self.specs()[name].classes_only

    def described(self, has_classes: bool = True) -> list[tuple[str, object]]:
        """Label and value of each option that applies."""
        return [
            (spec.label, spec.describe(getattr(self, name)))
            for name, spec in self.specs().items()
            if self.applies(name, has_classes)
        ]
