"""What the base game's actions allow. Every function gives a set: the answers to one question."""

from dei_env.constants import (
    CONSTRUCTIONS_EACH,
    EXCHANGED,
    EXCHANGED_FROM_SUPPLY,
    NONE,
    NOWHERE,
    RESOURCES,
    Colour,
    Construction,
    Group,
    Pick,
    Resource,
    Role,
    Weather,
)
from dei_env.rules.board.links import anyones, drone_range, free_ends, own_or_neutral, refuges, within
from dei_env.rules.board.places import granted, scope_of
from dei_env.rules.board.regions import (
    able,
    all_regions,
    drone_regions,
    has,
    held,
    leader_regions,
    pad_room,
    seat_after,
    stocked,
    supremacy,
    weather_is,
    wind_allows,
    with_scrappers,
)
from dei_env.rules.board.routes import move_sources
from dei_env.rules.markets import buyable, has_room
from dei_env.state import Content, Effect, Frame, Player, State
from dei_env.vocabulary import (
    ARGUMENT,
    COLLECT_PERKS,
    ENLIST_LIMITS,
    ENLIST_PERKS,
    FIRST_DEED,
    ITS_DRONE,
    Perk,
    Primitive,
    Style,
    Where,
)
from game_core.jit import inline_rule, lowest, members, rule


@rule
def odd_enlist_regions(state: State, content: Content, seat: int, style: int, regions: int) -> int:
    """What a seat's perks and an effect's style make of the usual Regions."""
    player = state.players[seat]
    leaders = leader_regions(player) & able(state, content, seat, style)
    if has(player.traits, Perk.ENLISTS_ONLY_AT_LEADER_LAIR):
        return leaders & player.lairs
    if has(player.traits, Perk.ENLISTS_ONLY_AT_LEADER):
        return leaders
    if style & Style.BRIDGES and not weather_is(state, content, seat, Weather.BLACK_ICE):
        regions |= own_or_neutral(state.board, seat, Construction.BRIDGE)
    return regions | leaders * has(player.traits, Perk.LEADER_ENLISTS)


@rule
def enlist_regions(state: State, content: Content, seat: int, style: int) -> int:
    regions, colour = refuges(state, content, seat), style & Style.COLOUR
    if colour == Colour.TACTIC:
        regions |= state.players[seat].present & able(state, content, seat, style)
    elif colour == Colour.LOGISTIC and not weather_is(state, content, seat, Weather.BLACK_ICE):
        regions |= state.board.constructions[seat, Construction.ELEVATOR]
        regions |= state.board.constructions[seat, Construction.BRIDGE]
    elif colour == Colour.MACHINERY:
        regions |= drone_regions(state, content)
    if state.players[seat].traits & ENLIST_PERKS or style & Style.BRIDGES:
        return odd_enlist_regions(state, content, seat, style, regions)
    return regions


@inline_rule
def subjugates(player: Player, style: int = 0) -> bool:
    """It holds for every Collect action, whatever its style: a Drone's too."""
    return has(player.traits, Perk.SUBJUGATES)


@inline_rule
def detectable(state: State, seat: int) -> int:
    player = state.players[seat]
    return leader_regions(player) & state.board.ground * has(player.traits, Perk.LEADER_DETECTS)


@rule
def plunderable(state: State, content: Content, seat: int, style: int, rival: int) -> int:
    """The bare Regions in which a Collect may take from this rival's pad."""
    player, victim = state.players[seat], state.players[rival]
    if rival == seat or not (subjugates(player) and has(player.traits, Perk.PLUNDERS) and held(victim)):
        return 0
    return player.majority & victim.present & ~stocked(state.board)


@rule
def odd_collect_regions(state: State, content: Content, seat: int, style: int, regions: int) -> int:
    if style & Style.ELEVATORS and not weather_is(state, content, seat, Weather.BLACK_ICE):
        regions |= own_or_neutral(state.board, seat, Construction.ELEVATOR)
    if subjugates(state.players[seat]):
        regions &= supremacy(state, content, seat)
    yielding = stocked(state.board) | detectable(state, seat)
    for rival in range(content.seats):
        yielding |= plunderable(state, content, seat, style, rival)
    return regions & yielding


@inline_rule
def collect_regions(state: State, content: Content, seat: int, style: int, regions: int) -> int:
    """`regions` are those that need no Majority."""
    player, colour = state.players[seat], style & Style.COLOUR
    held_regions = player.majority | player.present * (colour == Colour.TACTIC)
    regions |= held_regions & able(state, content, seat, style)
    if colour == Colour.MACHINERY:
        regions |= drone_regions(state, content)
    if player.traits & COLLECT_PERKS or style & Style.ELEVATORS:
        return odd_collect_regions(state, content, seat, style, regions)
    return regions & stocked(state.board)


@inline_rule
def resources_in(state: State, region: int, exchanges: bool = False) -> int:
    found = 0
    for resource in range(RESOURCES):
        found |= int(has(state.board.stocked[resource], region)) << resource
    if exchanges and has(found, Resource.TECHNOLOGY):
        found |= 1 << EXCHANGED
    return found << Pick.RESOURCE


@inline_rule
def may_exchange(player: Player, style: int, region: int) -> bool:
    """Whether a Collect may turn the Technology that it takes into an Energy Cell, wherever that is from."""
    by_perk = has(player.traits, Perk.LEADER_EXCHANGES) and has(leader_regions(player), region)
    return by_perk or style & Style.COLOUR == Colour.LOGISTIC


@rule
def collectable(state: State, content: Content, seat: int, style: int, region: int) -> int:
    """What a Collect may take in a Region, or the rivals from whom it may."""
    player = state.players[seat]
    exchanges = may_exchange(player, style, region)
    found = resources_in(state, region, exchanges)
    if not player.traits & COLLECT_PERKS:
        return found
    if has(detectable(state, seat), region):
        found |= 1 << Pick.FROM_SUPPLY | int(exchanges) << EXCHANGED_FROM_SUPPLY
    for steps in range(1, content.seats):
        bare = plunderable(state, content, seat, style, seat_after(content, seat, steps))
        found |= int(has(bare, region)) << Pick.RIVAL + steps
    return found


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
    return within(state.board, state.drone[drone], drone_range(state, seat))


@rule
def drones_for(state: State, content: Content, source: Frame, drone: int, regions: int) -> int:
    """The Drones in these Regions that an effect names."""
    if drone == ITS_DRONE:
        drone = content.cards[source.card].drone if source.card != NONE else NONE
        if drone == NONE:
            return 0
    found = 0
    for other in range(state.drone_count):
        found |= int(drone in (NONE, other) and has(regions, state.drone[other])) << Group.DRONE + other
    return found


@inline_rule
def style_for(source: Frame, effect: Effect) -> int:
    """An effect's style, with what it takes from the frame that it is among."""
    style = effect.style | source.style & ~(Style.LOAN | Style.BEGUN)
    if style & (Style.SAME | Style.BORNE | Style.CARRIED):
        argument = (
            source.unit if style & Style.SAME else source.figure if style & Style.BORNE else source.here
        )
        style |= (argument & 63) << ARGUMENT
    return style


@inline_rule
def enlist_allowance(content: Content, player: Player, source: Frame) -> int:
    """Where an effect's place may stand in for a Refuge. A faction's limit yields only to its companion."""
    if source.style & Style.FIGURE and has(content.roles[Role.COMPANION], source.figure):
        return player.majority
    return 0 if player.traits & ENLIST_LIMITS else -1


@inline_rule
def regions_for(state: State, content: Content, source: Frame, effect: Effect) -> int:
    """The Regions in which an effect may be carried out."""
    seat, primitive = source.seat, effect.primitive
    player, style = state.players[seat], effect.style | source.style
    regions = granted(state, content, seat, effect.where, style)
    if primitive == Primitive.ENLIST:
        regions &= enlist_allowance(content, player, source)
        regions = regions | enlist_regions(state, content, seat, style) if player.reserve else 0
    elif primitive == Primitive.COLLECT:
        regions = collect_regions(state, content, seat, style, regions) if pad_room(player) > 0 else 0
    elif primitive == Primitive.BUILD:
        regions |= player.majority & able(state, content, seat, style)
        regions *= not has(player.traits, Perk.NO_BUILDING)
    elif primitive == Primitive.ACTIVATE or primitive >= FIRST_DEED:
        regions = all_regions(state.board)
    elif primitive in (Primitive.KILL, Primitive.KILL_EACH) and effect.where == Where.UNDER_MAJORITY:
        regions = all_regions(state.board)  # Majority is enough, with no Unit that can act.
    else:
        regions |= player.present & able(state, content, seat, style)
        regions *= not (effect.style & Style.CARRIED and source.here == NOWHERE)
    return regions & scope_of(state, content, source, effect.where)


@rule
def first_options(state: State, content: Content, source: Frame, effect: Effect, regions: int) -> int:
    """The answers to the first question of an effect that is no deed. There are none if it cannot be had."""
    seat, primitive = source.seat, effect.primitive
    player, found = state.players[seat], 0
    if primitive in (Primitive.ENLIST, Primitive.COLLECT):
        found = regions
    elif primitive == Primitive.MOVE:
        found = move_sources(state, content, seat, style_for(source, effect), regions)
    elif primitive == Primitive.BUILD:
        for construction in range(Construction.BRIDGE + 1):
            found |= (
                int(build_sites(state, seat, construction, regions) != 0) << Pick.CONSTRUCTION + construction
            )
    elif primitive == Primitive.BUY:
        found = buyable(state, content, seat) if has_room(player) else 0
    elif primitive in (Primitive.KILL, Primitive.KILL_EACH, Primitive.KILL_EVERYONE):
        for steps in range(int(primitive != Primitive.KILL_EVERYONE), content.seats):
            exposed = with_scrappers(state.players[seat_after(content, seat, steps)]) & regions
            found |= int(exposed != 0) << Pick.RIVAL + steps
    elif primitive == Primitive.ACTIVATE:
        found = drones_for(state, content, source, effect.amount, regions)
    elif primitive == Primitive.AIRLIFT:
        manned = regions & with_scrappers(player) & able(state, content, seat, source.style)
        if manned:
            found = all_regions(state.board) & ~regions & wind_allows(state, content, seat, lowest(manned))
    elif primitive in (Primitive.GAIN_TECHNOLOGY, Primitive.GAIN_ENERGY):
        found = pad_room(player) > 0
    else:
        found = 1
    return found
