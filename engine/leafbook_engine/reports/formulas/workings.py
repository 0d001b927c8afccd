"""The hidden columns that work out a row's prediction, and the tables that they look things up in."""

from collections.abc import Sequence

from openpyxl.utils import get_column_letter

from leafbook_engine.core.wording import in_full

ROW = "{row}"  # in a formula, the number of its own row
TABLES = "{tables}"  # the name of the sheet of tables, which the writer chooses
# Excel allows 8,192 characters, but also only 16,384 bytes once compiled, and an IF takes up to three each.
LONGEST_FORMULA = 4_000
DEEPEST_NESTING = 56  # of Excel's 64, which leaves room for a split's own test


def cell(column: int) -> str:
    """In the formula's own row. Columns count from 1."""
    return f"{get_column_letter(column)}{ROW}"


def number(value: float) -> str:
    return in_full(value).upper()


class Workings:
    """Formulas never hold the user's text, only references to it, so nothing in them needs escaping."""

    def __init__(self, first_column: int, inputs: str) -> None:
        self._first_column = first_column
        self.columns: list[tuple[str, str]] = [("Row in use", f"COUNTA({inputs})>0")]
        self.tables: list[tuple[str, list[object]]] = []
        self._made: list[Table] = []
        self.signs = self.add_table("Signs of a number", list("0123456789.,+-%E")).name

    def if_in_use(self, formula: str) -> str:
        return f'IF({cell(self._first_column)},{formula},"")'

    def add(self, title: str, formula: str) -> str:
        """A new column. Returns the reference to it."""
        self.columns.append((title, self.if_in_use(formula)))
        return cell(self._first_column + len(self.columns) - 1)

    def joined(self, title: str, operator: str, terms: Sequence[str]) -> str:
        """A formula that joins any number of terms, by way of subtotals if one cell cannot hold them."""
        formula, *rest = terms
        for term in rest:
            if len(formula) + len(term) > LONGEST_FORMULA:
                formula = self.add(f"{title}, so far", formula)
            formula += operator + term
        return formula

    def add_table(self, title: str, values: Sequence[object]) -> Table:
        self.tables.append((title, list(values)))
        self._made.append(Table(len(self.tables), self.tables[-1][1]))
        return self._made[-1]

    @property
    def names(self) -> dict[str, str]:
        return {table.name: table.cells() for table in self._made}


class Table:
    """A column of constants, under a heading.

    Formulas reach it by a defined name, because Excel itself never shares a formula that names another sheet.
    """

    def __init__(self, column: int, values: list[object]) -> None:
        self._column, self._values = column, values
        self.name = f"{TABLES}_{column}"

    def extend(self, values: Sequence[object]) -> int:
        """Returns how many values come before these."""
        self._values += values
        return len(self._values) - len(values)

    def cells(self, count: int | None = None) -> str:
        """The range of all its values, or of the first `count`."""
        letter, last = get_column_letter(self._column), max(1, count or len(self._values)) + 1
        return f"{TABLES}!${letter}$2:${letter}${last}"
