"""What the options of all families share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from leafbook_engine.core.options import Kind, Options, option

AUTOMATIC = "Automatic"
CHOSEN = "Automatic is the best on the validation rows, or under cross-validation if there are none."


@dataclass(frozen=True, kw_only=True)
class FamilyOptions(Options):
    def candidates(self) -> list[Self]:
        """The settings that held-out rows choose among, the simplest model first."""
        return [self]

    def _trying(self, name: str, values: Sequence[float]) -> list[Self]:
        if getattr(self, name) is not None:
            return [self]
        changes: list[dict[str, Any]] = [{name: value} for value in values]
        return [replace(self, **each) for each in changes]


def seed_option() -> Any:
    return option(12345, Kind.WHOLE, "Seed", "The same seed gives the same model.")


def steps_option(default: int) -> Any:
    text = "The search for the best fit stops after this many steps, and says so if it had not settled."
    return option(default, Kind.WHOLE, "Most steps", text, low=1, high=1_000_000)


def penalty_option() -> Any:
    text = f"A larger penalty gives a smoother model. {CHOSEN}"
    return option(None, Kind.DECIMAL, "Penalty", text, low=1e-9, high=1e6, unset=AUTOMATIC, basic=True)
