"""Content that is a sheet of cards: what a game gives so that they can be edited, shown and printed."""

import tempfile
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from game_core.content.files import text_encoding
from game_core.content.grids import SHEET_MARK
from game_core.content.originals import Draft, TableFile
from game_core.errors import InputError
from game_core.sources import Source

NAME = "name"


class Side(NamedTuple):
    """One way up of a card."""

    label: str
    stats: Mapping[str, int]
    text: str  # In the designer's words.
    understood: Sequence[str]  # Each ability in the canonical wording.


class CardFace(NamedTuple):
    name: str
    group: str  # Its suit, in the game's word for that.
    colour: str
    sides: Sequence[Side]
    copies: int
    source: Source

    @property
    def printed(self) -> tuple[object, ...]:
        """Two cards that agree in this can stand for each other on a table."""
        return self.name, self.group, [(side.stats, side.understood) for side in self.sides]


class Field(NamedTuple):
    """A column that a designer may edit."""

    column: str
    label: str
    side: int | None = None
    limits: tuple[int, int] | None = None  # Of a number.
    choices: Sequence[str] = ()


class CardSheet(ABC):
    """A setup's cards as their designer typed them. Row n of `draft` is the setup's item n."""

    fields: Sequence[Field]
    draft: Draft
    quantity = ""  # The column of copies.

    @abstractmethod
    def faces(self, draft: Draft | None = None) -> list[CardFace]:
        """It raises for a cell that is not understood, but not for a deck that has too few cards."""

    @abstractmethod
    def setup(self, draft: Draft) -> Any:
        """The `Setup` with these cards, and the same settings."""

    @abstractmethod
    def edited(self, draft: Draft, index: int, cells: Mapping[str, object]) -> Draft:
        """With new cells in one row. They are checked only once the draft is read."""

    @abstractmethod
    def plain_card(self) -> dict[str, str]:
        """The cells of an ordinary new card, but for its name."""

    @abstractmethod
    def read(self, path: Path) -> list[CardFace]: ...

    def labelled(self, draft: Draft) -> Draft:
        """With any cells that Wildlab itself keeps in a file brought up to date."""
        return draft

    def remarks(self, draft: Draft) -> list[str]:
        """What the designer should know of a draft's wording."""
        return []

    def written(self, notes: list[str], draft: Draft | None = None) -> TableFile:
        """The designer's own file with the edits. It is read back, to be sure that it holds these cards."""
        from game_core.content.writeback.rewrite import Columns, rewritten

        draft, numbers = draft or self.draft, [field.column for field in self.fields if field.limits]
        file = rewritten(self.labelled(draft), Columns(NAME, numbers, self.quantity), notes)
        notes += self.remarks(draft)
        with suppress(OSError):
            if draft.file and draft.file.path.is_file() and draft.file.path.read_bytes() != draft.file.data:
                notes.append(
                    f"{draft.file.path.name} has been changed since it was read, and this copy lacks those "
                    "changes. Make them here too, or read it again and repeat these edits."
                )
        recoded = file.data.startswith(b"\xef\xbb\xbf")
        with (
            tempfile.TemporaryDirectory() as folder,
            text_encoding("utf-8" if recoded else file.encoding or None),
        ):
            copy = Path(folder, f"copy{file.path.suffix}")
            copy.write_bytes(file.data)
            try:
                found = self.read(copy if file.sheets is None else Path(f"{copy}{SHEET_MARK}{file.sheets}"))
            except InputError as error:
                cause = error.problems[0].replace(str(copy), file.path.name)
                raise InputError(
                    f"the edited sheet would not read back, so it is not written: {cause}"
                ) from None
        wanted, got = (
            {face.name: (face.printed, face.copies) for face in own} for own in (self.faces(draft), found)
        )
        if wrong := [name for name in wanted | got if wanted.get(name) != got.get(name)]:
            raise InputError(
                f"the edited sheet would read back with another {wrong[0]}, so it is not written"
            )
        return file
