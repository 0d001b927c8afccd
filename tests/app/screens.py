"""A walk through every screen and dialog."""

from PySide6.QtWidgets import QDialog

from leafbook_app.effects.tab import EffectsTab
from leafbook_app.results.tree_tab import TreeTab


def every_screen(analyst, path, target):
    """Yields each one's name and window. `target` has two classes."""
    window = analyst.window
    yield "welcome", window
    yield from _dialog(analyst, "preferences", window.show_preferences)
    yield from _dialog(analyst, "about", window.show_about)
    analyst.open(path)
    yield "sheet", window
    yield from _dialog(analyst, "reading", analyst.workspace.commands["reading"].trigger)
    yield from _dialog(analyst, "filter", analyst.workspace.commands["filter"].trigger)
    yield from _dialog(analyst, "search", analyst.workspace.commands["best"].trigger)
    yield from _wizard(analyst, target)
    tree, boosted, regression = (each.id for each in analyst.project.models)
    analyst.workspace.compare()
    yield "compare", window
    for id, titles in ((boosted, {"Trees"}), (regression, {"Coefficients"}), (tree, None)):
        bar = analyst.workspace.pages.open(id).tab_bar
        for place in range(bar.count()):
            if titles is None or bar.tabText(place) in titles:
                bar.setCurrentIndex(place)
                yield bar.tabText(place).lower(), window
    viewer = analyst.page.open_tab(TreeTab).viewer
    viewer.modes.setCurrentIndex(1)
    analyst.wait()
    viewer.steering.table.selectRow(4)
    yield "steering", window
    yield from _effects(analyst)
    yield from _dialog(analyst, "export", analyst.workspace.commands["export"].trigger)
    for name, dialog in _dialog(analyst, "score", analyst.workspace.score):
        yield name, dialog
        analyst.choose(dialog.sheet, dialog.sheet.itemText(0))
        yield "scored", dialog


def _dialog(analyst, name, open_it):
    before = analyst.shown(QDialog)
    open_it()
    analyst.wait()
    (dialog,) = (each for each in analyst.shown(QDialog) if each not in before)
    yield name, dialog
    dialog.reject()


def _wizard(analyst, target):
    wizard = analyst.start_wizard(target)
    yield "data", wizard
    analyst.next(wizard)
    yield "partition", wizard
    analyst.next(wizard)
    analyst.click(wizard.method.more)
    cards = wizard.method.cards
    for name in ("boosting", "glm"):
        cards[name].tick.click()
    for name in ("tree", "boosting"):
        cards[name].more.click()
    yield "method", wizard
    for card, option in (("tree", "costs"), ("boosting", "monotone")):
        (field,) = (form.fields[option] for form in cards[card].forms if option in form.fields)
        yield from _dialog(analyst, option, field.click)
    analyst.next(wizard)
    yield "output", wizard
    analyst.finish(wizard)


def _effects(analyst):
    tab = analyst.page.open_tab(EffectsTab)
    for titles in (("In detail", "Each row"), ("Pairs",), ("3-D surface",)):
        for title in titles:
            analyst.press(title, tab)
        yield title.lower(), analyst.window
    yield from _dialog(analyst, "titles", tab.detail.edit.click)
    analyst.press("What if", tab)
    yield "what if", analyst.window
