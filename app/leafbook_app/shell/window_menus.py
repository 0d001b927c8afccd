"""The commands that need no open project, and the menu bar around them."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from leafbook_app.help.opening import HELP_KEY, show_help
from leafbook_app.help.topics import TUTORIAL
from leafbook_app.shell.recent import recent_files
from leafbook_app.widgets.actions import Action, Actions, fill, prepare
from leafbook_app.widgets.basics import literal, tip
from leafbook_resources import SAMPLES

if TYPE_CHECKING:
    from leafbook_app.shell.window import MainWindow


def window_commands(window: MainWindow) -> Actions:
    def page(id: str, title: str, topic: str, help: str) -> Action:
        return Action(id, title, partial(window.guide.open, topic), help=help)

    commands = Actions(window)
    commands.add(
        Action(
            "open",
            "&Open…",
            window.ask_for_file,
            QKeySequence.StandardKey.Open,
            "folder-open-outline",
            "Open a workbook, CSV file or project",
        ),
        Action(
            "paste",
            "&Paste from Excel",
            window.paste,
            "Ctrl+Shift+V",
            "content-paste",
            "Open the table that you have copied, with its header",
        ),
        Action(
            "preferences",
            "Prefere&nces…",
            window.show_preferences,
            "Ctrl+,",
            "cog-outline",
            "The theme, the number format and threads",
        ),
        Action(
            "exit",
            "E&xit",
            window.close,
            "Ctrl+Q",
            help="Close Leafbook. It asks first if there is work to save",
        ),
        Action(
            "help",
            "&Help for this screen",
            partial(show_help, window),
            HELP_KEY,
            "help-circle-outline",
            "Open the guide at the page for what you are looking at",
        ),
        page("tutorial", "Five-minute &tutorial", TUTORIAL, "From a sample workbook to a tree and a report"),
        page(
            "xlminer", "Coming from &XLMiner", "xlminer.md", "Where things are, and what differs on purpose"
        ),
        page("keys", "&Keyboard shortcuts", "keys.md", "Most of them are Excel's"),
        Action(
            "about",
            "&About Leafbook",
            window.show_about,
            help="The version, the libraries and the log folder",
        ),
    )
    # macOS moves these to the application's menu.
    commands["preferences"].setMenuRole(QAction.MenuRole.PreferencesRole)
    commands["about"].setMenuRole(QAction.MenuRole.AboutRole)
    return commands


def build_menus(window: MainWindow) -> None:
    bar, commands = window.menuBar(), window.commands
    for menu in bar.findChildren(QMenu):
        if menu.menuAction() in bar.actions():
            menu.deleteLater()
    bar.clear()
    fill(file := bar.addMenu("&File"), commands, ["open", "paste"])
    _add_files(
        window,
        file,
        "Open &recent",
        "The files that you opened last",
        {each: str(each) for each in recent_files()},
    )
    _add_files(
        window,
        file,
        "Open sampl&e",
        "Made-up data to try Leafbook on",
        {each.path: each.description for each in SAMPLES},
    )
    if window.workspace is not None:
        from leafbook_app.shell.menus import add_menus

        add_menus(window.workspace.commands, bar, file)
    fill(file, commands, [None, "preferences", None, "exit"])
    fill(bar.addMenu("&Help"), commands, ["help", "tutorial", "xlminer", "keys", None, "about"])
    for menu in bar.findChildren(QMenu):
        if menu.menuAction() in bar.actions():
            prepare(menu)


def _add_files(window: MainWindow, menu: QMenu, title: str, help: str, files: dict[Path, str]) -> None:
    submenu = menu.addMenu(title)
    submenu.menuAction().setToolTip(help)
    submenu.setEnabled(bool(files))
    submenu.setToolTipsVisible(True)
    for number, (path, about) in enumerate(files.items(), 1):
        submenu.addAction(f"&{number}  {literal(path.name)}", partial(window.open_file, path)).setToolTip(
            tip(about)
        )
