"""What the monkey can do. Each move takes the monkey, and does only what a user could."""

from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox, QWizard

from leafbook_app.grid.page import SheetPage
from leafbook_app.results.page import ModelPage
from leafbook_app.results.tree_tab import TreeTab
from leafbook_app.scoring.dialog import ScoreDialog
from leafbook_app.shell.export_dialog import ExportDialog
from leafbook_engine.sheets.suffixes import PROJECT_SUFFIX
from tests.monkey.pokes import TEXTS, click, poke

_SHEET_COMMANDS = (
    *("sort_up", "sort_down", "filter", "filter_value", "show_all", "find_next", "copy", "cut", "clear"),
    *("paste_cells", "exclude", "exclude", "include", "use", "ignore", "predict", "reading"),
    *("as_number", "as_category", "as_date", "as_text"),
)
_METHODS = ("tree",) * 8 + ("forest", "boosting", "bagging", "adaboost", "linear", "partition", "best")
_MODEL_COMMANDS = ("rename", "delete", "delete", "score", "compare", "effects", "reload", "reload_other")


def pick(monkey):
    front, workspace = QApplication.activeModalWidget(), monkey.window.workspace
    if QApplication.activePopupWidget() is not None:
        weights = {use_menu: 1}
    elif isinstance(front, QMessageBox):
        weights = {answer: 1}
    elif isinstance(front, QFileDialog):
        weights = {pick_file: 9, dismiss: 1}
    elif isinstance(front, QWizard):
        weights = {poke_anything: 10, turn_page: 3, choose_target: 2, finish: 6, dismiss: 1}
    elif isinstance(front, ScoreDialog):
        weights = {poke_anything: 6, score_sheet: 2, dismiss: 1}
    elif front is not None:
        weights = {poke_anything: 4, confirm: 2, dismiss: 1}
    elif workspace is None:
        weights = {open_file: 1}
    else:
        has_models, page = bool(workspace.document.project.models), workspace.pages.current
        weights = {poke_anything: 20, undo: 7, redo: 4, switch_page: 8, fit: 5 if has_models else 25}
        weights |= {open_file: 0.7, paste_table: 0.2, change_source: 0.4, save: 2, reopen: 0.7, close: 0.3}
        weights |= {open_sheet: 2, cancel: 4 * any(job.title for job in monkey.jobs.running)}
        if has_models:
            weights |= {model_command: 7, export: 1.5}
        if isinstance(page, SheetPage):
            weights |= {sheet_command: 20, edit_cell: 10}
        elif isinstance(page, ModelPage):
            weights |= {switch_tab: 12} | ({prune: 4, steer: 5} if page.fitted.nodes else {})
    return monkey.random.choices(list(weights), list(weights.values()))[0]


def _trigger(monkey, *ids):
    monkey.note(id := monkey.random.choice(ids))
    monkey.window.workspace.commands[id].trigger()


def poke_anything(monkey):
    front = QApplication.activeModalWidget() or monkey.window.workspace
    monkey.note(poke(monkey.qtbot, monkey.random, front))


def use_menu(monkey):
    menu = QApplication.activePopupWidget()
    actions = [each for each in menu.actions() if each.isEnabled() and each.text()]
    menu.close()
    if actions:
        monkey.note((action := monkey.random.choice(actions)).text())
        action.trigger()


def answer(monkey):
    box = QApplication.activeModalWidget()
    choice = monkey.random.choice(box.buttons())
    monkey.note(f"{box.text()} {choice.text()}")
    choice.click()


def pick_file(monkey):
    dialog = QApplication.activeModalWidget()
    if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
        path = monkey.files.folder / f"saved {monkey.counts.total()}"
    else:
        path = monkey.random.choice(monkey.files.sources)
    monkey.note(path.name)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)  # Qt would ask in an event loop of its own
    dialog.accept()


def dismiss(monkey):
    QApplication.activeModalWidget().close()


def confirm(monkey):
    dialog = QApplication.activeModalWidget()
    if isinstance(dialog, ExportDialog):
        click(dialog.export)
    else:
        monkey.qtbot.keyClick(dialog, Qt.Key.Key_Return)


def turn_page(monkey):
    buttons = QWizard.WizardButton
    which = monkey.random.choice([buttons.NextButton, buttons.NextButton, buttons.BackButton])
    click(QApplication.activeModalWidget().button(which))


def choose_target(monkey):
    box = QApplication.activeModalWidget().data.target
    if box.isVisible() and box.isEnabled():
        place = box.findText(monkey.random.choice(["Loan", "Loan", "Spend", "Region"]))
        box.setCurrentIndex(max(place, 0))
        monkey.note(box.currentText())
        box.activated.emit(box.currentIndex())


def finish(monkey):
    wizard = QApplication.activeModalWidget()
    if not wizard.draft.plan.is_answered:
        choose_target(monkey)
    click(wizard.button(QWizard.WizardButton.FinishButton))


def score_sheet(monkey):
    box = QApplication.activeModalWidget().sheet
    box.setCurrentIndex(monkey.random.randrange(box.count()))
    box.activated.emit(box.currentIndex())


def open_file(monkey):
    monkey.note((path := monkey.random.choice(monkey.files.sources)).name)
    monkey.window.open_file(path)


def open_sheet(monkey):
    workspace = monkey.window.workspace
    if sheets := workspace.document.project.source.sheets:
        workspace.navigator.sheet_chosen.emit(monkey.random.choice(sheets))


def paste_table(monkey):
    QApplication.clipboard().setText(monkey.files.rows().to_csv(sep="\t", index=False))
    monkey.window.commands["paste"].trigger()


def change_source(monkey):
    """As if in Excel."""
    monkey.files.write_text_file()
    monkey.window.workspace.bar.check_source()


def reopen(monkey):
    if saved := sorted(monkey.files.folder.glob(f"saved*{PROJECT_SUFFIX}")):
        monkey.note((path := monkey.random.choice(saved)).name)
        monkey.window.open_file(path)


def close(monkey):
    monkey.window.close()


def cancel(monkey):
    """On a larger sheet, any job with a title would last long enough for the status bar to offer this."""
    job = monkey.random.choice([each for each in monkey.jobs.running if each.title])
    monkey.note(job.title)
    monkey.cancel(job)


def undo(monkey):
    _trigger(monkey, "undo")


def redo(monkey):
    _trigger(monkey, "redo")


def save(monkey):
    _trigger(monkey, "save", "save", "save_as")


def fit(monkey):
    _trigger(monkey, *_METHODS)


def export(monkey):
    _trigger(monkey, "export", "export", "pdf", "sql", "pmml")


def model_command(monkey):
    _trigger(monkey, *_MODEL_COMMANDS)


def switch_page(monkey):
    pages = monkey.window.workspace.pages
    pages.setCurrentIndex(monkey.random.randrange(pages.count()))
    monkey.note(pages.tabText(pages.currentIndex()))


def switch_tab(monkey):
    bar = monkey.analyst.page.tab_bar
    bar.setCurrentIndex(monkey.random.randrange(bar.count()))
    monkey.note(bar.tabText(bar.currentIndex()))


def _select_cells(monkey):
    view, random = monkey.analyst.page.view, monkey.random
    grid = view.grid
    if grid.rowCount():
        row, column = random.randrange(grid.rowCount()), random.randrange(grid.columnCount())
        view.go_to(row, column)
        corner = grid.index(
            min(row + random.choice([0, 0, 5, 1000]), grid.rowCount() - 1),
            min(column + random.choice([0, 0, 0, 2]), grid.columnCount() - 1),
        )
        block = QItemSelection(grid.index(row, column), corner)
        view.selectionModel().select(block, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        monkey.note(f"({row}, {column}) to ({corner.row()}, {corner.column()})")


def sheet_command(monkey):
    _select_cells(monkey)
    _trigger(monkey, *_SHEET_COMMANDS)


def edit_cell(monkey):
    _select_cells(monkey)
    page, text = monkey.analyst.page, monkey.random.choice(TEXTS)
    monkey.note(repr(text))
    monkey.qtbot.keyClick(page.view, Qt.Key.Key_F2)
    if page.editing.editor.isVisible():
        page.editing.editor.setText(text)
        if monkey.random.random() < 0.8:  # else the next move finds it still open
            monkey.qtbot.keyClick(page.editing.editor, Qt.Key.Key_Return)


def prune(monkey):
    viewer = monkey.analyst.page.open_tab(TreeTab).viewer
    viewer.pruning.step_chosen.emit(monkey.random.randint(0, viewer.shown.path.full_step))
    click(viewer.use)


def steer(monkey):
    viewer = monkey.analyst.page.open_tab(TreeTab).viewer
    viewer.modes.setCurrentIndex(1)
    viewer.canvas.select(int(monkey.random.choice(viewer.canvas.tree.nodes)))
    if monkey.random.random() < 0.7:
        monkey.settle()
    if QApplication.activeModalWidget() is None and monkey.analyst.shown(type(viewer)) == [viewer]:
        panel = viewer.steering
        if panel.offers.trials:
            panel.table.setCurrentIndex(
                panel.offers.index(monkey.random.randrange(len(panel.offers.trials)), 0)
            )
        click(panel.apply)
