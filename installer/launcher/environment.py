"""The checkout's virtual environment, made from the pinned versions and kept until they change."""

import hashlib
import json
import os
import shutil
import sys
import tomllib
from collections.abc import Set
from dataclasses import dataclass
from pathlib import Path

from .steps import SetUpError, run_step, say

_NO_VENV = (
    "Python could not make a virtual environment. Its venv and ensurepip modules may be missing: on Debian "
    f"and Ubuntu, run\n    sudo apt-get install python{sys.version_info.major}.{sys.version_info.minor}-venv"
)
_NO_PACKAGES = (
    "Leafbook's packages could not be installed; pip says why above. Check the connection and try again. "
    "They exist for 64-bit Windows, Macs with Apple silicon, and Linux with glibc 2.34 or newer."
)


@dataclass(frozen=True)
class Environment:
    checkout: Path

    @property
    def folder(self) -> Path:
        return self.checkout / ".venv"

    def program(self, name: str) -> Path:
        return self.folder / (f"Scripts/{name}.exe" if os.name == "nt" else f"bin/{name}")

    def prepare(self, extras: Set[str]) -> None:
        """Install the project with these extras, unless that has been done."""
        installed = self._installed_extras()
        if installed is not None and extras <= installed:
            return
        say("Setting up Leafbook. This takes a minute or two, once.")
        # The record is absent while anything is half done, so an interrupted set-up starts afresh.
        self._record.unlink(missing_ok=True)
        if installed is None:
            self._create()
        wanted = sorted({*extras, *(installed or ())})
        # Without isolation the build uses the pinned backend, and not the newest.
        self._install("--no-build-isolation", "--editable", f"{self.checkout}{_extras_suffix(wanted)}")
        self._record.write_text(json.dumps({"fingerprint": self._fingerprint(), "extras": wanted}), "utf-8")

    @property
    def _pins(self) -> Path:
        return self.checkout / "installer" / "pins.txt"

    @property
    def _pyproject(self) -> Path:
        return self.checkout / "pyproject.toml"

    @property
    def _record(self) -> Path:
        return self.folder / "leafbook-set-up.json"

    def _fingerprint(self) -> str:
        # An environment holds absolute paths to the checkout and to Python, so it breaks when either moves.
        places = ascii((str(self.checkout), os.path.realpath(sys.base_prefix), sys.version_info[:2]))
        return hashlib.sha256(
            self._pins.read_bytes() + self._pyproject.read_bytes() + places.encode()
        ).hexdigest()

    def _installed_extras(self) -> set[str] | None:
        """None unless the environment is complete and up to date."""
        try:
            record = json.loads(self._record.read_text("utf-8"))
        except FileNotFoundError, ValueError:
            return None
        return set(record["extras"]) if record["fingerprint"] == self._fingerprint() else None

    def _create(self) -> None:
        if Path(sys.prefix).resolve() == self.folder.resolve():
            raise SetUpError("Leafbook's .venv must be rebuilt; run `deactivate`, then this command again.")
        if self.folder.exists():
            shutil.rmtree(self.folder)
        run_step([sys.executable, "-m", "venv", self.folder], failure=_NO_VENV)
        backend = tomllib.loads(self._pyproject.read_text("utf-8"))["build-system"]["requires"]
        self._install(*backend)

    def _install(self, *requirements: str) -> None:
        pip = [str(self.program("python")), "-m", "pip", "--disable-pip-version-check"]
        # Wheels only: a missing one should fail at once, not ask an analyst for a compiler.
        options = ["--quiet", "--only-binary", ":all:", "--constraint", str(self._pins)]
        run_step([*pip, "install", *options, *requirements], failure=_NO_PACKAGES)


def _extras_suffix(extras: list[str]) -> str:
    return f"[{','.join(extras)}]" if extras else ""
