"""From the checked box to the content record, and to the list of items that its events name."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from dei_env.constants import NONE, SCRAPPERS, WALLS, Automa, Market, Module, Outpost, Weather
from dei_env.content import schema
from dei_env.content.encode_pack import BoostPack, skill_numbers
from dei_env.content.maps import COLUMNS, landmarks, outpost_bits, write_map
from dei_env.content.phrases import parse_orders
from dei_env.content.validate import Box
from dei_env.content.writer import Writer, price_text
from dei_env.rules.rulings import WEATHER_TEXTS
from dei_env.settings import MODULES, Settings
from game_core.errors import InputError
from game_core.game import Source
from game_core.jit.bits import as_bits

AUTOMA_NAMES = {"fauns": "Fauns Automa", "chrono": "Chrono Cult Automa"}
FIRST_PLAYER_SCRAPPERS = 2
_SIDES = ("north", "east", "south", "west")


class Seat(NamedTuple):
    automa: str | None = None
    factions: frozenset[int] = frozenset()  # By their number among the box's `faction_names`.
    drawn: bool = False


def _modules(names: Iterable[str]) -> int:
    return sum(1 << MODULES.index(name) for name in names)


class Packing(Writer):
    """`board` is None for shuffled tiles. Of the pack, only what can come into play is packed."""

    def __init__(self, box: Box, settings: Settings, seats: Sequence[Seat], board: schema.Map | None) -> None:
        super().__init__(skill_numbers(box))
        self._box, self._modules = box, settings.possible_modules
        automas = [seat.automa for seat in seats]
        self._seats(seats)
        self._settings(settings)
        self.content.handicap = settings.handicap * any(automas)
        self.content.automa_holds_citadel = settings.automa_holds_citadel and any(automas)
        for index, faction in enumerate(box.factions):
            self._faction(self.content.factions[index], faction, box.factions.shipped)
        self.content.base_factions = len(box.factions)
        for deck in box.automas:
            if deck.difficulty == settings.difficulty and (deck.automa in automas or not any(automas)):
                self._automa(deck, box.automas.shipped)
        factions = {number for seat in seats for number in seat.factions}
        self.content.pack = bool(
            self._modules - {"weather", "black"} or factions - set(range(len(box.factions)))
        )
        pack = BoostPack(self, box, self._modules, factions)
        for market in Market:
            self._market(market)
            pack.market(market)
        self._table()
        if board is None:
            self._tiles([tile for tile in box.tiles if tile.seats <= len(seats)])
        else:
            self.item(board.name, "map", board.source, f"{len(board.regions)} Regions")
            write_map(self.content.map, board)
        self._landmarks(board)
        pack.finish()

    def _seats(self, seats: Sequence[Seat]) -> None:
        content = self.content
        content.seats = len(seats)
        for index, seat in enumerate(seats):
            content.automa[index] = Automa[seat.automa.upper()] if seat.automa else NONE
            content.factions_for[index], content.drawn[index] = as_bits(seat.factions), seat.drawn

    def _settings(self, settings: Settings) -> None:
        content = self.content
        content.entering = FIRST_PLAYER_SCRAPPERS, *settings.later_scrappers
        content.modules = _modules(settings.certain_modules)
        content.either[: len(settings.either)] = [_modules(pair) for pair in settings.either]
        content.weather = "weather" in self._modules
        content.weather_every_phase = settings.weather_strikes == "phase"
        content.minority_as_fallback = settings.minority_units == "move"
        content.weather_binds_automa = settings.weather_binds_automa
        content.rival_constructions = settings.rival_constructions
        content.tie_is_enough = settings.tie_is_enough
        content.one_buy_a_phase = settings.one_buy_a_phase
        content.automa_needs_majority = settings.automa_needs_majority
        content.boosts_are_held = settings.boosts_are_held
        content.mission_in_turn = settings.automa_mission == "turn"
        content.fauns_enlist_at_lairs = settings.fauns_enlist == "lair"
        content.fauns_avoid_roofs = settings.fauns_unpaid_climb == "detour"

    def _faction(self, record: Any, faction: schema.Faction, shipped: Mapping[str, schema.Faction]) -> None:
        text = "; ".join([f"Leader: {faction.leader}"] * bool(faction.leader) + faction.abilities)
        record.powers.item, record.scrappers = (
            self.item(faction.name, "faction", faction.source, text),
            SCRAPPERS,
        )
        self.abilities(record.powers.abilities, record.powers.item, faction.abilities, self._box.context)
        # A shipped card keeps its label in a faction that the user has otherwise changed.
        origin = shipped.get(faction.name.casefold(), faction)
        labels = {card.model_copy(update={"copies": 1}).gist(): origin.source for card in origin.cards}
        for card in faction.cards:
            source = labels.get(card.model_copy(update={"copies": 1}).gist(), faction.source)
            item = self.item(f"{faction.name}: {card.name}", "faction card", source, card.effects)
            self.cards(record.cards, item, card, self._box.context)

    def _automa(self, deck: schema.AutomaDeck, shipped: Mapping[str, schema.AutomaDeck]) -> None:
        automa = Automa[deck.automa.upper()]
        record = self.content.automas[automa]
        text = f"Published procedures, with the deck '{deck.name}'"
        record.item = self.item(AUTOMA_NAMES[deck.automa], "faction", deck.source, text)
        record.scrappers, record.bases, record.garrison = deck.scrappers, deck.bases, deck.garrison
        record.length = len(deck.cards)
        origin = shipped.get(deck.name.casefold(), deck)
        for index, orders in enumerate(deck.cards):
            card, source = record.cards[index], origin.source if orders in origin.cards else deck.source
            card.item = self.item(f"{deck.name} {index + 1}", "Automa card", source, orders)
            for order, target in parse_orders(orders, automa):
                card.order[card.length], card.target[card.length] = order, target
                card.length += 1

    def _market(self, market: Market) -> None:
        black = market is Market.BLACK
        for card in self._box.markets:
            if card.market == market.name.lower() and (not black or "black" in self._modules):
                item = self.item(
                    card.name, "Market card", card.source, f"{card.effects}. {price_text(card, card.market)}"
                )
                for record in self.cards(self.content.markets[market], item, card, self._box.context, market):
                    record.module = black << Module.BLACK

    def _table(self) -> None:
        box, content = self._box, self.content
        content.drone_count, content.mission_count = len(box.drones), len(box.missions)
        for index, drone in enumerate(box.drones):
            self.drone(index, drone)
        for index, advantage in enumerate(box.advantages):
            self.advantage(index, index, advantage, advantage.colour.title(), box.context)
            content.advantages_of[Outpost[advantage.colour.upper()]] |= 1 << index
        for index, mission in enumerate(box.missions):
            self.mission(index, mission)
        for weather in Weather:
            name = weather.name.replace("_", " ").title()
            content.weather_items[weather] = self.item(
                name, "weather", Source.PUBLISHED, WEATHER_TEXTS[weather]
            )

    def _landmarks(self, board: schema.Map | None) -> None:
        walls, self.content.big_ben = landmarks(board, self.content.seats)
        if len(walls) == WALLS:
            self.content.walls, self.content.wall_regions = walls, as_bits(walls)
        elif "citadel" in self._modules:
            raise InputError(
                f"the Citadel has {WALLS} wall Regions, and this map has only {len(walls)} Regions"
            )

    def _tiles(self, tiles: Sequence[schema.Tile]) -> None:
        self.content.tile_count, self.content.columns = len(tiles), COLUMNS[self.content.seats]
        for index, tile in enumerate(tiles):
            record, plots = self.content.tiles[index], (tile.ground, *tile.roofs)
            outposts = ", ".join(colour for plot in plots for colour in plot.outposts) or "none"
            stock = f"{sum(p.technology for p in plots)} Technology, {sum(p.energy for p in plots)} Energy"
            record.item = self.item(tile.name, "tile", tile.source, f"{stock}. Outposts: {outposts}")
            record.length, record.bridge = len(plots), tile.bridge
            for number, plot in enumerate(plots):
                target = record.plots[number]
                target.resources, target.outposts = (plot.technology, plot.energy), outpost_bits(plot)
                target.refuge, target.drone, target.altar = plot.refuge, plot.drone, plot.altar
                if isinstance(plot, schema.Roof):
                    target.faces, target.elevator = _SIDES.index(plot.faces), plot.elevator
