"""The icon in the form that each system wants, all drawn from one SVG file."""

from pathlib import Path

from PIL import Image
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from .product import ICON

SIZES = (16, 24, 32, 48, 64, 128, 256)
_MAC_MARGIN = 0.1  # of each side; without it the icon looks larger than its neighbours in the Dock


def draw_icons(folder: Path) -> None:
    """Writes leafbook.ico, leafbook.icns, and a PNG file named by each of `SIZES`."""
    folder.mkdir(parents=True)
    pictures = [_draw(size) for size in SIZES]
    for size, picture in zip(SIZES, pictures, strict=True):
        picture.save(folder / f"{size}.png")
    pictures[-1].save(folder / "leafbook.ico", append_images=pictures[:-1])
    _draw(1024, _MAC_MARGIN).save(folder / "leafbook.icns")


def _draw(size: int, margin: float = 0) -> Image.Image:
    image = QImage(size, size, QImage.Format.Format_RGBA8888)
    image.fill(Qt.GlobalColor.transparent)
    edge, side = size * margin, size * (1 - 2 * margin)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICON)).render(painter, QRectF(edge, edge, side, side))
    return Image.frombytes("RGBA", (size, size), bytes(image.constBits()))
