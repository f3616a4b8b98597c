"""Where a group can Move. For seats with only Scrappers and one Leader, there is a short way."""

from dei_env.constants import NEUTRAL, NONE, Colour, Construction, Group, Role, Weather
from dei_env.rules.board.links import (
    around,
    crossings,
    linked,
    network,
    other_level,
    own_or_neutral,
    tunnels,
    walks,
)
from dei_env.rules.board.regions import (
    able,
    arrivals_needed,
    drone_regions,
    figures_in,
    has,
    is_special,
    leader_strength,
    opposed,
    rival_strength,
    strength_with,
    weather_is,
    wind_allows,
)
from dei_env.state import Content, Player, State
from dei_env.vocabulary import ARGUMENT, ODD_MOVES, Perk, Style
from game_core.jit import count, inline_rule, lowest, members, rule

LONE_SCRAPPER, LONE_LEADER = 1, Group.WITH_LEADER  # As answers, and as the argument of a style.


@inline_rule
def is_odd(state: State, seat: int, style: int) -> bool:
    """Whether a Move needs the long way."""
    return is_special(state.players[seat]) or style & ODD_MOVES != 0


@inline_rule
def coloured_paths(state: State, content: Content, style: int, source: int) -> int:
    if style & Style.COLOUR == Colour.LOGISTIC:
        return other_level(state.board, source)
    if style & Style.COLOUR == Colour.MACHINERY:
        return state.board.adjacent[source] & drone_regions(state, content)
    return 0


@inline_rule
def paths(state: State, content: Content, seat: int, style: int, source: int) -> int:
    """Where a Move of this colour can take any group."""
    return linked(state, content, seat, source) | coloured_paths(state, content, style, source)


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
def unit_figures(state: State, content: Content, seat: int, region: int) -> int:
    return figures_in(state, state.players[seat].figures & ~content.roles[Role.COMPANION], region)


@inline_rule
def mobile(state: State, content: Content, seat: int, region: int, style: int = 0) -> int:
    """A seat's figures in a Region that a Move can take. A Machine goes by its card, or is carried."""
    machines = 0 if style & Style.CARRIED else content.roles[Role.MACHINE]
    return unit_figures(state, content, seat, region) & ~machines


@rule
def majority_with(
    state: State, content: Content, seat: int, regions: int, scrappers: int, leader: bool, party: int
) -> int:
    """Those of these Regions in which a seat would have Majority once this group had come."""
    player = state.players[seat]
    for to in members(regions & opposed(state, content, seat)):
        figures = figures_in(state, player.figures, to) | party
        led = leader or player.leader == to
        strength = strength_with(state, content, seat, to, player.scrappers[to] + scrappers, led, figures)
        regions ^= int(strength < rival_strength(state, seat, to) + (not content.tie_is_enough)) << to
    return regions


@rule
def lone_paths(state: State, content: Content, seat: int, style: int, source: int, traits: int) -> int:
    """Where a single Scrapper can Run, Jump or Climb."""
    board, regions = state.board, 0
    if has(board.roofs, source):
        for roof in members(board.roofs * has(traits, Perk.LONE_JUMP)):
            regions |= int(board.district[roof] == board.district[source]) << roof
        return regions
    if has(traits, Perk.LONE_RUN):
        passable = walks(board, source)
        if style & Style.COLOUR != Colour.TACTIC:
            passable = majority_with(state, content, seat, passable, 1, False, 0)
        regions = around(board, passable) & board.ground
    return regions | other_level(board, source) * has(traits, Perk.LONE_CLIMB)


@inline_rule
def is_led(content: Content, leader: bool, party: int) -> bool:
    return leader or party & content.roles[Role.LEADER] != 0


@inline_rule
def lone_unit(group: int, party: int) -> int:
    """The answer that names a group's only Unit. NONE if it has several."""
    if party:
        return Group.FIGURE + lowest(party) if not group and count(party) == 1 else NONE
    return group if group in (LONE_SCRAPPER, LONE_LEADER) else NONE


@inline_rule
def bars_links(player: Player, led: bool, group: int) -> bool:
    return not led and group != 0 and has(player.traits, Perk.LINKS_NEED_LEADER)


@rule
def group_crossings(state: State, content: Content, seat: int, source: int, led: bool, group: int) -> int:
    """Where the Elevators and Bridges that this group may use lead."""
    player, board = state.players[seat], state.board
    if bars_links(player, led, group):
        return 0
    usable = crossings(state, content, seat, source)
    if not led and has(player.traits, Perk.RIVAL_LINKS_NEED_LEADER) and not content.rival_constructions:
        usable &= board.joined_by[seat, source] | board.joined_by[NEUTRAL, source]
    return usable


@rule
def common_paths(
    state: State, content: Content, seat: int, style: int, source: int, led: bool, group: int
) -> int:
    """Where a group can go, apart from what is open to a single Unit."""
    player, board = state.players[seat], state.board
    regions = (
        walks(board, source) | tunnels(state, seat, source) | coloured_paths(state, content, style, source)
    )
    regions |= group_crossings(state, content, seat, source, led, group)
    closed = bars_links(player, led, group) or weather_is(state, content, seat, Weather.BLACK_ICE)
    if style & Style.ELEVATORS and not closed:
        regions |= network(own_or_neutral(board, seat, Construction.ELEVATOR), source)
    return regions | other_level(board, source) * (led and has(player.traits, Perk.LEADER_CLIMBS))


@rule
def ends_for(
    state: State, content: Content, seat: int, style: int, source: int, group: int, party: int, among: int
) -> int:
    """Those of these Regions to which just this group can Move, with this set of figures."""
    player, argument = state.players[seat], style >> ARGUMENT
    scrappers, leader = group % Group.WITH_LEADER, group >= Group.WITH_LEADER
    lone, led = lone_unit(group, party), is_led(content, leader, party)
    prowling = party & content.bearers[Perk.PROWLS] != 0
    company = lone == NONE or style & Style.LADEN != 0
    if not group | party or (company and (prowling or weather_is(state, content, seat, Weather.SNOWSTORM))):
        return 0
    if (style & Style.LED and not led) or (style & Style.SAME and lone != argument):
        return 0
    among &= (
        ~(1 << source) & (state.board.ground if prowling else -1) & wind_allows(state, content, seat, source)
    )
    if style & Style.CARRIED:
        return among & 1 << argument
    if (style & Style.BORNE and not has(party, argument)) or (prowling and not style & Style.CARD):
        return 0
    regions = common_paths(state, content, seat, style, source, led, group)
    if lone == LONE_SCRAPPER:
        regions |= lone_paths(state, content, seat, style, source, player.traits)
    elif lone != NONE and party & content.bearers[Perk.LEVITATES]:
        regions |= other_level(state.board, source)
    regions &= among
    undisputed = has(player.traits, Perk.LEADER_UNDISPUTED) and state.priority[state.turn] == seat
    heedless = led and (undisputed or has(player.traits, Perk.LEADER_IGNORES_MAJORITY))
    if prowling or heedless or style & Style.COLOUR == Colour.TACTIC:
        return regions
    return majority_with(state, content, seat, regions, scrappers, leader, party)


@inline_rule
def whole_group(player: Player, region: int) -> int:
    return player.scrappers[region] + Group.WITH_LEADER * (player.leader == region)


@rule
def odd_destinations(state: State, content: Content, seat: int, style: int, source: int) -> int:
    """A larger group goes wherever a smaller one does, unless that is a single Unit."""
    player, figures = state.players[seat], mobile(state, content, seat, source, style)
    group, party = whole_group(player, source), figures & ~content.bearers[Perk.PROWLS]
    regions = ends_for(state, content, seat, style, source, group, party, -1)
    if lone_unit(group, figures) != NONE and party == figures:
        return regions
    if player.scrappers[source]:
        regions |= ends_for(state, content, seat, style, source, LONE_SCRAPPER, 0, ~regions)
    if player.leader == source:
        regions |= ends_for(state, content, seat, style, source, LONE_LEADER, 0, ~regions)
    for figure in members(figures):
        regions |= ends_for(state, content, seat, style, source, 0, 1 << figure, ~regions)
    return regions


@inline_rule
def destinations(state: State, content: Content, seat: int, style: int, source: int, rivals: int) -> int:
    """Where some group from this Region may go. `rivals` is `opposed`."""
    if is_odd(state, seat, style):
        return odd_destinations(state, content, seat, style, source)
    player = state.players[seat]
    regions = paths(state, content, seat, style, source) | leader_paths(state, seat, source)
    regions &= wind_allows(state, content, seat, source)
    if style & Style.COLOUR != Colour.TACTIC and regions & rivals:
        leader = leader_strength(player) * (player.leader == source)
        alone = weather_is(state, content, seat, Weather.SNOWSTORM)
        most = max(leader, 1) if alone else leader + player.scrappers[source]
        for region in members(regions & rivals):
            regions ^= int(most < arrivals_needed(state, content, seat, region)) << region
    return regions


@inline_rule
def movable(state: State, content: Content, seat: int, scope: int, style: int = 0) -> int:
    return state.players[seat].present & able(state, content, seat, style) & scope


@rule
def move_sources(state: State, content: Content, seat: int, style: int, scope: int) -> int:
    rivals, sources = opposed(state, content, seat), 0
    for region in members(movable(state, content, seat, scope, style)):
        sources |= int(destinations(state, content, seat, style, region, rivals) != 0) << region
    return sources


@inline_rule
def joiners(state: State, content: Content, seat: int, source: int, party: int, style: int = 0) -> int:
    later = mobile(state, content, seat, source, style)
    for figure in members(party):
        later &= -2 << figure
    return later


@rule
def odd_groups(
    state: State, content: Content, seat: int, style: int, source: int, to: int, party: int
) -> int:
    """Figures join one at a time, in their order. The answer that gives the rest of the group ends it."""
    player, found = state.players[seat], 0
    for leader in range(1 + (player.leader == source)):
        for scrappers in range(player.scrappers[source] + 1):
            group = scrappers + Group.WITH_LEADER * leader
            found |= int(ends_for(state, content, seat, style, source, group, party, 1 << to) != 0) << group
    later = joiners(state, content, seat, source, party, style)
    for figure in members(later):
        joined = party | 1 << figure
        fullest = joined | later & -2 << figure & ~content.bearers[Perk.PROWLS]
        if ends_for(state, content, seat, style, source, 0, joined, 1 << to) or ends_for(
            state, content, seat, style, source, whole_group(player, source), fullest, 1 << to
        ):
            found |= 1 << Group.FIGURE + figure
    return found


@inline_rule
def groups(
    state: State, content: Content, seat: int, style: int, source: int, to: int, party: int = 0
) -> int:
    """Any number of Units may Move, if they bring Majority. In a Snowstorm only one."""
    if is_odd(state, seat, style):
        return odd_groups(state, content, seat, style, source, to, party)
    player = state.players[seat]
    needed = 0 if style & Style.COLOUR == Colour.TACTIC else arrivals_needed(state, content, seat, to)
    alone = weather_is(state, content, seat, Weather.SNOWSTORM)
    numbers = (2 << player.scrappers[source]) - 1
    found = 0
    if has(paths(state, content, seat, style, source), to):
        found |= numbers & -1 << min(max(needed, 1), 16) & (3 if alone else -1)
    if player.leader == source:
        escort = min(max(needed - leader_strength(player), 0), 16)
        found |= (numbers & -1 << escort & (1 if alone else -1)) << Group.WITH_LEADER
    return found
