"""The portable archive and the Debian package."""

import platform
import re
import shutil
import subprocess
import tarfile
from collections.abc import Iterable
from pathlib import Path

from launcher.qt_libraries import DEBIAN_PACKAGES, FONT
from launcher.steps import SetUpError, run_step, say

from .icons import SIZES
from .product import DIST, HERE, ICON, NOTICES, SUMMARY, VERSION, WORK

# Debugging symbols are a large part of these. strip can damage the libraries that wheels have patched.
_WITH_SYMBOLS = ("libpython*", "python3*/lib-dynload/*.so", "llvmlite/binding/*.so")
_GLIBC = re.compile(r"ld-linux|lib(c|m|dl|rt|pthread|util|mvec)\.so")
_PACKAGES = DEBIAN_PACKAGES | {
    "libgcc_s.so.1": "libgcc-s1",
    "libstdc++.so.6": "libstdc++6",
    "libwayland-client.so.0": "libwayland-client0",
    "libwayland-cursor.so.0": "libwayland-cursor0",
    "libz.so.1": "zlib1g",
}


def wrap(frozen: Path, icons: Path) -> list[Path]:
    app = frozen / "leafbook"
    shutil.copy(NOTICES, app)
    heavy = [each for pattern in _WITH_SYMBOLS for each in (app / "_internal").glob(pattern)]
    run_step(["strip", "--strip-unneeded", *heavy], failure="strip failed; it says why above.")
    packages = [_archive(app)]
    if shutil.which("dpkg-deb"):
        packages.append(_debian_package(app, icons))
    else:
        say("There is no dpkg-deb here, so no Debian package is built.")
    return packages


def _archive(app: Path) -> Path:
    def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
        return member.replace(uid=0, gid=0, uname="root", gname="root", deep=False)

    path = DIST / f"leafbook-{VERSION}-linux-{platform.machine()}.tar.gz"
    with tarfile.open(path, "w:gz", compresslevel=6) as archive:
        archive.add(app, f"leafbook-{VERSION}", filter=anonymous)
    return path


def _debian_package(app: Path, icons: Path) -> Path:
    root = WORK / "debian"
    lay_out(root, app, icons)
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], encoding="utf-8").strip()
    size = sum(each.lstat().st_size for each in root.rglob("*"))
    fields = {
        "Package": "leafbook",
        "Version": VERSION,
        "Architecture": architecture,
        "Maintainer": "Leafbook",
        "Section": "science",
        "Priority": "optional",
        "Installed-Size": size // 1024,
        "Depends": ", ".join(dependencies(app)),
        # These read the desktop entry, the file type and the icons, and open a finished report.
        "Recommends": "desktop-file-utils, hicolor-icon-theme, shared-mime-info, xdg-utils",
        "Description": f"{SUMMARY}\n Open a workbook, say what to predict, and explore the tree.",
    }
    (root / "DEBIAN").mkdir()
    (root / "DEBIAN" / "control").write_text("".join(f"{k}: {v}\n" for k, v in fields.items()), "utf-8")
    # Whatever the builder's umask, every user must be able to run it, and none to change it.
    run_step(["chmod", "-R", "u+w,go=rX", root], failure="The package's permissions could not be set.")
    path = DIST / f"leafbook_{VERSION}_{architecture}.deb"
    command: list[str | Path] = ["dpkg-deb", "--root-owner-group", "-Zzstd", "-z12", "--build", root, path]
    run_step(command, failure="dpkg-deb could not build the package; it says why above.")
    return path


def lay_out(root: Path, app: Path, icons: Path) -> None:
    """The files as they are once installed. dpkg's triggers then register the file type and the icons."""
    shutil.copytree(app, root / "opt" / "leafbook", symlinks=True)
    theme = "icons/hicolor"
    shared = {
        "applications/leafbook.desktop": HERE / "leafbook.desktop",
        "mime/packages/leafbook.xml": HERE / "leafbook-mime.xml",
        "doc/leafbook/copyright": app / NOTICES.name,
        f"{theme}/scalable/apps/leafbook.svg": ICON,
        **{f"{theme}/{size}x{size}/apps/leafbook.png": icons / f"{size}.png" for size in SIZES},
    }
    for place, source in shared.items():
        target = root / "usr" / "share" / place
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
    (root / "usr" / "bin").mkdir()
    (root / "usr" / "bin" / "leafbook").symlink_to("/opt/leafbook/leafbook")


def dependencies(app: Path) -> list[str]:
    files = [each for each in app.rglob("*") if each.is_file()]
    headers = subprocess.check_output(["objdump", "-p", *filter(_is_native, files)], encoding="utf-8")
    return packages_for(headers, [each.name for each in files])


def packages_for(headers: str, bundled: Iterable[str]) -> list[str]:
    """The packages that hold what native files link to and the app lacks. `headers` is from `objdump -p`."""
    needed = set(re.findall(r"NEEDED\s+(\S+)", headers)).difference(bundled)
    needed = {name for name in needed if not _GLIBC.match(name)}
    if unknown := needed - _PACKAGES.keys():
        raise SetUpError(f"No Debian package is known for {', '.join(sorted(unknown))}; see linux.py.")
    glibc = max(map(int, re.findall(r"GLIBC_2\.(\d+)", headers)))
    return [f"libc6 (>= 2.{glibc})", *sorted({_PACKAGES[name] for name in (*needed, FONT)})]


def _is_native(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"
