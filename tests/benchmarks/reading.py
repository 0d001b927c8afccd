"""Opening a workbook into a typed table."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from openpyxl import Workbook

from leafbook_engine import read_table
from tests.benchmarks.shapes import Shape
from tests.benchmarks.timing import OURS, Contender, SpeedTable


def run(plan):
    table = SpeedTable("Reading an xlsx file", plan)
    rows = plan.scaled(100_000)
    for shape in (Shape("numbers", rows), Shape("categorical", rows, levels=200)):
        if plan.includes(shape.name, slow=bool(shape.levels)):
            with TemporaryDirectory() as folder:
                path = Path(folder) / "table.xlsx"
                write_workbook(shape.make().training.iloc[:, : shape.columns], path)
                ours, peer = _readers(path)
                table.add(shape.title, ours, [peer], target=1)


def _readers(path):
    return (
        Contender(OURS, lambda: read_table(path).frame),
        Contender("pandas with calamine", lambda: pd.read_excel(path, engine="calamine")),
    )


def write_workbook(frame, path):
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.append(list(frame.columns))
    for row in frame.itertuples(index=False):
        sheet.append(row)
    book.save(path)
