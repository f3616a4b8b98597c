"""The numbers in the box that a designer may tune."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from dei_env.constants import CONSTRUCTIONS_EACH, SCRAPPERS
from dei_env.content import schema
from dei_env.content.pack_schema import MAX_STARTING_CARDS, Faction, FactionCard
from dei_env.content.phrases import MAX_AMOUNT
from dei_env.content.validate import Box, check_sizes
from game_core.errors import Faults
from game_core.game import Entry, Number

# By part of the box: its entries' tunable fields, with their highest values and whether they help.
_CARD = {"technology": (20, -1), "energy": (20, -1), "supplies": (30, 1)}
_MISSION = {"supplies": (30, 1), "late": (30, 1)}
_PLAIN = {"markets": _CARD, "missions": _MISSION, "pack_markets": _CARD, "pack_missions": _MISSION}
_AUTOMA = {"scrappers": SCRAPPERS, "bases": CONSTRUCTIONS_EACH, "garrison": 5}
_AMOUNT = re.compile(r"(\+\s*|gain\s+)([0-9]+)", re.IGNORECASE)


def _copies(card: schema.StartingCard | FactionCard) -> str:
    return f"copies of {card.name}"


def _amount(ability: str) -> str:
    return _AMOUNT.sub(r"\g<1>N", ability, count=1)


def numbers(box: Box, decks: Iterable[schema.AutomaDeck], items: Iterable[Entry]) -> Iterator[Number]:
    """Of the `items` in play, and of the `decks` of the Automas that play."""
    in_play = {(item.kind, item.name) for item in items}
    for part, fields in _PLAIN.items():
        for entry in getattr(box, part):
            if ("Market card" if fields is _CARD else "Mission", entry.name) in in_play:
                for name, (high, helps) in fields.items():
                    yield Number(entry.name, name, getattr(entry, name), 0, high, helps)
    for faction in (*box.factions, *(f for f in box.pack_factions if ("faction", f.name) in in_play)):
        for text in dict.fromkeys(faction.abilities if isinstance(faction, schema.Faction) else ()):
            if found := _AMOUNT.search(text):
                yield Number(faction.name, _amount(text), int(found[2]), 1, MAX_AMOUNT, 1, varies=False)
        for card in faction.cards:
            yield Number(faction.name, _copies(card), card.copies, 1, MAX_STARTING_CARDS, varies=False)
    for deck in decks:
        for name, high in _AUTOMA.items():
            yield Number(deck.name, name, getattr(deck, name), 0, high, 1, varies=False)


def instruction(deck: schema.AutomaDeck, field: str, value: int) -> str:
    """One of an Automa's numbers, as a step of its set-up."""
    base = "Lair" if deck.automa == "fauns" else "Refuge"
    scrappers = f"{value or 'no'} Scrapper{'s' * (value != 1)}"
    return {
        "bases": f"Start with {value} {base}{'s' * (value != 1)}" if value else f"Start without {base}s",
        "garrison": f"Start with {scrappers} at each {base}",
        "scrappers": f"Its Leader enters with {scrappers}",
    }.get(field, "")


def changed(box: Box, changes: Mapping[tuple[str, str], int]) -> Box:
    parts: dict[str, Mapping[str, Any]] = {**_PLAIN, "automas": _AUTOMA}
    for part, fields in parts.items():
        by_entry: dict[str, dict[str, int]] = {}
        for (item, name), value in changes.items():
            if name in fields:
                by_entry.setdefault(item, {})[name] = value
        box = box._replace(**{part: getattr(box, part).changed(by_entry)})
    box = box._replace(
        factions=box.factions.changed(
            {f.name: _abilities(f, changes) | _cards(f, changes) for f in box.factions}
        ),
        pack_factions=box.pack_factions.changed({f.name: _cards(f, changes) for f in box.pack_factions}),
    )
    faults = Faults()
    check_sizes(box, faults)
    faults.raise_any()
    return box


def _abilities(faction: schema.Faction, changes: Mapping[tuple[str, str], int]) -> dict[str, Any]:
    amounts = [changes.get((faction.name, _amount(text))) for text in faction.abilities]
    return {
        "abilities": [
            text if amount is None else _AMOUNT.sub(rf"\g<1>{amount}", text, count=1)
            for text, amount in zip(faction.abilities, amounts, strict=True)
        ]
    }


def _cards(faction: schema.Faction | Faction, changes: Mapping[tuple[str, str], int]) -> dict[str, Any]:
    return {
        "cards": [
            card.model_copy(update={"copies": changes.get((faction.name, _copies(card)), card.copies)})
            for card in faction.cards
        ]
    }
