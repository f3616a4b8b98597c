"""The numbers in the box that a designer may tune."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from dei_env import schema
from dei_env.box import Box, check_sizes
from dei_env.pack_schema import MAX_STARTING_CARDS
from dei_env.phrases import MAX_AMOUNT
from dei_env.terms import CONSTRUCTIONS_EACH, SCRAPPERS
from game_core.errors import Faults
from game_core.game import Number

# By part of the box: its entries' tunable fields, with their highest values and whether they help.
_PLAIN = {
    "markets": {"technology": (20, -1), "energy": (20, -1), "supplies": (30, 1)},
    "missions": {"supplies": (30, 1), "late": (30, 1)},
}
_AUTOMA = {"scrappers": SCRAPPERS, "bases": CONSTRUCTIONS_EACH, "garrison": 5}
_AMOUNT = re.compile(r"(\+\s*|gain\s+)([0-9]+)", re.IGNORECASE)


def _copies(card: schema.StartingCard) -> str:
    return f"copies of {card.name}"


def _amount(ability: str) -> str:
    return _AMOUNT.sub(r"\g<1>N", ability, count=1)


def numbers(box: Box, decks: Iterable[schema.AutomaDeck]) -> Iterator[Number]:
    """`decks` are those of the Automas that play."""
    for part, fields in _PLAIN.items():
        for entry in getattr(box, part):
            for name, (high, helps) in fields.items():
                yield Number(entry.name, name, getattr(entry, name), 0, high, helps)
    for faction in box.factions:
        for text in dict.fromkeys(faction.abilities):
            if found := _AMOUNT.search(text):
                yield Number(faction.name, _amount(text), int(found[2]), 1, MAX_AMOUNT, 1, varies=False)
        for card in faction.cards:
            yield Number(faction.name, _copies(card), card.copies, 1, MAX_STARTING_CARDS, varies=False)
    for deck in decks:
        for name, high in _AUTOMA.items():
            yield Number(deck.name, name, getattr(deck, name), 0, high, 1, varies=False)


def changed(box: Box, changes: Mapping[tuple[str, str], int]) -> Box:
    parts: dict[str, Mapping[str, Any]] = {**_PLAIN, "automas": _AUTOMA}
    for part, fields in parts.items():
        by_entry: dict[str, dict[str, int]] = {}
        for (item, name), value in changes.items():
            if name in fields:
                by_entry.setdefault(item, {})[name] = value
        box = box._replace(**{part: getattr(box, part).changed(by_entry)})
    box = box._replace(factions=box.factions.changed({f.name: _faction(f, changes) for f in box.factions}))
    faults = Faults()
    check_sizes(box, faults)
    faults.raise_any()
    return box


def _faction(faction: schema.Faction, changes: Mapping[tuple[str, str], int]) -> dict[str, Any]:
    own = {name: value for (item, name), value in changes.items() if item == faction.name}
    abilities = [
        _AMOUNT.sub(rf"\g<1>{own[name]}", text, count=1) if (name := _amount(text)) in own else text
        for text in faction.abilities
    ]
    cards = [
        card.model_copy(update={"copies": own.get(_copies(card), card.copies)}) for card in faction.cards
    ]
    return {"abilities": abilities, "cards": cards}
