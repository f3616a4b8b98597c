"""A drawing as a list of plain shapes, which can be written as SVG or painted as pixels."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Sequence
from functools import cache
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from game_core.content.files import as_path, write_files
from game_core.errors import InputError, printable

if TYPE_CHECKING:
    from game_core.jit import Array

INK, FAINT, PAPER, WHITE, EDGE = "#1c2128", "#66707c", "#f6f4ee", "#ffffff", "#b9bec6"
SEAT_COLOURS = ("#c85a00", "#00807f", "#c2368c", "#6b4a2b")
_FONT = "DejaVu Sans, Verdana, sans-serif"
_LETTER = 0.57  # A letter's usual width, as a part of its size.
_LEADING = 1.3
_FINER = 2  # Pixels are painted this much larger, and then averaged.
Point = tuple[float, float]


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def centre(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    def inset(self, margin: float, top: float = 0) -> Box:
        return Box(
            self.x + margin, self.y + margin + top, self.width - 2 * margin, self.height - 2 * margin - top
        )

    def edge_towards(self, other: Box) -> Point:
        """Where the line between the two centres leaves this box."""
        (x, y), (far_x, far_y) = self.centre, other.centre
        part = 1 / max(2 * abs(far_x - x) / self.width, 2 * abs(far_y - y) / self.height, 1)
        return x + part * (far_x - x), y + part * (far_y - y)


class Chip(NamedTuple):
    """A small label that stands for a piece."""

    text: str
    fill: str
    ink: str = WHITE


class _Shape(NamedTuple):
    kind: str  # rect, line, polygon or text.
    numbers: tuple[float, ...]
    fill: str = ""
    stroke: str = ""
    size: float = 1  # Of the stroke, or of the letters.
    text: str = ""
    style: str = ""  # dashed, or bold.


@cache
def _advance(letter: str, bold: bool) -> float:
    """As a part of its size. The font lacks the scripts of East Asia, whose letters are square."""
    return 1.0 if letter > "\u2e7f" else float(_font(100, bold).getlength(letter)) / 100


def width_of(text: str, size: float, bold: bool = False) -> float:
    return size * sum(_advance(letter, bold) for letter in text)


def _cut(text: str, room: float, size: float, bold: bool) -> str:
    if width_of(text, size, bold) <= room:
        return text
    while text and width_of(text + "…", size, bold) > room:
        text = text[: min(len(text) - 1, int(4 * room / size))]
    return text.rstrip() + "…"


class Picture:
    """It shows itself in a notebook. Shapes lie over those added before them."""

    def __init__(self, width: int, height: int, title: str) -> None:
        self.width, self.height, self.title = width, height, printable(title)
        self._shapes: list[_Shape] = []
        self.rect(Box(0, 0, width, height), PAPER, radius=0)

    def rect(self, box: Box, fill: str, stroke: str = "", thickness: float = 1, radius: float = 4) -> None:
        self._shapes.append(_Shape("rect", (*box, radius), fill, stroke, thickness))

    def line(self, start: Point, end: Point, colour: str, thickness: float = 1, dashed: bool = False) -> None:
        self._shapes.append(_Shape("line", (*start, *end), "", colour, thickness, style="dashed" * dashed))

    def polygon(self, points: Iterable[Point], fill: str, stroke: str = "") -> None:
        self._shapes.append(_Shape("polygon", tuple(n for point in points for n in point), fill, stroke))

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float = 12,
        colour: str = INK,
        bold: bool = False,
        room: float = 0,
    ) -> None:
        """`y` is the top of the line. What does not fit in `room`, or on the picture, is cut short."""
        shown = _cut(printable(text), room or self.width - x - 4, size, bold)
        self._shapes.append(_Shape("text", (x, y + size), colour, "", size, shown, "bold" * bold))

    def paragraph(self, box: Box, text: str, size: float = 12, colour: str = INK) -> float:
        """Returns where the next line would start."""
        rows = max(int(box.height / (size * _LEADING)), 1)
        lines = textwrap.wrap(text, max(int(box.width / (size * _LETTER) - 0.5), 4))
        for number, line in enumerate(lines[:rows]):
            more = "…" * (number + 1 == rows < len(lines))
            self.text(
                box.x, box.y + number * size * _LEADING, line + more, size, colour, room=box.width + size
            )
        return box.y + min(len(lines), rows) * size * _LEADING

    def chips(self, box: Box, chips: Sequence[Chip], size: float = 11) -> None:
        """In rows, and smaller if that is what it takes to show them all."""
        while True:
            x, y, places = box.x, box.y, []
            for chip in chips:
                width = min(width_of(chip.text, size) + 0.7 * size, box.width)
                x, y = (x, y) if x + width <= box.x + box.width else (box.x, y + 1.45 * size + 2)
                places.append(Box(x, y, width, 1.45 * size))
                x += width + 2
            if y + 1.45 * size <= box.y + box.height or size <= 4:
                break
            size -= 1
        for chip, place in zip(chips, places, strict=True):
            self.rect(place, chip.fill, EDGE * (chip.fill == WHITE), radius=3)
            room = place.width - 0.6 * size
            fitting = (
                size if place.width < box.width else max(0.65 * size, int(room / width_of(chip.text, 1)))
            )
            top = place.y + 0.08 * size + 0.6 * (size - fitting)
            self.text(place.x + 0.35 * size, top, chip.text, fitting, chip.ink, room=room)

    def elements(self) -> list[str]:
        """The SVG of each shape."""
        return [_element(shape) for shape in self._shapes]

    def svg(self, elements: Iterable[str] | None = None) -> str:
        size = f'width="{self.width}" height="{self.height}" viewBox="0 0 {self.width} {self.height}"'
        look = f'font-family="{_FONT}" style="max-width:100%;height:auto" role="img"'
        head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} {look}>'
        body = self.elements() if elements is None else elements
        return "\n".join([head, f"<title>{escape(self.title)}</title>", *body, "</svg>"])

    def _repr_svg_(self) -> str:
        return self.svg()

    def pixels(self) -> Array:
        """Height × width × red, green and blue, as `uint8`."""
        import numpy as np

        return np.array(self._image())

    def _image(self) -> Any:
        from PIL import Image, ImageDraw

        image = Image.new("RGB", (_FINER * self.width, _FINER * self.height))
        pen = ImageDraw.Draw(image)
        for shape in self._shapes:
            _paint(pen, shape)
        return image.reduce(_FINER)

    def save(self, path: str | Path) -> Path:
        """As SVG or PNG, by the name's ending. A different file of that name is never replaced."""
        import io

        file, data = as_path("path", path), io.BytesIO()
        if file.suffix.casefold() not in (".svg", ".png"):
            raise InputError(f"{file}: a picture's name must end in .svg or .png")
        if file.suffix.casefold() == ".png":
            self._image().save(data, "png")
        return write_files(file.parent, {file.name: data.getvalue() or self.svg()})[0]


def _element(shape: _Shape) -> str:
    numbers = [f"{round(number, 1):g}" for number in shape.numbers]
    paint = f' fill="{shape.fill or "none"}"'
    paint += f' stroke="{shape.stroke}" stroke-width="{shape.size:g}"' * bool(shape.stroke)
    if shape.kind == "text":
        weight = ' font-weight="bold"' * bool(shape.style)
        start = f'x="{numbers[0]}" y="{numbers[1]}"'
        return f'<text {start} font-size="{shape.size:g}"{weight}{paint}>{escape(shape.text)}</text>'
    if shape.kind == "polygon":
        return f'<polygon points="{" ".join(numbers)}"{paint}/>'
    names = ("x", "y", "width", "height", "rx") if shape.kind == "rect" else ("x1", "y1", "x2", "y2")
    place = "".join(f' {name}="{number}"' for name, number in zip(names, numbers, strict=True))
    return f"<{shape.kind}{place}{paint}" + ' stroke-dasharray="6"' * bool(shape.style) + "/>"


@cache
def _font(size: float, bold: bool) -> Any:
    """matplotlib brings these on every system."""
    from matplotlib import get_data_path
    from PIL import ImageFont

    return ImageFont.truetype(f"{get_data_path()}/fonts/ttf/DejaVuSans{'-Bold' * bold}.ttf", size)


def _paint(pen: Any, shape: _Shape) -> None:
    numbers, fill, stroke = [_FINER * n for n in shape.numbers], shape.fill or None, shape.stroke or None
    size = round(_FINER * shape.size)
    if shape.kind == "text":
        pen.text(numbers, shape.text, fill, _font(size, bool(shape.style)), "ls")
    elif shape.kind == "polygon":
        pen.polygon(numbers, fill, stroke, size)
    elif shape.kind == "rect":
        x, y, width, height, radius = numbers
        pen.rounded_rectangle((x, y, x + max(width, 0), y + max(height, 0)), radius, fill, stroke, size)
    else:
        start, end = complex(*numbers[:2]), complex(*numbers[2:])
        pieces = int(abs(end - start) / (6 * _FINER)) | 1 if shape.style else 1
        for piece in range(0, pieces, 2):
            ends = [start + (end - start) * part / pieces for part in (piece, piece + 1)]
            pen.line([(point.real, point.imag) for point in ends], stroke, size)


def picture_of_text(title: str, text: str) -> Picture:
    """For a game that draws nothing itself. Its size is fixed, as a video needs."""
    picture, lines = Picture(960, 720, title), text.splitlines()
    size = min(16.0, 700 / _LEADING / max(len(lines), 1))
    for number, line in enumerate(lines):
        picture.text(12, 10 + number * size * _LEADING, line.replace(" ", "\xa0"), size)
    return picture
