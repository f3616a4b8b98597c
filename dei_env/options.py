"""What each action allows. Every function gives a set: the answers to one question."""

from dei_env.board import (
    able,
    anyones,
    arrivals_needed,
    drone_regions,
    free_ends,
    has,
    leader_strength,
    linked,
    only,
    other_level,
    pad_room,
    refuges,
    rivals_present,
    stocked,
    weather_is,
    with_scrappers,
)
from dei_env.markets import buyable, free_places
from dei_env.state import Content, Effect, State
from dei_env.terms import (
    CONSTRUCTIONS_EACH,
    DRONE_RANGE,
    EXCHANGED,
    NONE,
    RESOURCES,
    Colour,
    Construction,
    Group,
    Perk,
    Pick,
    Primitive,
    Resource,
    Weather,
    Where,
)
from game_core.jit import inline_rule, members, rule


@inline_rule
def scope_of(state: State, seat: int, where: int, here: int) -> int:
    if where == Where.ANYWHERE:
        return -1
    if where <= Where.AT_LEADER:
        return only(here if where == Where.HERE else state.players[seat].leader)
    return state.board.roofs if where == Where.ON_ROOF else state.board.ground


@inline_rule
def granted(state: State, content: Content, seat: int, where: int) -> int:
    """An action 'here' or 'at leader' needs no Refuge or Majority. The Leader must be able to act."""
    if where == Where.HERE:
        return -1
    return able(state, content, seat) if where == Where.AT_LEADER else 0


@rule
def enlist_regions(state: State, content: Content, seat: int, colour: int) -> int:
    regions = refuges(state, content, seat)
    if colour == Colour.TACTIC:
        regions |= state.players[seat].present & able(state, content, seat)
    elif colour == Colour.LOGISTIC and not weather_is(state, content, seat, Weather.BLACK_ICE):
        regions |= state.board.constructions[seat, Construction.ELEVATOR]
        regions |= state.board.constructions[seat, Construction.BRIDGE]
    elif colour == Colour.MACHINERY:
        regions |= drone_regions(state, content)
    return regions


@inline_rule
def paths(state: State, content: Content, seat: int, colour: int, source: int) -> int:
    """Where a Move of this colour can take any group."""
    regions = linked(state, content, seat, source)
    if colour == Colour.LOGISTIC:
        regions |= other_level(state.board, source)
    elif colour == Colour.MACHINERY:
        regions |= state.board.adjacent[source] & drone_regions(state, content)
    return regions


@inline_rule
def leader_paths(state: State, seat: int, source: int) -> int:
    """Where else a Move can take a group that has the Leader in it."""
    player = state.players[seat]
    return (
        other_level(state.board, source)
        if player.leader == source and player.perks[Perk.LEADER_CLIMBS]
        else 0
    )


@inline_rule
def destinations(state: State, content: Content, seat: int, colour: int, source: int, rivals: int) -> int:
    """Where some group from this Region may go. `rivals` is where other seats have Units."""
    player = state.players[seat]
    regions = paths(state, content, seat, colour, source) | leader_paths(state, seat, source)
    if colour != Colour.TACTIC and regions & rivals:
        leader = leader_strength(player) * (player.leader == source)
        alone = weather_is(state, content, seat, Weather.SNOWSTORM)
        most = max(leader, 1) if alone else leader + player.scrappers[source]
        for region in members(regions & rivals):
            regions ^= int(most < arrivals_needed(state, content, seat, region)) << region
    return regions


@inline_rule
def movable(state: State, content: Content, seat: int, scope: int) -> int:
    return state.players[seat].present & able(state, content, seat) & scope


@rule
def move_sources(state: State, content: Content, seat: int, colour: int, scope: int) -> int:
    rivals, sources = rivals_present(state, content, seat), 0
    for region in members(movable(state, content, seat, scope)):
        sources |= int(destinations(state, content, seat, colour, region, rivals) != 0) << region
    return sources


@inline_rule
def groups(state: State, content: Content, seat: int, colour: int, source: int, to: int) -> int:
    """Any number of Units may Move, if they bring Majority. In a Snowstorm only one."""
    player = state.players[seat]
    needed = 0 if colour == Colour.TACTIC else arrivals_needed(state, content, seat, to)
    alone = weather_is(state, content, seat, Weather.SNOWSTORM)
    numbers = (2 << player.scrappers[source]) - 1
    found = 0
    if has(paths(state, content, seat, colour, source), to):
        found |= numbers & -1 << min(max(needed, 1), 16) & (3 if alone else -1)
    if player.leader == source:
        escort = min(max(needed - leader_strength(player), 0), 16)
        found |= (numbers & -1 << escort & (1 if alone else -1)) << Group.WITH_LEADER
    return found


@inline_rule
def collect_regions(state: State, content: Content, seat: int, colour: int) -> int:
    player = state.players[seat]
    regions = (player.present if colour == Colour.TACTIC else player.majority) & able(state, content, seat)
    return regions | drone_regions(state, content) if colour == Colour.MACHINERY else regions


@inline_rule
def resources_in(state: State, region: int, colour: int) -> int:
    found = 0
    for resource in range(RESOURCES):
        found |= int(has(state.board.stocked[resource], region)) << resource
    if colour == Colour.LOGISTIC and has(found, Resource.TECHNOLOGY):
        found |= 1 << EXCHANGED
    return found << Pick.RESOURCE


@rule
def build_sites(state: State, seat: int, construction: int, scope: int) -> int:
    """Those of these Regions that have a free site. A Region holds one Refuge."""
    if state.players[seat].built[construction] >= CONSTRUCTIONS_EACH:
        return 0
    if construction == Construction.REFUGE:
        return scope & ~anyones(state.board, Construction.REFUGE)
    sites = 0
    for region in members(scope & (state.board.ground if construction == Construction.ELEVATOR else -1)):
        sites |= int(free_ends(state.board, construction, region) != 0) << region
    return sites


@inline_rule
def drone_reach(state: State, seat: int, drone: int) -> int:
    """A Drone flies from a Region to an adjacent one, and may stay where it is."""
    reached = edge = 1 << state.drone[drone]
    for _ in range(DRONE_RANGE + state.players[seat].perks[Perk.DRONE_RANGE]):
        before = reached
        for region in members(edge):
            reached |= state.board.adjacent[region]
        edge = reached ^ before
    return reached


@inline_rule
def seat_after(content: Content, seat: int, steps: int) -> int:
    return seat + steps - content.seats * (seat + steps >= content.seats)


@inline_rule
def regions_for(state: State, content: Content, seat: int, effect: Effect, here: int) -> int:
    """The Regions in which an effect may be carried out."""
    player = state.players[seat]
    regions = granted(state, content, seat, effect.where)
    if effect.primitive == Primitive.ENLIST:
        regions = regions | enlist_regions(state, content, seat, effect.colour) if player.reserve else 0
    elif effect.primitive == Primitive.COLLECT:
        regions |= collect_regions(state, content, seat, effect.colour)
        regions &= stocked(state.board) if pad_room(player) > 0 else 0
    elif effect.primitive == Primitive.BUILD:
        regions |= player.majority & able(state, content, seat)
    else:
        regions |= player.present & able(state, content, seat)
    return regions & scope_of(state, seat, effect.where, here)


@rule
def first_options(state: State, content: Content, seat: int, effect: Effect, regions: int) -> int:
    """The answers to an effect's first question. There are none if the effect cannot be had."""
    player, found = state.players[seat], 0
    if effect.primitive in (Primitive.ENLIST, Primitive.COLLECT):
        found = regions
    elif effect.primitive == Primitive.MOVE:
        found = move_sources(state, content, seat, effect.colour, regions)
    elif effect.primitive == Primitive.BUILD:
        for construction in range(Construction.BRIDGE + 1):
            found |= (
                int(build_sites(state, seat, construction, regions) != 0) << Pick.CONSTRUCTION + construction
            )
    elif effect.primitive == Primitive.BUY:
        found = buyable(state, content, seat) if free_places(player) else 0
    elif effect.primitive in (Primitive.KILL, Primitive.KILL_EACH):
        for steps in range(1, content.seats):
            exposed = with_scrappers(state.players[seat_after(content, seat, steps)]) & regions
            found |= int(exposed != 0) << Pick.RIVAL + steps
    elif effect.primitive == Primitive.ACTIVATE:
        found = (
            (1 << content.drone_count) - 1 if effect.amount == NONE else 1 << effect.amount
        ) << Group.DRONE
    elif effect.primitive == Primitive.AIRLIFT:
        if regions & with_scrappers(player) & able(state, content, seat):
            found = (state.board.ground | state.board.roofs) & ~regions
    elif effect.primitive in (Primitive.GAIN_TECHNOLOGY, Primitive.GAIN_ENERGY):
        found = pad_room(player) > 0
    else:
        found = 1
    return found


@inline_rule
def possible(state: State, content: Content, seat: int, effect: Effect, regions: int) -> bool:
    """Whether there are any `first_options`. It stops at the first that it finds."""
    if effect.primitive in (Primitive.ENLIST, Primitive.COLLECT):
        return regions != 0
    if effect.primitive == Primitive.MOVE:
        rivals = rivals_present(state, content, seat)
        for source in members(movable(state, content, seat, regions)):
            if destinations(state, content, seat, effect.colour, source, rivals):
                return True
        return False
    if effect.primitive == Primitive.BUILD and build_sites(state, seat, Construction.REFUGE, regions):
        return True
    return first_options(state, content, seat, effect, regions) != 0
