"""A deck as its designer's sheet: their wording, their other columns, and the way back to a deck."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import median_low
from typing import Any

from biowild_env.constants import MAX_CARDS, MAX_STAT, Domain, Stat
from biowild_env.content.abilities import Ability, abilities_of, phrase, wording
from biowild_env.content.columns import COPIES
from biowild_env.content.deck import (
    ABILITY_COLUMNS,
    COLUMNS,
    STANCE_LETTERS,
    STAT_COLUMNS,
    Card,
    Deck,
    by_column,
    deck_rows,
    format_of,
    read_cards,
)
from biowild_env.content.headings import SPELLINGS
from biowild_env.content.rewording import renamed, renumbered, reworded
from game_core.cards import NAME, CardFace, CardSheet, Field, Side
from game_core.content.cells import clean, guarded, number_in, plain
from game_core.content.grids import Grid, cell_text
from game_core.content.headers import FORMAT_COLUMN, UNREAD_COLUMN
from game_core.content.originals import Draft
from game_core.content.tables import literal
from game_core.errors import InputError
from game_core.sources import Source

_COLOURS = ("#7d62a8", "#6f7a2e", "#1d6fa5")  # By Domain.
_PLACE = "the cards"
_EDITED = [*COLUMNS, COPIES]


def _unit(column: str) -> str:
    return "|".join(SPELLINGS[column.partition("_")[0]])


def _fields() -> list[Field]:
    fields = [
        Field(NAME, "Name"),
        Field("domain", "Domain", choices=[domain.name.title() for domain in Domain]),
        Field(COPIES, "Copies", limits=(1, MAX_CARDS)),
    ]
    for side, (columns, ability) in enumerate(zip(STAT_COLUMNS, ABILITY_COLUMNS, strict=True)):
        fields += [Field(columns[stat], stat.name.title(), side, (0, MAX_STAT)) for stat in Stat]
        fields.append(Field(ability, "Ability", side))
    return fields


def _printed(text: str, ability: Ability) -> str:
    """The designer's words. Wildlab's own shorthand is not for players, and is written out."""
    return wording(ability) if text == phrase(ability) else "\n".join(map(plain, text.splitlines()))


def _face(card: Card, cells: Mapping[str, str]) -> CardFace:
    sides = [
        Side(
            f"Stance {letter.upper()}",
            {stat.name.title(): stance.stats[stat] for stat in Stat},
            _printed(cells[column], stance.ability),
            [wording((clause,)) for clause in abilities_of(stance.ability)],
        )
        for letter, stance, column in zip(STANCE_LETTERS, card.stances, ABILITY_COLUMNS, strict=True)
    ]
    return CardFace(
        card.name, card.domain.name.title(), _COLOURS[card.domain], sides, card.copies, card.source
    )


def _typed(card: Card, cells: Mapping[str, str]) -> dict[str, str]:
    """The cells, with whatever has been done to the card since they were typed."""
    cells = dict(cells)
    for stance, columns, ability in zip(card.stances, STAT_COLUMNS, ABILITY_COLUMNS, strict=True):
        cells[ability] = reworded(cells[ability], card.name, stance.ability)
        for value, column in zip(stance.stats, columns, strict=True):
            if number_in(cells[column], _unit(column)) != value:
                cells[column] = renumbered(cells[column], value, _unit(column))
    return cells


def _grid(rows: Sequence[Mapping[str, object]]) -> Grid:
    lines = [list(rows[0]), *([cell_text(cell) for cell in row.values()] for row in rows)]
    return literal(Grid(_PLACE, dict(enumerate(lines, 1))))


class DeckSheet(CardSheet):
    """`make` gives a setup from a deck, its notes and its draft."""

    fields, quantity = _fields(), COPIES

    def __init__(
        self, deck: Deck, typed: Draft | None, make: Callable[[Deck, list[str], Draft], Any]
    ) -> None:
        self._deck, self._make = deck, make
        if typed is None:
            rows = [row | {FORMAT_COLUMN: format_of(deck)} for row in deck_rows(deck)]
            self.draft = read_cards(_grid(rows), [])[1]
        else:
            pairs = zip(deck, typed.rows, strict=True)
            self.draft = typed.with_rows([row._replace(cells=_typed(card, row.cells)) for card, row in pairs])

    def cards(self, draft: Draft, notes: list[str], playable: bool = True) -> Deck:
        """A fault's place is its card."""
        if not draft.rows:
            raise InputError("a deck needs at least one card")
        names, grid = (
            [row.cells[NAME] for row in draft.rows],
            [{c: r.cells[c] for c in _EDITED} for r in draft.rows],
        )

        def by_name(text: str) -> str:
            def name(found: re.Match[str]) -> str:
                return "".join(names[int(found[1]) - 2 :][:1]) or "the card"

            text = re.sub(rf"^{_PLACE}, row \d+, column \w+: (?=the deck has)", "", text)
            text = re.sub(r"is already in row \d+", "is the name of another card", text)
            text = text.replace(", or empty the row", "").replace(", or start the row with #", "")
            return re.sub(rf"^{_PLACE}, row (\d+)", name, text).removeprefix(f"{_PLACE}: ")

        remarks: list[str] = []
        try:
            deck = read_cards(_grid(grid), remarks, playable)[0]
        except InputError as error:
            raise InputError(*map(by_name, error.problems)) from None
        if missing := [name for name in names if name not in {card.name for card in deck}]:
            raise InputError(f"the change to {missing[0]} leaves no card in its row. To leave it out, cut it")
        notes += [by_name(remark) for remark in remarks if "counted once" not in remark]
        return deck

    def faces(self, draft: Draft | None = None) -> list[CardFace]:
        deck = self._deck if draft in (None, self.draft) else self.cards(draft or self.draft, [], False)
        return [_face(card, row.cells) for card, row in zip(deck, (draft or self.draft).rows, strict=True)]

    def setup(self, draft: Draft) -> Any:
        notes: list[str] = []
        return self._make(self.cards(draft, notes), notes, draft)

    def edited(self, draft: Draft, index: int, cells: Mapping[str, object]) -> Draft:
        given, old = by_column(cells), draft.rows[index].cells
        new = {c: clean(guarded(cell_text(value)), lines=c in ABILITY_COLUMNS) for c, value in given.items()}
        for column in {*STAT_COLUMNS[0], *STAT_COLUMNS[1], COPIES} & new.keys():
            if re.fullmatch("[0-9]{1,9}", new[column]):
                same = (column, new[column], old[column]) == (COPIES, "1", "")
                new[column] = "" if same else renumbered(old[column], int(new[column]), _unit(column))
        if NAME in new and old[NAME]:
            new = {column: renamed(old[column], old[NAME], new[NAME]) for column in ABILITY_COLUMNS} | new
        return draft.with_cells(index, new)

    def plain_card(self) -> dict[str, str]:
        """It has the deck's usual stats, and its scarcest Domain."""
        counts = Counter(card.domain for card in self._deck for _ in range(card.copies))
        usual = [median_low(own.stats[stat] for card in self._deck for own in card.stances) for stat in Stat]
        stats = {column: str(value) for own in STAT_COLUMNS for column, value in zip(own, usual, strict=True)}
        return (
            dict.fromkeys(_EDITED, "") | stats | {"domain": min(Domain, key=counts.__getitem__).name.title()}
        )

    def read(self, path: Path) -> list[CardFace]:
        deck, draft = read_cards(path, [], playable=False)
        return [_face(card, row.cells) for card, row in zip(deck, draft.rows, strict=True)]

    def labelled(self, draft: Draft) -> Draft:
        """The columns `source` and `wildlab_format`, where a sheet that began as an export still has them."""
        deck, rows, before = self.cards(draft, [], False), [], {row.place: row for row in draft.original}
        for card, row in zip(deck, draft.rows, strict=True):
            block, cells = draft.blocks[(row.place or row.like or (-1,))[0]], dict(row.cells)
            line = block.lines[row.place[1]] if row.place else []
            old = dict(zip(block.names, line, strict=False))
            changed = row != before.get(row.place)
            if (
                changed
                and UNREAD_COLUMN in block.names
                and old.get(UNREAD_COLUMN, Source.USER) in tuple(Source)
            ):
                cells |= {UNREAD_COLUMN: card.source.value} if old.get(UNREAD_COLUMN) != card.source else {}
            if changed and FORMAT_COLUMN in block.names and old.get(FORMAT_COLUMN, "") < str(format_of(deck)):
                cells[FORMAT_COLUMN] = str(format_of(deck))
            rows.append(row._replace(cells=cells))
        return draft.with_rows(rows)

    def remarks(self, draft: Draft) -> list[str]:
        before, notes = {row.place: row.cells for row in draft.original}, []
        for face, row in zip(self.faces(draft), draft.rows, strict=True):
            for side, column in zip(face.sides, ABILITY_COLUMNS, strict=True):
                old, new = (
                    re.sub(r"\d+", "", own.get(column, "")) for own in (before.get(row.place, {}), row.cells)
                )
                added = [text for text in side.understood if re.sub(r"\d+", "", text) in new.replace(old, "")]
                if (
                    old
                    and added
                    and old != new
                    and not any(re.sub(r"\d+", "", text) in old for text in added)
                ):
                    notes.append(f"{face.name}'s {side.label} now has Wildlab's wording: {' '.join(added)}")
        return notes

    def table(self) -> list[dict[str, object]]:
        """The rows of Wildlab's own file, in the designer's wording and with their other columns."""
        rows, others = deck_rows(self._deck), [self.draft.unread(row) for row in self.draft.rows]
        headings = [
            h for h in dict.fromkeys(h for own in others for h in own) if h not in (*_EDITED, UNREAD_COLUMN)
        ]
        return [
            row
            | {column: typed.cells[column] for column in ABILITY_COLUMNS}
            | {h: clean(own.get(h, ""), lines=True) for h in headings}
            for row, typed, own in zip(rows, self.draft.rows, others, strict=True)
        ]
