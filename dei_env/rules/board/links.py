"""Constructions, and which Regions they and the Ground link for each seat."""

from dei_env.constants import DRONE_RANGE, NEUTRAL, NONE, SEATS, Construction, Weather
from dei_env.events import EventKind
from dei_env.rules.board.regions import all_regions, has, pair, recount, weather_is
from dei_env.state import Board, Content, State
from dei_env.vocabulary import LINK_PERKS, Perk
from game_core.events import NOTHING, Log, report
from game_core.jit import clear, inline_rule, lowest, members, rule


@inline_rule
def uses_all(state: State, content: Content, seat: int) -> bool:
    traits = state.players[seat].traits
    allowed = content.rival_constructions or has(traits, Perk.RIVAL_CONSTRUCTIONS)
    return allowed and not has(traits, Perk.NO_RIVAL_CONSTRUCTIONS)


@inline_rule
def anyones(board: Board, construction: int) -> int:
    regions = 0
    for owner in range(NEUTRAL + 1):
        regions |= board.constructions[owner, construction]
    return regions


@inline_rule
def own_or_neutral(board: Board, seat: int, construction: int) -> int:
    return board.constructions[seat, construction] | board.constructions[NEUTRAL, construction]


@inline_rule
def refuges(state: State, content: Content, seat: int) -> int:
    """The Refuges that a seat may use."""
    board = state.board
    if uses_all(state, content, seat):
        return anyones(board, Construction.REFUGE)
    return own_or_neutral(board, seat, Construction.REFUGE)


@inline_rule
def other_level(board: Board, region: int) -> int:
    """The adjacent Roofs of a Ground Region, or the adjacent Ground of a Roof."""
    return board.adjacent[region] & (board.roofs if has(board.ground, region) else board.ground)


@inline_rule
def walks(board: Board, region: int) -> int:
    return board.adjacent[region] & board.ground * has(board.ground, region)


@inline_rule
def crossings(state: State, content: Content, seat: int, region: int) -> int:
    """Where the Elevators and Bridges that a seat may use lead. Black Ice closes them."""
    board = state.board
    if weather_is(state, content, seat, Weather.BLACK_ICE):
        return 0
    if uses_all(state, content, seat) or has(state.players[seat].traits, Perk.RIVAL_LINKS):
        return board.joined[region]
    return board.joined_by[seat, region] | board.joined_by[NEUTRAL, region]


@inline_rule
def network(regions: int, region: int) -> int:
    """Where a Region leads, if all of these Regions are Linked to each other."""
    return regions ^ 1 << region if has(regions, region) else 0


@rule
def tunnels(state: State, seat: int, region: int) -> int:
    """The Regions that are Linked to this one by a seat's perks alone."""
    player, regions = state.players[seat], 0
    if has(player.traits, Perk.LAIRS_LINKED):
        regions |= network(player.lairs, region)
    if has(player.traits, Perk.REFUGES_LINKED):
        regions |= network(own_or_neutral(state.board, seat, Construction.REFUGE), region)
    return regions


@inline_rule
def linked(state: State, content: Content, seat: int, region: int) -> int:
    """Where a plain Move leads: over the Ground, by Elevator and by Bridge."""
    regions = walks(state.board, region) | crossings(state, content, seat, region)
    return regions | tunnels(state, seat, region) if state.players[seat].traits & LINK_PERKS else regions


@inline_rule
def around(board: Board, regions: int) -> int:
    near = 0
    for region in members(regions):
        near |= board.adjacent[region]
    return near


@inline_rule
def within(board: Board, region: int, steps: int) -> int:
    """The Regions that are no more than so many adjacent ones away."""
    reached = edge = 1 << region
    for _ in range(steps):
        edge = around(board, edge) & ~reached
        reached |= edge
    return reached


@inline_rule
def drone_range(state: State, seat: int) -> int:
    return DRONE_RANGE + state.players[seat].perks[Perk.DRONE_RANGE]


@inline_rule
def spans(board: Board, construction: int, region: int) -> int:
    """Where an Elevator or a Bridge from this Region would lead. A Bridge spans one Ground Region."""
    if construction == Construction.ELEVATOR:
        return other_level(board, region)
    if not has(board.roofs, region):
        return 0
    return around(board, other_level(board, region)) & board.roofs & ~(1 << region)


@inline_rule
def free_ends(board: Board, construction: int, region: int) -> int:
    """Where a new one could lead: two Regions have one link."""
    return spans(board, construction, region) & ~board.joined[region]


@inline_rule
def under_bridge(board: Board, region: int, to: int) -> int:
    return lowest(board.adjacent[region] & board.adjacent[to] & board.ground)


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
        board.bridged |= 1 << under_bridge(board, region, to)


@rule
def build(
    state: State, content: Content, log: Log, seat: int, construction: int, region: int, to: int
) -> None:
    """For a Refuge, `to` is its own Region."""
    state.players[seat].built[construction] += 1
    construct(state.board, seat, construction, region, to)
    recount(state, content, seat, region)
    report(log, EventKind.BUILD, seat, NOTHING, construction, pair(region, to))


@inline_rule
def constructions_of(state: State, owner: int) -> int:
    """The Regions with any Construction of a seat's, or of NEUTRAL's. A player's Lairs are among them."""
    regions = state.players[owner].lairs if owner != NEUTRAL else 0
    for construction in range(Construction.BRIDGE + 1):
        regions |= state.board.constructions[owner, construction]
    return regions


@rule
def others_constructions(state: State, seat: int) -> int:
    """The Regions with a rival's Construction. For NONE, that is any seat's."""
    regions = 0
    for owner in range(SEATS):
        regions |= constructions_of(state, owner) * (owner != seat)
    return regions


@inline_rule
def built_up(state: State) -> int:
    return others_constructions(state, NONE) | constructions_of(state, NEUTRAL)


@inline_rule
def link_between(board: Board, region: int, to: int) -> int:
    """The kind of Construction with these two ends. A Refuge has both in one Region."""
    if region == to:
        return Construction.REFUGE
    return Construction.ELEVATOR if (1 << region | 1 << to) & board.ground else Construction.BRIDGE


@rule
def standing_in(state: State, owner: int, region: int) -> int:
    """A seat's Constructions in a Region, each by its other end. A Refuge or a Lair is the Region itself."""
    board = state.board
    homes = board.constructions[owner, Construction.REFUGE] | state.players[owner].lairs
    return homes & 1 << region | board.joined_by[owner, region] & board.roofs


@rule
def demolish(state: State, content: Content, log: Log, owner: int, region: int, to: int) -> None:
    """One of `standing_in` goes back to its owner."""
    board, player = state.board, state.players[owner]
    construction = link_between(board, region, to)
    if region == to and not has(board.constructions[owner, Construction.REFUGE], region):
        player.lairs ^= 1 << region
        report(log, EventKind.LAIR_LOST, owner, NOTHING, 0, region)
        return
    player.built[construction] -= 1
    report(log, EventKind.DEMOLISH, owner, NOTHING, construction, pair(region, to))
    if region == to:
        board.constructions[owner, Construction.REFUGE] ^= 1 << region
        recount(state, content, owner, region)
        return
    board.joined_by[owner, region] ^= 1 << to
    board.joined_by[owner, to] ^= 1 << region
    # Several links may share a Region, so what follows from them is worked out anew.
    clear(board.joined)
    board.bridged = board.constructions[owner, construction] = 0
    for holder in range(NEUTRAL + 1):
        for one in members(all_regions(board)):
            for other in members(board.joined_by[holder, one]):
                construct(board, holder, link_between(board, one, other), one, other)
