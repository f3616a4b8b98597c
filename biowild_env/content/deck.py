"""Decks, and the tables that hold them."""

import functools
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from biowild_env.constants import DOMAINS, MAX_CARDS, MAX_STAT, PLACES, SEATS, Domain, Stat
from biowild_env.content.abilities import Ability, AbilityError, doubt, is_ability, parse_ability, phrase
from game_core.content.grids import Grid, cell_text
from game_core.content.tables import FORMAT_COLUMN, Sheet, is_sheet_error, literal, read_sheet, to_csv
from game_core.errors import InputError, is_control, quoted, unknown
from game_core.game import Source

DECK_FILE = "deck.csv"
DECK_FORMAT = 1
TUNED = "tuned"  # The shipped deck, as `tune` has levelled it.
MAX_NAME = 60
STANCE_LETTERS = "ab"

STAT_COLUMNS = [[f"{stat.name.lower()}_{letter}" for stat in Stat] for letter in STANCE_LETTERS]
_ABILITY_COLUMNS = [f"ability_{letter}" for letter in STANCE_LETTERS]
_COLUMNS = ["name", "domain", *STAT_COLUMNS[0], "ability_a", *STAT_COLUMNS[1], "ability_b"]
_DOMAINS = {domain.name.title(): domain for domain in Domain}


class Stance(NamedTuple):
    stats: tuple[int, ...]
    ability: Ability

    def __str__(self) -> str:
        return f"{'/'.join(map(str, self.stats))} {phrase(self.ability)}".strip()


class Card(NamedTuple):
    name: str
    domain: Domain
    stances: tuple[Stance, ...]

    @property
    def source(self) -> Source:
        """A shipped card is a stand-in in whatever file it stands. Once changed, it is the user's."""
        shipped = any(
            self[1:] == card[1:] and self.name.casefold() == card.name.casefold()
            for card in (*shipped_deck(), *shipped_deck(TUNED))
        )
        return Source.STAND_IN if shipped else Source.USER


Deck = tuple[Card, ...]


@functools.cache
def shipped_deck(name: str = "deck") -> Deck:
    return read_deck(Path(__file__).parents[1] / "data" / f"{name}.csv", [])


def read_deck(source: Path | Grid, notes: list[str]) -> Deck:
    required = [name for name in _COLUMNS if name not in _ABILITY_COLUMNS]
    sheet = read_sheet(
        source,
        required,
        _ABILITY_COLUMNS,
        spellings={"defense": "defence", "stance": ""},
        version=DECK_FORMAT,
        notes=notes,
        phrases=dict.fromkeys(_ABILITY_COLUMNS, is_ability),
        headings=_DOMAINS,
    )
    _check_size(sheet)
    first_rows: dict[str, int] = {}
    cards = []
    for row in list(sheet.rows)[: 2 * MAX_CARDS]:
        stances = tuple(
            _stance(sheet, row, *columns) for columns in zip(STAT_COLUMNS, _ABILITY_COLUMNS, strict=True)
        )
        cards.append(Card(_name(sheet, row, first_rows), _domain(sheet, row), stances))
    sheet.raise_problems()
    notes += [
        f"{sheet.path}, row {row}, column {column}: {remark}"
        for row, cells in sheet.rows.items()
        for column in _ABILITY_COLUMNS
        if (remark := doubt(cells[column]))
    ]
    return tuple(cards)


def _check_size(sheet: Sheet) -> None:
    rows = list(sheet.rows)
    size = f"the deck has {len(rows)} card{'s' * (len(rows) != 1)}"
    if len(rows) > MAX_CARDS:
        sheet.fault(
            rows[MAX_CARDS], "name", f"{size}, and a pool holds {MAX_CARDS}. Remove the rows from here on"
        )
    elif sheet.unclear:
        return  # Any of those rows may be a card.
    elif len(rows) < SEATS or (len(rows) < PLACES and len(rows) % SEATS):
        advice = f"Give it {PLACES}, or a smaller even number for a short game"
        sheet.fault(max(rows, default=1) + 1, "name", f"{size}, which two players cannot share. {advice}")


def _name(sheet: Sheet, row: int, first_rows: dict[str, int]) -> str:
    name = sheet.rows[row]["name"]
    if not name:
        sheet.fault(row, "name", "the name is missing. Name the card, or empty the row")
    elif len(name) > MAX_NAME:
        sheet.fault(row, "name", f"the name is over the limit of {MAX_NAME} characters. Shorten it")
    elif is_sheet_error(name):
        sheet.fault(row, "name", f"{quoted(name)} is a spreadsheet's failed formula. Type the name as text")
    elif any(map(is_control, name)):
        sheet.fault(row, "name", f"{quoted(name)} contains a control character. Type the name again")
    elif (first := first_rows.setdefault(name.casefold(), row)) != row:
        sheet.fault(row, "name", f"{quoted(name)} is already in row {first}. Rename one, say to '{name} 2'")
    return name


def _domain(sheet: Sheet, row: int) -> Domain:
    text = sheet.rows[row]["domain"]
    word = unicodedata.normalize("NFKC", text).rstrip(".").title()
    if word not in _DOMAINS:
        missing = f"the Domain is missing. Enter one of {', '.join(_DOMAINS)}, or start the row with #"
        sheet.fault(row, "domain", unknown("Domain", text, _DOMAINS) if text else missing)
    return _DOMAINS.get(word, Domain.AIR)


def _stance(sheet: Sheet, row: int, stat_columns: Sequence[str], ability_column: str) -> Stance:
    stats = tuple(sheet.whole_number(row, column, 0, MAX_STAT) for column in stat_columns)
    text = sheet.rows[row][ability_column]
    try:
        return Stance(stats, parse_ability(text))
    except AbilityError as error:
        sheet.fault(row, ability_column, f"in {quoted(text)}, {error}")
        return Stance(stats, ())


def deck_notes(deck: Deck) -> list[str]:
    """How a legal deck differs from the published game's 18 cards, six of each Domain."""
    notes = []
    if len(deck) < PLACES:
        notes.append(f"The deck has {len(deck)} cards, so a hand lasts {len(deck) // SEATS} of the 9 rounds.")
    elif len(deck) > PLACES:
        notes.append(f"The deck is a pool of {len(deck)} cards. Each game draws {PLACES} of them.")
    counts = Counter(card.domain for card in deck)
    if any(counts[domain] != PLACES // DOMAINS for domain in Domain):
        split = ", ".join(f"{counts[domain]} {name}" for name, domain in _DOMAINS.items())
        notes.append(f"The deck has {split}; the published game has six of each Domain.")
    return notes


def deck_rows(deck: Deck) -> list[dict[str, object]]:
    rows = []
    for card in deck:
        stances = (cell for stance in card.stances for cell in (*stance.stats, phrase(stance.ability)))
        cells = dict(zip(_COLUMNS, (card.name, card.domain.name.title(), *stances), strict=True))
        rows.append(cells | {"source": card.source.value})
    return rows


def deck_csv(deck: Deck) -> str:
    rows = [[*row.values(), DECK_FORMAT] for row in deck_rows(deck)]
    return to_csv([*_COLUMNS, "source", FORMAT_COLUMN], rows)


def changed_deck(deck: Deck, card: str, changes: Mapping[str, object], notes: list[str]) -> Deck:
    """The deck with new cells in one card's row, which are read as a file's would be."""
    places = {each.name.casefold(): place for place, each in enumerate(deck)}
    if (place := places.get(str(card).strip().casefold())) is None:
        raise InputError(unknown("card", card, [each.name for each in deck]))
    cells = {column.casefold().replace("defense", "defence"): value for column, value in changes.items()}
    if problems := [unknown("column", column, _COLUMNS) for column in cells if column not in _COLUMNS]:
        raise InputError(*problems)
    rows = deck_rows(deck)
    rows[place] |= cells
    lines = [_COLUMNS, *([cell_text(row[column]) for column in _COLUMNS] for row in rows)]
    changed = read_deck(literal(Grid(f"the change to {deck[place].name}", dict(enumerate(lines, 1)))), notes)
    if len(changed) != len(deck):
        raise InputError(f"the change to {deck[place].name} leaves no card in its row")
    return changed
