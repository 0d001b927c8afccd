"""The packaging logic, without PyInstaller. installer/smoke_test.py tries what it builds."""

import configparser
import os
import plistlib
import sys
from importlib import import_module, metadata
from xml.etree import ElementTree

import pytest
from PIL import Image

import frozen_main
import smoke_test
from bundle import contents, icons, linux, macos
from bundle.notices import licence_of, notices
from launcher.steps import SetUpError
from leafbook_engine.analysis.methods import METHODS
from leafbook_engine.sheets.suffixes import PROJECT_SUFFIX

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it concerns the Linux packages")

HEADERS = """
  NEEDED               libQt6Core.so.6
  NEEDED               libEGL.so.1
  NEEDED               libc.so.6
  NEEDED               ld-linux-x86-64.so.2
    0x069691b4 0x00 05 GLIBC_2.34
    0x0d696914 0x00 04 GLIBC_2.4
"""


def entry(module):
    return module, import_module(module).__file__, "PYMODULE"


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    icons.draw_icons(folder := tmp_path_factory.mktemp("bundle") / "icons")
    return folder


def test_the_tests_packages_are_kept_out():
    excluded = set(contents.excluded_modules())
    assert {"pytest", "PIL", "mypy", "readline"} <= excluded
    assert excluded.isdisjoint({"numba", "llvmlite", "sklearn", "dateutil", "PySide6", "leafbook_engine"})


def test_a_package_that_slips_in_stops_the_build():
    assert contents.bundled_distributions([entry("numpy"), entry("json")]) == {"numpy"}
    with pytest.raises(SetUpError, match="must not hold pytest"):
        contents.bundled_distributions([entry("numpy"), entry("pytest")])


@pytest.mark.parametrize(
    ("place", "is_kept"),
    [
        ("PySide6/Qt/plugins/platforms/libqxcb.so", True),
        ("PySide6/plugins/platforms/qwindows.dll", True),
        ("PySide6/Qt/plugins/platforms/libqcocoa.dylib", True),
        ("PySide6/plugins/imageformats/qsvg.dll", True),
        ("PySide6/Qt/plugins/platforminputcontexts/libibusplatforminputcontextplugin.so", True),
        ("leafbook-1.0.dist-info/METADATA", True),
        ("PySide6/Qt/plugins/platforms/libqvnc.so", False),
        ("PySide6/Qt/lib/QtNetwork.framework/Versions/A/QtNetwork", False),
        ("leafbook-1.0.dist-info/direct_url.json", False),  # it holds the builder's own folder
    ],
)
def test_only_unused_files_are_dropped(place, is_kept):
    assert bool(contents.without_unused([(place, "", "DATA")])) == is_kept


def test_a_library_that_python_brings_is_preferred_to_the_systems(monkeypatch, tmp_path):
    (tmp_path / "lib").mkdir()
    (own := tmp_path / "lib" / "libexpat.so.1").touch()
    monkeypatch.setattr(sys, "base_prefix", str(tmp_path))
    assert contents.pythons_own((own.name, "/usr/lib/libexpat.so.1", "BINARY"))[1] == str(own)
    assert contents.pythons_own(("libz.so.1", "/usr/lib/libz.so.1", "BINARY"))[1] == "/usr/lib/libz.so.1"


def test_the_notices_hold_a_licence_for_everything_declared():
    names = contents.declared_distributions() - {"leafbook"}
    text = notices(names, ["libpython3.14.so.1.0", "libxcb-cursor.so.0", "VCRUNTIME140_1.dll"])
    for each in map(metadata.distribution, names):
        assert f"\n{each.name} {each.version}\n" in text
    assert "\0" not in text
    for words in (
        "PYTHON SOFTWARE FOUNDATION LICENSE",
        "GNU LESSER GENERAL PUBLIC LICENSE\n                       Version 3",
        "GNU GENERAL PUBLIC LICENSE\n                       Version 3",
        "TERMS AND CONDITIONS FOR USE, REPRODUCTION, AND DISTRIBUTION",
        "SIL OPEN FONT LICENSE",
        "NumPy Developers",
        "\n  calamine ",
        "libxcb-cursor.so.0: see xcb-util",
        "Microsoft Visual C++",
    ):
        assert words in text


def test_a_text_that_no_wheel_brings_stops_the_build():
    with pytest.raises(SetUpError, match=r"GPL-3\.0"):
        notices(["pyside6-essentials"], [])


@pytest.mark.parametrize("library", ["libreadline.so.8", "libzstd.so.1", "libxcb.so.1"])
def test_a_library_of_unknown_licence_stops_the_build(library):
    assert licence_of(library) is None
    with pytest.raises(SetUpError, match=library):
        notices([], [library])


def test_depends_names_what_the_app_links_to_and_lacks():
    packages = linux.packages_for(HEADERS, ["libQt6Core.so.6"])
    assert packages == ["libc6 (>= 2.34)", "fonts-dejavu-core", "libegl1"]
    with pytest.raises(SetUpError, match="libQt6Core"):
        linux.packages_for(HEADERS, [])


def test_the_icon_is_drawn_at_every_size(drawn):
    with Image.open(drawn / "leafbook.ico") as icon:
        assert icon.info["sizes"] == {(size, size) for size in icons.SIZES}
    with Image.open(drawn / "leafbook.icns") as icon:
        assert icon.size == (1024, 1024)
    with Image.open(drawn / "64.png") as picture:
        red, green, _, alpha = picture.getpixel((8, 32))
        assert (green > 2 * red, alpha, picture.getpixel((0, 0))[3]) == (True, 255, 0)


@linux_only
def test_the_debian_package_opens_projects(drawn, tmp_path):
    (app := tmp_path / "app").mkdir()
    for name in ("leafbook", "third-party-notices.txt"):
        (app / name).touch()
    linux.lay_out(root := tmp_path / "root", app, drawn)
    share, desktop = root / "usr/share", configparser.RawConfigParser()
    desktop.read(share / "applications/leafbook.desktop", "utf-8")
    fields = desktop["Desktop Entry"]
    (kind,) = ElementTree.parse(share / "mime/packages/leafbook.xml").getroot()
    assert kind.find("{*}glob").get("pattern") == f"*{PROJECT_SUFFIX}"
    assert fields["MimeType"] == f"{kind.get('type')};"
    assert (share / f"icons/hicolor/48x48/apps/{fields['Icon']}.png").exists()
    command, argument = fields["Exec"].split()
    assert argument == "%f"
    assert (root / (root / "usr/bin" / command).readlink().relative_to("/")).exists()


def test_the_mac_app_claims_the_type_that_it_declares():
    properties = plistlib.loads(plistlib.dumps(macos.PROPERTIES))
    (declared,), (claimed,) = properties["UTExportedTypeDeclarations"], properties["CFBundleDocumentTypes"]
    assert claimed["LSItemContentTypes"] == [declared["UTTypeIdentifier"]]
    assert declared["UTTypeTagSpecification"]["public.filename-extension"] == [PROJECT_SUFFIX[1:]]


@linux_only
@pytest.mark.parametrize("theirs", [None, "/their/lib"])
def test_programs_that_the_app_starts_get_the_users_libraries(monkeypatch, theirs):
    variables = {"LD_LIBRARY_PATH": "/app/_internal", "QT_PLUGIN_PATH": "/app/_internal/plugins"}
    monkeypatch.setattr(os, "environ", variables | ({"LD_LIBRARY_PATH_ORIG": theirs} if theirs else {}))
    frozen_main._hide_our_libraries_from_other_programs()
    assert os.environ.get("LD_LIBRARY_PATH") == theirs
    assert not any("/app" in value for value in os.environ.values())


def test_each_program_keeps_its_own_kernels_and_shares_them_with_its_helpers(monkeypatch, tmp_path):
    def folder(inherited):
        monkeypatch.setenv("NUMBA_CACHE_DIR", inherited)
        frozen_main._keep_kernels_apart()
        return os.environ["NUMBA_CACHE_DIR"]

    (program := tmp_path / "leafbook").write_bytes(b"one")
    monkeypatch.setattr(sys, "executable", str(program))
    first = folder(str(tmp_path))
    assert folder(str(tmp_path)) == folder(first) == first
    program.write_bytes(b"a newer one")
    assert folder(str(tmp_path)) == first  # where the engine can remove the older one's kernels
    monkeypatch.setattr(sys, "executable", str(tmp_path / "leafbookw.exe"))
    assert folder(str(tmp_path)) != first


def test_the_smoke_test_fits_every_method():
    fitted = {word for fit in smoke_test.FITS for word in fit.split() if word.startswith("--method=")}
    assert fitted == {f"--method={each.name}" for each in METHODS}
