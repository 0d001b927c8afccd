"""The scripted job that window.py times, in a process of its own: FILE TARGET PARTS LAUNCHED.

The app's modules are imported inside the functions, so that launching loads no more than it does for a user.
"""

import sys
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QWizard

from tests.benchmarks.window_clock import ClockedWindow

FIRST_TREE, FULL_TREE = "Fit and show a pruned tree", "Show the full tree"
_PASTED_LINES = 100_000


class Job(ClockedWindow):
    def run(self, path, target, parts):
        self.path, self.target = path, target
        try:
            self.first_tree()
            for part in parts:
                getattr(self, part)()
        finally:
            self.window.shut_down()

    def first_tree(self):
        with self.step("Open"):
            self.window.open_file(self.path)
        with self.step("Open the wizard"):
            self.workspace.start_wizard(("tree",), self.target)
        with self.step(FIRST_TREE):
            self.finish_wizard()
        self.tree_id = self.page.fitted.id
        with self.step("The rest of the engine gets ready", for_engine=True):
            pass

    def tree(self):
        from leafbook_app.charts.pictures import picture_actions
        from leafbook_app.results.tree_tab import TreeTab

        viewer = self.page.open_tab(TreeTab).viewer
        with self.step(f"{FULL_TREE}, of {len(viewer.shown.full):,} nodes"):
            viewer.sizes.buttons["none"].click()
        last = viewer.shown.path.full_step
        self.frames("Drag the pruning chart", lambda at: viewer.pruning.step_chosen.emit(round(last**at)))
        viewer.pruning.step_chosen.emit(min(last, 200))
        with self.step("Use another size"):
            viewer.use.click()
        with self.step("Save a picture"):
            picture_actions(viewer, viewer.canvas.picture)[1].run()
            self.pick_file("tree.png")
        self.show_every_tab()

    def show_every_tab(self):
        for title, show in self.tabs():
            with self.step(f"{self.page.fitted.name}: {title}"):
                show()

    def grid(self):
        with self.step("Back to the sheet"):
            page = self.workspace.pages.open(self.workspace.pages.current_sheet.id)
        view, bar = page.view, page.view.verticalScrollBar()
        numbers = [place for place, each in enumerate(view.grid.columns) if each.is_numeric]
        words = [place for place, each in enumerate(view.grid.columns) if each.levels is not None][1:]
        self.frames("Scroll the grid", lambda at: bar.setValue(round(at * bar.maximum())))
        for place in (numbers[0], *words[:2]):
            self._use_column(page, place)
        with self.step("Paste a column"):
            view.selectColumn(numbers[0])
            self.do("copy")
            self.wait()
            view.go_to(0, numbers[1])
            self.do("paste_cells")
        with self.step("Exclude every row"):
            view.selectAll()
            self.do("exclude")
        with self.step("Undo both"):
            self.do("undo")
            self.pause()
            self.do("undo")

    def _use_column(self, page, place):
        view, name = page.view, page.view.grid.columns[place].name
        with self.step(f"{name}: select"):
            view.selectColumn(place)
        with self.step(f"{name}: copy"):
            self.do("copy")
        with self.step(f"{name}: find"):
            page.find_box.setText(view.grid.columns[place].in_full(1_000))
        with self.step(f"{name}: sort"):
            self.do("sort_down")
        with self.step(f"{name}: filter"):
            self.do("filter")
            self.wait()
            self.front(QDialog).form.focusProxy().setText(
                "1" if view.grid.columns[place].levels is not None else "0.5"
            )
            self.wait()
            self._press_enter(self.front(QDialog))
        with self.step(f"{name}: type a new value"):
            self.do("edit_cell")
            page.editing.editor.setText("0.123")
            self._press_enter(page.editing.editor)
        assert self.workspace.document.undo_title == f"Edit {name}"
        with self.step(f"{name}: undo"):
            self.do("undo")
        with self.step(f"{name}: show all rows"):
            self.do("show_all")

    def _press_enter(self, widget):
        press = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Return, Qt.KeyboardModifier.NoModifier)
        self.app.sendEvent(widget, press)

    def models(self):
        from leafbook_engine import GradientBoostingOptions

        self.do("boosting")
        self.wait()
        wizard = self.front(QWizard)
        for title in ("Partition", "Method", "Output"):
            with self.step(f"Wizard: {title}"):
                wizard.next()
        options = {"boosting": GradientBoostingOptions(trees=50)}
        wizard.draft.set_plan(replace(wizard.draft.plan, options=options))
        with self.step("Fit and show 50 rounds of boosting"):
            self.finish_wizard()
        self.show_every_tab()
        self._effects()
        with self.step("Compare"):
            self.do("compare")
        with self.step("Compare: Predictions"):
            self.page.tab_bar.setCurrentIndex(1)

    def _effects(self):
        from leafbook_app.effects.tab import EffectsTab

        self.do("effects")
        tab = self.page.open_tab(EffectsTab)
        first, second = [each.name for each in tab.fitted.analysis.model.schema if not each.has_levels][:2]
        with self.step("Effects: one predictor"):
            tab.show_page("detail")
        with self.step("Effects: 2,000 ICE curves"):
            tab.ask(replace(tab.request.about(first), kind="ice", curves=2_000))
        box = tab.detail.flat.box
        self.frames("Pan 2,000 ICE curves", lambda at: box.translateBy(x=(at - 0.5) / 50, y=(at - 0.5) / 50))
        with self.step("Effects: a surface"):
            tab.ask(replace(tab.request.about(first, second), is_solid=True))
        tab.detail.solid.is_turning = True
        self.frames("Turn the surface", lambda at: tab.detail.solid.rotate(3, at - 0.5))
        with self.step("What if, and a row's reasons"):
            tab.show_page("what_if")
        place = [each.name for each in tab.fitted.analysis.model.schema].index(first)
        self.frames("Move a what-if slider", lambda at: tab.what_if.set_value(place, at))

    def score(self):
        self.workspace.pages.open(self.tree_id)
        self.wait()
        with self.step("Score every row"):
            self.do("score")
            self.pause()
            dialog = self.front(QDialog)
            dialog.sheet.activated.emit(0)
        with self.step("Save the scores as CSV"):
            dialog.save.click()
            self.pick_file("scores.csv")
        self.dismiss("saved as")
        dialog.close()

    def export(self):
        with self.step("Export to Excel"):
            self.do("export")
            self.pause()
            dialog = self.front(QDialog)
            dialog.path.setText(str(self.folder / "report.xlsx"))
            dialog.export.click()
        self.dismiss("saved as")

    def project(self):
        with self.step("Save the project"):
            self.do("save")
            self.pick_file("work.leafbook")
        with self.step("Reopen it"):
            self.window.open_file(self.folder / "work.leafbook")

    def folds(self):
        sheet = self.workspace.pages.current_sheet
        partition = replace(sheet.plan.settings.partition, training=100, validation=0)
        plan = replace(sheet.plan, methods=("tree",)).with_settings(partition=partition)
        with self.step("Prune by 10-fold cross-validation"):
            self.workspace.operations.fits.start(sheet, plan)

    def cycle(self):
        with self.step("View every tab, delete the model, and fit another"):
            for _, show in self.tabs():
                show()
                self.wait()
            self.do("delete")
            self.do("tree")
            self.wait()
            self.finish_wizard()

    def svm(self):
        with self.step("Fit the first SVM"):
            self.do("svm")
            self.wait()
            self.finish_wizard()

    def paste(self):
        rows = self.workspace.pages.current_sheet.table.frame[:_PASTED_LINES]
        self.app.clipboard().setText(rows.to_csv(sep="\t", index=False, float_format="%.6f"))
        with self.step("Paste up to 100,000 rows as a new table"):
            self.window.paste()
            self.wait()
            if (question := self.app.activeModalWidget()) is not None:
                next(each for each in question.buttons() if "t save" in each.text()).click()


if __name__ == "__main__":
    file, target, parts, launched = sys.argv[1:]
    Job(float(launched), Path.cwd()).run(Path(file), target, parts.split())
