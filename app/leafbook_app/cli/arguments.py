"""The command line's grammar."""

from argparse import Action, ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path
from typing import NoReturn

COMMANDS = ("inspect", "fit", "score")
BAD_INPUT = 2


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(BAD_INPUT, f"{self.prog}: {message} (see {self.prog} --help).\n")


class _Version(Action):
    def __call__(self, parser: ArgumentParser, *_: object, **__: object) -> NoReturn:
        from importlib.metadata import version  # too slow to load at every launch

        print(f"Leafbook {version('leafbook')}")
        parser.exit()


def window_parser() -> ArgumentParser:
    parser = _Parser(
        prog="leafbook",
        description="Decision trees for people who live in Excel. Opens the window.",
        epilog="Without the window: 'leafbook inspect FILE', 'leafbook fit FILE --target COLUMN' and "
        "'leafbook score PROJECT FILE --out OUT.xlsx'. Add --help to any of them. "
        "'leafbook --self-check FOLDER' tests an installation.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    parser.add_argument("file", nargs="?", type=Path, help="a workbook, CSV file or project to open")
    return parser


def command_parser() -> ArgumentParser:
    reading = _Parser(add_help=False)
    add = reading.add_argument
    add("file", type=Path, help="a workbook or CSV file")
    add("--sheet", help="the sheet to read (default: the one with the main table)")
    add("--range", dest="cells", metavar="A4:N90", help="the table's cells, header included, or its name")
    add("--header", action=BooleanOptionalAction, help="whether the first row names the columns")
    add("--keep-totals", action="store_true", help="keep the rows that look like totals")
    add("--encoding", help="a text file's encoding, such as cp1252")
    add("--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark of numbers written as text")
    add("--date-order", choices=("dmy", "mdy"), help="how to read dates such as 01/02/2024")
    add("--json", action="store_true", help="print JSON")

    parser = _Parser(prog="leafbook")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("inspect", parents=[reading], description="Show how a file is read.")
    add = commands.add_parser(
        "fit", parents=[reading], description="Fit a model, as the wizard does."
    ).add_argument
    what = commands.choices["fit"].add_mutually_exclusive_group().add_argument
    what("--target", metavar="COLUMN", help="the column to predict; only one-class-svm needs none")
    what("--like", type=Path, metavar="PROJECT", help="take every setting from a saved project")
    add("--model", metavar="NAME", help="with --like, repeat only this model")
    add("--task", choices=("regression", "classification"), help="default: inferred from the target")
    add("--positive-class", metavar="CLASS", help="the class of interest (usually the rarest)")
    add("--weights", metavar="COLUMN", help="a column of row weights")
    for flag, help in (
        ("--predictor", "use this column, and only those so named"),
        ("--ignore", "leave this column out"),
        ("--keep", "use this column although it looks like an ID or gives the target away"),
        ("--categorical", "treat this column's values as categories"),
    ):
        add(flag, action="append", default=[], metavar="COLUMN", help=f"{help}; may be repeated")
    add(
        "--method",
        action="append",
        metavar="NAME",
        help="tree (default), bagging, forest, adaboost, boosting, gam, linear, glm, regularized, mixed, "
        "glmm, nonlinear, gp, kernel, svm, ecoc, neural, knn, discriminant, bayes or one-class-svm; "
        "repeat it to compare. best searches among them, for 30 s or --set seconds=N",
    )
    add(
        "--set",
        action="append",
        default=[],
        metavar="OPTION=VALUE",
        help="a method's option; may be repeated",
    )
    add("--partition", metavar="60/40", help="training/validation/test shares, or 100")
    add("--seed", type=int, help="for the partition and the method (default: 12345)")
    way = commands.choices["fit"].add_mutually_exclusive_group().add_argument
    way("--stratify", action="store_true", help="give each part the same mix of the target")
    way("--order-by", metavar="COLUMN", help="train on the rows that come first in this column")
    way("--partition-column", metavar="COLUMN", help="a column that gives each row's part: t, v or s")
    way("--oversample", type=float, metavar="PERCENT", help="the class of interest's share of training")
    add("--report", type=Path, metavar="OUT.xlsx", help="write the report workbook")
    add("--formulas", action="store_true", help="add a sheet to the report whose formulas predict")
    add("--sql", type=Path, metavar="OUT.sql", help="write the model as a SQL query")
    add("--sql-table", metavar="NAME", help="the table that the query scores (default: new_rows)")
    add("--pmml", type=Path, metavar="OUT.pmml", help="write the model as PMML 4.4")
    add("--new-sheet", metavar="SHEET", help="also score this sheet of FILE in the report")
    add("--save", type=Path, metavar="OUT.leafbook", help="write a project file, for scoring or the window")

    project = _Parser(add_help=False)
    project.add_argument("project", type=Path, help="a .leafbook file")
    add = commands.add_parser(
        "score", parents=[project, reading], description="Predict for the rows of a file with a saved model."
    ).add_argument
    add("--out", type=Path, required=True, metavar="OUT.xlsx|OUT.csv", help="the rows and their scores")
    add("--model", metavar="NAME", help="such as 'Tree 1' (default: the newest)")
    for flag, value, help in (
        ("--map", "PREDICTOR=COLUMN", "the column that holds a predictor under another name"),
        ("--missing", "PREDICTOR", "score without this predictor"),
    ):
        add(flag, action="append", default=[], metavar=value, help=f"{help}; may be repeated")
    return parser


def given_settings(arguments: Namespace) -> list[str]:
    """The flags of `fit` that were given and that a project would decide."""
    roles = ("task", "positive_class", "weights", "predictor", "ignore", "keep", "categorical", "method")
    partition = ("partition", "seed", "stratify", "order_by", "partition_column", "oversample")
    values = {name: getattr(arguments, name) for name in (*roles, *partition)}
    return [f"--{name.replace('_', '-')}" for name, value in values.items() if value or type(value) is int]
