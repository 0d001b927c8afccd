"""The status bar's Average, Sum and Count."""

from collections.abc import Sequence

from leafbook_app.grid.model import GridColumn
from leafbook_engine.core.arrays import Ints
from leafbook_engine.core.number_style import figure
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.wording import rounded


def describe_cells(blocks: Sequence[tuple[Ints, Sequence[GridColumn]]], progress: Progress) -> str:
    """For a job's thread."""
    if sum(len(rows) * len(columns) for rows, columns in blocks) < 2:
        return ""
    filled = numbers = total = 0
    for rows, columns in blocks:
        for column in columns:
            progress.check()
            cells = column.series.iloc[rows]
            count = cells.count()
            filled += count
            if column.is_numeric:
                numbers, total = numbers + count, total + cells.sum()
    sums = f"Average {rounded(total / numbers, 6)}    Sum {rounded(total, 6)}    " if numbers else ""
    return f"{sums}Count {figure(filled)}"
