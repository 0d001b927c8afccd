"""Memory while models are fitted, viewed and deleted, again and again in one window."""

import json
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.memory import Watched
from tests.benchmarks.shapes import TARGET, Shape
from tests.benchmarks.tables import print_heading, print_row, yes_or_no
from tests.benchmarks.window import Case, compile_kernels

CYCLES = 50
MOST_GROWTH = 1.05  # over the second half; in the first, deleted models fill the undo history's allowance


def run(plan):
    if not plan.includes("tree", slow=True):
        return
    compile_kernels()
    case, shown = Case(Shape("cycles", classes=2)), (1, 10, CYCLES // 2, 40, CYCLES)
    columns = ["Case", *(f"Cycle {each}" for each in shown), "Growth in the second half", "Met"]
    print_heading("Peak memory in each cycle of fitting a tree, viewing every tab and deleting it", columns)
    with TemporaryDirectory() as folder:
        path, parts = case.write(Path(folder)), "cycle " * CYCLES
        job = Watched(["-m", "tests.benchmarks.window_job", path, TARGET, parts, time.time()], folder)
        steps = [json.loads(line) for line in job]
    peaks = [job.peak(each["started"], each["ended"]) for each in steps[-CYCLES:]]
    growth = max(peaks[-5:]) / max(peaks[CYCLES // 2 - 5 : CYCLES // 2])
    sizes = [f"{peaks[each - 1]:,.0f} MB" for each in shown]
    print_row([case.shape.title, *sizes, f"{growth - 1:+.1%}", yes_or_no(growth <= MOST_GROWTH)])
