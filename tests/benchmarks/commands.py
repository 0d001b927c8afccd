"""`leafbook inspect`, `fit` and `score`, from starting the program until it ends."""

import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.benchmarks.memory import Watched
from tests.benchmarks.shapes import TARGET, Shape
from tests.benchmarks.tables import print_heading, print_row
from tests.benchmarks.window import Case, compile_kernels

_SHAPES = (Shape("small", 2_000, is_slow=False), Shape("text"), Shape("million", 1_000_000))
_COMMANDS = {
    "inspect": "inspect table.csv",
    "fit --save": f"fit table.csv --target {TARGET} --save tree.leafbook",
    "score, to CSV": "score tree.leafbook table.csv --out scores.csv",
}


def run(plan):
    compile_kernels()
    print_heading("The commands, on a CSV file", ["Case", *_COMMANDS])
    for shape in (each for each in _SHAPES if plan.includes(each.name, each.is_slow)):
        with TemporaryDirectory() as folder:
            Case(shape).write(Path(folder))
            print_row([shape.title, *(_time(each.split(), folder, plan) for each in _COMMANDS.values())])


def _time(arguments, folder, plan):
    times = []
    while len(times) < plan.runs and sum(times) < plan.seconds_each:
        start, command = time.perf_counter(), Watched(["-m", "leafbook_app", *arguments], folder)
        list(command)
        times.append(time.perf_counter() - start)
    return f"{median(times):.2f} s, {command.peak():,.0f} MB"
