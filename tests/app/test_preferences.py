"""The theme, the threads, and the number format on every screen."""

import re
import zipfile
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QBuffer, QLocale, QPoint, QSettings, Qt
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLabel, QTabBar

from leafbook_app.effects.tab import EffectsTab
from leafbook_app.preferences import values
from leafbook_app.preferences.dialog import PreferencesDialog
from leafbook_app.preferences.values import Preferences, nearest_style
from leafbook_app.scoring.dialog import ScoreDialog
from leafbook_app.widgets import numbers
from leafbook_app.widgets.theme import colours, scheme
from leafbook_engine.core.number_style import PLAIN, NumberStyle, restyled, use_style
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.threads import default_threads, prefer_threads, usable_cores
from leafbook_engine.project.file import save_project

OWN_WORDS = ("Dose 2.375", "1.5 L", "2,000 ml")


@pytest.fixture(autouse=True)
def defaults_afterwards(analyst):
    locale = QLocale()
    yield
    QLocale.setDefault(locale)
    use_style(PLAIN)
    prefer_threads(None)


@pytest.fixture
def doses(tmp_path):
    random, count = np.random.default_rng(3), 2600
    dose, bottle = random.uniform(0, 9, count).round(2), random.choice(OWN_WORDS[1:], count)
    cost = 3000 * (dose > 4.25) + 900 * (bottle == "1.5 L") + random.normal(9000, 300, count)
    frame = pd.DataFrame({"Dose 2.375": dose, "Bottle": bottle, "Cost": cost.round(1)})
    frame.loc[:1100, "Cost"] = np.where(np.arange(1101) % 2, frame.Cost[:1101], np.nan)
    pd.concat([frame, frame.assign(Cost=np.nan)[:600]]).to_csv(tmp_path / "doses.csv", index=False)
    return tmp_path / "doses.csv"


def prefer(analyst, name, text):
    analyst.window.commands["preferences"].trigger()
    dialog = analyst.dialog(PreferencesDialog)
    analyst.choose(getattr(dialog, name), text)
    analyst.press("Close", dialog)


def painted_text(widget):
    """Whoever drew it: a label, a table, an axis or a node."""
    svg, buffer = QSvgGenerator(), QBuffer()
    svg.setOutputDevice(buffer)
    with QPainter(svg) as painter:
        widget.render(painter, QPoint())
    texts = [each.text or "" for each in ElementTree.fromstring(buffer.data().data()).findall(".//{*}text")]
    return texts + [each.text() for each in widget.findChildren(QLabel) if each.isVisible()]


def threads_here(progress):
    return default_threads()


def test_the_theme_and_threads_change_at_once_even_in_a_running_helper(analyst):
    prefer(analyst, "theme", "Dark")
    assert colours() == scheme("dark")
    assert Preferences.stored().theme == "dark"
    prefer(analyst, "theme", "Light")
    assert colours() == scheme("light")

    isolate = analyst.window.services.processes.isolate
    assert isolate(threads_here, Progress()) == usable_cores()
    prefer(analyst, "threads", "1")
    assert isolate(threads_here, Progress()) == 1


def test_the_system_s_style_is_recognised_and_spoilt_settings_are_ignored():
    names = ["en_GB", "ja_JP", "pt_BR", "sv_SE", "de_CH"]
    assert [nearest_style(QLocale(each)) for each in names] == ["en_US", "en_US", "de_DE", "fr_FR", "de_CH"]
    for name, value in {"theme": "pink", "threads": "9999", "numbers": [1, 2]}.items():
        QSettings().setValue(f"preferences/{name}", value)
    assert Preferences.stored() == Preferences()


def test_typing_finding_and_copying_follow_the_style(analyst, doses):
    analyst.open(doses)
    prefer(analyst, "numbers", "1.234,5")
    view, keys = analyst.page.view, analyst.qtbot
    view.setCurrentIndex(view.grid.index(0, 0))
    for typed in ("1.500", "1,125"):
        analyst.page.editing.begin(typed)
        keys.keyClick(analyst.page.editing.editor, Qt.Key.Key_Return)
        analyst.wait()
    assert analyst.project.sheets[0].table.frame["Dose 2.375"][:2].tolist() == [1500, 1.125]
    view.setCurrentIndex(view.grid.index(5, 0))
    analyst.type(analyst.page.find_box, "1,125")
    assert view.currentIndex().row() == 1
    view.copy()
    analyst.wait()
    assert QApplication.clipboard().text() == "1,125\n"


def test_every_figure_follows_the_style_and_no_file_does(analyst, doses, tmp_path, monkeypatch):
    # Marks that no plain figure has, so that one which was missed cannot pass for one that was not.
    monkeypatch.setitem(values.NUMBER_STYLES, "de_DE", NumberStyle("¦", "¤"))

    def only_once(sentence, own_words):
        assert not re.search("[¦¤]", sentence)
        return restyled(sentence, own_words)

    monkeypatch.setattr(numbers, "restyled", only_once)
    seen = set()

    def look():
        analyst.wait()
        screen = QApplication.activeModalWidget() or analyst.window
        seen.update(set(painted_text(screen)) - {each.text() for each in analyst.shown(QAbstractSpinBox)})

    analyst.open(doses)
    prefer(analyst, "numbers", "1¦234¤5")
    look()
    wizard = analyst.start_wizard("Cost")
    for _ in range(3):
        look()
        analyst.next(wizard)
    look()
    analyst.finish(wizard)
    page = analyst.page
    for bar in analyst.shown(QTabBar, page)[:1]:
        for place in range(bar.count()):
            bar.setCurrentIndex(place)
            look()
    page.open_tab(EffectsTab)
    analyst.wait()
    for title in ("In detail", "Centred", "What if"):
        analyst.press(title, page)
        look()
        analyst.press("Add to report", page)
    analyst.workspace.pages.setCurrentIndex(0)
    look()

    text = "\n".join(seen)
    assert all(each in text for each in OWN_WORDS)
    text = re.sub(r"2\.375|1\.5 L|2,000 ml", "", text)
    assert [line for line in text.splitlines() if re.search(r"\d[.,]\d", line)] == []
    assert "1¦151 rows" in text
    assert re.search(r"< 4¤2\d", text)

    save_project(analyst.project, tmp_path / "doses.leafbook", Progress())
    with zipfile.ZipFile(tmp_path / "doses.leafbook") as archive:
        stored = "".join(archive.read(name).decode() for name in archive.namelist() if ".json" in name)
    assert "1,229 training rows" in stored
    assert not re.search(r"[¦¤]|\\u00a[46]", stored)

    prefer(analyst, "numbers", "1,234.5")
    analyst.workspace.pages.setCurrentIndex(1)
    seen.clear()
    look()
    assert not re.search("[¦¤]", "".join(seen))


def test_pasted_rows_are_scored_in_the_style_and_not_as_the_model_s_file_was(analyst, doses):
    analyst.open(doses)
    analyst.fit("Cost")
    prefer(analyst, "numbers", "1.234,5")
    QApplication.clipboard().setText("Dose 2.375\tBottle\n1.250\t1.5 L\n8\t1.5 L\n")
    analyst.workspace.commands["score"].trigger()
    dialog = analyst.dialog(ScoreDialog)
    analyst.press("Paste", dialog)
    assert dialog.scored.added.iloc[:, 0].min() > 12_000  # a dose of 1.25 would cost about 9,900
    dialog.reject()
