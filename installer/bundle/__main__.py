import shutil
import sys

import PyInstaller.__main__

from launcher.steps import SetUpError, say

from . import linux, macos, windows
from .icons import draw_icons
from .product import DIST, HERE, WORK

_WRAPPERS = {"linux": linux.wrap, "win32": windows.wrap, "darwin": macos.wrap}


def build() -> None:
    if WORK.exists():
        shutil.rmtree(WORK)
    DIST.mkdir(exist_ok=True)
    draw_icons(WORK / "icons")
    frozen = WORK / "frozen"
    places = [f"--workpath={WORK / 'pyinstaller'}", f"--distpath={frozen}"]
    PyInstaller.__main__.run([str(HERE / "leafbook.spec"), "--noconfirm", "--log-level=WARN", *places])
    for package in _WRAPPERS[sys.platform](frozen, WORK / "icons"):
        say(f"Built {package} ({package.stat().st_size / 1e6:.0f} MB).")


if __name__ == "__main__":
    say("Building Leafbook. This takes a few minutes.")
    try:
        build()
    except SetUpError as error:
        sys.exit(str(error))
