import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from installer.launcher import checkers, commands, qt_libraries
from installer.launcher.environment import Environment
from installer.launcher.steps import SetUpError

PYPROJECT = (commands.CHECKOUT / "pyproject.toml").read_text("utf-8")
PINS = (commands.CHECKOUT / "installer" / "pins.txt").read_text("utf-8")
MISSING_CHECKERS = checkers._missing_packages

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="other systems need no libraries for Qt")


class Programs:
    """Stands in for every program that the launcher runs."""

    def __init__(self):
        self.lines, self.variables, self.failing = [], [], None

    def __call__(self, command, env=None, **_):
        line = " ".join([Path(command[0]).stem, *map(str, command[1:])])
        self.lines.append(line)
        self.variables.append(env)
        if " -m venv " in line:
            Path(command[-1]).mkdir()
        return 2 if self.failing and self.failing in line else 0

    def count(self, words):
        return sum(words in line for line in self.lines)


@pytest.fixture
def programs(monkeypatch):
    monkeypatch.setattr(subprocess, "call", Programs())
    return subprocess.call


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    folder = tmp_path / "checkout"
    (folder / "installer").mkdir(parents=True)
    (folder / "pyproject.toml").write_text(PYPROJECT, "utf-8")
    (folder / "installer" / "pins.txt").write_text(PINS, "utf-8")
    monkeypatch.setattr(commands, "CHECKOUT", folder)
    monkeypatch.setattr(qt_libraries, "_is_present", lambda _: True)
    monkeypatch.setattr(checkers, "_missing_packages", list)
    return folder


@pytest.fixture
def bare_linux(checkout, monkeypatch):
    def pretend(package_manager, user_id):
        missing = {"libEGL.so.1", qt_libraries.FONT}
        monkeypatch.setattr(qt_libraries, "_is_present", lambda need: need not in missing)
        monkeypatch.setattr("shutil.which", lambda name: name == package_manager)
        monkeypatch.setattr(os, "geteuid", lambda: user_id)

    return pretend


def package_name(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


def test_every_requirement_is_pinned_to_a_version():
    pins = [line for line in PINS.splitlines() if not line.startswith("#")]
    assert all(re.fullmatch(r"[\w.-]+==[\w.]+( ; .+)?", pin) for pin in pins)
    settings = tomllib.loads(PYPROJECT)
    project = settings["project"]
    groups = [
        settings["build-system"]["requires"],
        project["dependencies"],
        *project["optional-dependencies"].values(),
    ]
    assert {package_name(name) for group in groups for name in group} <= set(map(package_name, pins))


def test_a_second_start_only_runs_leafbook(checkout, programs):
    assert commands.main([]) == 0
    assert programs.count("pip") == programs.count("--constraint") == 2
    programs.lines.clear()
    programs.failing = "leafbook"
    assert commands.main(["fit", "Sales.xlsx"]) == 2
    assert programs.lines == ["leafbook fit Sales.xlsx"]


@pytest.mark.parametrize("name", ["pyproject.toml", "installer/pins.txt"])
def test_changed_requirements_rebuild_the_environment(checkout, programs, name):
    Environment(checkout).prepare(set())
    with (checkout / name).open("a") as file:
        file.write("# changed\n")
    Environment(checkout).prepare(set())
    assert programs.count("-m venv") == 2


def test_a_moved_checkout_rebuilds_the_environment(checkout, programs):
    Environment(checkout).prepare(set())
    Environment(checkout.rename(checkout.with_name("moved"))).prepare(set())
    assert programs.count("-m venv") == 2


def test_extras_are_added_to_the_environment_and_remembered(checkout, programs):
    for extras in ({"test"}, {"benchmark"}, {"test"}, set()):
        Environment(checkout).prepare(extras)
    assert (programs.count("-m venv"), programs.count("--editable")) == (1, 2)
    assert programs.lines[-1].endswith("[benchmark,test]")


def test_an_unfinished_set_up_starts_afresh(checkout, programs):
    Environment(checkout).prepare(set())
    programs.failing = "[test]"
    with pytest.raises(SetUpError, match="could not be installed"):
        Environment(checkout).prepare({"test"})
    Environment(checkout).prepare(set())
    assert programs.count("-m venv") == 2


def test_a_missing_venv_module_is_explained(checkout, programs, capsys):
    programs.failing = "-m venv"
    assert commands.main([]) == 1
    assert f"apt-get install python3.{sys.version_info.minor}-venv" in capsys.readouterr().err


def test_every_check_runs_and_any_failure_fails_the_run(checkout, programs, capsys):
    assert commands.main(["test"]) == 0
    programs.failing = "mypy"
    assert commands.main(["test"]) == 1
    assert "Failed: types." in capsys.readouterr().err
    assert programs.lines[-2].startswith("pytest --numprocesses=auto")
    assert programs.lines[-1] == f"{programs.lines[-2]} tests/engine/trees"
    assert programs.variables[-1]["NUMBA_BOUNDSCHECK"] == "1"


def test_benchmarks_run_without_blas_overrides(checkout, programs, monkeypatch):
    monkeypatch.setenv("OPENBLAS_CORETYPE", "Haswell")
    commands.main(["benchmark", "--quick"])
    assert programs.lines[-1] == "python -m tests.benchmarks --quick"
    assert "OPENBLAS_CORETYPE" not in programs.variables[-1]


def test_packaging_installs_its_own_extra(checkout, programs):
    assert commands.main(["package"]) == 0
    assert programs.lines[-2].endswith("[package]")
    assert programs.lines[-1] == "python -m bundle"


@linux_only
def test_root_installs_the_missing_libraries(bare_linux, programs):
    bare_linux("apt-get", user_id=0)
    assert commands.main([]) == 0
    assert programs.lines[0].endswith("--no-install-recommends fonts-dejavu-core libegl1")


@linux_only
@pytest.mark.parametrize(
    ("package_manager", "advice"),
    [
        ("apt-get", "sudo apt-get install -y --no-install-recommends fonts-dejavu-core libegl1"),
        ("dnf", "sudo dnf install -y 'libEGL.so.1()(64bit)' dejavu-sans-fonts"),
        (None, "libEGL.so.1, a font"),
    ],
)
def test_other_users_are_told_what_to_install(bare_linux, programs, capsys, package_manager, advice):
    bare_linux(package_manager, user_id=1000)
    assert commands.main([]) == 1
    assert advice in capsys.readouterr().err
    assert programs.lines == []


@linux_only
@pytest.mark.parametrize(("user_id", "installs"), [(0, 1), (1000, 0)])
def test_only_root_installs_what_checks_exported_models(bare_linux, programs, monkeypatch, user_id, installs):
    bare_linux("apt-get", user_id)
    monkeypatch.setattr(qt_libraries, "_is_present", lambda _: True)
    monkeypatch.setattr(checkers, "_missing_packages", MISSING_CHECKERS)
    assert commands.main(["test"]) == 0
    assert programs.count("--no-install-recommends default-jre-headless libreoffice-calc") == installs


@linux_only
def test_the_command_line_needs_no_qt_libraries(bare_linux, programs):
    bare_linux("apt-get", user_id=1000)
    assert commands.main(["inspect", "Sales.xlsx"]) == 0
