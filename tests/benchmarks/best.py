"""Find best model's test error on real files, against that of default gradient boosting."""

from collections import Counter
from statistics import geometric_mean

from leafbook_engine import GradientBoostingOptions
from leafbook_engine.analysis.fitting import encoded_rows, make_problem
from leafbook_engine.analysis.search.finding import Search
from leafbook_engine.analysis.search.options import SearchOptions
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.wording import listed, rounded
from leafbook_engine.ensembles.boosting.fitting import fit_boosting
from leafbook_engine.model.losses import error_on
from tests.benchmarks import THREADS
from tests.benchmarks.real_files import PUBLIC_DATA, REAL_FILES
from tests.benchmarks.shapes import TARGET
from tests.benchmarks.tables import print_heading, print_row, yes_or_no

TRIALS = 40  # a count, so that a busy computer gives the same figures


def run(plan):
    """The cases are files."""
    if not PUBLIC_DATA.is_dir():
        print("\nFind best model is skipped: the public data is not beside this checkout.")
        return
    print_heading(
        f"Find best model, {TRIALS} trials (test RMSE or log loss)",
        ["File", "Best model", "Default boosting", "Ratio", "Methods chosen", "Met"],
    )
    ratios = []
    for file in REAL_FILES:
        if plan.includes(file.name, file.is_slow):
            *errors, methods = zip(
                *map(_contest, file.partitions(range(1 if plan.quick else 3))), strict=True
            )
            best, boosted = map(geometric_mean, errors)
            ratios.append(best / boosted)
            chosen = listed([f"{title} {count}" for title, count in Counter(methods).most_common()])
            print_row([file.name, rounded(best), rounded(boosted), f"{ratios[-1]:.3f}", chosen, ""])
    mean = geometric_mean(ratios)
    print_row(["**Geometric mean**", "", "", f"{mean:.3f}", "", yes_or_no(mean <= 1)])


def _contest(data):
    task = "classification" if data.classes else "regression"
    problem = make_problem(data.training, TARGET, data.validation, task=task)
    (entry, best), *_ = Search(problem, SearchOptions(trials=TRIALS), THREADS, Progress()).chosen
    boosted = fit_boosting(problem, GradientBoostingOptions(), THREADS, Progress())
    test = encoded_rows(data.test, problem.schema, problem.target, None)
    errors = [error_on(test, model.outputs(test.matrix)) for model in (best, boosted)]
    return *errors, entry.candidate.method.title
