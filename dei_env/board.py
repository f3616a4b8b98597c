"""Regions, and what stands in them: Units and Majority, links and Constructions, Resources."""

from dei_env.state import Board, Content, Player, State
from dei_env.terms import (
    MAX_COLOURS,
    NEUTRAL,
    NONE,
    NOWHERE,
    PAD,
    SEATS,
    Construction,
    Happened,
    Perk,
    Resource,
    Weather,
)
from game_core.chance import draw
from game_core.events import NOTHING, Log, report
from game_core.jit import count, inline_rule, lowest, members, rule

MAX_PAD = 100  # However many abilities enlarge it: its counts are single bytes.


@inline_rule
def has(bits: int, member: int) -> bool:
    return bits >> member & 1 != 0


@inline_rule
def only(region: int) -> int:
    """The set of this Region alone. It is empty for NOWHERE."""
    return 1 << region if region != NOWHERE else 0


@inline_rule
def pair(one: int, other: int) -> int:
    """Two Regions as an event's detail."""
    return 64 * one + other


@rule
def pick(state: State, log: Log, bits: int) -> int:
    """A member of a set, drawn at random. This also stands for the Automas' tie-break tokens."""
    for _ in range(draw(state.chance, log, count(bits))):
        bits &= bits - 1
    return lowest(bits)


@inline_rule
def weather_is(state: State, content: Content, seat: int, weather: int) -> bool:
    """Whether this Weather is in force, and binds this seat."""
    return state.weather == weather and (content.weather_binds_automa or state.players[seat].automa == NONE)


@inline_rule
def able(state: State, content: Content, seat: int) -> int:
    """The Regions in which a seat's Units can act. In Gusty Wind those on Roofs cannot."""
    return state.board.ground if weather_is(state, content, seat, Weather.GUSTY_WIND) else -1


@inline_rule
def units(player: Player, region: int) -> int:
    return player.scrappers[region] + (player.leader == region)


@inline_rule
def place_bonus(state: State, seat: int, region: int) -> int:
    """What a Region adds to the Majority value of a seat that has a Unit there."""
    perks, refuges = state.players[seat].perks, state.board.constructions[seat, Construction.REFUGE]
    bonus = perks[Perk.REFUGE_STRENGTH] * has(refuges, region)
    return bonus + perks[Perk.ROOF_STRENGTH] * has(state.board.roofs, region)


@inline_rule
def leader_strength(player: Player) -> int:
    return 1 + player.perks[Perk.LEADER_STRENGTH]


@rule
def recount(state: State, content: Content, seat: int, region: int) -> None:
    """Bring a Region up to date. A seat has Majority there only if it is ahead of every other."""
    player = state.players[seat]
    strength = player.scrappers[region] + (player.leader == region) * leader_strength(player)
    player.strength[region] = strength + place_bonus(state, seat, region) * (strength > 0)
    player.present = player.present & ~(1 << region) | int(strength > 0) << region
    highest = second = 0
    for other in range(SEATS):  # An empty seat has no strength, and a fixed count unrolls.
        value = state.players[other].strength[region]
        highest, second = max(highest, value), max(second, min(highest, value))
    state.highest[region], state.second[region] = highest, second
    for other in range(SEATS):
        holder = state.players[other]
        holder.majority = holder.majority & ~(1 << region) | int(holder.strength[region] > second) << region


@inline_rule
def rival_strength(state: State, seat: int, region: int) -> int:
    """The second highest value for the seat that has the highest, and the highest for any other."""
    second = state.second[region]
    return state.highest[region] + second - max(state.players[seat].strength[region], second)


@inline_rule
def rivals_present(state: State, content: Content, seat: int) -> int:
    regions = 0
    for other in range(SEATS):
        regions |= state.players[other].present * (other != seat)
    return regions


@inline_rule
def arrivals_needed(state: State, content: Content, seat: int, region: int) -> int:
    """The least strength that may Move into a Region: enough for Majority there, counting the arrivals."""
    own = max(state.players[seat].strength[region], place_bonus(state, seat, region))
    return rival_strength(state, seat, region) - own + (not content.tie_is_enough)


@rule
def enlist(state: State, content: Content, log: Log, seat: int, region: int) -> None:
    state.players[seat].reserve -= 1
    state.players[seat].scrappers[region] += 1
    recount(state, content, seat, region)
    report(log, Happened.ENLIST, seat, NOTHING, 1, region)


@rule
def withdraw(state: State, content: Content, seat: int, region: int, scrappers: int) -> None:
    """Scrappers go back to their owner's reserve. A Leader never does."""
    state.players[seat].reserve += scrappers
    state.players[seat].scrappers[region] -= scrappers
    recount(state, content, seat, region)


@inline_rule
def kill(state: State, content: Content, log: Log, victim: int, region: int) -> None:
    if state.players[victim].scrappers[region]:
        withdraw(state, content, victim, region, 1)
        report(log, Happened.KILL, victim, NOTHING, 1, region)


@rule
def shift(
    state: State, content: Content, seat: int, source: int, to: int, scrappers: int, leader: bool
) -> None:
    player = state.players[seat]
    player.scrappers[source] -= scrappers
    player.scrappers[to] += scrappers
    if leader:
        player.leader = to
    recount(state, content, seat, source)
    recount(state, content, seat, to)


@rule
def move(state: State, content: Content, log: Log, seat: int, source: int, to: int, group: int) -> None:
    """`group` is the number of Scrappers, plus 16 if the Leader goes too."""
    shift(state, content, seat, source, to, group & 15, group >= 16)
    kind = Happened.MOVE_LEADER if group >= 16 else Happened.MOVE
    report(log, kind, seat, NOTHING, group & 15, pair(source, to))


@inline_rule
def with_scrappers(player: Player) -> int:
    """The Regions in which a seat has a Scrapper."""
    alone = player.leader != NOWHERE and player.scrappers[player.leader] == 0
    return player.present & ~(only(player.leader) if alone else 0)


@inline_rule
def uses_all(state: State, content: Content, seat: int) -> bool:
    return content.rival_constructions or state.players[seat].perks[Perk.RIVAL_CONSTRUCTIONS] > 0


@inline_rule
def anyones(board: Board, construction: int) -> int:
    regions = 0
    for owner in range(NEUTRAL + 1):
        regions |= board.constructions[owner, construction]
    return regions


@inline_rule
def refuges(state: State, content: Content, seat: int) -> int:
    """The Refuges that a seat may use."""
    board = state.board
    if uses_all(state, content, seat):
        return anyones(board, Construction.REFUGE)
    return board.constructions[seat, Construction.REFUGE] | board.constructions[NEUTRAL, Construction.REFUGE]


@inline_rule
def other_level(board: Board, region: int) -> int:
    """The adjacent Roofs of a Ground Region, or the adjacent Ground of a Roof."""
    return board.adjacent[region] & (board.roofs if has(board.ground, region) else board.ground)


@inline_rule
def linked(state: State, content: Content, seat: int, region: int) -> int:
    """Where a plain Move leads: over the Ground, by Elevator and by Bridge. Black Ice closes the last two."""
    board = state.board
    walks = board.adjacent[region] & board.ground * has(board.ground, region)
    if weather_is(state, content, seat, Weather.BLACK_ICE):
        return walks
    if uses_all(state, content, seat):
        return walks | board.joined[region]
    return walks | board.joined_by[seat, region] | board.joined_by[NEUTRAL, region]


@inline_rule
def around(board: Board, regions: int) -> int:
    near = 0
    for region in members(regions):
        near |= board.adjacent[region]
    return near


@inline_rule
def free_ends(board: Board, construction: int, region: int) -> int:
    """Where a new Elevator or Bridge from this Region could lead. A Bridge spans one Ground Region."""
    if construction == Construction.ELEVATOR:
        return other_level(board, region) & ~board.joined[region]
    if not has(board.roofs, region):
        return 0
    return around(board, other_level(board, region)) & board.roofs & ~(board.joined[region] | 1 << region)


@rule
def construct(board: Board, owner: int, construction: int, region: int, to: int) -> None:
    ends = 1 << region | 1 << to
    board.constructions[owner, construction] |= ends & (
        board.ground if construction == Construction.ELEVATOR else -1
    )
    if construction != Construction.REFUGE:
        board.joined[region] |= 1 << to
        board.joined[to] |= 1 << region
        board.joined_by[owner, region] |= 1 << to
        board.joined_by[owner, to] |= 1 << region
    if construction == Construction.BRIDGE:
        board.bridged |= 1 << lowest(board.adjacent[region] & board.adjacent[to] & board.ground)


@rule
def build(
    state: State, content: Content, log: Log, seat: int, construction: int, region: int, to: int
) -> None:
    """For a Refuge, `to` is its own Region."""
    state.players[seat].built[construction] += 1
    construct(state.board, seat, construction, region, to)
    recount(state, content, seat, region)
    report(log, Happened.BUILD, seat, NOTHING, construction, pair(region, to))


@inline_rule
def all_outposts(board: Board) -> int:
    regions = 0
    for colour in range(MAX_COLOURS):
        regions |= board.outposts[colour]
    return regions


@inline_rule
def controlled(state: State, seat: int, colour: int) -> int:
    """How many Outposts of a colour a seat controls."""
    return count(state.players[seat].majority & state.board.outposts[colour])


@inline_rule
def stocked(board: Board) -> int:
    return board.stocked[Resource.TECHNOLOGY] | board.stocked[Resource.ENERGY]


@inline_rule
def stock(board: Board, region: int) -> int:
    return board.resources[region, Resource.TECHNOLOGY] + board.resources[region, Resource.ENERGY]


@inline_rule
def held(player: Player) -> int:
    return player.resources[Resource.TECHNOLOGY] + player.resources[Resource.ENERGY]


@inline_rule
def pad_room(player: Player) -> int:
    return min(PAD + player.perks[Perk.PAD_SIZE], MAX_PAD) - held(player)


@inline_rule
def gain_resource(state: State, seat: int, resource: int, amount: int) -> None:
    """From the common supply to a pad, or with a negative amount back."""
    state.players[seat].resources[resource] += amount
    state.in_play[resource] += amount


@inline_rule
def remove_resource(state: State, region: int, resource: int) -> None:
    state.board.resources[region, resource] -= 1
    state.board.stocked[resource] ^= int(state.board.resources[region, resource] == 0) << region
    state.in_play[resource] -= 1


@rule
def collect(state: State, log: Log, seat: int, region: int, what: int) -> None:
    """`what` is a Resource, or EXCHANGED for a Technology that becomes an Energy Cell."""
    remove_resource(state, region, what & 1)
    gain_resource(state, seat, min(what, Resource.ENERGY), 1)
    report(log, Happened.COLLECT, seat, NOTHING, what, region)


@inline_rule
def drone_regions(state: State, content: Content) -> int:
    regions = 0
    for drone in range(content.drone_count):
        regions |= 1 << state.drone[drone]
    return regions
