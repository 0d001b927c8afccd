"""Other people's files, which are kept beside the checkout and never in it."""

from pathlib import Path

PUBLIC_DATA = Path(__file__).parents[2] / "shared" / "data"
