"""Options of the families that have coefficients."""

from dataclasses import dataclass
from typing import Self

from leafbook_engine.core.options import Kind, option, option_like
from leafbook_engine.families.options import (
    AUTOMATIC,
    FamilyOptions,
    penalty_option,
    seed_option,
    steps_option,
)

EXAMPLE = "b1 + b2 * EXP(-b3 * [Column name])"


@dataclass(frozen=True, kw_only=True)
class LinearOptions(FamilyOptions):
    confidence: float = option(
        95,
        Kind.DECIMAL,
        "Confidence level, %",
        "For the interval round each coefficient.",
        low=50,
        high=99.99,
        basic=True,
    )


@dataclass(frozen=True, kw_only=True)
class GlmOptions(FamilyOptions):
    distribution: str | None = option(
        None,
        Kind.CHOICE,
        "Distribution",
        "Automatic is logistic for categories, Poisson for counts that start at 0 or 1, gamma for other "
        "amounts above 0, and normal otherwise or where those do far worse.",
        choices={
            "logistic": "Logistic, for categories",
            "poisson": "Poisson, for counts",
            "gamma": "Gamma, for amounts above 0",
            "normal": "Normal",
        },
        unset=AUTOMATIC,
        basic=True,
    )
    confidence: float = option_like(LinearOptions, "confidence", basic=True)
    extra_spread: bool = option(
        False,
        Kind.SWITCH,
        "Allow for extra spread in counts",
        "Widens the standard errors where counts vary more than Poisson's distribution allows.",
    )
    max_steps: int = steps_option(100)

    def applies(self, name: str, has_classes: bool = True) -> bool:
        return name != "extra_spread" or (not has_classes and self.distribution in (None, "poisson"))


@dataclass(frozen=True, kw_only=True)
class MixedOptions(FamilyOptions):
    group: str | None = option(
        None,
        Kind.COLUMN,
        "Group column",
        "The predictor whose values, such as stores or patients, each get an intercept of their own. "
        "Automatic is the category with the most levels.",
        unset=AUTOMATIC,
        basic=True,
    )
    slope: str | None = option(
        None,
        Kind.COLUMN,
        "Slope by group",
        "A numeric predictor whose effect differs from group to group.",
        unset="None",
        basic=True,
    )
    confidence: float = option_like(LinearOptions, "confidence", basic=True)
    max_steps: int = steps_option(1000)


@dataclass(frozen=True, kw_only=True)
class GlmmOptions(MixedOptions):
    """Binomial for two classes, and Poisson for counts."""


@dataclass(frozen=True, kw_only=True)
class NonlinearOptions(FamilyOptions):
    formula: str | None = option(
        None,
        Kind.TEXT,
        "Formula",
        "Columns by name, in [brackets] if they have spaces; parameters b1, b2 and so on; + - * / ^ < >; "
        "and EXP, LN, LOG10, SQRT, ABS, POWER, MIN, MAX, SIN, COS, ATAN and TANH.",
        unset=EXAMPLE,
        basic=True,
    )
    start: str | None = option(
        None,
        Kind.TEXT,
        "Starting values",
        "Rough guesses, like b1=100, b2=0.5. For the rest, several sizes are tried.",
        unset=AUTOMATIC,
        basic=True,
    )
    confidence: float = option_like(LinearOptions, "confidence")
    max_steps: int = steps_option(1000)
    seed: int = seed_option()


@dataclass(frozen=True, kw_only=True)
class RegularizedOptions(FamilyOptions):
    kind: str = option(
        "lasso",
        Kind.CHOICE,
        "Kind",
        "Ridge shrinks every coefficient. Lasso sets some to 0, and so picks predictors. "
        "Elastic net does some of each.",
        choices={"ridge": "Ridge", "lasso": "Lasso", "elastic_net": "Elastic net"},
        basic=True,
    )
    penalty: float | None = penalty_option()
    lasso_share: float = option(
        0.5, Kind.DECIMAL, "Lasso share", "0 is ridge and 1 is lasso.", high=1, basic=True
    )
    max_steps: int = steps_option(2000)
    seed: int = seed_option()

    def applies(self, name: str, has_classes: bool = True) -> bool:
        return name != "lasso_share" or self.kind == "elastic_net"

    def candidates(self) -> list[Self]:
        ridge_only = (100, 10, 3, 1) if self.kind == "ridge" else ()
        return self._trying("penalty", (*ridge_only, 0.3, 0.1, 0.03, 0.01, 0.003, 0.001, 3e-4, 1e-4, 1e-5))
