"""`save_sheet` and `print_cards`: from an edited deck to the designer's own file, and to paper."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from rich.console import RenderableType

from game_core.cards import CardFace, CardSheet
from game_core.content.files import as_path, write_files
from game_core.content.originals import Draft
from game_core.errors import InputError, one_of
from game_core.game import FilePath, Game, Setup, as_setup
from wildlab.output.notebook import Result
from wildlab.output.terminal import text

PAPERS = ("a4", "letter")


@dataclass(frozen=True, repr=False)
class Written(Result):
    """A file that was written, with all that its user should know. It can stand for its path."""

    path: Path
    notes: tuple[str, ...] = ()
    about: str = ""

    def __fspath__(self) -> str:
        return os.fspath(self.path)

    @property
    def message(self) -> str:
        here = self.path.is_relative_to(Path.cwd())
        return f"Wrote {self.path.relative_to(Path.cwd()) if here else self.path}{self.about}"

    def tables(self) -> list[RenderableType]:
        return [text(self.message), *(text(note, "yellow") for note in self.notes)]


def sheet_of(setup: Setup) -> CardSheet:
    if (sheet := setup.sheet()) is None:
        raise InputError(f"{setup.game.title}'s content is not a sheet of cards")
    return sheet


def numbered(path: Path) -> Iterator[Path]:
    yield path
    yield from (path.with_stem(f"{path.stem}-{number}") for number in count(2))


def write_new(out: FilePath | None, usual: Path, data: bytes) -> Path:
    """No file that differs is replaced. Without `out`, the usual name gets a number if it needs one."""
    if out is None:
        free = (
            own
            for own in numbered(usual)
            if not os.path.lexists(own) or (own.is_file() and own.read_bytes() == data)
        )
        path = next(free)
    elif (path := as_path("out", out)).suffix.casefold() != usual.suffix.casefold():
        raise InputError(f"{path}: the name must end in {usual.suffix}, as in {path.stem}{usual.suffix}")
    return write_files(path.parent, {path.name: data})[0]


def write_sheet(sheet: CardSheet, draft: Draft, out: FilePath | None) -> Written:
    notes: list[str] = []
    file = sheet.written(notes, draft)
    if out is not None and draft.file and as_path("out", out).resolve() == draft.file.path.resolve():
        raise InputError(f"{out} is the original, which is never overwritten. Choose another name")
    path = write_new(out, file.path.with_stem(f"{file.path.stem}-edited"), file.data)
    return Written(path, tuple(notes))


def save_sheet(setup: Setup, out: FilePath | None = None) -> Written:
    """Write a copy of the file that this deck was read from, in which only the edited cells differ."""
    if not isinstance(setup, Setup):
        raise InputError("save_sheet takes a Setup, such as setup.with_card(...) or the `setup` of a tuning")
    sheet = sheet_of(setup)
    return write_sheet(sheet, sheet.draft, out)


def to_print(faces: Sequence[CardFace], before: Sequence[CardFace] | None) -> list[CardFace]:
    """One for each copy that the deck before does not have."""
    had = [sum(old.copies for old in before or () if old.printed == face.printed) for face in faces]
    if not (wanted := [face for face, n in zip(faces, had, strict=True) for _ in range(face.copies - n)]):
        raise InputError("no card is new or changed, so there is nothing to print")
    return wanted


def write_cards(
    game: Game,
    faces: Sequence[CardFace],
    out: FilePath | None,
    usual: Path,
    paper: str,
    font: FilePath | None,
) -> Written:
    from wildlab.output.printing import cards_pdf, pages_for

    notes: list[str] = []
    paper = one_of("paper", str(paper).strip().casefold(), PAPERS)
    data, pages = cards_pdf(game.title, faces, paper, font, notes), pages_for(len(faces))
    about = (
        f": {len(faces)} card{'s' * (len(faces) > 1)} on {pages} page{'s' * (pages > 1)}. Print it at 100%."
    )
    return Written(write_new(out, usual, data), tuple(notes), about)


def earlier(setup: Setup, version: Any, encoding: str | None) -> Setup:
    """Another deck of the same game, from a setup, a file, a folder or a frame."""
    if isinstance(version, Setup):
        return version
    return as_setup(
        setup.game, setup.game.version_options(version) | ({"encoding": encoding} if encoding else {})
    )


def print_cards(
    game: str | Game | Setup,
    out: FilePath | None = None,
    *,
    paper: str = "a4",
    changed_from: Any = None,
    font: FilePath | None = None,
    **options: Any,
) -> Written:
    """A PDF of poker-size cards, nine to a page. The cards of the deck `changed_from` are left out."""
    setup = as_setup(game, options)
    before = None if changed_from is None else earlier(setup, changed_from, options.get("encoding"))
    wanted = to_print(sheet_of(setup).faces(), sheet_of(before).faces() if before else None)
    return write_cards(setup.game, wanted, out, Path("cards.pdf"), paper, font)
