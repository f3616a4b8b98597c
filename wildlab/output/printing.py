"""Cards as a PDF. Lengths are in millimetres, and sizes of type in points."""

import functools
import unicodedata
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple, cast

from fpdf import FPDF, ViewerPreferences

from game_core.cards import CardFace, Side
from game_core.content.files import FilePath, as_path
from game_core.errors import printable, quoted
from game_core.sources import Source
from wildlab.output.fonts import BOLD, fonts_for

WIDTH, HEIGHT, ACROSS = 63.5, 88.9, 3  # Poker size.
_EDGE, _BAND, _STATS = 3.0, 8.0, 9.5  # The margin for cutting, and the heights of a name and of stats.
_INNER, _HEAD = WIDTH - 2 * _EDGE, _EDGE + _BAND + _STATS
_MARK = (1.0, 4.5)  # Where a cut mark starts and ends, from the cards.
_LEADING = 1.2 * 25.4 / 72
_SMALLEST_READABLE = 5.0
_INK, _FAINT, _RULE, _WHITE, _MISSING = "#000000", "#555555", "#bbbbbb", "#ffffff", "□"


class _Fit(NamedTuple):
    size: float  # Of the abilities.
    divide: float  # How far down the two sides meet.


def pages_for(cards: int) -> int:
    return -(-cards // ACROSS**2)


def cards_pdf(
    title: str, faces: Sequence[CardFace], paper: str, font: FilePath | None, notes: list[str]
) -> bytes:
    """The same cards give the same bytes."""
    pdf = _Cards(paper, faces, font, notes)
    pdf.set_title(f"{title} cards")
    for number, face in enumerate(faces):
        page, place = divmod(number, ACROSS**2)
        if not place:
            pdf.new_sheet(f"{title}, page {page + 1} of {pages_for(len(faces))}. Print at 100%.")
        pdf.card(face, pdf.left + place % ACROSS * WIDTH, pdf.top + place // ACROSS * HEIGHT)
    notes[:] = dict.fromkeys(notes)
    if any(face.source is Source.STAND_IN for face in faces):
        notes.append("Cards marked stand-in were made up for Wildlab. They are not the published game's.")
    return bytes(pdf.output())


class _Cards(FPDF):
    def __init__(
        self, paper: str, faces: Sequence[CardFace], font: FilePath | None, notes: list[str]
    ) -> None:
        super().__init__(format=paper)
        self.notes, self.c_margin = notes, 0
        self.left, self.top = (self.w - ACROSS * WIDTH) / 2, (self.h - ACROSS * HEIGHT) / 2
        self.set_auto_page_break(False)
        self.alias_nb_pages("")  # Or {nb} in a name would become the number of pages.
        self.set_creation_date(datetime(2000, 1, 1, tzinfo=UTC))
        self.set_creator("Wildlab")
        self.viewer_preferences = ViewerPreferences(print_scaling="None")
        texts = {face.name: "".join([face.name, *(side.text for side in face.sides)]) for face in faces}
        letters = {*"".join(texts.values()), *map(chr, range(32, 127)), _MISSING} - {"\n"}
        (first, *others), self.missing = fonts_for(letters, None if font is None else as_path("font", font))
        self.add_font("main", "", first)
        self.add_font("main", "B", first if font else BOLD)
        for number, path in enumerate([first, *others]):
            self.add_font(f"other{number}", "", path)
        self.set_fallback_fonts([f"other{number}" for number in range(1 + len(others))], exact_match=False)
        self.set_text_shaping(True)
        self.height_of = functools.cache(self._height_of)
        for name, text in texts.items():
            if lacking := "".join(dict.fromkeys(c for c in text if self._shown(c) == _MISSING != c)):
                notes.append(
                    f"No font here has {quoted(lacking)}, so {quoted(name)} shows boxes. Name a font "
                    "file with --font, or install more fonts (on Debian: apt-get install fonts-noto-core)."
                )

    def _shown(self, letter: str) -> str:
        if letter not in self.missing:
            return letter if letter == "\n" else printable(letter)
        return "" if unicodedata.category(letter) == "Cf" or "\ufe00" <= letter <= "\ufe0f" else _MISSING

    def _height_of(self, text: str, width: float, size: float, style: str = "") -> float:
        self.set_font("main", style, size)
        shown = "".join(map(self._shown, text))
        lines = self.multi_cell(width, 1, shown, align="L", dry_run=True, output="LINES")
        return len(cast(list[str], lines)) * size * _LEADING * bool(text)

    def _write(
        self,
        x: float,
        y: float,
        width: float,
        text: str,
        size: float,
        colour: str,
        style: str = "",
        align: str = "L",
    ) -> None:
        self.set_font("main", style, size)
        self.set_text_color(colour)
        self.set_xy(x, y)
        self.multi_cell(width, size * _LEADING, "".join(map(self._shown, text)), align=align)

    def new_sheet(self, label: str) -> None:
        self.add_page()
        self.set_draw_color(_INK)
        self.set_line_width(0.15)
        (near, far), right, bottom = _MARK, self.w - self.left, self.h - self.top
        for cut in range(ACROSS + 1):
            x, y = self.left + cut * WIDTH, self.top + cut * HEIGHT
            self.line(x, self.top - far, x, self.top - near)
            self.line(x, bottom + near, x, bottom + far)
            self.line(self.left - far, y, self.left - near, y)
            self.line(right + near, y, right + far, y)
        with self.rotation(90, self.left - 4, self.top + 2 * HEIGHT):
            self._write(self.left - 4, self.top + 2 * HEIGHT, HEIGHT, label, 6, _FAINT, align="C")

    def _fit(self, face: CardFace) -> _Fit:
        """The sides share the card evenly, unless a long text needs some of the other's room."""
        room, size = HEIGHT - 2 * _HEAD - 2, 9.0
        while True:
            upper, lower = (self.height_of(side.text, _INNER, size) for side in face.sides)
            if upper + lower <= room and (max(upper, lower) <= room / 2 or size <= 7.5):
                break
            size *= 0.93
        if size < _SMALLEST_READABLE:
            self.notes.append(
                f"{quoted(face.name)} has so much text that it is printed at {size:.1f} points."
            )
        return _Fit(size, _HEAD + 1 + min(max(room / 2, upper), room - lower))

    def card(self, face: CardFace, x: float, y: float) -> None:
        """A card's Stance is which way up it lies, so its second side is printed upside down."""
        size, divide = self._fit(face)
        self.set_draw_color(_RULE)
        self.set_line_width(0.1)
        self.rect(x, y, WIDTH, HEIGHT)
        self.set_draw_color(face.colour)
        self.set_line_width(0.4)
        self.line(x + _EDGE, y + divide, x + WIDTH - _EDGE, y + divide)
        for angle, side in zip((0, 180), face.sides, strict=True):
            with self.rotation(angle, x + WIDTH / 2, y + HEIGHT / 2):
                self._side(face, side, x + _EDGE, y + _EDGE)
                self._write(x + _EDGE, y + _HEAD + 0.4, _INNER, side.text, size, _INK)

    def _side(self, face: CardFace, side: Side, x: float, y: float) -> None:
        self.set_fill_color(face.colour)
        self.rect(x, y, _INNER, _BAND, "F", round_corners=True, corner_radius=1.2)
        width, size = _INNER - 14, 11.0
        while (height := self.height_of(face.name, width, size, "B")) > _BAND - 0.8:
            size *= 0.93
        self._write(x + 1.5, y + (_BAND - height) / 2, width, face.name, size, _WHITE, "B")
        labels = [face.group, *["stand-in"] * (face.source is Source.STAND_IN)]
        top = y + _BAND / 2 - len(labels) * 3.5 * _LEADING
        self._write(x + _INNER - 13.5, top, 12, "\n".join(labels), 7, _WHITE, align="R")
        *kind, letter = side.label.split()
        cells = {" ".join(kind): letter, **side.stats}
        for number, (name, value) in enumerate(cells.items()):
            left, each = x + number * _INNER / len(cells), _INNER / len(cells)
            self._write(
                left, y + _BAND + 0.3, each, str(value), 15, _INK if number else face.colour, "B", "C"
            )
            self._write(left, y + _BAND + 6.3, each, name, 6.5, _FAINT, align="C")
