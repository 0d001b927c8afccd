"""The third-party notices, written from the list of what is in the app.

A wheel's own licence files are used where it has them. The `licences` folder holds the texts that none has.
"""

import json
import platform
import re
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping
from importlib import metadata
from pathlib import Path, PurePath

from launcher.steps import SetUpError

from .product import HERE, NAME, VERSION

_LICENCE_FILE = re.compile(r"LICEN[CS]E|COPYING|NOTICE|AUTHORS", re.IGNORECASE)
_RULE = "=" * 78

_QT = """Qt, PySide6 and Shiboken are copyright The Qt Company Ltd. and others. Leafbook uses them,
unchanged, under the GNU Lesser General Public License, version 3. They are separate files in the app's
PySide6 and shiboken6 folders, which you may replace with builds of your own.
Their source code is at https://download.qt.io/official_releases/ (qt and QtForPython).
The code of others that is inside Qt is listed at https://doc.qt.io/qt-6/licenses-used-in-qt.html.
Qt is based in part on the work of the Independent JPEG Group and of the FreeType Project."""
_FONTS = """Its icon fonts are:
  Material Design Icons (Pictogrammers) and Remix Icon (Remix Design), under the Apache License 2.0;
  Font Awesome (Fonticons, Inc.) and Elusive Icons (Team Redux), under the SIL Open Font License 1.1;
  Phosphor (Phosphor Icons), under the MIT License;
  Codicons (Microsoft), under https://creativecommons.org/licenses/by/4.0/."""
_QUADMATH = (
    "Its libquadmath is a separate file that you may replace; the source is part of GCC (gcc.gnu.org)."
)

# What a wheel leaves unsaid, and the texts in `licences` that go with it.
_ADDITIONS = {
    "pyside6-essentials": (_QT, ("LGPL-3.0", "GPL-3.0", "ICU")),
    "shiboken6": ("It is part of PySide6: see that entry.", ("LGPL-3.0",)),
    "qtawesome": (_FONTS, ("Apache-2.0", "OFL-1.1")),
    "scipy": (_QUADMATH, ("LGPL-2.1",)),
    "python-calamine": ("The MIT License is above.", ("Apache-2.0",)),
}
# Texts that some wheel brings in full, each with words by which to know it.
_IN_WHEELS = {
    "Apache-2.0": r"TERMS AND CONDITIONS FOR USE, REPRODUCTION, AND DISTRIBUTION",
    "GPL-3.0": r"GNU GENERAL PUBLIC LICENSE\s+Version 3, 29 June 2007",
}
# The native libraries from outside any wheel that the app may carry, and the text that covers each.
_CARRIED = {
    r"(lib)?python[\d.]*|libffi(-\d+)?|libexpat|libmpdec|libz|zlib1?": "Python-components",
    r"libxcb-(cursor|icccm|image|keysyms|render-util|util)": "xcb-util",
    r"(vcruntime|msvcp|vcomp)140\w*|ucrtbase|api-ms-win-[\w-]+": "Microsoft-runtime",
}


def licence_of(library: str) -> str | None:
    """The name of the text that covers a native library's file."""
    stem = PurePath(library).name.partition(".")[0].lower()
    return next((text for pattern, text in _CARRIED.items() if re.fullmatch(pattern, stem)), None)


def notices(distributions: Iterable[str], libraries: Iterable[str]) -> str:
    """`libraries` are the native ones that come from no wheel."""
    sections = {f"Python {platform.python_version()}": _python_licence()}
    texts = {"Python-components"}
    for name in sorted(distributions):
        distribution = metadata.distribution(name)
        note, more = _ADDITIONS.get(name, ("", ()))
        own = list(_licence_files(distribution))
        if not own and not more:
            raise SetUpError(f"{name} brings no licence text; add one in {Path(__file__).name}.")
        parts = [*own, *_rust_crates(distribution), note, f"See {', '.join(more)} below." if more else ""]
        sections[f"{distribution.name} {distribution.version}"] = "\n\n".join(filter(None, parts))
        texts.update(more)
    lines = []
    for library in sorted(libraries):
        if (text := licence_of(library)) is None:
            raise SetUpError(f"The licence of {library} is not known; add it in {Path(__file__).name}.")
        lines.append(f"{PurePath(library).name}: see {text} below.")
        texts.add(text)
    sections["Other native libraries"] = "\n".join(lines)
    contents = "\n".join(f"  {title}" for title in sections)
    sections |= {name: _shared_text(name, sections) for name in sorted(texts)}
    body = "".join(f"\n\n{_RULE}\n{title}\n{_RULE}\n\n{text.strip('\n')}" for title, text in sections.items())
    return f"{NAME} {VERSION} includes this software, each part under its own licence:\n\n{contents}{body}\n"


def _shared_text(name: str, sections: Mapping[str, str]) -> str:
    if name not in _IN_WHEELS:
        return (HERE / "licences" / f"{name}.txt").read_text("utf-8")
    for title, text in sections.items():
        if re.search(_IN_WHEELS[name], text):
            return f"It is given in full under {title}, above."
    raise SetUpError(f"No wheel brings the text of {name}; put it in `licences`. See {Path(__file__).name}.")


def _python_licence() -> str:
    folder = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    return Path(folder, "LICENSE.txt").read_text("utf-8")


def _licence_files(distribution: metadata.Distribution) -> Iterator[str]:
    for file in distribution.files or ():
        is_text = file.suffix not in (".py", ".pyc", ".pyi") and "tests" not in file.parts
        if is_text and _LICENCE_FILE.search(str(file)):
            yield f"-- {file} --\n\n{file.read_binary().decode(errors='replace').replace('\r\n', '\n')}"


def _rust_crates(distribution: metadata.Distribution) -> Iterator[str]:
    """Crates are compiled in, so only the wheel's bill of materials tells of them."""
    for file in distribution.files or ():
        if file.match("sboms/*.cyclonedx.json"):
            crates = json.loads(file.read_text("utf-8"))["components"]
            yield "It is built from these Rust crates:\n" + "\n".join(
                f"  {each['name']} {each['version']} ({each['licenses'][0]['expression']}) "
                f"{each.get('author', '')}".rstrip()
                for each in crates
            )
