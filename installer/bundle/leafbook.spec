# PyInstaller's recipe for all three systems. Run it through `python installer/start.py package`.
import py_compile
import sys
from importlib.util import cache_from_source
from pathlib import Path, PurePath

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

from bundle import contents, macos, windows
from bundle.notices import licence_of, notices
from bundle.product import CHECKOUT, NAME, NOTICES, VERSION, WORK

analysis = Analysis(
    [str(CHECKOUT / "installer" / "frozen_main.py")],
    hiddenimports=[
        # These are imported by name.
        *collect_submodules("leafbook_engine", on_error="raise"),
        *collect_submodules("leafbook_app", on_error="raise"),
        "PySide6.QtOpenGL",
    ],
    datas=[*collect_data_files("leafbook_resources"), *copy_metadata("leafbook", recursive=True)],
    excludes=contents.excluded_modules(),
    # Numba's cache, and the hash that names its folder, need the kernels' source files.
    module_collection_mode={"leafbook_engine": "py"},
)
binaries, datas = contents.without_unused(analysis.binaries), contents.without_unused(analysis.datas)
if sys.platform == "linux":
    # Graphics, font and C libraries must be the user's own, which match their drivers and settings.
    loose = contents.loose_libraries(binaries)
    binaries = [entry for entry in binaries if entry not in loose]
    binaries += [contents.pythons_own(entry) for entry in loose if licence_of(entry[0])]

# The app's folder is read-only, so Python could not keep what it compiles of those source files.
for place, source, _ in list(datas):
    if PurePath(place).parts[0] == "leafbook_engine" and place.endswith(".py"):
        compiled = cache_from_source(place)
        mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
        py_compile.compile(source, WORK / compiled, place, doraise=True, invalidation_mode=mode)
        datas.append((compiled, str(WORK / compiled), "DATA"))

modules = [entry for entry in analysis.pure if entry[1] != "-"]  # a namespace package has no file
NOTICES.write_text(
    notices(
        contents.bundled_distributions([*analysis.scripts, *modules, *binaries, *datas]),
        [place for place, _, _ in contents.loose_libraries(binaries)],
    ),
    "utf-8",
)
datas.append((str(Path("leafbook_resources", NOTICES.name)), str(NOTICES), "DATA"))  # for the About box

archive = PYZ(analysis.pure)


def program(name, **options):
    return EXE(archive, analysis.scripts, exclude_binaries=True, name=name, upx=False, **options)


if sys.platform == "win32":
    # A Windows program either has a console or has none, so the commands and the window need one each.
    looks = {"icon": str(WORK / "icons" / "leafbook.ico"), "version": windows.version_resource()}
    programs = [program("leafbookw", console=False, **looks), program("leafbook", console=True, **looks)]
else:
    programs = [program("leafbook", console=sys.platform != "darwin")]
folder = COLLECT(*programs, binaries, datas, name="leafbook", upx=False)
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name=f"{NAME}.app",
        icon=str(WORK / "icons" / "leafbook.icns"),
        version=VERSION,
        bundle_identifier=macos.IDENTIFIER,
        info_plist=macos.PROPERTIES,
    )
