"""A whole job in a real window, started afresh for each case, with a 10 ms heartbeat on the GUI thread."""

import json
import re
import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from leafbook_engine.analysis.methods import METHODS
from leafbook_engine.analysis.warm_up import EFFECTS, warm_up
from leafbook_engine.core.progress import Progress
from leafbook_resources import CUSTOMER_CHURN
from tests.benchmarks.memory import Watched
from tests.benchmarks.reading import write_workbook
from tests.benchmarks.shapes import TARGET, Shape
from tests.benchmarks.tables import print_heading, print_row, yes_or_no
from tests.benchmarks.window_clock import Timing
from tests.benchmarks.window_job import FIRST_TREE, FULL_TREE

FREEZE, FRAME, LAUNCH, LARGE_TREE = 0.1, 0.033, 0.9, 0.2  # seconds
MOST_TIME_GROWTH, MOST_MEMORY_GROWTH = 13, 10
# Only the workbook is exported: for a million rows that takes many minutes.
_WHOLE_JOB = "tree grid models score project folds paste"
_AWKWARD_JOB = "tree grid models project"


@dataclass(frozen=True)
class Case:
    shape: Shape
    parts: str = _WHOLE_JOB  # methods of window_job.Job
    suffix: str = "csv"
    has_texts: bool = False  # an ID in every row, and a column of 10,000 levels

    def write(self, folder):
        frame, path = self.shape.make().training, folder / f"table.{self.suffix}"
        if self.shape.classes:
            frame[TARGET] = "Class " + frame[TARGET].astype(str)
        if self.has_texts:
            order = np.random.default_rng(0).permutation(len(frame))
            frame.insert(0, "Shop", [f"Shop {each % 10_000}" for each in order])
            frame.insert(0, "ID", [f"C{each:07}" for each in order])
        if self.suffix == "csv":
            frame.to_csv(path, index=False, float_format="%.6f")
        else:
            write_workbook(frame, path)
        return path


QUICK = Case(Shape("quick", 1_200), "tree grid models score export project paste", has_texts=True)
CASES = (
    Case(Shape("workbook"), _WHOLE_JOB.replace("score", "score export"), "xlsx"),
    Case(Shape("text")),
    Case(Shape("million", 1_000_000)),
    Case(Shape("wide", 5_000, 500), _AWKWARD_JOB),
    Case(Shape("fifty-class", classes=50), _AWKWARD_JOB),
    Case(Shape("texts", 1_000_000, 5), _AWKWARD_JOB, has_texts=True),
    Case(Shape("library", 2_000), "svm"),
)


def compile_kernels():
    for name in (*(each.name for each in METHODS if each.family is None), EFFECTS):
        warm_up(name, Progress())


def run(plan):
    compile_kernels()
    cases = [each for each in CASES if plan.includes(each.shape.name, slow=True)]
    results = {}
    for case in [QUICK] if plan.quick and not plan.cases else cases:
        with TemporaryDirectory() as folder:
            title = f"{case.shape.title}, {case.suffix}"
            results[case.shape.name] = _job(title, case.write(Path(folder)), TARGET, case.parts, folder)
    if plan.includes("first", slow=True):
        with TemporaryDirectory() as folder:
            title, sample = "first launch, nothing compiled", CUSTOMER_CHURN
            results["first"] = _job(title, sample.path, sample.target, "", folder, NUMBA_CACHE_DIR=folder)
    if {"text", "million"} <= results.keys():
        _print_growth(results["text"], results["million"])
    _print_targets(results)


def _job(title, path, target, parts, folder, **variables):
    """By step, its timing and its peak memory."""
    columns = ["Step", "Took", "Longest freeze", "GUI thread busy", "Peak memory", "Met"]
    print_heading(f"The window: {title}", columns)
    arguments = ["-m", "tests.benchmarks.window_job", path, target, parts, time.time()]
    job, steps = Watched(arguments, folder, **variables), {}
    for line in job:
        step = Timing(**json.loads(line))
        peak = job.peak(step.started, step.ended)
        steps[re.sub(r", of .* nodes", "", step.title)] = step, peak
        took = f"{_ms(step.took)} a frame" if step.is_frame else f"{step.took:.2f} s"
        met = step.freeze <= FREEZE and (step.took <= FRAME or not step.is_frame)
        print_row([step.title, took, _ms(step.freeze), _ms(step.busy), f"{peak:,.0f} MB", yes_or_no(met)])
    return steps


def _ms(seconds):
    return f"{1000 * seconds:,.0f} ms"


def _print_growth(small, large):
    columns = ["Step", f"Time (at most {MOST_TIME_GROWTH}×)", f"Memory ({MOST_MEMORY_GROWTH}×)", "Met"]
    print_heading("The window: from 100,000 rows of CSV to a million", columns)
    for name, (step, peak) in small.items():
        time_ratio, memory_ratio = large[name][0].took / step.took, large[name][1] / peak
        met = time_ratio <= MOST_TIME_GROWTH and memory_ratio <= MOST_MEMORY_GROWTH
        print_row([name, f"{time_ratio:.1f}×", f"{memory_ratio:.1f}×", yes_or_no(met)])


def _print_targets(results):
    print_heading("The window's targets", ["Target", "Measured", "At most", "Met"])

    def add(title, measured, most, words=_ms):
        print_row([title, words(measured), words(most), yes_or_no(measured <= most)])

    def seconds(value):
        return f"{value:.1f} s"

    for case, steps in results.items():
        timings = [step for step, _ in steps.values()]
        worst = max(timings, key=lambda step: step.freeze)
        add(f"{case}: longest freeze ({worst.title})", worst.freeze, FREEZE)
        if frames := [each for each in timings if each.is_frame]:
            worst = max(frames, key=lambda step: step.took)
            add(f"{case}: slowest frame ({worst.title})", worst.took, FRAME)
        if FULL_TREE in steps:
            add(f"{case}: {steps[FULL_TREE][0].title.lower()}", steps[FULL_TREE][0].took, LARGE_TREE)
        add(f"{case}: launch", steps["Launch"][0].took, LAUNCH)
        launch, tree = steps["Launch"][0], steps[FIRST_TREE][0]
        if case == "million":
            add("million: from CSV to a tree on screen", tree.ended - launch.ended, 10, seconds)
            peak = max(peak for step, peak in steps.values() if step.ended <= tree.ended)
            add("million: memory until then", peak, 1_500, "{:,.0f} MB".format)
        elif case == "first":
            add("first: from launch to a tree", tree.ended - launch.started, 15, seconds)
            add("first: from launch to every kernel", timings[-1].ended - launch.started, 60, seconds)
