"""The box: all of D.E.I.'s content files, read and checked against each other."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from dei_env.constants import (
    CARDS_A_PHASE,
    MAX_ADVANTAGES,
    MAX_CARDS,
    MAX_DECK,
    MAX_DRONES,
    MAX_FACTIONS,
    MAX_MISSIONS,
    MISSIONS_LAID,
    PHASES,
    SCRAPPERS,
    SEATS,
    Automa,
)
from dei_env.content import pack_schema, schema
from dei_env.content.maps import check_map, check_tiles
from dei_env.content.pack_schema import MAX_STARTING_CARDS
from dei_env.content.phrases import (
    MOVED,
    Ability,
    Context,
    parse_ability,
    parse_effects,
    parse_measure,
    parse_orders,
)
from dei_env.settings import BASE, RANDOM
from dei_env.vocabulary import Trigger
from game_core.content.entries import KEEP_SHIPPED, Entries, Named, read_entries
from game_core.content.fields import check_count
from game_core.errors import Faults, InputError, quoted

_DATA = Path(__file__).parents[1] / "data"
# By file: the key of its entries, and their model.
FILES: dict[str, tuple[str, type[Named]]] = {
    "tiles.toml": ("tile", schema.Tile),
    "maps.toml": ("map", schema.Map),
    "drones.toml": ("drone", schema.Drone),
    "factions.toml": ("faction", schema.Faction),
    "markets.toml": ("card", schema.MarketCard),
    "advantages.toml": ("advantage", schema.Advantage),
    "missions.toml": ("mission", schema.Mission),
    "automas.toml": ("deck", schema.AutomaDeck),
    "pack-factions.toml": ("faction", pack_schema.Faction),
    "pack-markets.toml": ("card", pack_schema.MarketCard),
    "pack-advantages.toml": ("advantage", pack_schema.Advantage),
    "pack-missions.toml": ("mission", pack_schema.Mission),
    "pack-drones.toml": ("drone", schema.Drone),
    "figures.toml": ("figure", pack_schema.Figure),
    "ahab.toml": ("card", pack_schema.AhabCard),
    "yeager.toml": ("card", pack_schema.YeagerCard),
    "retribution.toml": ("card", pack_schema.Penalty),
}


class Box(NamedTuple):
    """In the order of FILES."""

    tiles: Entries[schema.Tile]
    maps: Entries[schema.Map]
    drones: Entries[schema.Drone]
    factions: Entries[schema.Faction]
    markets: Entries[schema.MarketCard]
    advantages: Entries[schema.Advantage]
    missions: Entries[schema.Mission]
    automas: Entries[schema.AutomaDeck]
    pack_factions: Entries[pack_schema.Faction]
    pack_markets: Entries[pack_schema.MarketCard]
    pack_advantages: Entries[pack_schema.Advantage]
    pack_missions: Entries[pack_schema.Mission]
    pack_drones: Entries[schema.Drone]
    figures: Entries[pack_schema.Figure]
    ahab: Entries[pack_schema.AhabCard]
    yeager: Entries[pack_schema.YeagerCard]
    retribution: Entries[pack_schema.Penalty]

    @property
    def context(self) -> Context:
        """For the base game's cards, which name only its Drones."""
        return Context(drones=tuple((drone.name.casefold(), n) for n, drone in enumerate(self.drones)))

    @property
    def faction_names(self) -> list[str]:
        return [faction.name for faction in (*self.factions, *self.pack_factions)]


def read_box(found: Mapping[str, Path], notes: list[str]) -> Box:
    faults = Faults()
    parts: list[Any] = [
        read_entries(_DATA / name, found.get(name), key, model, notes, faults)
        for name, (key, model) in FILES.items()
    ]
    box = Box(*parts)
    check_tiles(box.tiles, faults)
    for board in box.maps:
        with box.maps.checking(faults, board):
            check_map(board)
    _check_phrases(box, faults)
    check_sizes(box, faults)
    if not box.drones.whole:  # The cards may well name a Drone that could not be read.
        faults.problems = [problem for problem in faults.problems if ": unknown Drone " not in problem]
    faults.raise_any()
    for name in sorted({card.name for card in box.markets} & {mission.name for mission in box.missions}):
        notes.append(f"{quoted(name)} is a Market card and a Mission. Tuning its supplies changes both.")
    return box


def _check_phrases(box: Box, faults: Faults) -> None:
    context = box.context
    for drone in box.drones:
        with box.drones.checking(faults, drone, "name"):
            if drone.name.casefold() == "any" or set(drone.name) & set(",;") or drone.name.endswith("."):
                raise InputError(
                    "it cannot be 'any', have a comma or a semicolon, or end in a full stop, "
                    "or no card could activate it"
                )
        with box.drones.checking(faults, drone, "effects"):
            parse_effects(drone.effects, MOVED)
    for faction in box.factions:
        _check_abilities(box.factions, faction, context, faults)
        for starter in faction.cards:
            with box.factions.checking(faults, faction, f"card {quoted(starter.name)}"):
                parse_effects(starter.effects, context)
                if sum(other.name.casefold() == starter.name.casefold() for other in faction.cards) > 1:
                    raise InputError("the name is there twice. Use copies = 2")
    for card in box.markets:
        with box.markets.checking(faults, card, "effects"):
            parse_effects(card.effects, context)
        with box.markets.checking(faults, card, "outposts"):
            if card.market == "black" and card.outposts:
                raise InputError("there are no black Outposts, so nobody could buy this card")
    for advantage in box.advantages:
        _check_abilities(box.advantages, advantage, context, faults)
    for mission in box.missions:
        with box.missions.checking(faults, mission, "counts"):
            parse_measure(mission.counts)
    for deck in box.automas:
        for number, orders in enumerate(deck.cards, 1):
            with box.automas.checking(faults, deck, f"card number {number}"):
                parse_orders(orders, Automa[deck.automa.upper()])


def _check_abilities(
    file: Entries[Any], entry: schema.Faction | schema.Advantage, context: Context, faults: Faults
) -> None:
    triggers: list[Trigger] = []
    for text in entry.abilities:
        with file.checking(faults, entry, "abilities"):
            ability = parse_ability(text, context)
            triggers += [ability.trigger] if isinstance(ability, Ability) else []
            if triggers.count(Trigger.AFTER_RIVAL_BUILD) > 1:
                raise InputError("only one ability may be 'after rival build'. Join their effects")
            if Trigger.ON_REVEAL in triggers and isinstance(entry, schema.Faction):
                raise InputError("only an Advantage is revealed, so 'on reveal' would never fire")


def check_faction_name(name: str) -> None:
    if name.casefold() in (RANDOM, BASE) or "," in name:
        raise InputError(
            "a faction's name cannot be 'random' or have a comma, nor be 'base', or it could not be chosen"
        )


def check_sizes(box: Box, faults: Faults) -> None:
    with box.drones.checking(faults):
        check_count("Drones", len(box.drones), 1, MAX_DRONES, KEEP_SHIPPED)
    with box.factions.checking(faults):
        check_count("factions", len(box.factions), 1, MAX_FACTIONS, KEEP_SHIPPED)
    starters = [sum(card.copies for card in faction.cards) for faction in box.factions]
    for faction, cards in zip(box.factions, starters, strict=True):
        with box.factions.checking(faults, faction):
            check_count("cards", cards, CARDS_A_PHASE * PHASES, MAX_STARTING_CARDS)
        with box.factions.checking(faults, faction):
            check_faction_name(faction.name)
    for market in ("red", "blue", "green", "black"):
        with box.markets.checking(faults):
            check_count(
                f"{market} cards", sum(c.copies for c in box.markets if c.market == market), 0, MAX_DECK
            )
    with box.markets.checking(faults):
        check_count(
            "cards, with the factions'", sum(c.copies for c in box.markets) + sum(starters), 0, MAX_CARDS
        )
    with box.advantages.checking(faults):
        check_count("Advantages", len(box.advantages), 0, MAX_ADVANTAGES)
    for colour in ("red", "blue", "green"):
        with box.advantages.checking(faults):
            tokens = sum(advantage.colour == colour for advantage in box.advantages)
            check_count(f"{colour} Advantages", tokens, SEATS, MAX_ADVANTAGES, KEEP_SHIPPED)
    with box.missions.checking(faults):
        check_count("Missions", len(box.missions), MISSIONS_LAID, MAX_MISSIONS, KEEP_SHIPPED)
    decks: dict[tuple[str, str], str] = {}
    for deck in box.automas:
        with box.automas.checking(faults, deck):
            check_count("Scrappers at the start", deck.scrappers + deck.bases * deck.garrison, 0, SCRAPPERS)
        with box.automas.checking(faults, deck):
            if (first := decks.setdefault((deck.automa, deck.difficulty), deck.name)) != deck.name:
                raise InputError(
                    f"another deck is also {deck.difficulty} {deck.automa}. "
                    f"To replace it, use its name, {quoted(first)}"
                )
