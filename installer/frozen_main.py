"""Where the packaged app starts. It undoes what freezing does to a process, then runs `leafbook`."""

import ctypes
import multiprocessing
import os
import sys
from pathlib import Path

from platformdirs import user_cache_path


def _hide_our_libraries_from_other_programs() -> None:
    """Excel or a file manager that we start would otherwise load our Qt and C libraries, and may crash."""
    # Qt also finds its plugins through the qt.conf that PyInstaller embeds.
    for name in ("QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
        os.environ.pop(name, None)
    # Our helper processes then set their search path up anew, and do not count on inheriting it.
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
    if sys.platform == "win32":
        os.add_dll_directory(str(Path(__file__).parent))  # unlike the setting below, this is not inherited
        ctypes.windll.kernel32.SetDllDirectoryW(None)
    elif sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if theirs := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = theirs


def _keep_kernels_apart() -> None:
    """Numba's cache is good for one executable, and Windows has two.

    Every version uses the same folder, so that the engine finds the kernels of old ones and removes them.
    """
    name = f"app-{Path(sys.executable).stem}"
    parent = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("Leafbook", appauthor=False))
    # A Leafbook that was started by another inherits the variable.
    if parent.name != name:
        os.environ["NUMBA_CACHE_DIR"] = str(parent / name)


if __name__ == "__main__":
    # A windowed program on Windows has no standard streams, and libraries write to them unasked.
    sys.stdout = sys.stdout or Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
    sys.stderr = sys.stderr or sys.stdout
    _hide_our_libraries_from_other_programs()
    _keep_kernels_apart()
    multiprocessing.freeze_support()  # a helper process does its work in here, and never returns

    from leafbook_app.main import main

    sys.exit(main())
