"""Named versions of a deck, each a file in a folder, so that they outlast the kernel."""

import hashlib
import json
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from game_core.cards import NAME, CardSheet
from game_core.content.files import format_problem, read_bytes
from game_core.content.originals import Draft, Row
from game_core.errors import InputError, is_control, quoted
from wildlab.storage.folder import replace_files, writing

VERSION_FORMAT = 1
ORIGINAL, CURRENT = "original", "current"
_LONGEST_NAME = 60


class _Card(BaseModel):
    """All its cells are kept, so a version stays whole even if the sheet is changed."""

    cells: dict[str, str]
    row_of: str | None = None  # The name that it has in the sheet.
    copy_of: str | None = None


class _File(BaseModel):
    format: int
    game: str
    name: str = Field(min_length=1, max_length=_LONGEST_NAME)
    number: int  # Versions are listed in the order in which they were kept.
    cards: list[_Card] = Field(min_length=1, max_length=1000)


class VersionFolder:
    def __init__(self, folder: Path, game: str, sheet: CardSheet, notes: list[str]) -> None:
        self.folder, self._game, self._sheet = folder, game, sheet
        self._files: dict[str, _File] = {}
        for path in sorted(folder.glob("*.json")):
            try:
                found = self._read(path)
                self._files[found.name.casefold()] = found
            except InputError as error:
                notes.append(f"{error}. That version is left as it is, and not listed.")

    def _read(self, path: Path) -> _File:
        try:
            given = json.loads(read_bytes(path))
            if isinstance(given, dict) and (problem := format_problem(given.get("format"), VERSION_FORMAT)):
                raise InputError(f"{path}: {problem}")
            found = _File.model_validate(given)
        except (ValidationError, json.JSONDecodeError, UnicodeError, RecursionError):
            raise InputError(f"{path}: it is damaged, or no version of a deck") from None
        columns = {field.column for field in self._sheet.fields}
        if found.game != self._game or any(card.cells.keys() != columns for card in found.cards):
            raise InputError(f"{path}: its cards are not those of this game")
        return found

    def names(self) -> list[str]:
        return [found.name for found in sorted(self._files.values(), key=lambda found: found.number)]

    def draft(self, name: str) -> Draft:
        start = self._sheet.draft
        places, rows = {row.cells[NAME]: row.place for row in start.original}, []
        free = dict(places)
        for card in self._files[name.casefold()].cards:
            rows.append(Row(card.cells, free.pop(card.row_of or "", None), places.get(card.copy_of or "")))
        return start.with_rows(rows)

    def keep(self, name: object, draft: Draft, replace: bool) -> str:
        text = " ".join(str(name).split())
        if (
            not 0 < len(text) <= _LONGEST_NAME
            or any(map(is_control, text))
            or text.casefold() in (ORIGINAL, CURRENT)
        ):
            raise InputError(
                f"a version needs a name of 1 to {_LONGEST_NAME} characters, but not {ORIGINAL} or {CURRENT}"
            )
        names, columns = (
            {row.place: row.cells[NAME] for row in draft.original},
            [f.column for f in self._sheet.fields],
        )
        cards = [
            _Card(
                cells={c: row.cells[c] for c in columns},
                row_of=names.get(row.place),
                copy_of=names.get(row.like),
            )
            for row in draft.rows
        ]
        path = self.folder / f"{hashlib.sha256(text.casefold().encode()).hexdigest()[:16]}.json"
        if (
            path.exists() and not replace and self._read(path).cards != cards
        ):  # Another kernel may have written it.
            raise InputError(
                f"there is already a version {quoted(text)}, with other cards. Choose another name"
            )
        number = max((found.number for found in self._files.values()), default=0) + 1
        found = _File(format=VERSION_FORMAT, game=self._game, name=text, number=number, cards=cards)
        with writing(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
        replace_files(self.folder, {path.name: (found.model_dump_json(indent=1) + "\n").encode()})
        self._files[text.casefold()] = found
        return text
