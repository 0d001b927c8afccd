"""Which rows train, which validate and which test."""

import math
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from leafbook_engine.core.arrays import Flags, Floats, Ints
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.number_style import cached_by_style, figure
from leafbook_engine.core.options import Kind, Options, option
from leafbook_engine.core.wording import counted, in_full, level_text, listed
from leafbook_engine.data.encoding import as_numbers, column_of, type_of
from leafbook_engine.data.schema import ColumnType
from leafbook_engine.data.target import Target

_QUANTILE_STRATA = 10


class Part(IntEnum):
    TRAINING = 0
    VALIDATION = 1
    TEST = 2
    NO_TARGET = 3
    UNUSED = 4  # thinned out by oversampling
    EXCLUDED = 5  # by the analyst

    @property
    def title(self) -> str:
        return self.name.replace("_", " ").capitalize()


SCORED_PARTS = (Part.TRAINING, Part.VALIDATION, Part.TEST)
_PART_WORDS = {
    **dict.fromkeys(("t", "train", "training"), Part.TRAINING),
    **dict.fromkeys(("v", "val", "valid", "validate", "validation"), Part.VALIDATION),
    **dict.fromkeys(("s", "test", "testing", "holdout"), Part.TEST),
}


@dataclass(frozen=True, kw_only=True)
class PartitionOptions(Options):
    method: str = option(
        "random",
        Kind.CHOICE,
        "Partition method",
        "How rows are dealt to training, validation and test.",
        choices={
            "random": "Random",
            "stratified": "Random, same target mix in each part",
            "ordered": "In order of a column, oldest rows train",
            "column": "From a column of t, v and s",
            "oversampled": "Oversample the class of interest",
        },
    )
    training: float = option(60, Kind.DECIMAL, "Training %", "The rows that the model learns from.", high=100)
    validation: float = option(
        40, Kind.DECIMAL, "Validation %", "The rows that choose the model's size. The rest test it.", high=100
    )
    seed: int = option(12345, Kind.WHOLE, "Partition seed", "The same seed always picks the same rows.")
    column: str | None = option(
        None, Kind.COLUMN, "Partition column", "The column that orders or assigns the rows.", unset="None"
    )
    rare_share: float = option(
        50,
        Kind.DECIMAL,
        "Class of interest in training, %",
        "Other rows are left out of training until the class of interest has this share. "
        "Probabilities are corrected back to the natural rate.",
        low=1,
        high=99,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.training <= 0 or self.test < 0:
            raise InputError("Training needs a share above 0, and the shares must add up to 100.")

    @property
    def test(self) -> float:
        return round(100 - self.training - self.validation, 9)

    @property
    def uses_column(self) -> bool:
        return self.method in ("ordered", "column")

    def applies(self, name: str, has_classes: bool = True) -> bool:
        return {
            "training": self.method != "column",
            "validation": self.method != "column",
            "seed": not self.uses_column,
            "column": self.uses_column,
            "rare_share": self.method == "oversampled",
        }.get(name, True)


@dataclass(frozen=True, eq=False)
class Partition:
    parts: NDArray[np.int8]  # a Part for each row of the table
    natural_shares: Floats | None = None  # each class's share of training before oversampling

    def rows(self, part: Part) -> Ints:
        return np.flatnonzero(self.parts == part)

    def count(self, part: Part) -> int:
        return int(np.count_nonzero(self.parts == part))

    @cached_by_style
    def description(self) -> str:
        counts = [f"{figure(count)} {part.title.lower()}" for part in Part if (count := self.count(part))]
        return f"{counted(len(self.parts), 'row')}: {listed(counts)}"


def random_keys(count: int, seed: int) -> Ints:
    """XLMiner's keys: the outputs of Microsoft C's rand(), from the closed form of its recurrence."""
    powers = np.cumprod(np.full(count, 214013, np.uint32), dtype=np.uint32)
    sums_of_powers = np.cumsum(powers, dtype=np.uint32) - powers + np.uint32(1)
    states = powers * np.uint32(seed) + np.uint32(2531011) * sums_of_powers
    return ((states >> 16) & 32767).astype(np.int64)


def make_partition(
    frame: pd.DataFrame, target: Target, options: PartitionOptions, excluded: Ints | None = None
) -> Partition:
    outcomes = target.outcomes(frame)
    has_target = ~np.isnan(outcomes)
    parts = np.full(len(frame), Part.NO_TARGET, np.int8)
    if excluded is not None:
        has_target[excluded], parts[excluded] = False, Part.EXCLUDED
    if options.method == "column":
        parts[has_target] = _read_parts(_partition_column(frame, options)[has_target])
        return _checked(Partition(parts))

    order = _dealing_order(frame, target, outcomes, has_target, options)
    training = _share_of(len(order), options.training)
    validation = _share_of(len(order), options.validation) if options.test else len(order)
    parts[order] = Part.TEST
    parts[order[: training + validation]] = Part.VALIDATION
    parts[order[:training]] = Part.TRAINING
    if options.method != "oversampled":
        return _checked(Partition(parts))

    classes = outcomes[order[:training]].astype(np.int64)
    parts[order[:training][_surplus(classes, target, options.rare_share / 100)]] = Part.UNUSED
    return _checked(Partition(parts, np.bincount(classes, minlength=len(target.classes)) / training))


def _checked(partition: Partition) -> Partition:
    if not partition.count(Part.TRAINING):
        raise InputError("The partition leaves no rows for training; give training a larger share.")
    return partition


def _share_of(count: int, percentage: float) -> int:
    """Rounded half up, in exact arithmetic."""
    return math.floor(count * Fraction(in_full(percentage)) / 100 + Fraction(1, 2))


def _partition_column(frame: pd.DataFrame, options: PartitionOptions) -> pd.Series:
    if options.column is None:
        raise InputError("Choose the column that the partition should follow.")
    return column_of(frame, options.column)


def _read_parts(values: pd.Series) -> Ints:
    codes, words = pd.factorize(values)
    if (codes < 0).any():
        raise InputError(f"'{values.name}' is blank in some rows; each needs t, v or s.")
    parts = []
    for word in map(level_text, words.tolist()):
        if (part := _PART_WORDS.get(word.strip().lower())) is None:
            raise InputError(
                f"'{values.name}' holds '{word}'; use t, v and s, or training, validation and test."
            )
        parts.append(part)
    return np.array(parts)[codes]


def _dealing_order(
    frame: pd.DataFrame, target: Target, outcomes: Floats, has_target: Flags, options: PartitionOptions
) -> Ints:
    """The rows with a target, those that train first."""
    rows = np.flatnonzero(has_target)
    if options.method == "ordered":
        return rows[np.argsort(_ordering_values(_partition_column(frame, options))[rows], kind="stable")]
    # Keys are drawn for every row, so that clearing one target cell does not reshuffle the others.
    keys = random_keys(len(frame), options.seed)[rows].astype(np.int16)
    rows = rows[np.argsort(keys, kind="stable")]
    if options.method == "random":
        return rows
    return rows[stratified_order(outcomes[rows], bool(target.classes))]


def _ordering_values(values: pd.Series) -> Floats:
    if (column_type := type_of(values)) is ColumnType.CATEGORY:
        raise InputError(f"'{values.name}' cannot order the rows; choose a column of dates or numbers.")
    # A row of unknown date must not pass for one of the newest.
    return np.nan_to_num(as_numbers(values, column_type), nan=-np.inf)


def stratified_order(outcomes: Floats, are_classes: bool) -> Ints:
    """Reorder shuffled rows so that every stretch of them holds each class or decile in proportion."""
    strata = outcomes
    if not are_classes:
        edges = np.quantile(outcomes, np.arange(1, _QUANTILE_STRATA) / _QUANTILE_STRATA)
        strata = np.searchsorted(edges, outcomes).astype(np.float64)
    groups = pd.Series(strata).groupby(strata)
    return np.argsort((groups.cumcount() / groups.transform("size")).to_numpy(), kind="stable")


def _surplus(classes: Ints, target: Target, wanted_share: float) -> Ints:
    """Positions of the other classes' rows beyond those that give the class of interest its share."""
    if not target.classes:
        raise InputError("Oversampling needs a target with categories; choose another partition method.")
    others = np.flatnonzero(classes != target.positive)
    rare = len(classes) - len(others)
    kept = max(round(rare * (1 - wanted_share) / wanted_share), len(target.classes) - 1)
    if kept > len(others):
        raise InputError(
            f"{target.class_names[target.positive]} is already more than {wanted_share:.0%} of the rows, "
            "so there is nothing to oversample."
        )
    return others[kept:]
