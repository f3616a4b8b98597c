"""The last step of each of the base game's actions, and what it sets off."""

from dei_env.constants import (
    EXCHANGED,
    NEUTRAL,
    NONE,
    NOWHERE,
    SLOTS,
    Construction,
    Group,
    Market,
    Pick,
    Play,
    Resource,
    Task,
    Weather,
)
from dei_env.events import EventKind
from dei_env.rules.abilities import fire_for_rivals
from dei_env.rules.board.links import build, other_level, tunnels, under_bridge, uses_all, walks
from dei_env.rules.board.regions import (
    collect,
    credit,
    enlist,
    has,
    land_drone,
    leader_regions,
    move,
    move_party,
    pair,
    recount_all,
    seat_after,
    shift,
    weather_is,
    with_scrappers,
)
from dei_env.rules.board.routes import (
    LONE_SCRAPPER,
    coloured_paths,
    common_paths,
    group_crossings,
    is_led,
    is_odd,
    majority_with,
    odd_groups,
)
from dei_env.rules.collecting import perform_collect
from dei_env.rules.legal import may_exchange
from dei_env.rules.markets import buy
from dei_env.rules.reactions import after_move, after_shift, finish, react
from dei_env.rules.stack import ask, push_program, top
from dei_env.rules.tolls import pay_for_link, pay_toll
from dei_env.state import Content, Frame, State
from dei_env.vocabulary import COLLECT_PERKS, ENLIST_PERKS, Manner, Perk, Style, Trigger
from game_core.events import NOTHING, Log, report
from game_core.jit import copy, inline_rule, lowest, members, rule, scratch


@rule
def account_for_enlist(state: State, content: Content, log: Log, frame: Frame, region: int) -> None:
    """A plain Enlist at a rival's Refuge is a use of that Construction."""
    seat = frame.seat
    credit(state, log, seat, Perk.ENLISTS_ONLY_AT_LEADER)
    credit(state, log, seat, Perk.ENLISTS_ONLY_AT_LEADER_LAIR)
    if uses_all(state, content, seat) and not frame.style & (Style.COLOUR | Style.DRONE | Style.FIGURE):
        for owner in range(content.seats):
            if has(state.board.constructions[owner, Construction.REFUGE], region):
                pay_toll(state, log, seat, owner)


@inline_rule
def complete_enlist(state: State, content: Content, log: Log, frame: Frame, region: int) -> None:
    if state.players[frame.seat].traits & (ENLIST_PERKS | 1 << Perk.PAYS_TOLLS):
        account_for_enlist(state, content, log, frame, region)
    enlist(state, content, log, frame.seat, region)
    finish(state, content, log, frame, Trigger.AFTER_ENLIST, region, 0, LONE_SCRAPPER)


@rule
def account_for_route(state: State, content: Content, log: Log, frame: Frame, group: int) -> None:
    """Pay for a rival's link, and credit the perk that opened the way, if no free way leads there."""
    seat, source, to, board = frame.seat, frame.here, frame.to, state.board
    player, led = state.players[seat], is_led(content, group >= Group.WITH_LEADER, frame.party)
    free = walks(board, source) | coloured_paths(state, content, frame.style, source)
    if not has(
        majority_with(
            state, content, seat, 1 << to, group % Group.WITH_LEADER, group >= Group.WITH_LEADER, frame.party
        ),
        to,
    ):
        credit(
            state,
            log,
            seat,
            Perk.PROWLS if frame.party & content.bearers[Perk.PROWLS] else Perk.LEADER_IGNORES_MAJORITY,
        )
    if has(free | other_level(board, source) * (led and has(player.traits, Perk.LEADER_CLIMBS)), to):
        return
    if has(tunnels(state, seat, source), to):
        credit(state, log, seat, Perk.LAIRS_LINKED)
    elif not has(common_paths(state, content, seat, frame.style, source, led, group), to):
        level = (
            Perk.LONE_JUMP
            if has(board.roofs, source)
            else Perk.LONE_CLIMB
            if has(board.roofs, to)
            else Perk.LONE_RUN
        )
        credit(state, log, seat, Perk.LEVITATES if frame.party else level)
    else:
        credit(state, log, seat, Perk.LINKS_NEED_LEADER)
        pay_for_link(state, content, log, seat, source, to)


@rule
def end_carrying(state: State, content: Content, party: int) -> None:
    """The carrier now has company. With a figure that goes alone, it takes nobody else."""
    carrier = top(state)
    carrier.style |= Style.LADEN
    for index in members(carrier.left if party & content.bearers[Perk.PROWLS] else 0):
        if content.programs[carrier.program].effects[index].style & Style.CARRIED:
            carrier.left ^= 1 << index


@rule
def complete_odd_move(state: State, content: Content, log: Log, frame: Frame, group: int) -> None:
    seat, source, to, party, style = frame.seat, frame.here, frame.to, frame.party, frame.style
    player, board, quiet = state.players[seat], state.board, frame.quiet
    led = is_led(content, group >= Group.WITH_LEADER, party)
    if not style & Style.CARRIED:
        account_for_route(state, content, log, frame, group)
        if led and has(player.traits, Perk.LEADER_UNDISPUTED) and state.priority[state.turn] == seat:
            player.undisputed = True
            credit(state, log, seat, Perk.LEADER_UNDISPUTED)
    move_party(state, content, log, seat, source, to, group, party)
    if player.undisputed:
        recount_all(state, content, seat, leader_regions(player))
    state.depth -= 1
    if style & Style.CARRIED:
        end_carrying(state, content, party)
        after_shift(state, content, log, seat, to, group, party)
        return
    if party & content.bearers[Perk.PROWLS]:
        top(state).style &= ~Style.CARD  # A card moves it only once.
    after_move(state, content, log, frame, group, party)
    if style & Style.SCAVENGING and has(board.roofs, source):
        bridges = (board.joined_by[seat, source] | board.joined_by[NEUTRAL, source]) & board.roofs
        if has(bridges & group_crossings(state, content, seat, source, led, group), to):
            push_program(state, content, seat, content.scavenging, under_bridge(board, source, to), quiet)


@inline_rule
def complete_move(state: State, content: Content, log: Log, frame: Frame, choice: int) -> None:
    seat, to = frame.seat, frame.to
    if choice >= Group.FIGURE:
        frame.party |= 1 << choice - Group.FIGURE
        frame.options = odd_groups(state, content, seat, frame.style, frame.here, to, frame.party)
    elif is_odd(state, seat, frame.style):
        complete_odd_move(state, content, log, frame, choice)
    else:
        move(state, content, log, seat, frame.here, to, choice)
        state.depth -= 1
        after_move(state, content, log, frame, choice, 0)


@rule
def complete_odd_collect(state: State, content: Content, log: Log, frame: Frame, choice: int) -> None:
    """To take from a rival's pad, the rival is named first."""
    if choice >= Pick.RESOURCE:
        state.depth -= 1
        perform_collect(state, content, log, frame, choice)
        return
    frame.whose = seat_after(content, frame.seat, choice - Pick.RIVAL)
    pad = state.players[frame.whose].resources
    found = int(pad[Resource.TECHNOLOGY] > 0) | int(pad[Resource.ENERGY] > 0) << Resource.ENERGY
    exchanges = (
        may_exchange(state.players[frame.seat], frame.style, frame.here) and pad[Resource.TECHNOLOGY] > 0
    )
    frame.options = (found | int(exchanges) << EXCHANGED) << Pick.RESOURCE


@inline_rule
def complete_collect(state: State, content: Content, log: Log, frame: Frame, choice: int) -> None:
    if state.players[frame.seat].traits & COLLECT_PERKS or frame.style & Style.PAID:
        complete_odd_collect(state, content, log, frame, choice)
    else:
        collect(state, log, frame.seat, frame.here, choice - Pick.RESOURCE)
        state.collected = 1
        finish(state, content, log, frame, Trigger.AFTER_COLLECT, frame.here)


@rule
def complete_build(state: State, content: Content, log: Log, frame: Frame, to: int) -> None:
    """The builder's abilities come first, and then the rivals'."""
    done = scratch(Frame)
    copy(done, frame)
    done.to = to
    build(state, content, log, done.seat, done.what, done.here, to)
    state.depth -= 1
    fire_for_rivals(state, content, log, done.seat, done.here, to, done.quiet)
    react(state, content, log, done, Trigger.AFTER_BUILD, done.here, Manner.REFUGE << done.what, NONE)


@rule
def complete_buy(state: State, content: Content, log: Log, frame: Frame, slot: int) -> None:
    card = content.cards[state.market[slot]]
    manner = Manner.DRONE_CARD * (card.drone != NONE) | Manner.LEFTMOST_CARD * (slot % SLOTS == 0)
    manner |= Manner.INFORMANT_CARD * (card.market == Market.INFORMANT)
    bought = state.market[slot]
    buy(state, content, log, frame.seat, slot)
    finish(state, content, log, frame, Trigger.AFTER_BUY, NOWHERE, manner, bought)


@rule
def complete_flight(state: State, content: Content, log: Log, frame: Frame, region: int) -> None:
    """The Drone's own effects come before any ability that its flight fires."""
    seat, drone, quiet, origin = frame.seat, content.drones[frame.what], frame.quiet, state.drone[frame.what]
    style = Style.DRONE | frame.style & Style.OFF_CARD
    report(log, EventKind.DRONE, seat, drone.item, 0, region)
    land_drone(state, content, log, frame.what, region)
    finish(state, content, log, frame, Trigger.AFTER_DRONE, region)
    effects = push_program(state, content, seat, drone.program, region, quiet)
    effects.origin, effects.style = origin, style


@rule
def airlift(state: State, content: Content, log: Log, frame: Frame, to: int) -> None:
    """One Scrapper flies anywhere. If it lands on the Ground, a second may fly to the Ground too."""
    source = lowest(frame.scope & with_scrappers(state.players[frame.seat]))
    frame.scope = 1 << source
    shift(state, content, frame.seat, source, to, 1, False)
    report(log, EventKind.AIRLIFT, frame.seat, NOTHING, 1, pair(source, to))
    alone = frame.to != NOWHERE or weather_is(state, content, frame.seat, Weather.SNOWSTORM)
    if not alone and has(state.board.ground, to) and state.players[frame.seat].scrappers[source]:
        frame.to = to
        ask(frame, Task.AIRLIFT_AGAIN, 1 << Play.AGAIN | 1 << Play.DONE)
    else:
        state.depth -= 1
