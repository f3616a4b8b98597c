"""From the checked box to the content record, and to the list of items that its events name."""

from collections.abc import Mapping, Sequence
from typing import Any

from dei_env import schema, weights
from dei_env.box import Box
from dei_env.maps import COLUMNS, outpost_bits, write_map
from dei_env.phrases import (
    Effect,
    Lasting,
    parse_ability,
    parse_effects,
    parse_measure,
    parse_orders,
    with_action,
)
from dei_env.rulings import WEATHER_TEXTS
from dei_env.settings import Settings
from dei_env.state import Content
from dei_env.terms import BOOSTS, NONE, Automa, Market, Primitive, Weather
from game_core.game import Entry, Source
from game_core.jit import row

AUTOMA_NAMES = {"fauns": "Fauns Automa", "chrono": "Chrono Cult Automa"}
FIRST_PLAYER_SCRAPPERS = 2
_SIDES = ("north", "east", "south", "west")


def _packed(effect: Effect) -> tuple[float, ...]:
    return *effect, weights.usual(effect.primitive, effect.colour, effect.where)


class Packing:
    """`factions` has, by player, a faction's number or NONE; `board` is None for shuffled tiles."""

    def __init__(
        self,
        box: Box,
        settings: Settings,
        automas: Sequence[str | None],
        factions: Sequence[int],
        board: schema.Map | None,
    ) -> None:
        self.records = Content.zeros()
        self.items: list[Entry] = []
        self._content = row(self.records, 0)
        self._drones = box.drone_names
        self._programs = self._cards = 0
        self._seats(settings, automas, factions)
        for index, faction in enumerate(box.factions):
            self._faction(self._content.factions[index], faction, box.factions.shipped)
        self._content.faction_count = len(box.factions)
        for deck in box.automas:
            if deck.difficulty == settings.difficulty and (deck.automa in automas or not any(automas)):
                self._automa(deck, box.automas.shipped)
        self._markets(box)
        self._table(box)
        for weather in Weather:
            name = weather.name.replace("_", " ").title()
            self._content.weather_items[weather] = self._item(
                name, "weather", Source.PUBLISHED, WEATHER_TEXTS[weather]
            )
        if board is None:
            self._tiles([tile for tile in box.tiles if tile.seats <= len(automas)])
        else:
            self._item(board.name, "map", board.source, f"{len(board.regions)} Regions")
            write_map(self._content.map, board)

    def _item(self, name: str, kind: str, source: Source, text: str) -> int:
        self.items.append(Entry(name, kind, source, text))
        return len(self.items) - 1

    def _program(self, effects: Sequence[Effect]) -> int:
        program = self._content.programs[self._programs]
        program.length = len(effects)
        for index, effect in enumerate(effects):
            self.records["programs"]["effects"][0, self._programs, index] = _packed(effect)
            if index == program.actions and effect.primitive < Primitive.GAIN_SUPPLIES:
                program.actions += 1
                program.usual += program.effects[index].usual
        self._programs += 1
        return self._programs - 1

    def _seats(self, settings: Settings, automas: Sequence[str | None], factions: Sequence[int]) -> None:
        content = self._content
        content.seats = len(automas)
        content.faction[: len(factions)] = factions
        content.automa[: len(automas)] = [Automa[name.upper()] if name else NONE for name in automas]
        content.entering = FIRST_PLAYER_SCRAPPERS, *settings.later_scrappers
        content.weather = "weather" in settings.modules
        content.weather_every_phase = settings.weather_strikes == "phase"
        content.minority_as_fallback = settings.minority_units == "move"
        content.weather_binds_automa = settings.weather_binds_automa
        content.rival_constructions = settings.rival_constructions
        content.tie_is_enough = settings.tie_is_enough
        content.one_buy_a_phase = settings.one_buy_a_phase
        content.automa_needs_majority = settings.automa_needs_majority
        for face in range(BOOSTS):
            self.records["boost_effects"][0, face] = _packed(with_action(Effect(Primitive(face)), 0))

    def _powers(self, record: Any, item: int, abilities: Sequence[str]) -> None:
        record.item = item
        for text in abilities:
            ability = parse_ability(text, self._drones)
            if isinstance(ability, Lasting):
                record.perks[ability.perk] += ability.amount
                continue
            slot = record.abilities[record.length]
            slot.item, slot.program = item, self._program(ability.effects)
            slot.trigger, slot.where, slot.once, slot.measure, slot.at_least = ability[:-1]
            record.length += 1

    def _add_cards(self, pile: Any, item: int, card: schema.StartingCard | schema.MarketCard) -> None:
        program = self._program(parse_effects(card.effects, self._drones, placed=False))
        if not pile.length:
            pile.first = self._cards
        for _ in range(card.copies):
            record = self._content.cards[self._cards]
            record.item, record.program = item, program
            if isinstance(card, schema.MarketCard):
                record.cost = card.technology, card.energy
                record.outposts, record.supplies = card.outposts, card.supplies
            self._cards += 1
            pile.length += 1

    def _faction(self, record: Any, faction: schema.Faction, shipped: Mapping[str, schema.Faction]) -> None:
        text = "; ".join([f"Leader: {faction.leader}"] * bool(faction.leader) + faction.abilities)
        self._powers(
            record.powers, self._item(faction.name, "faction", faction.source, text), faction.abilities
        )
        # A shipped card keeps its label in a faction that the user has otherwise changed.
        origin = shipped.get(faction.name.casefold(), faction)
        labels = {card.model_copy(update={"copies": 1}).gist(): origin.source for card in origin.cards}
        for card in faction.cards:
            source = labels.get(card.model_copy(update={"copies": 1}).gist(), faction.source)
            item = self._item(f"{faction.name}: {card.name}", "faction card", source, card.effects)
            self._add_cards(record.cards, item, card)

    def _automa(self, deck: schema.AutomaDeck, shipped: Mapping[str, schema.AutomaDeck]) -> None:
        automa = Automa[deck.automa.upper()]
        record = self._content.automas[automa]
        text = f"Published procedures, with the deck '{deck.name}'"
        record.item = self._item(AUTOMA_NAMES[deck.automa], "faction", deck.source, text)
        record.scrappers, record.bases, record.garrison = deck.scrappers, deck.bases, deck.garrison
        record.length = len(deck.cards)
        origin = shipped.get(deck.name.casefold(), deck)
        for index, orders in enumerate(deck.cards):
            card, source = record.cards[index], origin.source if orders in origin.cards else deck.source
            card.item = self._item(f"{deck.name} {index + 1}", "Automa card", source, orders)
            for order, target in parse_orders(orders, automa):
                card.order[card.length], card.target[card.length] = order, target
                card.length += 1

    def _markets(self, box: Box) -> None:
        for market in Market:
            for card in box.markets:
                if card.market == market.name.lower():
                    price = f"{card.technology} Technology, {card.energy} Energy"
                    price += f", needs {card.outposts} of its Outposts" * bool(card.outposts)
                    text = f"{card.effects}. {card.market.title()} Market: {price}. {card.supplies} Supplies"
                    item = self._item(card.name, "Market card", card.source, text)
                    self._add_cards(self._content.markets[market], item, card)

    def _table(self, box: Box) -> None:
        content = self._content
        content.drone_count, content.mission_count = len(box.drones), len(box.missions)
        for index, drone in enumerate(box.drones):
            content.drones[index].item = self._item(drone.name, "Drone", drone.source, drone.effects)
            content.drones[index].program = self._program(parse_effects(drone.effects, None, placed=True))
        for index, advantage in enumerate(box.advantages):
            text = f"{advantage.colour.title()}: {'; '.join(advantage.abilities)}"
            item = self._item(advantage.name, "Advantage", advantage.source, text)
            self._powers(content.advantages[index], item, advantage.abilities)
            content.advantages_of[Market[advantage.colour.upper()]] |= 1 << index
        for index, mission in enumerate(box.missions):
            every = f"{mission.every} × " * (mission.every > 1)
            text = f"{mission.supplies} Supplies ({mission.late} late) per {every}{mission.counts}"
            record = content.missions[index]
            record.item = self._item(mission.name, "Mission", mission.source, text)
            record.measure, record.every = parse_measure(mission.counts), mission.every
            record.supplies = mission.supplies, mission.late
            record.rate = mission.supplies / mission.every, mission.late / mission.every

    def _tiles(self, tiles: Sequence[schema.Tile]) -> None:
        self._content.tile_count, self._content.columns = len(tiles), COLUMNS[self._content.seats]
        for index, tile in enumerate(tiles):
            record, plots = self._content.tiles[index], (tile.ground, *tile.roofs)
            outposts = ", ".join(colour for plot in plots for colour in plot.outposts) or "none"
            stock = f"{sum(p.technology for p in plots)} Technology, {sum(p.energy for p in plots)} Energy"
            record.item = self._item(tile.name, "tile", tile.source, f"{stock}. Outposts: {outposts}")
            record.length, record.bridge = len(plots), tile.bridge
            for number, plot in enumerate(plots):
                target = record.plots[number]
                target.resources, target.outposts = (plot.technology, plot.energy), outpost_bits(plot)
                target.refuge, target.drone, target.altar = plot.refuge, plot.drone, plot.altar
                if isinstance(plot, schema.Roof):
                    target.faces, target.elevator = _SIDES.index(plot.faces), plot.elevator
