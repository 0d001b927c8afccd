"""A report's "To repeat this run" reads the file as the run did."""

import json
import shlex

import pytest
from openpyxl import load_workbook

from leafbook_app.main import main


def with_subtotals(*groups):
    lines = ["Group,Size,Sales"]
    for group in groups:
        lines += [f"{group},{size},{size * size % 97}" for size in range(1, 31)] + [f"{group} Total,,5000"]
    return lines


AMBIGUOUS = ["Size;Sales", *(f"{size % 7};{size},{100 + size}" for size in range(1, 61))]


@pytest.mark.parametrize(
    ("lines", "flag"),
    [
        (with_subtotals("North", "South", "West"), "--keep-totals"),
        (with_subtotals(2021, 2022, 2023), "--keep-totals"),
        (AMBIGUOUS, "--decimal=."),
    ],
)
def test_an_overridden_guess_is_repeated(lines, flag, tmp_path, monkeypatch, capsys):
    def fit(*arguments):
        assert main([*arguments, "--json", "--report", "report.xlsx"]) == 0
        cells = (str(row[0]) for row in load_workbook("report.xlsx").worksheets[0].values)
        command = next(each for each in cells if each.startswith("leafbook fit"))
        return json.loads(capsys.readouterr().out)["metrics"], shlex.split(command)[1:]

    monkeypatch.chdir(tmp_path)
    (tmp_path / "sales.csv").write_text("\n".join(lines), "utf-8")
    guessed, told = (fit("fit", "sales.csv", "--target", "Sales", *flags) for flags in ([], [flag]))
    assert guessed[0] != told[0]
    for metrics, command in (guessed, told):
        assert fit(*command)[0] == metrics
