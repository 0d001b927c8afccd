"""What every package says of Leafbook, and where the build puts things."""

import tomllib
from pathlib import Path

HERE = Path(__file__).parent
CHECKOUT = HERE.parents[1]
WORK = CHECKOUT / "build"
DIST = CHECKOUT / "dist"

_PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]
NAME = "Leafbook"
VERSION: str = _PROJECT["version"]
SUMMARY: str = _PROJECT["description"]
ICON = CHECKOUT / "resources" / "leafbook_resources" / "icons" / "leafbook.svg"
NOTICES = WORK / "third-party-notices.txt"
