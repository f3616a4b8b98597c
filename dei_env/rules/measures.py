"""Counting things for one seat, and the conditions that test those counts."""

from dei_env.constants import (
    MAX_COLOURS,
    NOWHERE,
    REGIONS,
    SCRAPPERS,
    SIGNALS,
    Construction,
    Lodged,
    Market,
    Module,
    Outpost,
    Resource,
    Role,
)
from dei_env.rules.board.links import built_up, linked
from dei_env.rules.board.regions import (
    controlled,
    drone_regions,
    has,
    held,
    in_play,
    leader_regions,
    only,
    regions_of,
    supremacy,
    symbols_of,
    units,
)
from dei_env.state import Condition, Content, Player, State
from dei_env.vocabulary import Compare, Measure, Primitive
from game_core.jit import count, inline_rule, members, rule

WALLS_TO_STORM = 3


@rule
def controls_citadel(state: State, content: Content, seat: int) -> bool:
    """It takes Majority in more wall Regions than any other seat has, and against an Automa in three."""
    own = count(state.players[seat].majority & content.wall_regions)
    if content.automa_holds_citadel and own < WALLS_TO_STORM:
        return False
    for rival in range(content.seats):
        if rival != seat and count(state.players[rival].majority & content.wall_regions) >= own:
            return False
    return in_play(state, Module.CITADEL)


@rule
def yeagers_reach(state: State, content: Content, seat: int) -> int:
    if not in_play(state, Module.CITADEL):
        return 0
    return 1 << content.walls[state.yeager] | linked(state, content, seat, content.walls[state.yeager])


@rule
def measure_board(state: State, content: Content, seat: int, what: int, here: int) -> int:
    player, board, total = state.players[seat], state.board, 0
    if what == Measure.CONSTRUCTION_MAJORITY:
        total = count(player.majority & built_up(state))
    elif what == Measure.YEAGER_MAJORITY:
        total = count(player.majority & yeagers_reach(state, content, seat))
    elif what == Measure.WALL_SCRAPPER:
        for region in members(content.wall_regions * in_play(state, Module.CITADEL)):
            total += player.scrappers[region]
    elif what == Measure.DRONE_MAJORITY:
        total = count(player.majority & drone_regions(state, content))
    elif what == Measure.SIGNAL_MAJORITY:
        total = count(player.majority & player.signalled)
    elif what == Measure.CITADEL:
        total = int(controls_citadel(state, content, seat))
    elif what == Measure.LEADER_WITH_ALLY:
        total = count(leader_regions(player) & regions_of(state, content.roles[Role.ALLY]))
    elif what == Measure.LEADER_ON_ROOF:
        total = count(only(player.leader) & board.roofs)
        for figure in members(player.figures & content.roles[Role.LEADER]):
            total += has(board.roofs, state.figure[figure])
    elif what <= Measure.PURPLE_OUTPOST:
        total = controlled(state, seat, Outpost.YELLOW + what - Measure.YELLOW_OUTPOST)
    elif what == Measure.LIKE_OUTPOST:
        for colour in range(MAX_COLOURS):
            total = max(total, controlled(state, seat, colour))
    elif what == Measure.REACHED_OUTPOST:
        for colour in range(MAX_COLOURS):
            total += count(board.outposts[colour] & (leader_regions(player) | player.signalled))
    elif here != NOWHERE and what == Measure.UNIT_HERE:
        total = units(state, content, seat, here)
    elif here != NOWHERE and has(player.majority, here):
        for rival in range(content.seats):
            total += units(state, content, rival, here) * (rival != seat)
    return total


@inline_rule
def scrappers_placed(player: Player) -> int:
    return SCRAPPERS - player.lacking - player.reserve


@rule
def measure_signals(player: Player, what: int) -> int:
    total = scrappers_placed(player) * (what == Measure.TROOP)
    for signal in range(SIGNALS):
        place = player.signals[signal]
        if what <= Measure.TROOP:
            total += place < REGIONS
        elif what == Measure.CLOAKED_SYMBOL:
            total += symbols_of(signal) * (place == Lodged.CLOAK)
        elif place >= Lodged.CARD:
            total += symbols_of(signal) if what == Measure.DRONE_SYMBOL else 1
    return total


@rule
def measure_cards(content: Content, player: Player, what: int, symbols: int = 0) -> int:
    """`symbols` are those of the cards that it has played in this round from elsewhere than its hand."""
    total = player.drone_cards * (what == Measure.DRONE_CARD)
    if what == Measure.INFORMANT_CARD:
        for place in members(player.hand | player.face_up):
            total += content.cards[player.cards[place]].market == Market.INFORMANT
    elif what == Measure.COMPANION_CARD:
        for place in members(player.face_up):
            total += content.cards[player.cards[place]].companion
    elif what == Measure.LIKE_SYMBOL:
        for place in members(player.face_up):
            symbols += content.programs[content.cards[player.cards[place]].program].symbols
        for primitive in range(Primitive.KILL + 1):
            total = max(total, symbols >> 8 * primitive & 255)
    return total


@rule
def measure_pad(state: State, content: Content, seat: int, what: int) -> int:
    player, total = state.players[seat], 0
    if what == Measure.SCARCER_RESOURCE:
        total = min(player.resources[Resource.TECHNOLOGY], player.resources[Resource.ENERGY])
    elif what == Measure.RESOURCE_AHEAD:
        for rival in range(content.seats):
            total = max(total, held(player) - held(state.players[rival]))
    elif what == Measure.RESOURCE_COLLECTED:
        total = state.collected
    elif what == Measure.CONSTRUCTION_SET:
        built = player.built
        total = min(built[Construction.REFUGE], built[Construction.ELEVATOR], built[Construction.BRIDGE])
    else:
        total = player.sacrificed[what - Measure.RED_CUBE]
    return total


@rule
def measure(state: State, content: Content, seat: int, what: int, here: int = NOWHERE) -> int:
    player, board = state.players[seat], state.board
    total = 0
    if what == Measure.ONE:
        total = 1
    elif what <= Measure.GREEN_OUTPOST:
        total = controlled(state, seat, what - Measure.RED_OUTPOST)
    elif what <= Measure.OUTPOST_COLOUR:
        for colour in range(MAX_COLOURS):
            outposts = controlled(state, seat, colour)
            total += outposts if what == Measure.OUTPOST else min(outposts, 1)
    elif what == Measure.MAJORITY:
        total = count(player.majority)
    elif what <= Measure.GROUND_MAJORITY:
        total = count(player.majority & (board.roofs if what == Measure.ROOF_MAJORITY else board.ground))
    elif what == Measure.SUPREMACY:
        total = count(supremacy(state, content, seat))
    elif what == Measure.DISTRICT:
        districts = 0
        for region in members(player.majority):
            districts |= 1 << board.district[region]
        total = count(districts)
    elif what == Measure.SCRAPPER:
        total = scrappers_placed(player)
    elif what <= Measure.BRIDGE:
        total = player.built[what - Measure.REFUGE]
    elif what == Measure.CONSTRUCTION:
        total = count(player.lairs)
        for construction in range(Construction.BRIDGE + 1):
            total += player.built[construction]
    elif what <= Measure.ENERGY_CELL:
        total = player.resources[what - Measure.TECHNOLOGY]
    elif what == Measure.RESOURCE:
        total = held(player)
    elif what == Measure.MARKET_CARD:
        total = player.bought
    elif what == Measure.ADVANTAGE:
        total = count(player.revealed)
    elif what < Measure.SIGNAL:
        total = measure_board(state, content, seat, what, here)
    elif what < Measure.DRONE_CARD:
        total = measure_signals(player, what)
    elif what < Measure.SCARCER_RESOURCE:
        total = measure_cards(content, player, what, state.ahab_symbols[seat])
    else:
        total = measure_pad(state, content, seat, what)
    return total


@rule
def holds(state: State, content: Content, seat: int, condition: Condition, here: int = NOWHERE) -> bool:
    for clause in range(condition.length):
        compare, what = condition.compare[clause], condition.measure[clause]
        own = measure(state, content, seat, what, here)
        met = (
            own >= condition.number[clause] if compare != Compare.EXACTLY else own == condition.number[clause]
        )
        for rival in range(content.seats if compare >= Compare.FEWEST else 0):
            lead = own - measure(state, content, rival, what, here)
            met &= rival == seat or (lead < 0 if compare == Compare.FEWEST else lead > 0)
        if met:
            return True
    return condition.length == 0
