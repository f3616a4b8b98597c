"""BioWild with a deck and settings."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from biowild_env.constants import (
    MAX_STAT,
    SEATS,
    STATS,
    Domain,
)
from biowild_env.content import released
from biowild_env.content.abilities import AbilityError, abilities_of, wording
from biowild_env.content.deals import dealing
from biowild_env.content.deck import (
    ABILITY_COLUMNS,
    DECK_FILE,
    LEVEL,
    STANCE_LETTERS,
    STAT_COLUMNS,
    TUNED,
    Card,
    Deck,
    Stance,
    deck_csv,
    deck_notes,
    deck_size,
    generated_deck,
    is_rich,
    read_cards,
    rounds_of,
    shipped_deck,
)
from biowild_env.content.encode import encode
from biowild_env.content.generator import MAX_NUMBER, TEST_DECKS, character, number_in_name
from biowild_env.content.numbers import resized, sizes_in
from biowild_env.content.reordering import reordering
from biowild_env.content.upgrade import upgrade
from biowild_env.events import EventKind
from biowild_env.metrics import metrics
from biowild_env.render import picture, questions, story, text
from biowild_env.rules.rulings import rulings
from biowild_env.settings import Settings
from biowild_env.sheet import DeckSheet
from biowild_env.state import PLAIN_BYTES, Content, State
from game_core.content.files import as_path, find_files, text_encoding
from game_core.content.grids import frame_grid
from game_core.content.originals import Draft
from game_core.content.tables import literal
from game_core.errors import Faults, InputError, closest, index_of, quoted
from game_core.events import MAX_KINDS
from game_core.game import Entry, Event, FilePath, Number, Reordering, Setup, Source, load_game
from game_core.generation import Generator
from game_core.jit import Array, count, members
from game_core.jit.records import carried_over
from game_core.metrics import Metrics
from game_core.render.picture import Picture
from game_core.settings import SETTINGS_FILE

if TYPE_CHECKING:
    import pandas as pd

# Cards of the shipped deck, in its order, that make a game small enough to solve.
SMALL_DECKS = {
    "four": ("Glass Hornet", "Dusk Owl", "Basalt Tortoise", "Lantern Jelly"),
    "six": ("Glass Hornet", "Dusk Owl", "Basalt Tortoise", "Cinder Wolf", "Reef Crab", "Abyss Angler"),
}


def load(
    *,
    deck: FilePath | pd.DataFrame | None = None,
    content: FilePath | None = None,
    encoding: str | None = None,
    **settings: Any,
) -> BioWild:
    notes: list[str] = []
    faults = Faults()
    found = {} if content is None else find_files(content, (DECK_FILE, SETTINGS_FILE), notes)
    with faults, text_encoding(encoding):
        cards, typed = _deck(found.get(DECK_FILE) if deck is None else deck, notes)
    with faults, text_encoding(encoding):
        chosen = Settings.read(found.get(SETTINGS_FILE), settings, notes)
    faults.raise_any()
    return BioWild(cards, chosen, notes + deck_notes(cards), typed)


def _small_deck(name: str) -> Deck:
    return tuple(card for card in shipped_deck() if card.name in SMALL_DECKS[name])


def _generated(text: str, notes: list[str]) -> Deck:
    if not re.fullmatch(r"[0-9]{1,9}", text):
        said = quoted(f"random:{text}")
        raise InputError(f"deck: {said} needs a whole number from 0 to {MAX_NUMBER:,}, as in random:1000")
    number = int(text)
    held_out = " It is of the test set: train and tune nothing on it." * (number < TEST_DECKS)
    notes.append(
        f"Deck {number} is generated, in the style '{character(number)}'. Its cards are stand-ins.{held_out}"
    )
    return generated_deck(number)


def _deck(deck: FilePath | pd.DataFrame | None, notes: list[str]) -> tuple[Deck, Draft | None]:
    """A file outranks a shipped deck of the same name. A folder does not."""
    if deck is None:
        return shipped_deck(), None
    if hasattr(deck, "itertuples"):
        return read_cards(literal(frame_grid(cast("pd.DataFrame", deck))), notes)
    path = as_path("deck", deck)
    if (
        isinstance(deck, str)
        and (match := re.fullmatch(r"(?i)\s*random\s*(?::\s*(.*?))?\s*", deck))
        and not os.path.isfile(path)
    ):
        return _generated(match[1] or "", notes), None
    if not (isinstance(deck, str) and deck.isalpha()) or (os.path.exists(path) and not path.is_dir()):
        return read_cards(path, notes)
    if deck in SMALL_DECKS:
        return _small_deck(deck), None
    if deck in (TUNED, LEVEL):
        return shipped_deck(deck), None
    if near := closest(deck, [*SMALL_DECKS, TUNED, LEVEL]):
        raise InputError(f"{deck}: there is no such file or shipped deck. Did you mean '{near}'?")
    return read_cards(path, notes)


class BioWild(Setup):
    seats = SEATS
    _typed: Draft | None = None  # The designer's cells. Its numbers may have been changed since.

    def __init__(
        self, deck: Deck, settings: Settings, notes: Sequence[str] = (), typed: Draft | None = None
    ) -> None:
        self._typed = typed
        self.game = load_game("biowild")
        self.deck = deck
        self.notes = notes
        self._settings = settings
        self.settings = settings.model_dump()
        size, *others = rulings(settings, deck_size(deck), is_rich(deck))
        if deck in map(_small_deck, SMALL_DECKS):
            size = replace(size, source=Source.STAND_IN)
        self.rules = [size, *others]
        self.items = [Entry(card.name, "card", card.source, _text(card)) for card in deck]
        self.copied = [item for item, card in enumerate(deck) if card.copies > 1]

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        """Content that was pickled with another layout is built again."""
        super().__setstate__(attributes)
        if "content" in attributes and self.content.dtype != Content.dtype:
            del vars(self)["content"]

    def stepped_bytes(self, contents: Array) -> int:
        return State.dtype.itemsize if contents["rich"].any() else PLAIN_BYTES

    def restored(self, states: Array) -> Array:
        present = super().restored(states)
        if "script" not in (states.dtype["running"].names or ()):
            upgrade(present, self.content)
        return present

    def unpacked(self, state: bytes) -> Array:
        if len(state) == released.STATE.itemsize:
            return self.restored(np.frombuffer(state, released.STATE))
        return super().unpacked(state)

    def packed_content(self) -> bytes:
        return carried_over(self.content, np.zeros(1, released.CONTENT)).tobytes()

    def build(self) -> Array:
        return encode(self.deck, self._settings)

    def orderless_content(self) -> Array:
        """`content`, with appraisals that do not depend on the order of the rows."""
        return encode(self.deck, self._settings, orderless=True)

    @property
    def _title(self) -> str:
        return "BioWild" + " (stand-in cards)" * any(item.source is Source.STAND_IN for item in self.items)

    def render(self, state: State, seat: int | None) -> str:
        board = text.render(self.deck, self._settings.hands, state, seat)
        return f"{self._title}. Stats are Attack/Defence/Speed.\n{board}"

    def draw(self, state: State, seat: int | None) -> Picture:
        return picture.draw(self.deck, self._title, self._settings.hands, state, seat)

    def question(self, state: State) -> str:
        return questions.question(self.deck, state)

    def choice(self, state: State, action: int) -> str:
        return questions.choice(self.deck, state, action)

    def narrate(self, event: Event) -> str:
        return story.narrate(self.deck, event)

    def dealing(self, cards: object, opposing_cards: object, seat: int) -> list[int]:
        return dealing(self.deck, cards, opposing_cards, seat)

    def reordering(self, original: Setup) -> Reordering | None:
        return reordering(self.deck, cast(BioWild, original).deck)

    def event_kinds(self) -> list[EventKind]:
        rich = is_rich(self.deck)
        return [kind for kind in EventKind if rich or kind % MAX_KINDS <= EventKind.HEALED]

    def reading(self, item: int) -> list[str]:
        """Each Stance's stats, and then each of its abilities in the canonical wording."""
        lines = [_domain_text(self.deck[item])]
        for letter, stance in zip(STANCE_LETTERS.upper(), self.deck[item].stances, strict=True):
            first, *others = [wording((clause,)) for clause in abilities_of(stance.ability)] or [
                "No ability."
            ]
            head = f"{letter} {'/'.join(map(str, stance.stats))}  "
            lines += [head + first, *(" " * len(head) + text for text in others)]
        return lines

    def files(self) -> dict[str, str]:
        return {DECK_FILE: deck_csv(self.deck), SETTINGS_FILE: self._settings.to_toml()}

    def sheet(self) -> DeckSheet:
        def make(deck: Deck, notes: list[str], draft: Draft) -> BioWild:
            return BioWild(deck, self._settings, notes + deck_notes(deck), draft).edit_of(self)

        return DeckSheet(self.deck, self._typed, make)

    def editable_files(self) -> dict[str, str]:
        return self.files() | {DECK_FILE: deck_csv(self.deck, self.sheet().table())}

    def cards(self) -> pd.DataFrame:
        """The deck with its file's columns and your own. Edit it, and give it back as `deck=`."""
        import pandas as pd

        return pd.DataFrame(self.sheet().table())

    def with_card(self, card: str, /, **columns: object) -> BioWild:
        """The same, with one card changed: `with_card("Ash Raven", attack_a=4, ability_b="")`."""
        sheet, names = self.sheet(), [own.name for own in self.deck]
        return cast(BioWild, sheet.setup(sheet.edited(sheet.draft, index_of("card", card, names), columns)))

    def with_stance(self, item: int, side: int, stance: Stance) -> BioWild:
        card = self.deck[item]
        stances = (*card.stances[:side], stance, *card.stances[side + 1 :])
        deck = (*self.deck[:item], card._replace(stances=stances), *self.deck[item + 1 :])
        return BioWild(deck, self._settings, self.notes, self._typed).edit_of(self)

    def with_domain(self, item: int, domain: Domain) -> BioWild:
        return self.with_card(self.deck[item].name, domain=domain.name.title())

    def with_settings(self, **settings: Any) -> BioWild:
        return BioWild(self.deck, self._settings.changed(settings), self.notes, self._typed).edit_of(self)

    def metrics(self) -> Metrics:
        return metrics(self)

    def numbers(self) -> list[Number]:
        """The stats, and after them the numbers inside abilities."""
        stats = [
            Number(card.name, column, value, 0, MAX_STAT, helps=1, scale=column.rpartition("_")[0])
            for card in self.deck
            for stance, columns in zip(card.stances, STAT_COLUMNS, strict=True)
            for value, column in zip(stance.stats, columns, strict=True)
        ]
        return stats + [
            Number(card.name, f"{column}_{size.name}", *size[1:], varies=False, group="abilities")
            for card in self.deck
            for stance, column in zip(card.stances, ABILITY_COLUMNS, strict=True)
            for size in sizes_in(stance.ability)
        ]

    def _with_numbers(self, changes: Mapping[tuple[str, str], int]) -> BioWild:
        by_card: dict[str, dict[str, int]] = {}
        for (name, field), value in changes.items():
            by_card.setdefault(name, {})[field] = value
        deck = tuple(_changed(card, by_card.get(card.name, {})) for card in self.deck)
        return BioWild(deck, self._settings, self.notes, self._typed)

    def _blank(self, item: int) -> BioWild:
        blank = Stance((0,) * STATS, ())
        return self.with_stance(item, 0, blank).with_stance(item, 1, blank)

    def check_state(self, state: State) -> None:
        super().check_state(state)
        rounds, held, played = rounds_of(self.deck), [], []
        for seat in range(SEATS):
            line = [int(state.line[seat, position]) for position in range(state.placed[seat])]
            revealed = rounds - count(state.unrevealed[seat])
            unplaced = list(members(state.unplaced[seat]))
            assert sorted(line[revealed:] + unplaced) == list(members(state.unrevealed[seat])), (
                "a card is lost"
            )
            assert state.damage_dealt[seat] >= 0, "damage is negative"
            held += line + unplaced
            played += line[:revealed]
        assert sorted(held) == list(range(SEATS * rounds)), "the cards are not shared out"
        # A card may have been taken or revived, and so be with the seat that did not play it.
        face_up = [place for seat in range(SEATS) for place in members(state.face_up[seat])]
        gone = [place for seat in range(SEATS) for place in members(state.gone[seat])]
        assert set(face_up) <= set(played), "an unplayed card is face up"
        assert len({*face_up, *gone}) == len(face_up + gone), "a card is in two places"
        assert {*face_up, *gone} == set(played) or not is_rich(self.deck), "a played card is lost"
        for row, copies in Counter(int(state.card[place]) for place in held).items():
            assert copies <= self.deck[row].copies, "a card has too many copies in play"


def _number_of(setup: BioWild) -> int | None:
    """A generated card has its deck's number in its name, in any file."""
    numbers = (number_in_name(card.name) for card in setup.deck if card.source is Source.STAND_IN)
    return min((number for number in numbers if number is not None), default=None)


GENERATOR = Generator(
    lambda number: {"deck": f"random:{number}"},
    range(TEST_DECKS),
    range(TEST_DECKS, 2 * TEST_DECKS),
    MAX_NUMBER,
    _number_of,
)


def _changed(card: Card, changes: Mapping[str, int]) -> Card:
    stances = []
    for stance, columns, column in zip(card.stances, STAT_COLUMNS, ABILITY_COLUMNS, strict=True):
        stats = tuple(map(changes.get, columns, stance.stats))
        sizes = {field.removeprefix(f"{column}_"): n for field, n in changes.items() if column in field}
        try:
            stances.append(Stance(stats, resized(stance.ability, sizes) if sizes else stance.ability))
        except AbilityError as error:
            raise InputError(f"{column} of {card.name} cannot have those numbers: {error}") from None
    return card._replace(stances=tuple(stances))


def _domain_text(card: Card) -> str:
    return card.domain.name.title() + f", {card.copies} copies" * (card.copies > 1)


def _text(card: Card) -> str:
    a, b = (str(stance).removesuffix(".") for stance in card.stances)
    return f"{_domain_text(card)}. A {a}. B {b}."
