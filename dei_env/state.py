"""D.E.I.'s two records. A set of Regions, cards or seats is one bit for each.

No deck has an order: a card is drawn at random from those left at the moment that it is turned up.
"""

import numpy as np

from dei_env.constants import (
    AHAB_ROW,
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
    MAX_FIGURES,
    MAX_FRAMES,
    MAX_GOALS,
    MAX_LEADERS,
    MAX_MARKETS,
    MAX_MISSIONS,
    MAX_MOMENTS,
    MAX_PILE,
    MAX_POOL,
    MAX_PROGRAMS,
    MAX_TILES,
    MAX_TOKENS,
    MISSIONS_LAID,
    PACK_ADVANTAGES,
    PACK_CARDS,
    PACK_FACTIONS,
    PACK_MISSIONS,
    PENALTIES_HELD,
    REGIONS,
    RESOURCES,
    SEATS,
    SIGNALS,
    SLOTS,
    TILE_REGIONS,
    WALLS,
    WEATHERS,
    Automa,
    Construction,
    Role,
)
from dei_env.vocabulary import PERKS
from game_core.contract import BaseContent, BaseState
from game_core.jit import Flags, Floats, Ints, Record, Table, field


class Effect(Record):
    usual: float = field(np.float64)  # The heuristic's worth for it, unless it is a gain.
    steps: int = field(np.int64)  # For a gain that goes by a table: a byte for each count from 1 up.
    style: int = field(np.int16)
    # Sets of its program's effects: those to be taken before it, and those that taking it gives up.
    needs: int = field(np.int16)
    excludes: int = field(np.int16)
    primitive: int = field(np.int8)
    where: int = field(np.int8)
    amount: int = field(np.int8)  # Or the Drone (NONE for any) or figure that it names.
    per: int = field(np.int8)  # An action that has one is repeated that often.
    every: int = field(np.int8)
    must: bool = field(np.bool_)
    action: int = field(np.int8)  # Within its block.


class Program(Record):
    length: int = field(np.int8)
    actions: int = field(np.int8)  # How many effects come before its first gain.
    simple: bool = field(np.bool_)  # Each effect may be taken once, at any time, or left.
    automatic: bool = field(np.bool_)  # It is only gains that must be taken.
    usual: float = field(np.float64)  # The sum of theirs.
    symbols: int = field(np.int64)  # A byte for each primitive up to a Kill: how many it has.
    effects: Table[Effect] = field(Effect, MAX_EFFECTS)


class Condition(Record):
    """It holds if any of its clauses does, or if it has none."""

    length: int = field(np.int8)
    compare: Ints = field(np.int8, 2)
    measure: Ints = field(np.int8, 2)
    number: Ints = field(np.int8, 2)


class Ability(Record):
    item: int = field(np.int16)
    program: int = field(np.int16)
    manner: int = field(np.int16)
    trigger: int = field(np.int8)
    where: int = field(np.int8)
    once: bool = field(np.bool_)  # In an Action Phase.
    always: bool = field(np.bool_)  # What other abilities give fires it too.
    named: bool = field(np.bool_)  # It is reported when it is taken, not when it is offered.
    penalty: bool = field(np.bool_)
    bearer: int = field(np.int8)  # The figure whose skill it is.
    option: int = field(np.int8)  # The answer that takes it instead of an action.
    perk: int = field(np.int8)
    amount: int = field(np.int8)
    condition: Condition = field(Condition)


class Pile(Record):
    """Things that stand together in one of the content's lists."""

    first: int = field(np.int16)
    length: int = field(np.int8)


class Powers(Record):
    """What a faction, a figure, a revealed Advantage or a Retribution card gives."""

    item: int = field(np.int16)
    abilities: Pile = field(Pile)
    barred: int = field(np.int16)  # The modules with which a Leader cannot be chosen.
    rank: int = field(np.int8)  # A Retribution card's, or an Advantage's column in the observation.
    reveal: Condition = field(Condition)  # In place of a pair of Outposts.


class Card(Record):
    item: int = field(np.int16)
    program: int = field(np.int16)
    module: int = field(np.int16)  # The one that puts it in play, as a set.
    abilities: Pile = field(Pile)  # In force while it lies face up.
    cost: Ints = field(np.int8, RESOURCES)
    outposts: int = field(np.int8)
    supplies: int = field(np.int8)
    market: int = field(np.int8)
    drone: int = field(np.int8)  # The one that it names.
    moment: int = field(np.int8)
    companion: bool = field(np.bool_)  # It activates one.


class Offer(Record):
    """Effects on a condition: a Moment, or a card of Ahab's or Yeager's."""

    item: int = field(np.int16)
    program: int = field(np.int16)
    condition: Condition = field(Condition)


class Faction(Record):
    powers: Powers = field(Powers)
    cards: Pile = field(Pile)
    spares: Pile = field(Pile)
    tokens: Pile = field(Pile)  # Among the Advantages, here and next.
    leaders: Pile = field(Pile)
    goals: Pile = field(Pile)
    figures: int = field(np.int32)
    scrappers: int = field(np.int8)


class Figure(Record):
    """A piece with a name: a Psionic Leader, Tolstoy, the Altar, a Machine, a Mercenary or Ahab."""

    powers: Powers = field(Powers)
    goals: int = field(np.int32)  # Among its faction's.
    program: int = field(np.int16)  # What it does when a card has moved it.
    strength: int = field(np.int8)
    range: int = field(np.int8)
    gait: int = field(np.int8)
    supplies: int = field(np.int8)
    hire: Condition = field(Condition)


class Goal(Record):
    """A faction's own mission. The heuristic plans by its first gain."""

    rate: float = field(np.float64)
    item: int = field(np.int16)
    program: int = field(np.int16)
    figure: int = field(np.int8)
    measure: int = field(np.int8)


class Drone(Record):
    item: int = field(np.int16)
    program: int = field(np.int16)


class Mission(Record):
    item: int = field(np.int16)
    measure: int = field(np.int8)
    every: Ints = field(np.int8, 2)  # On time, and late.
    supplies: Ints = field(np.int8, 2)
    condition: Condition = field(Condition)
    rate: Floats = field(np.float64, 2)  # The Supplies for each thing counted.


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


ALL_FACTIONS = MAX_FACTIONS + PACK_FACTIONS
ALL_CARDS = MAX_CARDS + PACK_CARDS
ALL_TOKENS = MAX_ADVANTAGES + PACK_ADVANTAGES + PACK_FACTIONS * (MAX_TOKENS + MAX_LEADERS)


class Content(BaseContent):
    # By player.
    factions_for: Ints = field(np.int32, SEATS)  # The set that its faction is drawn from.
    drawn: Flags = field(np.bool_, SEATS)  # If not, that set has one member.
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
    boosts_are_held: bool = field(np.bool_)
    pack: bool = field(
        np.bool_
    )  # Whether any of its factions, or any module but Weather, can come into play.

    modules: int = field(np.int16)
    either: Ints = field(np.int16, 2)  # Sets of modules, from each of which a game draws one.
    walls: Ints = field(np.int8, WALLS)  # Clockwise.
    wall_regions: int = field(np.int64)
    big_ben: int = field(np.int8)

    columns: int = field(np.int8)
    tile_count: int = field(np.int8)  # 0: the map is used.
    base_factions: int = field(np.int8)  # The pack's follow them.
    drone_count: int = field(np.int8)
    pack_drones: int = field(np.int8)  # They follow the others.
    mission_count: int = field(np.int8)
    advantages_of: Ints = field(np.int64, MAX_COLOURS)
    weather_items: Ints = field(np.int16, WEATHERS)
    boost_effects: Table[Effect] = field(Effect, BOOSTS)
    markets: Table[Pile] = field(Pile, MAX_MARKETS)
    tiles: Table[Tile] = field(Tile, MAX_TILES)
    map: Board = field(Board)
    factions: Table[Faction] = field(Faction, ALL_FACTIONS)
    drones: Table[Drone] = field(Drone, MAX_DRONES)
    missions: Table[Mission] = field(Mission, MAX_MISSIONS + PACK_MISSIONS)
    advantages: Table[Powers] = field(Powers, ALL_TOKENS)
    automas: Table[AutomaDeck] = field(AutomaDeck, len(Automa))
    cards: Table[Card] = field(Card, ALL_CARDS)

    starters: Pile = field(Pile)  # The Informant's.
    citadel_missions: Pile = field(Pile)
    scavenging: int = field(np.int16)  # The program that a scavenging Move gives under a Bridge.
    yeager_deck: int = field(np.int64)
    penalty_deck: int = field(np.int64)
    ahab_decks: Ints = field(np.int64, 2)  # For the first two rounds, and for the last two.
    roles: Ints = field(np.int32, len(Role))  # Sets of figures, here and next.
    bearers: Ints = field(np.int32, PERKS)
    figures: Table[Figure] = field(Figure, MAX_FIGURES)
    goals: Table[Goal] = field(Goal, PACK_FACTIONS * MAX_GOALS)
    moments: Table[Offer] = field(Offer, MAX_MOMENTS, ALL_FACTIONS)
    ahab_cards: Table[Offer] = field(Offer, MAX_PILE)
    yeager_cards: Table[Offer] = field(Offer, MAX_PILE)
    penalties: Table[Powers] = field(Powers, MAX_PILE)
    abilities: Table[Ability] = field(Ability, MAX_POOL)
    programs: Table[Program] = field(Program, MAX_PROGRAMS)
    # OpenSpiel's files name a game by the bytes above, so new fields go here.
    handicap: int = field(np.int64)  # Each player's starting Supplies, or if negative each Automa's.
    mission_in_turn: bool = field(np.bool_)  # An Automa's mission step ends its own turn, not the phase.
    fauns_enlist_at_lairs: bool = field(np.bool_)
    automa_holds_citadel: bool = field(np.bool_)  # And one is at the table.
    fauns_avoid_roofs: bool = field(np.bool_)  # While they have no Technology.


class Player(Record):
    present: int = field(np.int64)  # The Regions with a Unit.
    majority: int = field(np.int64)
    traits: int = field(np.int64)  # The perks that it has.
    figures: int = field(np.int64)
    led: int = field(np.int64)  # The Regions with a figure that is a Leader.
    bare: int = field(np.int64)  # Those with a figure that is a Unit, and no Scrapper.
    signalled: int = field(np.int64)
    lairs: int = field(np.int64)
    spent: int = field(np.int64)  # The abilities that have fired in this Action Phase.
    automa_deck: int = field(np.int64)
    supplies: int = field(np.int32)
    card_supplies: int = field(np.int32)  # Printed on the Market cards that it has bought.
    # Places in `cards`.
    hand: int = field(np.int32)
    face_up: int = field(np.int32)
    face_down: int = field(np.int32)
    listening: int = field(np.int32)  # The triggers of its abilities.
    captured: int = field(np.int32)  # Market slots.
    goals: int = field(np.int32)  # Those that are open.
    spares: int = field(np.int16)
    retribution: int = field(np.int16)  # Spaces along the track.
    faction: int = field(np.int8)
    automa: int = field(np.int8)
    leader: int = field(np.int8)
    reserve: int = field(np.int8)
    lacking: int = field(np.int8)  # How many fewer Scrappers than the usual number its faction has.
    chosen_leader: int = field(np.int16)
    undisputed: bool = field(np.bool_)
    compensated: bool = field(np.bool_)  # For a rival's controlling its Units in this Action Phase.
    drone_cards: int = field(np.int16)
    bought: int = field(np.int16)
    columns_used: int = field(np.int8)
    revealed: int = field(np.int8)
    ability_count: int = field(np.int8)
    resources: Ints = field(np.int8, RESOURCES)
    built: Ints = field(np.int8, len(Construction))
    boosts: Ints = field(np.int8, BOOSTS)
    held_boosts: Ints = field(np.int8, BOOSTS)  # Those among them that cannot be spent in this phase.
    advantage: Ints = field(np.int16, MAX_COLOURS)
    sacrificed: Ints = field(np.int8, MAX_COLOURS)  # For the Fauns, the cubes on the Growth track.
    penalties: Ints = field(np.int8, PENALTIES_HELD)
    perks: Ints = field(np.int16, PERKS)
    perk_items: Ints = field(np.int16, PERKS)  # What gave each.
    signals: Ints = field(np.int16, SIGNALS)  # Where each lies, the weakest first.
    cards: Ints = field(np.int16, HAND)
    scrappers: Ints = field(np.int8, REGIONS)
    strength: Ints = field(np.int16, REGIONS)  # Its Majority value.
    abilities: Ints = field(np.int16, MAX_ABILITIES)  # NONE where one has been lost.


class Frame(Record):
    """A question that waits for its answer, and what has been settled about it so far."""

    options: int = field(np.int64)
    scope: int = field(np.int64)  # The Regions that the action is confined to. For effects, their 'here'.
    used: int = field(np.int64)  # The Regions in which a once-a-Region effect has been had.
    style: int = field(np.int32)
    party: int = field(np.int64)  # The figures that Move, or the Retribution cards drawn.
    card: int = field(np.int16)
    program: int = field(np.int16)
    left: int = field(np.int16)  # The program's effects that are still to be had.
    task: int = field(np.int8)
    seat: int = field(np.int8)
    quiet: bool = field(np.bool_)  # It stems from an ability, and so fires only those that always fire.
    primitive: int = field(np.int8)
    stage: int = field(np.int8)  # Which of a deed's questions is being asked.
    amount: int = field(np.int8)
    times: int = field(np.int16)  # How often an effect has been repeated, or a deed still will be.
    # All of these start as NONE.
    here: int = field(np.int8)
    to: int = field(np.int8)
    whose: int = field(np.int8)  # For effects: the rival whose Unit was Moved, by `primitive`.
    unit: int = field(np.int8)  # As an answer of block 3.
    figure: int = field(np.int8)
    origin: int = field(np.int8)  # Where the Drone or figure set out from.
    what: int = field(np.int8)


class AutomaTurn(Record):
    """How far an Automa has got, so that it can wait while rivals answer what it builds."""

    cards_played: int = field(np.int8)
    card: int = field(np.int8)
    orders_left: int = field(np.int8)
    # A Reserve Move whose Construction is placed, and whose group has yet to go.
    paved: bool = field(np.bool_)
    source: int = field(np.int8)
    to: int = field(np.int8)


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
    lairs: int = field(np.int64)  # The Fauns Automa's.
    felt: int = field(np.int64)  # It takes in every Region where a seat has strength without a Unit.
    yeager_deck: int = field(np.int64)
    penalty_deck: int = field(np.int64)
    sponsored: int = field(np.int32)  # The Market slots whose card has an Energy Cell on it.
    modules: int = field(np.int16)
    firings: int = field(np.int16)  # Of skills and of abilities that always fire, in this turn.
    collected: int = field(np.int8)  # By the latest Collect.
    looted: bool = field(np.bool_)
    drone_count: int = field(np.int8)
    market_count: int = field(np.int8)
    yeager: int = field(np.int8)  # Which wall it stands at.
    ahab_row: Ints = field(np.int8, AHAB_ROW)
    commander: int = field(np.int8)  # The seat that knows the face-down Orders.
    orders_shown: int = field(np.int16)
    orders: Ints = field(np.int8, MISSIONS_LAID + 1)  # Signs by Mission, and last the one in hand.
    figure: Ints = field(np.int8, MAX_FIGURES)
    rallied: Ints = field(np.int16, MAX_FIGURES)  # Strength that lasts for this turn.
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
    recycled: Ints = field(np.int8, ALL_CARDS)  # By card: 1 + the seat whose Recycle Bin it is in, or BOXED.
    # OpenSpiel's files hold the bytes above, so new fields go here.
    ahab_symbols: Ints = field(np.int64, SEATS)  # As a program's, of the cards of his played in this round.
    automa_turn: AutomaTurn = field(AutomaTurn)
    # In a copy that an agent thinks with: it counts as finished once the turn at hand is over.
    stops_after_turn: bool = field(np.bool_)
