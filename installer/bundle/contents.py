"""What goes into the app: Leafbook, the libraries that it declares, and Python. Nothing else may."""

import os
import re
import sys
from collections.abc import Iterable
from functools import cache
from importlib import metadata
from pathlib import Path, PurePath

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from launcher.steps import SetUpError

# PyInstaller's record of a file: its place in the app, where it comes from, and its kind.
type Entry = tuple[str, str, str]

# Their start-up code is part of every frozen program.
FREEZER = frozenset({"pyinstaller", "pyinstaller-hooks-contrib"})

# Libraries import these only for features that Leafbook does not use. GNU readline is also under the GPL,
# and licences/Python-components.txt leaves out OpenSSL and Zstandard.
_UNUSED_MODULES = (
    *("_bz2", "_lzma", "_zstd", "_hashlib", "_ssl", "ssl", "_sqlite3", "sqlite3", "_uuid", "_dbm", "_gdbm"),
    *("_curses", "curses", "readline", "_tkinter", "tkinter", "pydoc_data", "compression.zstd"),
    *("PySide6.QtNetwork", "PySide6.QtDBus", "PySide6.QtTest", "PySide6.QtDataVisualization"),
    *("numba.np.ufunc.omppool", "numba.np.ufunc.tbbpool", "pyqtgraph.examples", "pyqtgraph.opengl"),
)
_UNUSED_FILES = re.compile(
    r"""
    PySide6/(Qt/)?translations/
    | /plugins/(egldeviceintegrations|generic|networkinformation|tls|xcbglintegrations)/
    | /plugins/wayland-graphics-integration-client/
    | /plugins/imageformats/(?!(lib)?q(svg|jpeg)\.)
    | /plugins/platforms/(?!(lib)?q(xcb|wayland|windows|cocoa|offscreen)\.)
    | q(gtk3|tvirtualkeyboardplugin)\.
    | Qt6?(EglF[Ss]|Network|Pdf|Qml|Quick|VirtualKeyboard)
    | opengl32sw\.dll
    | \.dist-info/(RECORD|direct_url\.json|sboms/)
    | ^(sklearn/datasets/(data|descr|images)|statsmodels/datasets|pyqtgraph/icons/peegee)/
    | /tests/
    | \.(pyi|pyx|pxd|pxi|tp|c|cpp|h|build)$
    """,
    re.VERBOSE,
)


@cache
def declared_distributions() -> frozenset[str]:
    """Leafbook and all that it needs on this system, without any extra."""
    found, waiting = set(), ["leafbook"]
    while waiting:
        if (name := canonicalize_name(waiting.pop())) not in found:
            found.add(name)
            needs = map(Requirement, metadata.requires(name) or ())
            waiting += [each.name for each in needs if not each.marker or each.marker.evaluate({"extra": ""})]
    return frozenset(found)


def excluded_modules() -> list[str]:
    """The environment may also hold the tests' packages, which pandas and others import if they can."""
    allowed = declared_distributions() | FREEZER
    strangers = [
        module
        for module, owners in metadata.packages_distributions().items()
        if module.isidentifier() and allowed.isdisjoint(map(canonicalize_name, owners))
    ]
    return [*_UNUSED_MODULES, *strangers]


def without_unused(entries: Iterable[Entry]) -> list[Entry]:
    return [entry for entry in entries if not _UNUSED_FILES.search(PurePath(entry[0]).as_posix())]


def owner(entry: Entry) -> str | None:
    """The installed distribution that the file comes from."""
    return _owners().get(_comparable(entry[1]))


def bundled_distributions(entries: Iterable[Entry]) -> set[str]:
    found = {name for entry in entries if (name := owner(entry))}
    if strangers := found - declared_distributions() - FREEZER:
        raise SetUpError(f"The app must not hold {', '.join(sorted(strangers))}: Leafbook does not need it.")
    return found - {"leafbook"}


def loose_libraries(binaries: Iterable[Entry]) -> list[Entry]:
    """The native libraries that come from no wheel, but from Python's installation or the system."""
    return [entry for entry in binaries if entry[2] == "BINARY" and owner(entry) is None]


def pythons_own(library: Entry) -> Entry:
    """Where Python and the system both have a library, PyInstaller may take the system's, which is older."""
    place, _, kind = library
    own = Path(sys.base_prefix, "lib", place)
    return (place, str(own), kind) if own.exists() else library


@cache
def _owners() -> dict[str, str]:
    owners: dict[str, str] = {}
    for distribution in metadata.distributions():
        name = canonicalize_name(distribution.name)
        folder = Path(str(distribution.locate_file("")))
        owners |= {_comparable(folder / file): name for file in distribution.files or ()}
    return owners


def _comparable(path: str | Path) -> str:
    return os.path.normcase(os.path.realpath(path))
