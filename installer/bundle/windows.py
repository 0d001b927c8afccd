"""The setup program, which Inno Setup compiles from leafbook.iss."""

import os
import shutil
from pathlib import Path

from packaging.version import Version

from launcher.steps import SetUpError, run_step

from .product import DIST, HERE, NAME, NOTICES, VERSION

_ENGLISH, _UNICODE = 0x0409, 1200


def version_resource() -> object:
    """What Explorer and the Task Manager show of the programs."""
    from PyInstaller.utils.win32 import versioninfo as info  # it needs packages that only Windows has

    numbers = (*Version(VERSION).release, 0, 0, 0)[:4]
    texts = {"FileDescription": NAME, "ProductName": NAME, "FileVersion": VERSION, "ProductVersion": VERSION}
    strings = [info.StringStruct(name, text) for name, text in texts.items()]
    return info.VSVersionInfo(
        info.FixedFileInfo(filevers=numbers, prodvers=numbers),
        [
            info.StringFileInfo([info.StringTable(f"{_ENGLISH:04X}{_UNICODE:04X}", strings)]),
            info.VarFileInfo([info.VarStruct("Translation", [_ENGLISH, _UNICODE])]),
        ],
    )


def wrap(frozen: Path, icons: Path) -> list[Path]:
    app, setup = frozen / "leafbook", DIST / f"leafbook-{VERSION}-setup.exe"
    shutil.copy(NOTICES, app)
    values = {"Version": VERSION, "App": app, "Icon": icons / "leafbook.ico"}
    options = ["/Q", f"/O{setup.parent}", f"/F{setup.stem}", *(f"/D{k}={v}" for k, v in values.items())]
    failure = "Inno Setup could not build the setup program; it says why above."
    run_step([_compiler(), *options, HERE / "leafbook.iss"], failure=failure)
    return [setup]


def _compiler() -> str:
    """Inno Setup does not put itself on the PATH."""
    homes = (r"%ProgramFiles(x86)%", r"%ProgramFiles%", r"%LocalAppData%\Programs")
    installed = (
        each for home in homes for each in Path(os.path.expandvars(home)).glob("Inno Setup */ISCC.exe")
    )
    if found := shutil.which("iscc") or next(installed, None):
        return str(found)
    raise SetUpError("The setup program needs Inno Setup 6.3 or newer: winget install JRSoftware.InnoSetup")
