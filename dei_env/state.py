"""D.E.I.'s two records. A set of Regions, cards or seats is one bit for each.

No deck has an order: a card is drawn at random from those left at the moment that it is turned up.
"""

import numpy as np

from dei_env.terms import (
    BOOSTS,
    HAND,
    MAX_ABILITIES,
    MAX_ADVANTAGES,
    MAX_CARDS,
    MAX_COLOURS,
    MAX_DECK,
    MAX_DRONES,
    MAX_EFFECTS,
    MAX_FACTIONS,
    MAX_FRAMES,
    MAX_MARKETS,
    MAX_MISSIONS,
    MAX_POWERS,
    MAX_PROGRAMS,
    MAX_TILES,
    MISSIONS_LAID,
    PERKS,
    REGIONS,
    RESOURCES,
    SEATS,
    SLOTS,
    TILE_REGIONS,
    WEATHERS,
    Automa,
    Construction,
)
from game_core.contract import BaseContent, BaseState
from game_core.jit import Floats, Ints, Record, Table, field


class Effect(Record):
    primitive: int = field(np.int8)
    colour: int = field(np.int8)
    where: int = field(np.int8)
    amount: int = field(np.int8)  # For ACTIVATE: the Drone, or NONE for any.
    per: int = field(np.int8)
    action: int = field(np.int8)  # Within its block.
    usual: float = field(np.float64)  # The heuristic's worth for it, unless it is a gain.


class Program(Record):
    length: int = field(np.int8)
    actions: int = field(np.int8)  # How many effects come before its first gain.
    usual: float = field(np.float64)  # The sum of theirs.
    effects: Table[Effect] = field(Effect, MAX_EFFECTS)


class Ability(Record):
    item: int = field(np.int16)
    program: int = field(np.int16)
    trigger: int = field(np.int8)
    where: int = field(np.int8)
    once: bool = field(np.bool_)  # In an Action Phase.
    measure: int = field(np.int8)
    at_least: int = field(np.int8)


class Powers(Record):
    """What a faction or a revealed Advantage gives."""

    item: int = field(np.int16)
    perks: Ints = field(np.int8, PERKS)
    length: int = field(np.int8)
    abilities: Table[Ability] = field(Ability, MAX_POWERS)


class Card(Record):
    item: int = field(np.int16)
    program: int = field(np.int16)
    cost: Ints = field(np.int8, RESOURCES)
    outposts: int = field(np.int8)
    supplies: int = field(np.int8)


class Pile(Record):
    """Cards that stand together in the content's list."""

    first: int = field(np.int16)
    length: int = field(np.int8)


class Faction(Record):
    powers: Powers = field(Powers)
    cards: Pile = field(Pile)


class Drone(Record):
    item: int = field(np.int16)
    program: int = field(np.int16)


class Mission(Record):
    item: int = field(np.int16)
    measure: int = field(np.int8)
    every: int = field(np.int8)
    supplies: Ints = field(np.int8, 2)  # On time, and late.
    rate: Floats = field(np.float64, 2)  # The same, for each thing counted.


class AutomaCard(Record):
    item: int = field(np.int16)
    length: int = field(np.int8)
    order: Ints = field(np.int8, MAX_EFFECTS)
    target: Ints = field(np.int8, MAX_EFFECTS)


class AutomaDeck(Record):
    item: int = field(np.int16)
    scrappers: int = field(np.int8)  # That enter with its Leader.
    bases: int = field(np.int8)  # Lairs or Refuges at the start.
    garrison: int = field(np.int8)  # Scrappers in each of those.
    length: int = field(np.int8)
    cards: Table[AutomaCard] = field(AutomaCard, MAX_DECK)


class Plot(Record):
    """A Region of a tile."""

    resources: Ints = field(np.int8, RESOURCES)
    outposts: int = field(np.int8)
    faces: int = field(np.int8)  # The side of the tile that a Roof stands at, clockwise from north.
    refuge: bool = field(np.bool_)
    elevator: bool = field(np.bool_)
    drone: bool = field(np.bool_)
    altar: bool = field(np.bool_)


class Tile(Record):
    item: int = field(np.int16)
    length: int = field(np.int8)
    bridge: bool = field(np.bool_)
    plots: Table[Plot] = field(Plot, TILE_REGIONS)


class Board(Record):
    ground: int = field(np.int64)
    roofs: int = field(np.int64)
    drone_starts: int = field(np.int64)
    altars: int = field(np.int64)
    outposts: Ints = field(np.int64, MAX_COLOURS)
    stocked: Ints = field(np.int64, RESOURCES)  # The Regions that have some.
    resources: Ints = field(np.int8, REGIONS, RESOURCES)
    district: Ints = field(np.int8, REGIONS)
    faces: Ints = field(np.int8, REGIONS)
    adjacent: Ints = field(np.int64, REGIONS)
    # By owner, NEUTRAL last. An Elevator stands in its Ground Region, and a Bridge in both its Roofs.
    constructions: Ints = field(np.int64, SEATS + 1, len(Construction))
    bridged: int = field(np.int64)  # The Ground Regions that a Bridge passes over.
    joined: Ints = field(np.int64, REGIONS)  # By anybody's Elevator or Bridge.
    joined_by: Ints = field(np.int64, SEATS + 1, REGIONS)


class Content(BaseContent):
    # By player.
    faction: Ints = field(np.int8, SEATS)  # NONE: drawn for each game.
    automa: Ints = field(np.int8, SEATS)
    # By place in the first Priority order.
    entering: Ints = field(np.int8, SEATS)

    weather: bool = field(np.bool_)
    weather_every_phase: bool = field(np.bool_)
    weather_binds_automa: bool = field(np.bool_)
    rival_constructions: bool = field(np.bool_)
    tie_is_enough: bool = field(np.bool_)
    one_buy_a_phase: bool = field(np.bool_)
    automa_needs_majority: bool = field(np.bool_)
    minority_as_fallback: bool = field(np.bool_)

    columns: int = field(np.int8)
    tile_count: int = field(np.int8)  # 0: the map is used.
    faction_count: int = field(np.int8)
    drone_count: int = field(np.int8)
    mission_count: int = field(np.int8)
    advantages_of: Ints = field(np.int64, MAX_COLOURS)
    weather_items: Ints = field(np.int16, WEATHERS)
    boost_effects: Table[Effect] = field(Effect, BOOSTS)
    markets: Table[Pile] = field(Pile, MAX_MARKETS)
    tiles: Table[Tile] = field(Tile, MAX_TILES)
    map: Board = field(Board)
    factions: Table[Faction] = field(Faction, MAX_FACTIONS)
    drones: Table[Drone] = field(Drone, MAX_DRONES)
    missions: Table[Mission] = field(Mission, MAX_MISSIONS)
    advantages: Table[Powers] = field(Powers, MAX_ADVANTAGES)
    automas: Table[AutomaDeck] = field(AutomaDeck, len(Automa))
    cards: Table[Card] = field(Card, MAX_CARDS)
    programs: Table[Program] = field(Program, MAX_PROGRAMS)


class Player(Record):
    present: int = field(np.int64)  # The Regions with a Unit.
    majority: int = field(np.int64)
    automa_deck: int = field(np.int64)
    supplies: int = field(np.int32)
    card_supplies: int = field(np.int32)  # Printed on the Market cards that it has bought.
    # Places in `cards`.
    hand: int = field(np.int32)
    face_up: int = field(np.int32)
    face_down: int = field(np.int32)
    listening: int = field(np.int32)  # The triggers of its abilities.
    spent: int = field(np.int32)  # The abilities that have fired in this Action Phase.
    faction: int = field(np.int8)
    automa: int = field(np.int8)
    leader: int = field(np.int8)
    reserve: int = field(np.int8)
    bought: int = field(np.int16)
    columns_used: int = field(np.int8)
    revealed: int = field(np.int8)
    ability_count: int = field(np.int8)
    resources: Ints = field(np.int8, RESOURCES)
    built: Ints = field(np.int8, len(Construction))
    boosts: Ints = field(np.int8, BOOSTS)
    advantage: Ints = field(np.int8, MAX_COLOURS)
    sacrificed: Ints = field(np.int8, MAX_COLOURS)
    perks: Ints = field(np.int16, PERKS)
    cards: Ints = field(np.int16, HAND)
    scrappers: Ints = field(np.int8, REGIONS)
    strength: Ints = field(np.int16, REGIONS)  # Its Majority value.
    abilities: Table[Ability] = field(Ability, MAX_ABILITIES)


class Frame(Record):
    """A question that waits for its answer, and what has been settled about it so far."""

    options: int = field(np.int64)
    scope: int = field(np.int64)  # The Regions that the action is confined to.
    program: int = field(np.int16)
    left: int = field(np.int16)  # The program's effects that are still to be had.
    task: int = field(np.int8)
    seat: int = field(np.int8)
    colour: int = field(np.int8)
    quiet: bool = field(np.bool_)  # It stems from an ability, and so fires no other.
    here: int = field(np.int8)
    to: int = field(np.int8)
    what: int = field(np.int8)


class State(BaseState):
    round: int = field(np.int8)
    phase: int = field(np.int8)
    turn: int = field(np.int8)  # A place in the Priority order.
    step: int = field(np.int8)
    cards_played: int = field(np.int8)
    buys: int = field(np.int8)
    depth: int = field(np.int8)
    weather: int = field(np.int8)
    forecast: int = field(np.int8)
    weather_deck: int = field(np.int8)
    captured: int = field(np.int32)  # The Market slots whose card lies face down.
    lairs: int = field(np.int64)
    priority: Ints = field(np.int8, SEATS)
    drone: Ints = field(np.int8, MAX_DRONES)
    missions: Ints = field(np.int8, MISSIONS_LAID)
    need: Ints = field(np.int8, MAX_MARKETS)  # The Chrono need bonus of each Market.
    bag: Ints = field(np.int8, BOOSTS)
    in_play: Ints = field(np.int16, RESOURCES)  # On the board and the pads.
    market: Ints = field(np.int16, MAX_MARKETS * SLOTS)
    market_deck: Ints = field(np.int64, MAX_MARKETS)
    # By Region: the highest Majority value, and the next (equal to it on a tie).
    highest: Ints = field(np.int16, REGIONS)
    second: Ints = field(np.int16, REGIONS)
    stack: Table[Frame] = field(Frame, MAX_FRAMES)
    players: Table[Player] = field(Player, SEATS)
    board: Board = field(Board)
    recycled: Ints = field(np.int8, MAX_CARDS)  # By card: 1 + the seat whose Recycle Bin it is in.
