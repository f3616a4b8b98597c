"""Regions, and what stands in them: Units, figures and Majority, Outposts and Resources."""

from dei_env.constants import (
    MAX_COLOURS,
    NONE,
    NOWHERE,
    PAD,
    SEATS,
    SIGNALS,
    SIGNALS_EACH,
    Construction,
    Lodged,
    Outpost,
    Resource,
    Role,
    Weather,
)
from dei_env.events import EventKind
from dei_env.state import Board, Content, Player, State
from dei_env.vocabulary import BOARD_PERKS, Perk, Style
from game_core.chance import pick as draw_member
from game_core.events import NOTHING, Log, report
from game_core.jit import count, inline_rule, members, rule

MAX_PAD = 100  # However many abilities enlarge it: its counts are single bytes.
ENLIST = int(EventKind.ENLIST)
WOLF_PACK = 3
UNDISPUTED = 10_000  # More strength than any other can reach.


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
    return draw_member(state.chance, log, bits)


@inline_rule
def weather_is(state: State, content: Content, seat: int, weather: int) -> bool:
    """Whether this Weather is in force, and binds this seat."""
    return state.weather == weather and (content.weather_binds_automa or state.players[seat].automa == NONE)


@inline_rule
def able(state: State, content: Content, seat: int, style: int = 0) -> int:
    """The Regions in which a seat's Units can act. In Gusty Wind those on Roofs take no part in a card."""
    gusty = weather_is(state, content, seat, Weather.GUSTY_WIND)
    return state.board.ground if gusty and not style & Style.OFF_CARD else -1


@inline_rule
def wind_allows(state: State, content: Content, seat: int, source: int) -> int:
    """Where a seat's Units may be taken from a Region, by any means. In Gusty Wind none comes down."""
    stranded = weather_is(state, content, seat, Weather.GUSTY_WIND) and has(state.board.roofs, source)
    return state.board.roofs if stranded else -1


@inline_rule
def in_play(state: State, module: int) -> bool:
    return has(state.modules, module)


@inline_rule
def all_regions(board: Board) -> int:
    return board.ground | board.roofs


@inline_rule
def seat_after(content: Content, seat: int, steps: int) -> int:
    return seat + steps - content.seats * (seat + steps >= content.seats)


@inline_rule
def credit(state: State, log: Log, seat: int, perk: int) -> None:
    """Report that a perk has made a difference, if the seat has it."""
    if has(state.players[seat].traits, perk):
        report(log, EventKind.SKILL, seat, state.players[seat].perk_items[perk])


@inline_rule
def is_special(player: Player) -> bool:
    """Whether the pack changes how this seat's strength is counted, or how its Units Move."""
    return player.figures | player.traits & BOARD_PERKS != 0


@inline_rule
def figures_in(state: State, figures: int, region: int) -> int:
    """Those of these figures that stand in a Region."""
    for figure in members(figures):
        figures ^= int(state.figure[figure] != region) << figure
    return figures


@inline_rule
def regions_of(state: State, figures: int) -> int:
    regions = 0
    for figure in members(figures):
        regions |= only(state.figure[figure])
    return regions


@inline_rule
def leader_regions(player: Player) -> int:
    return only(player.leader) | player.led


@inline_rule
def units(state: State, content: Content, seat: int, region: int) -> int:
    player = state.players[seat]
    figures = figures_in(state, player.figures & ~content.roles[Role.COMPANION], region)
    return player.scrappers[region] + (player.leader == region) + count(figures)


@inline_rule
def symbols_of(signal: int) -> int:
    return 1 + signal // SIGNALS_EACH


@rule
def symbols_at(player: Player, place: int) -> int:
    """On a seat's Signal tokens in a Region, or in one of the places of `Lodged`."""
    symbols = 0
    for signal in range(SIGNALS):
        symbols += symbols_of(signal) * (player.signals[signal] == place)
    return symbols


@inline_rule
def place_bonus(state: State, seat: int, region: int) -> int:
    """What a Region adds to the Majority value of a seat that has a Unit there."""
    perks, refuges = state.players[seat].perks, state.board.constructions[seat, Construction.REFUGE]
    bonus = perks[Perk.REFUGE_STRENGTH] * has(refuges, region)
    return bonus + perks[Perk.ROOF_STRENGTH] * has(state.board.roofs, region)


@inline_rule
def leader_strength(player: Player) -> int:
    return 1 + player.perks[Perk.LEADER_STRENGTH]


@inline_rule
def figure_strength(state: State, content: Content, player: Player, figure: int) -> int:
    strength = content.figures[figure].strength + state.rallied[figure]
    if has(content.bearers[Perk.CLOAK_STRENGTH], figure):
        strength += player.perks[Perk.CLOAK_STRENGTH] * symbols_at(player, Lodged.CLOAK)
    if has(content.bearers[Perk.RED_CUBE_STRENGTH], figure):
        strength += player.perks[Perk.RED_CUBE_STRENGTH] * player.sacrificed[Outpost.RED]
    return strength


@rule
def strength_with(
    state: State, content: Content, seat: int, region: int, scrappers: int, leader: bool, figures: int
) -> int:
    """A seat's Majority value in a Region, if these of its pieces stood there."""
    player = state.players[seat]
    strength = scrappers + leader + player.perks[Perk.PACK_STRENGTH] * (scrappers >= WOLF_PACK)
    if strength or figures & ~content.roles[Role.COMPANION]:
        strength += place_bonus(state, seat, region)
    if leader or figures & content.roles[Role.LEADER]:
        strength += player.perks[Perk.LEADER_STRENGTH] + UNDISPUTED * player.undisputed
    for figure in members(figures):
        strength += figure_strength(state, content, player, figure)
    if has(player.signalled, region):
        strength += symbols_at(player, region)
    for drone in range(state.drone_count if has(player.traits, Perk.DRONE_STRENGTH) else 0):
        strength += player.perks[Perk.DRONE_STRENGTH] * (state.drone[drone] == region)
    return strength


@inline_rule
def marked(regions: int, region: int, member: bool) -> int:
    """A set, with a Region in it or not."""
    return regions & ~(1 << region) | int(member) << region


@rule
def recount_special(state: State, content: Content, seat: int, region: int) -> None:
    player = state.players[seat]
    scrappers, leader = player.scrappers[region], player.leader == region
    figures = figures_in(state, player.figures, region)
    player.strength[region] = strength_with(state, content, seat, region, scrappers, leader, figures)
    figures &= ~content.roles[Role.COMPANION]
    player.present = marked(player.present, region, scrappers + leader + figures > 0)
    player.led = marked(player.led, region, figures & content.roles[Role.LEADER] != 0)
    player.bare = marked(player.bare, region, figures != 0 and scrappers == 0)
    state.felt |= int(player.strength[region] > 0) << region & ~player.present


@rule
def recount(state: State, content: Content, seat: int, region: int) -> None:
    """Bring a Region up to date. A seat has Majority there only if it is ahead of every other."""
    player = state.players[seat]
    if is_special(player):
        recount_special(state, content, seat, region)
    else:
        strength = player.scrappers[region] + (player.leader == region) * leader_strength(player)
        player.strength[region] = strength + place_bonus(state, seat, region) * (strength > 0)
        player.present = marked(player.present, region, strength > 0)
    highest = second = 0
    for other in range(SEATS):  # An empty seat has no strength, and a fixed count unrolls.
        value = state.players[other].strength[region]
        highest, second = max(highest, value), max(second, min(highest, value))
    state.highest[region], state.second[region] = highest, second
    for other in range(SEATS):
        holder = state.players[other]
        holder.majority = marked(holder.majority, region, holder.strength[region] > second)


@rule
def recount_all(state: State, content: Content, seat: int, regions: int) -> None:
    for region in members(regions):
        recount(state, content, seat, region)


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
def opposed(state: State, content: Content, seat: int) -> int:
    """Outside these Regions, no rival has any strength."""
    return rivals_present(state, content, seat) | state.felt


@inline_rule
def supremacy(state: State, content: Content, seat: int) -> int:
    return state.players[seat].majority & rivals_present(state, content, seat)


@inline_rule
def arrivals_needed(state: State, content: Content, seat: int, region: int) -> int:
    """The least strength that may Move into a Region: enough for Majority there, counting the arrivals."""
    own = max(state.players[seat].strength[region], place_bonus(state, seat, region))
    return rival_strength(state, seat, region) - own + (not content.tie_is_enough)


@rule
def enlist(state: State, content: Content, log: Log, seat: int, region: int, kind: int = ENLIST) -> None:
    state.players[seat].reserve -= 1
    state.players[seat].scrappers[region] += 1
    recount(state, content, seat, region)
    report(log, kind, seat, NOTHING, 1, region)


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
        report(log, EventKind.KILL, victim, NOTHING, 1, region)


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
    kind = EventKind.MOVE_LEADER if group >= 16 else EventKind.MOVE
    report(log, kind, seat, NOTHING, group & 15, pair(source, to))


@rule
def move_party(
    state: State, content: Content, log: Log, seat: int, source: int, to: int, group: int, party: int
) -> None:
    """Like `move`, with a set of figures. The group may be empty."""
    for figure in members(party):
        state.figure[figure] = to
        report(log, EventKind.MOVE_FIGURE, seat, content.figures[figure].powers.item, 0, pair(source, to))
    if group:
        move(state, content, log, seat, source, to, group)
    else:
        recount_all(state, content, seat, 1 << source | 1 << to)


@rule
def land_drone(state: State, content: Content, log: Log, drone: int, region: int) -> None:
    regions = 1 << state.drone[drone] | 1 << region
    state.drone[drone] = region
    for seat in range(content.seats):
        if has(state.players[seat].traits, Perk.DRONE_STRENGTH):
            recount_all(state, content, seat, regions)
            credit(state, log, seat, Perk.DRONE_STRENGTH)


@inline_rule
def with_scrappers(player: Player) -> int:
    """The Regions in which a seat has a Scrapper."""
    alone = player.leader != NOWHERE and player.scrappers[player.leader] == 0
    return player.present & ~player.bare & ~(only(player.leader) if alone else 0)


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
    size = PAD + player.perks[Perk.PAD_SIZE] + MAX_PAD * has(player.traits, Perk.NO_PAD_LIMIT)
    return max(min(size, MAX_PAD) - held(player), 0)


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
    report(log, EventKind.COLLECT, seat, NOTHING, what, region)


@inline_rule
def drone_regions(state: State, content: Content) -> int:
    regions = 0
    for drone in range(state.drone_count):
        regions |= 1 << state.drone[drone]
    return regions
