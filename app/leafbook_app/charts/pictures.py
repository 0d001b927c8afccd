"""Copies or saves whatever can paint itself, as PNG, SVG or PDF."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QWidget

from leafbook_app.jobs.runner import Jobs
from leafbook_app.widgets.actions import Action
from leafbook_app.widgets.files import ask_to_save
from leafbook_app.widgets.messages import show_error
from leafbook_app.widgets.theme import colours
from leafbook_engine.core.errors import InputError
from leafbook_engine.core.files import replacing

_KINDS = {"png": "PNG picture", "svg": "SVG drawing", "pdf": "PDF document"}
_QUICK_PNG = 80  # light compression: the default takes several times as long
_SHARPNESS = 2
_MOST_PIXELS = 16_000  # on a side


@dataclass(frozen=True)
class Picture:
    name: str
    size: QSize
    paint: Callable[[QPainter], None]

    def image(self) -> QImage:
        scale = min(_SHARPNESS, _MOST_PIXELS / max(self.size.width(), self.size.height()))
        image = QImage(self.size * scale, QImage.Format.Format_RGB32)
        self._paint_on(image, scale)
        return image

    def saver(self, path: Path) -> Callable[[], None]:
        """Paints now. What it returns compresses and writes, on any thread."""
        kind = path.suffix.lower().removeprefix(".")
        if kind not in _KINDS:
            raise InputError(f"A picture's name must end in .png, .svg or .pdf, unlike {path.name}.")
        painted = self.image() if kind == "png" else self.as_bytes(kind)

        def save() -> None:
            with replacing(path) as file:
                file.write(_as_png(painted) if isinstance(painted, QImage) else painted)

        return save

    def copy(self) -> None:
        QApplication.clipboard().setImage(self.image())

    def as_bytes(self, kind: str) -> bytes:
        if kind == "png":
            return _as_png(self.image())
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        dots_per_inch = round(QApplication.primaryScreen().logicalDotsPerInch())
        if kind == "svg":
            drawing = QSvgGenerator()
            drawing.setOutputDevice(buffer)
            drawing.setResolution(dots_per_inch)
            drawing.setSize(self.size)
            drawing.setViewBox(QRect(0, 0, self.size.width(), self.size.height()))
            self._paint_on(drawing)
        else:
            document = QPdfWriter(buffer)
            document.setResolution(dots_per_inch)
            document.setPageSize(
                QPageSize(
                    QSizeF(self.size) / dots_per_inch,
                    QPageSize.Unit.Inch,
                    "",
                    QPageSize.SizeMatchPolicy.ExactMatch,
                )
            )
            document.setPageMargins(QMarginsF())
            self._paint_on(document)
        return bytes(buffer.data().data())

    def _paint_on(self, device: QPaintDevice, scale: float = 1) -> None:
        with QPainter(device) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(scale, scale)
            painter.fillRect(
                QRect(0, 0, self.size.width() + 1, self.size.height() + 1), QColor(colours().surface)
            )
            self.paint(painter)


def _as_png(image: QImage) -> bytes:
    image.save(buffer := QBuffer(), "PNG", _QUICK_PNG)  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def picture_actions(parent: QWidget, picture: Callable[[], Picture]) -> list[Action]:
    """Copy, then save."""

    def save(path: Path) -> None:
        try:
            write, jobs = picture().saver(path), Jobs.of(parent)
        except InputError as error:
            show_error(parent, error)
        else:
            jobs.start(lambda _: write(), lambda _: None, owner=jobs, writes_file=True)

    return [
        Action("copy_picture", "Copy &picture", lambda: picture().copy(), icon="content-copy"),
        Action(
            "save_picture",
            "&Save picture as…",
            lambda: ask_to_save(parent, Path(picture().name), _KINDS, save),
            icon="image-outline",
        ),
    ]
