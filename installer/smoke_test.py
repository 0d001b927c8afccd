"""Tries an installed Leafbook as a new user would: with no Python on the PATH, and nothing compiled yet.

python installer/smoke_test.py PROGRAM [--console PROGRAM] [--keep FOLDER]

It needs a screen, and only Python's standard library.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from zipfile import ZipFile

_PATIENCE_SECONDS = 900
# Between them these reach every method, since each imports other parts of the libraries.
FITS = (
    (
        "--target=Größe --method=tree --method=bagging --method=forest --method=adaboost --method=boosting "
        "--method=gam --method=linear --method=regularized --method=gp --method=kernel --method=neural"
    ),
    "--target=Kind --method=glm --method=svm --method=ecoc --method=knn --method=discriminant --method=bayes",
    "--target=Größe --method=mixed --set=group=Store",
    "--target=Sold --method=glmm --set=group=Store",
    "--target=Größe --method=nonlinear --set=formula=b1*Age+b2",
    "--method=one-class-svm",
)


class Trial:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._cache = folder / "cache"
        self._variables = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        system = Path(os.environ["SYSTEMROOT"], "System32") if sys.platform == "win32" else folder
        self._variables |= {"PATH": str(system), "NUMBA_CACHE_DIR": str(self._cache)}

    def run(self, program: Path, *arguments: str | Path) -> bytes:
        command = [program, *arguments]
        return subprocess.check_output(
            command, cwd=self.folder, env=self._variables, timeout=_PATIENCE_SECONDS
        )

    def launch(self, program: Path, title: str) -> None:
        out, started = self.folder / title, time.time()
        try:
            self.run(program, "--self-check", out)
        except subprocess.CalledProcessError as error:
            # A windowed program has nowhere else to say why.
            said = [each.read_text("utf-8") for each in out.glob("result.json")]
            sys.exit("\n".join([f"The {title} failed with status {error.returncode}.", *said]))
        ended = json.loads((out / "result.json").read_text("utf-8"))["ended"]
        print(f"{title}: " + ", ".join(f"{step} at {when - started:.1f} s" for step, when in ended.items()))
        with ZipFile(next(out.glob("report*.xlsx"))) as report:
            parts = " ".join(report.namelist())
        require("xl/charts/" in parts and "xl/media/" in parts, "The report lacks its charts or its tree.")

    def compiled(self) -> dict[Path, int]:
        return {each: each.stat().st_mtime_ns for each in self._cache.rglob("*.nb[ci]")}

    def use_commands(self, program: Path) -> None:
        data, scores = self.folder / "données 表.csv", self.folder / "scores.csv"
        data.write_text(_table(), "utf-8")
        require(json.loads(self.run(program, "inspect", data, "--json"))["rows"] == 200, "Rows were lost.")
        for number, fit in enumerate(FITS):
            self.run(program, "fit", data, *fit.split(), f"--save={number}.leafbook")
        self.run(program, "score", "0.leafbook", data, "--out", scores)
        require("Prediction" in scores.read_text("utf-8"), "The scores hold no predictions.")
        print("commands: every method was fitted and saved, and a project scored new rows")


def _table() -> str:
    chance, lines = random.Random(1), ["Age,Store,Kind,Sold,Größe"]
    for _ in range(200):
        age, store = chance.randrange(20, 70), chance.randrange(8)
        size = age + 2 * store + chance.gauss(0, 10)
        kind, sold = chance.choice("ABC"), "Yes" if chance.random() < age / 90 else "No"
        lines.append(f"{age},Store {store},{kind},{sold},{size:.1f}")
    return "\n".join(lines)


def require(is_so: bool, failure: str) -> None:
    if not is_so:
        sys.exit(failure)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("program", type=Path, help="the installed program that opens the window")
    parser.add_argument("--console", type=Path, help="the one for commands, where that is another")
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the pictures and reports")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        trial = Trial((given.keep or Path(scratch, "trial")).absolute())
        trial.folder.mkdir(parents=True)
        trial.launch(given.program.absolute(), "first launch")
        compiled = trial.compiled()
        require(bool(compiled), "The first launch kept no compiled kernels.")
        trial.launch(given.program.absolute(), "second launch")
        require(trial.compiled() == compiled, "The second launch compiled kernels again.")
        print(f"The second launch compiled nothing: the cache's {len(compiled)} files are unchanged.")
        trial.use_commands((given.console or given.program).absolute())
    print("The smoke test passed.")


if __name__ == "__main__":
    main()
