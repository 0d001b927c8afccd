"""Times Leafbook against its peers: warm, in turns, by the median."""

import ctypes
import gc
import re
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from leafbook_engine.core.wording import rounded
from tests.benchmarks.tables import print_heading, print_row, yes_or_no

OURS = "Leafbook"
ERROR_ALLOWANCE = 1.02


@dataclass(frozen=True)
class Contender:
    name: str
    work: Callable[[], object]  # what is timed
    error: Callable[[object], float] | None = None  # held-out error, from what `work` returned


@dataclass(frozen=True)
class Result:
    name: str
    seconds: float
    error: float | None
    megabytes: float  # the most that the work added to the process; NaN where the system does not say

    @property
    def cells(self):
        error = "–" if self.error is None else rounded(self.error)
        return [f"{rounded(self.seconds, 3)} s", error, f"{self.megabytes:,.0f} MB"]


def race(contenders, plan):
    """A first run warms each contender and gives its error and memory. Its time counts only if it is long."""
    errors, peaks, times = {}, {}, {}
    for each in contenders:
        _forget_peak_memory()
        before = _megabytes("VmRSS")
        made, seconds = _timed(each.work)
        peaks[each.name] = _megabytes("VmHWM") - before
        errors[each.name] = each.error(made) if each.error else None
        times[each.name] = [seconds] if seconds > plan.seconds_each and each.name != OURS else []
        del made
    for _ in range(plan.runs):
        for each in contenders:
            if sum(times[each.name]) < plan.seconds_each:
                times[each.name].append(_timed(each.work)[1])
    return [Result(name, median(taken), errors[name], peaks[name]) for name, taken in times.items()]


def _timed(work):
    time.sleep(0.03)  # OpenMP's threads spin for a while after their work, and would slow the next contender
    start = time.perf_counter()
    made = work()
    return made, time.perf_counter() - start


def _forget_peak_memory():
    gc.collect()
    if sys.platform == "linux":
        ctypes.CDLL(None).malloc_trim(0)  # or the work would seem to need nothing, by using what others freed
        Path("/proc/self/clear_refs").write_text("5")


def _megabytes(field):
    if sys.platform != "linux":
        return float("nan")
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e6


class SpeedTable:
    """A row per case. `error_peer` names the peer whose error we must match; the fastest by default."""

    def __init__(self, title, plan, error_peer=None):
        self.plan, self.error_peer = plan, error_peer
        each = ["Time", "Error", "Memory"]
        print_heading(title, ["Case", *each, "Fastest peer", *each, "Ratio", "Target", "Met"])

    def add(self, case, ours, peers, target):
        ours, *peers = race([ours, *peers], self.plan)
        fastest = min(peers, key=lambda each: each.seconds)
        ratio = fastest.seconds / ours.seconds
        judge = next((each for each in peers if each.name == self.error_peer), fastest)
        met = yes_or_no(ratio >= target)
        if ours.error is not None and ours.error > judge.error * ERROR_ALLOWANCE:
            met = f"{yes_or_no(False)}: error {ours.error / judge.error - 1:.1%} over {judge.name}'s"
        print_row([case, *ours.cells, fastest.name, *fastest.cells, f"{ratio:.1f}×", f"{target}×", met])
