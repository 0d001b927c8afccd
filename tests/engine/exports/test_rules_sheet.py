"""Predicts from the Rules sheet as it is written, knowing only the predictors' names and levels."""

import csv
import re
from datetime import datetime

import numpy as np
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from leafbook_engine import TreeOptions, read_table
from leafbook_engine.analysis.results import analyse
from leafbook_engine.analysis.settings import Settings
from leafbook_engine.core.progress import Progress
from leafbook_engine.data.partition import Part
from leafbook_engine.data.schema import ColumnType
from leafbook_engine.reports.workbook_plan import build_report, plan_sheets
from leafbook_engine.reports.xlsx import write_workbook
from tests.engine.exports.cases import CLASSES, awkward_table, case_of

VALUE = r"-?\d[-+\d.e]*(?: \d\d:[\d:.]+)?"
QUOTED = r'"(?:[^"]|"")*"'


def escaped(text):
    return text.replace("\x07", "\\x07")


class RuleReader:
    def __init__(self, schema, matrix):
        self.columns = {escaped(each.name): (each, row) for each, row in zip(schema, matrix, strict=True)}
        self.name = "|".join(map(re.escape, sorted(self.columns, key=len, reverse=True)))
        self.condition = re.compile(
            rf"\(?(?:(?P<from>{VALUE}) ≤ )?(?P<name>{self.name}) "
            rf"(?:is (?P<blankness>blank|not blank)|< (?P<high>{VALUE})|≥ (?P<low>{VALUE})"
            rf"|(?P<verb>is not|is|not in|in) (?P<levels>{QUOTED}|\{{(?:{QUOTED}|[^}}])*\}}|.+?))"
            r"(?:(?P<or_blank> or is blank\))| and not blank)?(?: AND |$)"
        )

    def rows_of(self, rule, also):
        conditions = list(self.condition.finditer(rule))
        assert "".join(each[0] for each in conditions) == rule
        unseen = {"blank": [], "new": []}
        for kind, names in re.findall(rf"(blank|new) ((?:(?:{self.name})(?:, )?)+)", also):
            unseen[kind] = re.findall(self.name, names)
        return np.all([self.passing(each, unseen) for each in conditions], axis=0)

    def passing(self, words, unseen):
        predictor, values = self.columns[words["name"]]
        if words["blankness"]:
            passes = np.full(len(values), words["blankness"] == "not blank")
        elif predictor.has_levels:
            text = words["levels"][1:-1] if words["verb"].endswith("in") else words["levels"]
            named = next(csv.reader([text], skipinitialspace=True))
            known = [escaped(level) for level in predictor.levels]
            passes = np.isin(values, [known.index(level) for level in named]) != ("not" in words["verb"])
        else:
            low, high = words["from"] or words["low"], words["high"]
            passes = values >= (self.value(low, predictor) if low else -np.inf)
            passes &= values < (self.value(high, predictor) if high else np.inf)
        if predictor.has_levels:
            passes[values == len(predictor.levels)] = words["name"] in unseen["new"]
        takes_blanks = words["or_blank"] or words["blankness"] == "blank" or words["name"] in unseen["blank"]
        return np.where(np.isnan(values), bool(takes_blanks), passes)

    @staticmethod
    def value(text, predictor):
        if predictor.type is ColumnType.DATE:
            return (datetime.fromisoformat(text) - datetime(1899, 12, 30)) / pd.Timedelta(
                days=1
            ).to_pytimedelta()
        return float(text)


def exported(target, folder):
    frame, signal = awkward_table(900, 2)
    classes = CLASSES[[0, 2, 3]][np.digitize(signal, np.quantile(signal, [0.3, 0.7]))]
    frame.assign(y={"number": signal, "class": classes}[target]).to_csv(folder / "data.csv", index=False)
    table = read_table(folder / "data.csv")
    analysis = analyse(
        table,
        Settings(target="y", kept=frozenset(table.types) - {"y"}),
        TreeOptions(pruning="none", min_leaf=2),
    )
    planned = [each for each in plan_sheets(analysis) if each.key in ("Rules", "PruneLog")]
    write_workbook(build_report(planned, analysis.model.target, Progress()), folder / "out.xlsx", source=None)
    return analysis, folder / "out.xlsx"


def table_in(path, sheet, heading):
    with CalamineWorkbook.from_path(path) as workbook:
        name = next(each for each in workbook.sheet_names if each.endswith(sheet))
        rows = workbook.get_sheet_by_name(name, load_merged_cells=False).to_python()
    start = next(place for place, row in enumerate(rows) if heading in row)
    return pd.DataFrame(rows[start + 1 :], columns=rows[start])


@pytest.mark.parametrize("target", ["number", "class"])
def test_the_rules_alone_reproduce_every_prediction(target, tmp_path):
    analysis, path = exported(target, tmp_path)
    model, frame = analysis.model, analysis.study.table.frame.drop(columns="y")
    case = case_of(model, frame.iloc[analysis.scores[Part.TRAINING].rows])
    matrix = np.hstack([case.read(case.rows), *map(analysis.matrix, analysis.scores)])
    reader, rules = RuleReader(model.schema, matrix), table_in(path, "Rules", "Rule")
    taken = np.array(
        list(map(reader.rows_of, rules["Rule"], rules["Also takes (unseen in training)"], strict=True))
    )
    assert len(rules) > 80
    assert (taken.sum(axis=0) == 1).all()
    outputs = model.outputs(matrix)
    expected = np.array(model.target.classes)[model.decide(outputs)] if target == "class" else outputs[:, 0]
    assert rules["Prediction"][taken.argmax(axis=0)].tolist() == expected.tolist()


def test_every_row_of_the_prune_log_is_a_real_tree(tmp_path):
    analysis, path = exported("number", tmp_path)
    log, model = table_in(path, "PruneLog", "Splits"), analysis.model
    assert len(log) > 80
    for step, row in log.iterrows():
        pruned = analysis.with_model(model.at(step), Progress())
        assert len(pruned.model.tree.leaves) == row["Leaves"]
        for part, scores in pruned.scores.items():
            measure = model.path.measure
            assert row[f"{part.title} {measure}"] == pytest.approx(scores.metrics[measure.lower()], rel=1e-9)
