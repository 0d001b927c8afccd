"""What start.py can run: Leafbook, its checks, its benchmarks and the build of its packages."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .checkers import provide_checkers
from .environment import Environment
from .qt_libraries import provide_qt_libraries
from .steps import SetUpError, say

CHECKOUT = Path(__file__).resolve().parents[2]

# These must work on a server that has none of Qt's libraries.
_WINDOWLESS = {"inspect", "fit", "score", "-h", "--help", "--version"}
# Where they are set, they slow NumPy down and so flatter us against the libraries that lean on it.
_BLAS_OVERRIDES = {"OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"}
_INTERRUPTED = 130
# A file's tests stay on one worker, since they share fixtures. Each worker loads and compiles the engine for
# itself, so more than a few gain nothing.
_PYTEST = ("pytest", "--numprocesses=auto", "--maxprocesses=6", "--dist=loadfile")


@dataclass(frozen=True)
class Check:
    name: str
    command: tuple[str, ...]
    variables: Mapping[str, str] = field(default_factory=dict)


CHECKS = (
    Check("lint", ("ruff", "check")),
    Check("formatting", ("ruff", "format", "--check")),
    Check("types", ("mypy",)),
    Check("layers", ("lint-imports",)),
    Check("tests", _PYTEST),
    Check("kernels with bounds checks", (*_PYTEST, "tests/engine/trees"), {"NUMBA_BOUNDSCHECK": "1"}),
)


def main(arguments: Sequence[str]) -> int:
    try:
        return _run(Environment(CHECKOUT), arguments)
    except SetUpError as error:
        say(str(error))
    except OSError as error:
        say(f"Leafbook could not be set up: {error}. Is it still open, or its folder read-only?")
    except KeyboardInterrupt:
        return _INTERRUPTED
    return 1


def _run(environment: Environment, arguments: Sequence[str]) -> int:
    if sys.platform == "linux" and _WINDOWLESS.isdisjoint(arguments[:1]):
        provide_qt_libraries()
    match arguments:
        case ["test"]:
            provide_checkers()
            environment.prepare({"test"})
            return _run_checks(environment)
        case ["test", *_]:
            raise SetUpError("The test command takes no arguments; to pick tests, run the pytest in .venv.")
        case ["benchmark", *options]:
            environment.prepare({"benchmark"})
            variables = {name: value for name, value in os.environ.items() if name not in _BLAS_OVERRIDES}
            command = [str(environment.program("python")), "-m", "tests.benchmarks", *options]
            return subprocess.call(command, cwd=environment.checkout, env=variables)
        case ["package"]:
            environment.prepare({"package"})
            command = [str(environment.program("python")), "-m", "bundle"]
            return subprocess.call(command, cwd=environment.checkout / "installer")
        case ["package", *_]:
            raise SetUpError("The package command takes no arguments; it builds for the system it runs on.")
        case _:
            environment.prepare(set())
            return subprocess.call([environment.program("leafbook"), *arguments])


def _run_checks(environment: Environment) -> int:
    """Every check runs even after one has failed, so that one run shows all that is wrong."""
    failed = []
    for check in CHECKS:
        say(f"\n== {check.name}: {' '.join(check.command)}")
        program, *options = check.command
        variables = {**os.environ, **check.variables}
        if subprocess.call([environment.program(program), *options], cwd=environment.checkout, env=variables):
            failed.append(check.name)
    say(f"\nFailed: {', '.join(failed)}." if failed else "\nEvery check passed.")
    return 1 if failed else 0
