"""Whole reports, from the command line and from the window."""

import shlex
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pandas as pd
import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QLabel

from leafbook_app.cli.arguments import command_parser
from leafbook_app.cli.commands import run
from leafbook_app.results.tree_tab import TreeTab
from leafbook_app.shell.export_dialog import ExportDialog
from leafbook_app.tree_view.picture import illustrate
from leafbook_app.widgets.theme import apply_theme
from leafbook_engine import TreeOptions, read_table
from leafbook_engine.analysis.nodes import NodeFacts
from leafbook_engine.analysis.results import analyse
from leafbook_engine.analysis.settings import Settings

LONG = "Long " + "n" * 195
LEVELS = ["=1+1", "@x", "<=50K", 'O\'Brien "A"', "a*", "bell\x07", "<b>&amp;", LONG]
HEADERS = ["=1+1", "#N/A", "ID", "id", "tab\x1bby", LONG]
TARGET = "<i>@y\x07"


@pytest.fixture
def awkward(tmp_path):
    random = np.random.default_rng(1)
    codes = random.integers(0, len(LEVELS), (len(HEADERS), 300))
    frame = pd.DataFrame(np.array(LEVELS, object)[codes].T, columns=HEADERS)
    frame["-x"] = random.integers(-50, 0, 300)
    is_high = (codes[4] == 5) | (codes[0] < 2) | (codes[5] == 7)
    frame[TARGET] = np.where(is_high, "=high\x07", "<=50K")
    frame.to_csv(tmp_path / "awkward.csv", index=False)
    return tmp_path / "awkward.csv"


def report_of(path, *arguments):
    assert run(command_parser().parse_args([*map(str, arguments), "--report", str(path)])) == 0
    return openpyxl.load_workbook(path)


def cells(sheet):
    return [[cell for cell in row if cell is not None] for row in sheet.values]


def links(sheet):
    return [cell.hyperlink.location[1:-4] for row in sheet.rows for cell in row if cell.hyperlink]


def export(analyst):
    analyst.press("Export to Excel")
    analyst.click(analyst.dialog(ExportDialog).export)
    analyst.message()


def pdf_text(path):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not installed")
    return subprocess.run(["pdftotext", "-raw", path, "-"], capture_output=True, check=True).stdout.decode()


@pytest.mark.parametrize(
    "flags",
    [
        "--target Loan --positive-class No --stratify --seed 7 --set min_leaf=9 --ignore Spend --keep ID"
        """ --set 'costs={"Yes": {"No": 4}}'""",
        "--target Spend --method forest --set trees=5 --set seed=3 --partition 50/30/20 --order-by ID"
        " --predictor Income --categorical Income",
    ],
)
def test_the_command_in_a_report_makes_the_same_report(loans, tmp_path, monkeypatch, flags):
    monkeypatch.chdir(tmp_path)
    first = report_of("first.xlsx", "fit", loans, *shlex.split(flags))
    (command,) = (row[0] for row in first.worksheets[0].values if str(row[0]).startswith("leafbook fit"))
    again = report_of("again.xlsx", *shlex.split(command)[1:])
    assert again.sheetnames == first.sheetnames
    for name in first.sheetnames[1:]:
        assert cells(again[name]) == cells(first[name])


def test_a_comparison_holds_every_models_own_sheets(loans, tmp_path):
    flags = ["fit", loans, "--target", "Loan", "--method", "forest", "--set", "trees=5"]
    alone = report_of(tmp_path / "alone.xlsx", *flags)
    book = report_of(tmp_path / "both.xlsx", *flags, "--method", "tree")
    assert links(book["Compare"]) == book.sheetnames[1:]
    assert (
        links(book["Tree 1_Output"]) == [name for name in book.sheetnames if name.startswith("Tree 1_")][1:]
    )
    assert {"Tree 1_Rules", "Random forest 1_ErrorByTrees", "Data_Partition"} <= set(book.sheetnames)
    assert cells(book["Random forest 1_ValidationScore"]) == cells(alone["CT_ValidationScore"])


def test_awkward_names_stay_text_everywhere_and_the_window_agrees_with_the_command(
    analyst, awkward, tmp_path
):
    analyst.open(awkward)
    viewer = analyst.fit("<i>@y\\x07").open_tab(TreeTab).viewer
    analyst.wait()
    viewer.canvas.select(int(viewer.canvas.tree.leaves[0]))
    assert "THEN <i>@y\\x07 is" in viewer.panel.verdict.text()
    assert not [
        each.text() for each in analyst.shown(QLabel) if "\x07" in each.text() or "\x1b" in each.text()
    ]

    viewer.canvas.picture().saver(tmp_path / "tree.svg")()
    drawn = {each.strip() for each in ElementTree.parse(tmp_path / "tree.svg").getroot().itertext()}
    assert {"=1+1", "tab\\x1bby", "=high\\x07", "<=50K"} <= drawn

    export(analyst)
    book = openpyxl.load_workbook(tmp_path / "awkward - Tree 1.xlsx")
    assert {cell.data_type for sheet in book for row in sheet.rows for cell in row} <= {"s", "n", "inlineStr"}
    header, *rows = cells(book["Data_Partition"])
    assert header[2:] == ["=1+1", "#N/A", "ID", "id", "tab\\x1bby", LONG, "-x", "<i>@y\\x07"]
    assert {row[2] for row in rows} == {each.replace("\x07", "\\x07") for each in LEVELS}
    assert all(row[-2] < 0 for row in rows)

    commanded = report_of(tmp_path / "commanded.xlsx", "fit", awkward, "--target", TARGET)
    assert commanded.sheetnames == book.sheetnames
    for sheet in commanded:
        assert len(sheet._charts) == len(book[sheet.title]._charts)
        if sheet.title == "CT_Output":  # where the picture has a heading and a caption
            assert all(row in cells(book[sheet.title]) for row in cells(sheet))
        else:
            assert cells(sheet) == cells(book[sheet.title])

    analyst.press("PDF summary")
    assert "awkward - Tree 1.pdf" in analyst.message()
    text = pdf_text(tmp_path / "awkward - Tree 1.pdf")
    for each in (
        "Predicting <i>@y\\x07",
        "=1+1",
        "tab\\x1bby",
        "<=50K",
        "The tree",
        "Error by tree size",
        "Gains",
    ):
        assert each in text


def test_a_comparison_exports_the_ticked_models_and_a_summary(analyst, loans, tmp_path):
    analyst.open(loans)
    analyst.fit("Spend")
    analyst.fit("Spend")
    analyst.press("Compare", analyst.workspace.toolbar)
    analyst.press("Export to Excel")
    dialog = analyst.dialog(ExportDialog)
    dialog.models.boxes["Tree 1"].setChecked(False)
    dialog.sheets.boxes["TrainingScore"].setChecked(False)
    analyst.click(dialog.export)
    analyst.message()
    names = openpyxl.load_workbook(tmp_path / "loans - Comparison.xlsx").sheetnames
    assert {"Compare", "Tree 2_Output", "Tree 2_ValidationScore"} <= set(names)
    assert not [name for name in names if name.startswith("Tree 1") or name.endswith("TrainingScore")]

    (tmp_path / "loans - Comparison.pdf").write_bytes(b"precious")
    analyst.press("PDF summary")
    analyst.message()
    assert (tmp_path / "loans - Comparison.pdf").read_bytes() == b"precious"
    assert "2 models compared" in pdf_text(tmp_path / "loans - Comparison (2).pdf")


def test_a_reports_picture_is_light_in_the_dark_theme_and_twice_as_sharp(themed_app, loans):
    analysis = analyse(read_table(loans), Settings(target="Loan"), TreeOptions())
    facts, model = NodeFacts.of(analysis, analysis.model.full), analysis.model
    apply_theme(themed_app, "dark")
    try:
        picture = illustrate(facts, model.tree, 900, 500)
    finally:
        apply_theme(themed_app, "light")
    image = QImage.fromData(picture.png)
    assert image.pixelColor(1, 1).name() == "#ffffff"
    assert image.width() == 2 * picture.width


def test_cancelling_an_export_leaves_no_file(analyst, loans, tmp_path):
    analyst.open(loans)
    analyst.fit("Loan")
    before = set(tmp_path.glob("*.*"))
    analyst.press("Export to Excel")
    analyst.click(analyst.dialog(ExportDialog).export, wait=False)
    jobs = analyst.window.services.jobs
    analyst.qtbot.waitUntil(lambda: any(job.stage == "Writing" for job in jobs.running), timeout=60_000)
    jobs.shut_down()
    assert set(tmp_path.glob("*.*")) == before
