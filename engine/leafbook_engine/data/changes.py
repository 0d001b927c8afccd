"""What the analyst has changed in a table, as plain data. `data/editing` applies it.

Rows go by their numbers on the sheet and columns by name, so changes outlive a new range or date order.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from leafbook_engine.core.arrays import Ints
from leafbook_engine.data.schema import ColumnType, LevelRules


@dataclass(frozen=True, eq=False)
class Edit:
    row_numbers: Ints
    texts: tuple[str, ...]  # as typed: one for each row, or one for all. An empty one clears the cell.


@dataclass(frozen=True)
class ColumnChanges:
    type: ColumnType | None = None  # None leaves it as it was read
    rules: LevelRules = field(default_factory=LevelRules)
    edits: tuple[Edit, ...] = ()  # oldest first


@dataclass(frozen=True, eq=False)
class Changes:
    columns: Mapping[str, ColumnChanges] = field(default_factory=dict)
    excluded: Ints = field(default_factory=lambda: np.empty(0, np.int64))  # row numbers, ascending

    def of(self, name: str) -> ColumnChanges:
        return self.columns.get(name, ColumnChanges())

    def columns_unlike(self, other: Changes) -> list[str]:
        return [name for name in {**self.columns, **other.columns} if self.of(name) != other.of(name)]

    def with_type(self, names: Iterable[str], column_type: ColumnType) -> Self:
        return self._with({name: replace(self.of(name), type=column_type) for name in names})

    def with_rules(self, names: Iterable[str], **rules: Any) -> Self:
        """`rules` are fields of LevelRules."""
        old = {name: self.of(name) for name in names}
        return self._with({name: replace(c, rules=replace(c.rules, **rules)) for name, c in old.items()})

    def with_edits(self, edits: Mapping[str, Edit]) -> Self:
        return self._with(
            {name: replace(self.of(name), edits=(*self.of(name).edits, new)) for name, new in edits.items()}
        )

    def excluding(self, row_numbers: Ints, is_excluded: bool = True) -> Self:
        flags = np.zeros(1 + max(row_numbers.max(initial=0), self.excluded.max(initial=0)), bool)
        flags[self.excluded] = True
        flags[row_numbers] = is_excluded
        return replace(self, excluded=np.flatnonzero(flags))

    def _with(self, columns: Mapping[str, ColumnChanges]) -> Self:
        return replace(self, columns={**self.columns, **columns})
