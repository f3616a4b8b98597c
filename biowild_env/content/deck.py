"""Decks, and the tables that hold them."""

import functools
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from biowild_env.constants import DOMAINS, MAX_CARDS, MAX_STAT, PLACES, SEATS, Domain, Stat
from biowild_env.content import generator
from biowild_env.content.abilities import (
    Ability,
    AbilityError,
    abilities_of,
    doubt,
    is_ability,
    parse_ability,
    phrase,
    shorthand_of,
)
from biowild_env.content.columns import COPIES, DeckLayout
from biowild_env.content.headings import SPELLINGS
from biowild_env.content.quantities import read_copies
from biowild_env.vocabulary import Scope, Verb
from game_core.content.cells import plain
from game_core.content.files import own_files
from game_core.content.grids import Grid, cell_text
from game_core.content.originals import Draft
from game_core.content.tables import FORMAT_COLUMN, Sheet, is_sheet_error, literal, read_sheet, to_csv
from game_core.errors import InputError, closest, index_of, is_control, quoted, unknown
from game_core.game import Source

DECK_FILE = "deck.csv"
DECK_FORMAT = 2  # The newest. Format 1 has no copies, and its abilities are all in shorthand.
# The shipped deck, as `tune` has levelled it for the heuristic and for the expert.
TUNED, LEVEL = "tuned", "level"
MAX_NAME = 60
STANCE_LETTERS = "ab"

STAT_COLUMNS = [[f"{stat.name.lower()}_{letter}" for stat in Stat] for letter in STANCE_LETTERS]
ABILITY_COLUMNS = [f"ability_{letter}" for letter in STANCE_LETTERS]
COLUMNS = ["name", "domain", *STAT_COLUMNS[0], "ability_a", *STAT_COLUMNS[1], "ability_b"]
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
    copies: int = 1

    @property
    def source(self) -> Source:
        """A shipped or generated card is a stand-in in any file. Once changed, it is the user's."""
        number = generator.number_in_name(self.name)
        shipped = any(
            (self.domain, self.stances) == (card.domain, card.stances)
            and self.name.casefold() == card.name.casefold()
            for card in (
                *shipped_deck(),
                *shipped_deck(TUNED),
                *shipped_deck(LEVEL),
                *(() if number is None else generated_deck(number)),
            )
        )
        return Source.STAND_IN if shipped else Source.USER


Deck = tuple[Card, ...]


def deck_size(deck: Deck) -> int:
    return sum(card.copies for card in deck)


def rounds_of(deck: Deck) -> int:
    return min(deck_size(deck), PLACES) // SEATS


def is_rich(deck: Deck) -> bool:
    """Whether some ability goes beyond the shorthand."""
    return any(shorthand_of(stance.ability) is None for card in deck for stance in card.stances)


def may_copy(deck: Deck, stance: Stance) -> bool:
    """Whether a card in this Stance can come to have another's ability. A copy goes to the fighter."""
    return any(
        do.verb is Verb.COPY and (other is stance or clause.scope is not Scope.FIGHTER)
        for card in deck
        for other in card.stances
        if shorthand_of(other.ability) is None
        for clause in abilities_of(other.ability)
        for do in clause.effects
    )


@functools.cache
def shipped_deck(name: str = "deck") -> Deck:
    with own_files(folder := Path(__file__).parents[1] / "data"):
        return read_deck(folder / f"{name}.csv", [])


@functools.lru_cache(maxsize=64)
def generated_deck(number: int) -> Deck:
    return tuple(
        Card(name, domain, tuple(Stance(stats, parse_ability(text)) for stats, text in faces))
        for name, domain, faces in generator.made_deck(number)
    )


def read_deck(source: Path | Grid, notes: list[str]) -> Deck:
    return read_cards(source, notes)[0]


def read_cards(source: Path | Grid, notes: list[str], playable: bool = True) -> tuple[Deck, Draft]:
    """The deck, and its cells as they were typed. Unless it must be `playable`, it may be too small."""
    required = [name for name in COLUMNS if name not in ABILITY_COLUMNS]
    sheet = read_sheet(
        source,
        required,
        [*ABILITY_COLUMNS, COPIES],
        spellings={"defense": "defence", "stance": ""},
        version=DECK_FORMAT,
        notes=notes,
        phrases=dict.fromkeys(ABILITY_COLUMNS, is_ability),
        headings=_DOMAINS,
        layout=DeckLayout(),
    )
    copies = read_copies(sheet, notes, playable)
    first_rows: dict[str, int] = {}
    cards = []
    for row in list(sheet.rows)[: 2 * MAX_CARDS]:
        stances = tuple(
            _stance(sheet, row, *columns) for columns in zip(STAT_COLUMNS, ABILITY_COLUMNS, strict=True)
        )
        cards.append(Card(_name(sheet, row, first_rows), _domain(sheet, row), stances, copies[row]))
    sheet.raise_problems()
    notes += [
        f"{sheet.place(row, column)}: {remark}"
        for row, cells in sheet.rows.items()
        for column in ABILITY_COLUMNS
        if (remark := doubt(with_this(cells[column], cells["name"])))
    ]
    return tuple(cards), sheet.draft()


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
        advice = f"Rename one, say to '{name} 2', or give one row a number of {COPIES}"
        sheet.fault(row, "name", f"{quoted(name)} is already in {sheet.row_name(first)}. {advice}")
    return name


def _domain(sheet: Sheet, row: int) -> Domain:
    text = sheet.rows[row]["domain"]
    # A symbol may stand beside the word: "{air} Air".
    word = " ".join(dict.fromkeys(re.findall(r"[\w?]+", unicodedata.normalize("NFKC", plain(text)).title())))
    if word not in _DOMAINS:
        missing = f"the Domain is missing. Enter one of {', '.join(_DOMAINS)}, or start the row with #"
        sheet.fault(row, "domain", _unknown_domain(text, word) if text else missing)
    return _DOMAINS.get(word, Domain.AIR)


def with_this(text: str, name: str) -> str:
    """A card may call itself by its name, unless the text makes sense with that read as the game's words."""
    named = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", "this creature", text) if name else text
    return text if named == text or is_ability(text) else named


def _unknown_domain(text: str, word: str) -> str:
    """By shared letters alone, "Aer" is nearer to Water than to Air."""
    near = closest(word, [name for name in _DOMAINS if name[0] == word[:1] or len(name) <= len(word) + 1])
    hint = f" Did you mean '{near}'?" if near else ""
    return f"unknown Domain {quoted(text)}.{hint} Valid: {', '.join(_DOMAINS)}"


def _stance(sheet: Sheet, row: int, stat_columns: Sequence[str], ability_column: str) -> Stance:
    units = {column: "|".join(SPELLINGS[column.partition("_")[0]]) for column in stat_columns}
    stats = tuple(sheet.whole_number(row, column, 0, MAX_STAT, unit) for column, unit in units.items())
    text = sheet.rows[row][ability_column]
    try:
        return Stance(stats, parse_ability(with_this(text, sheet.rows[row]["name"])))
    except AbilityError as error:
        sheet.fault(row, ability_column, f"in {quoted(text)}, {error}")
        return Stance(stats, ())


def deck_notes(deck: Deck) -> list[str]:
    """How a legal deck differs from the published game's 18 cards, six of each Domain."""
    notes = []
    counts = Counter(card.domain for card in deck for _ in range(card.copies))
    if (size := counts.total()) < PLACES:
        notes.append(f"The deck has {size} cards, so a hand lasts {size // SEATS} of the 9 rounds.")
    elif size > PLACES:
        notes.append(f"The deck is a pool of {size} cards. Each game draws {PLACES} of them.")
    if any(counts[domain] != PLACES // DOMAINS for domain in Domain):
        split = ", ".join(f"{counts[domain]} {name}" for name, domain in _DOMAINS.items())
        notes.append(f"The deck has {split}; the published game has six of each Domain.")
    return notes


def deck_rows(deck: Deck) -> list[dict[str, object]]:
    """They have the column `copies` only if some card has several."""
    rows, copied = [], any(card.copies != 1 for card in deck)
    for card in deck:
        stances = (cell for stance in card.stances for cell in (*stance.stats, phrase(stance.ability)))
        cells = dict(zip(COLUMNS, (card.name, card.domain.name.title(), *stances), strict=True))
        rows.append(cells | ({COPIES: card.copies} if copied else {}) | {"source": card.source.value})
    return rows


def format_of(deck: Deck) -> int:
    """The oldest that holds the deck."""
    return 2 if is_rich(deck) or any(card.copies != 1 for card in deck) else 1


def deck_csv(deck: Deck, rows: Sequence[Mapping[str, object]] = ()) -> str:
    """A digest is of this text, and so outlasts new formats. `rows` may be the same cards in other words."""
    rows, version = rows or deck_rows(deck), format_of(deck)
    return to_csv([*rows[0], FORMAT_COLUMN], [[*row.values(), version] for row in rows])


def by_column(changes: Mapping[str, object]) -> dict[str, object]:
    """Under the columns' own names."""
    cells = {column.casefold().replace("defense", "defence"): value for column, value in changes.items()}
    valid = [*COLUMNS, COPIES]
    if problems := [unknown("column", column, valid) for column in cells if column not in valid]:
        raise InputError(*problems)
    return cells


def changed_deck(deck: Deck, card: str, changes: Mapping[str, object], notes: list[str]) -> Deck:
    """The deck with new cells in one card's row, which are read as a file's would be."""
    place, rows, columns = (
        index_of("card", card, [each.name for each in deck]),
        deck_rows(deck),
        [*COLUMNS, COPIES],
    )
    rows[place] |= by_column(changes)
    lines = [columns, *([cell_text(row.get(column, 1)) for column in columns] for row in rows)]
    changed = read_deck(literal(Grid(f"the change to {deck[place].name}", dict(enumerate(lines, 1)))), notes)
    if len(changed) != len(deck):
        raise InputError(f"the change to {deck[place].name} leaves no card in its row")
    return changed
