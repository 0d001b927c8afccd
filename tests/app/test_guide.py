"""The user guide, the menus that lead to it, and the tutorial as it is written."""

import re
from pathlib import Path
from urllib.parse import unquote

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QDialog, QMenu, QToolButton, QWidget, QWidgetAction, QWizardPage

from leafbook_app.help import book
from leafbook_app.help.about import AboutDialog
from leafbook_app.help.topics import TOPICS, topic_for
from leafbook_app.results.summary_tab import SummaryTab
from leafbook_app.results.tab import ResultTab
from leafbook_app.shell import workspace  # noqa: F401  (it imports every screen)
from leafbook_app.widgets.actions import mnemonic
from leafbook_resources import GUIDE

ROOT = Path(__file__).parents[2]
PAGES = [*GUIDE.glob("*.md"), *(ROOT / "docs").glob("*.md"), ROOT / "README.md"]


def descendants(kind):
    return {each for child in kind.__subclasses__() for each in (child, *descendants(child))}


def resolves(link, page):
    name, _, section = unquote(link).partition("#")
    target = page.parent / name if name else page
    if not target.exists():
        return False
    return not section or section in map(book.anchor, re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8")))


def test_every_dialog_and_tab_has_a_page():
    screens = {each for kind in (QDialog, QWizardPage, ResultTab) for each in descendants(kind)}
    ours = {
        each.__name__
        for each in screens
        if each.__module__.startswith("leafbook") and not each.__subclasses__()
    }
    assert {"TreeTab", "ScoreDialog", "DataPage"} <= ours
    assert ours - TOPICS.keys() == set()
    assert TOPICS.keys() - {each.__name__ for each in descendants(QWidget)} == set()
    assert [each for each in TOPICS.values() if not resolves(each, GUIDE / book.CONTENTS)] == []


def test_every_link_resolves_and_the_guide_stands_alone():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\(([^)]+)\)", page.read_text("utf-8"))]
    assert [each for each in links if "://" not in each[1] and not resolves(each[1], each[0])] == []
    assert all("/" not in link.removeprefix("../samples/") for page, link in links if page.parent == GUIDE)
    listed = [page for pages in book.contents().values() for page in pages]
    assert sorted([*listed, book.CONTENTS]) == sorted(each.name for each in GUIDE.iterdir())


def test_search_links_and_history(analyst):
    analyst.window.guide.open("window.md")
    viewer = analyst.window.guide.viewer
    analyst.qtbot.keyClicks(viewer.search, "confusion matr\r")
    assert viewer.topic == "performance.md#the-confusion-matrix"
    assert viewer.view.extraSelections()
    scrolled = viewer.view.verticalScrollBar().value()
    assert scrolled > 0
    viewer.view.anchorClicked.emit(QUrl("keys.md"))
    analyst.click(viewer.back, wait=False)
    assert (viewer.view.page, viewer.view.verticalScrollBar().value()) == ("performance.md", scrolled)
    analyst.click(viewer.forward, wait=False)
    assert viewer.view.toPlainText().strip().startswith("Keys")
    assert not viewer.forward.isEnabled()


def test_the_tutorial_holds_and_f1_follows_it(analyst):
    window, text = analyst.window, book.markdown("tutorial.md")
    analyst.click(window.welcome.tutorial)
    viewer = window.guide.viewer
    viewer.view.anchorClicked.emit(QUrl(re.search(r"\((\.\./samples/.*?)\)", text)[1]))
    analyst.wait()
    assert topic_for(window) == "grid.md"

    wizard = analyst.start_wizard("Churned")
    analyst.next(wizard)
    wizard.activateWindow()
    analyst.qtbot.waitUntil(lambda: QApplication.activeWindow() is wizard)
    analyst.qtbot.keyClick(wizard, Qt.Key.Key_F1)
    assert viewer.topic == "wizard.md#partition"
    analyst.finish(wizard)
    assert topic_for(window) == "tree.md"
    analyst.page.open_tab(SummaryTab)
    analyst.wait()
    window.commands["help"].trigger()
    assert viewer.topic == "results.md#summary"
    assert re.findall(r"\d+\.\d%", text) == re.findall(
        r"\d+\.\d%", analyst.dialog(SummaryTab).headline.text()
    )
    model = analyst.project.models[0].analysis
    missed, found = model.confusion(model.main_part)[1]
    assert f"finds {found:.0f} of the {missed + found:.0f} customers" in text


def test_every_command_is_explained_and_has_its_own_letter(analyst, loans):
    analyst.open(loans)
    bar, keys = analyst.window.menuBar(), book.markdown("keys.md")
    menus = [bar, *bar.findChildren(QMenu)]
    assert len(menus) > 8
    for menu in menus:
        actions = [
            each for each in menu.actions() if not (each.isSeparator() or isinstance(each, QWidgetAction))
        ]
        letters = [mnemonic(each.text()) for each in actions]
        assert [
            each.text()
            for each, letter in zip(actions, letters, strict=True)
            if not letter or letters.count(letter) > 1
        ] == []
        if menu is not bar:
            assert [each.text() for each in actions if each.toolTip() == each.iconText()] == []
        shortcuts = [
            key.toString(QKeySequence.SequenceFormat.PortableText)
            for each in actions
            for key in each.shortcuts()
        ]
        assert [each for each in shortcuts if each not in keys] == []
    buttons = analyst.shown(QToolButton, analyst.workspace.toolbar)
    assert {each.toolButtonStyle() for each in buttons} == {Qt.ToolButtonStyle.ToolButtonTextUnderIcon}


def test_about_names_a_licence_for_every_library(analyst):
    analyst.window.commands["about"].trigger()
    table = analyst.dialog(AboutDialog).libraries
    items = [table.topLevelItem(place) for place in range(table.topLevelItemCount())]
    licences = {each.text(0).lower(): each.text(2) for each in items}
    assert "LGPL" in licences["pyside6_essentials"]
    assert all(0 < len(each) < 100 for each in licences.values())
