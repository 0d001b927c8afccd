from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from leafbook_app.results.rules_tab import RulesTab
from leafbook_app.results.summary_tab import SummaryTab
from leafbook_app.results.tree_tab import TreeTab
from leafbook_app.tree_view.layout import lay_out, unfolded_to_fit
from leafbook_engine import TreeOptions, fit

LEFT_BUTTON = Qt.MouseButton.LeftButton


@pytest.fixture
def viewer(analyst, loans):
    analyst.open(loans)
    return analyst.fit("Loan").open_tab(TreeTab).viewer


@pytest.mark.parametrize("seed", range(5))
def test_no_boxes_overlap_and_parents_sit_midway(seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"x": random.random(400), "y": random.lognormal(size=400)})
    tree = fit(frame, "y", TreeOptions(min_leaf=2, pruning="none")).tree
    layout = lay_out(tree, {0, *tree.splits[random.random(len(tree.splits)) < 0.9].tolist()})
    boxes = sorted(
        (y, x - layout.node_width(node) / 2, x + layout.node_width(node) / 2)
        for node, (x, y) in layout.places.items()
    )
    assert all(one[0] < other[0] or one[2] < other[1] for one, other in pairwise(boxes))
    assert min(box[1] for box in boxes) == pytest.approx(0)
    for node in layout.unfolded:
        left, right = (layout.places[tree.left[node] + side][0] for side in (0, 1))
        assert layout.places[node][0] == pytest.approx((left + right) / 2)
    fitted = lay_out(tree, unfolded_to_fit(tree, 900, 400))
    assert fitted.width <= 900
    assert 2 < fitted.levels < 5


def test_dragging_the_chart_prunes_live_and_use_commits_undoably(analyst, viewer):
    in_use = viewer.shown.step
    chart = viewer.pruning
    at_one_leaf = chart.plot.getViewBox().mapViewToScene(QPointF(chart.plot.viewRange()[0][0], 0))
    spot = chart.canvas.mapFromScene(QPointF(at_one_leaf.x(), 30))
    analyst.qtbot.mouseClick(chart.canvas.viewport(), LEFT_BUTTON, pos=spot)
    assert list(viewer.canvas.tree_layout.places) == [0]
    assert ["AUC", "0.500", "0.500"] in viewer.metrics.rows
    analyst.qtbot.keyClick(chart, Qt.Key.Key_Right)
    assert analyst.page.fitted.analysis.model.step == in_use != viewer.shown.step

    analyst.click(viewer.use)
    assert analyst.page.open_tab(SummaryTab).headline.text().startswith("This 2-leaf tree")
    analyst.workspace.commands["undo"].trigger()
    assert analyst.page.open_tab(TreeTab).viewer.shown.step == in_use


def test_a_node_is_clicked_walked_to_folded_and_shown_as_rows(analyst, viewer):
    canvas = viewer.canvas
    analyst.qtbot.mouseClick(canvas, LEFT_BUTTON, pos=canvas.box_on_screen(1).center().toPoint())
    analyst.qtbot.keyClick(canvas, Qt.Key.Key_Right)
    analyst.wait()
    assert viewer.panel.title.text() == "Node 3"
    assert viewer.panel.rule.text().startswith("IF Income ≥ 12")
    assert viewer.panel.rivals.rows[1][0].startswith("Region")
    analyst.qtbot.mouseDClick(canvas, LEFT_BUTTON, pos=canvas.box_on_screen(2).center().toPoint())
    assert 2 not in canvas.tree_layout.unfolded

    cut = canvas.tree.cut[0]
    analyst.click(viewer.panel.show_rows)
    frame = analyst.page.sheet.table.frame
    expected = np.flatnonzero((frame["Income"] >= cut) & frame["Loan"].notna())
    np.testing.assert_array_equal(analyst.page.view.grid.order, expected)


def test_find_unfolds_the_way_to_a_match(analyst, viewer):
    analyst.press("Full", viewer)
    viewer.levels.setValue(1)
    analyst.type(viewer.search, "age")
    analyst.qtbot.keyClick(viewer.search, Qt.Key.Key_Return)
    assert viewer.canvas.faces[viewer.canvas.selected].predictor == "Age"
    assert viewer.canvas.rect().contains(viewer.canvas.box_on_screen(viewer.canvas.selected).toRect())


def test_rules_sort_and_lead_to_their_leaf(analyst, viewer):
    rules = analyst.page.open_tab(RulesTab)
    analyst.wait()
    grid = rules.view.grid
    rules.view.sort([each.name for each in grid.columns].index("Probability of Yes"), falling=True)
    analyst.wait()
    rules.view.setCurrentIndex(grid.index(0, 0))
    assert grid.index(0, 2).data() == "Yes"
    analyst.click(rules.show_in_tree)
    assert viewer.panel.title.text() == f"Leaf {grid.index(0, 0).data()}"


def test_rules_are_short_on_screen_and_exact_when_copied(analyst, tmp_path):
    x = np.random.default_rng(1).random(200)
    pd.DataFrame({"x": x, "y": np.where(x > 0.5, "High", "Low")}).to_csv(tmp_path / "x.csv", index=False)
    analyst.open(tmp_path / "x.csv")
    page = analyst.fit("y")
    cut, viewer = float(page.fitted.analysis.model.tree.cut[0]), page.open_tab(TreeTab).viewer
    viewer.canvas.select(1)
    assert viewer.panel.rule.text() == f"IF x < {cut:.4g}"
    analyst.press("Copy rule")
    assert QApplication.clipboard().text().startswith(f"IF x < {cut!r}\n")
    view = page.open_tab(RulesTab).view
    analyst.wait()
    assert view.grid.index(0, 1).data().split() == ["x", "<", f"{cut:.4g}"]
    view.selectRow(0)
    view.copy()
    analyst.wait()
    assert f"x < {cut!r}\t" in QApplication.clipboard().text()


def test_pictures_and_numbers_leave_the_window(analyst, viewer, tmp_path):
    for picture in (viewer.canvas.picture(), viewer.pruning.picture()):
        for suffix in ("png", "svg", "pdf"):
            picture.saver(tmp_path / f"{picture.name}.{suffix}")()
        assert QImage(str(tmp_path / f"{picture.name}.png")).size() == picture.size * 2
        assert (tmp_path / f"{picture.name}.pdf").read_bytes().startswith(b"%PDF")
    assert ">Income<" in (tmp_path / "Tree.svg").read_text("utf-8")
    viewer.pruning.copy_numbers()
    lines = QApplication.clipboard().text().splitlines()
    assert lines[0].startswith("Leaves\t")
    assert len(lines) == len(viewer.shown.path.leaves) + 1
