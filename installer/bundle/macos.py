"""The disk image, and what the app tells Finder."""

import platform
import shutil
from pathlib import Path

from launcher.steps import run_step

from .product import DIST, NAME, NOTICES, VERSION, WORK

IDENTIFIER = "app.leafbook.Leafbook"
_PROJECT_TYPE = "app.leafbook.project"

PROPERTIES = {
    "CFBundleVersion": VERSION,
    "LSApplicationCategoryType": "public.app-category.productivity",
    "NSPrincipalClass": "NSApplication",
    "UTExportedTypeDeclarations": [
        {
            "UTTypeIdentifier": _PROJECT_TYPE,
            "UTTypeDescription": f"{NAME} project",
            "UTTypeConformsTo": ["public.data", "public.content"],
            "UTTypeTagSpecification": {"public.filename-extension": ["leafbook"]},
        }
    ],
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": f"{NAME} project",
            "CFBundleTypeIconFile": "leafbook.icns",
            "CFBundleTypeRole": "Editor",
            "LSHandlerRank": "Owner",
            "LSItemContentTypes": [_PROJECT_TYPE],
        }
    ],
}


def wrap(frozen: Path, icons: Path) -> list[Path]:
    """The app already holds its icon, and is signed, so nothing may be added to it."""
    shown, image = WORK / "image", DIST / f"leafbook-{VERSION}-macos-{platform.machine()}.dmg"
    shown.mkdir()
    (frozen / f"{NAME}.app").move_into(shown)
    shutil.copy(NOTICES, shown)
    (shown / "Applications").symlink_to("/Applications")  # to drag the app onto
    run_step(
        ["hdiutil", "create", "-ov", "-volname", NAME, "-format", "ULMO", "-srcfolder", shown, image],
        failure="hdiutil could not build the disk image; it says why above.",
    )
    return [image]
