"""Compiling: once per kernel, and whatever the state of the cache."""

import os
import subprocess
import sys
import time

import pytest
from numba.core.dispatcher import Dispatcher

from leafbook_engine import fit
from leafbook_engine.analysis.methods import TREE_METHODS
from tests.engine.naive import random_table

PROGRAM = """
from leafbook_engine.core.kernel import kernel

@kernel
def double(x):
    return 2 * x

print(double(21), sum(double.stats.cache_hits.values()))
"""


@pytest.fixture
def run_with_cache(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)

    def run(cache):
        settings = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
        done = subprocess.run(
            [sys.executable, tmp_path / "program.py"], env=settings, capture_output=True, text=True
        )
        return done.stdout.strip() + done.stderr

    return run


def test_a_damaged_cache_is_rebuilt(run_with_cache, tmp_path):
    cache = tmp_path / "cache"
    assert run_with_cache(cache) == "42 0"
    for pattern in ("*.nbi", "*.nbc"):
        (file,) = cache.rglob(pattern)
        file.write_bytes(file.read_bytes()[:40])
        assert run_with_cache(cache) == "42 0"
    assert run_with_cache(cache) == "42 1"


def test_kernels_run_without_a_writable_cache(run_with_cache, tmp_path):
    assert run_with_cache(tmp_path / "program.py" / "not a folder") == "42 0"


def test_only_long_unused_kernels_are_removed(run_with_cache, tmp_path):
    days_unused = {"kernels-" + "a" * 16: 40, "kernels-" + "b" * 16: 20, "kernels-of-someone-else": 40}
    for name, days in days_unused.items():
        (tmp_path / "cache" / name).mkdir(parents=True)
        os.utime(tmp_path / "cache" / name, (time.time() - days * 86_400,) * 2)
    run_with_cache(tmp_path / "cache")
    assert [(tmp_path / "cache" / name).exists() for name in days_unused] == [False, True, True]


def test_each_kernel_compiles_once():
    for method in TREE_METHODS:
        options = method.options() if method.name == "tree" else method.options(trees=3)
        for classes, rows in ((0, 60), (2, 60), (3, 60), (0, 3000)):
            frame = random_table(0, rows, classes, 0.1, "any")
            for model in (
                fit(frame, "y", options, weights="w", validation=frame[::2]),
                fit(frame, "y", options, predictors=["steps"]),
            ):
                for scored in (frame, frame[:1], frame[:0]):
                    model.predict(scored)
    signatures = {
        f"{name}.{attribute}": len(value.signatures)
        for name, module in list(sys.modules.items())
        if name.startswith("leafbook_engine.")
        for attribute, value in vars(module).items()
        if isinstance(value, Dispatcher) and not value.targetoptions["no_cpython_wrapper"]
    }
    assert {name for name, count in signatures.items() if count > 1} == set()
    assert sum(signatures.values()) > 8


LIST_COLD_KERNELS = """
import sys
from numba.core.dispatcher import Dispatcher
from leafbook_engine.analysis.methods import TREE_METHODS
from leafbook_engine.analysis.warm_up import EFFECTS, warm_up
from leafbook_engine.core.progress import Progress

for method in (*(each.name for each in TREE_METHODS), "gam", EFFECTS):
    warm_up(method, Progress())
for module in [each for name, each in sys.modules.items() if name.startswith("leafbook_engine.")]:
    for name, value in vars(module).items():
        if isinstance(value, Dispatcher) and not value.targetoptions["no_cpython_wrapper"]:
            print(name, bool(value.signatures))
"""


def test_warming_up_leaves_no_kernel_for_the_window_to_compile():
    lines = subprocess.check_output([sys.executable, "-c", LIST_COLD_KERNELS], text=True).splitlines()
    assert "grow_branch True" in lines
    assert [each for each in lines if not each.endswith("True")] == []
