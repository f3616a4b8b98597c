"""What each answer does."""

from dei_env.constants import CARDS_A_PHASE, NONE, Construction, Group, Module, Pick, Play, Role, Task
from dei_env.events import EventKind
from dei_env.rules.abilities import fire, grant
from dei_env.rules.board.links import free_ends
from dei_env.rules.board.regions import in_play, kill, only, opposed, recount, remove_resource, seat_after
from dei_env.rules.board.routes import destinations, groups
from dei_env.rules.effects import ask_where_to_lose, boost_options, start_effect, take_effect, take_skill
from dei_env.rules.expansion.citadel import ahab_options, play_ahab_card
from dei_env.rules.expansion.figures import enrol, release
from dei_env.rules.expansion.walking import Walk, answer_deed, next_way, set_out
from dei_env.rules.legal import build_sites, collectable, drone_reach, resources_in
from dei_env.rules.markets import buyable, has_room
from dei_env.rules.playing import program_of, push_card
from dei_env.rules.reactions import finish
from dei_env.rules.resolve import (
    airlift,
    complete_build,
    complete_buy,
    complete_collect,
    complete_enlist,
    complete_flight,
    complete_move,
)
from dei_env.rules.scoring import score_mission
from dei_env.rules.stack import ask, blank, push, seek, turn_frame
from dei_env.state import Content, Frame, State
from dei_env.vocabulary import Primitive, Style, Trigger
from game_core.events import NOTHING, Log, report
from game_core.jit import inline_rule, lowest, members, rule, scratch


@inline_rule
def begin_loot(frame: Frame, seat: int) -> None:
    blank(frame, seat).primitive = Primitive.LOOT
    seek(frame, 0)


@rule
def may_loot(state: State, content: Content, seat: int) -> bool:
    walk = scratch(Walk)
    begin_loot(walk.frame, seat)
    set_out(state, content, walk)
    return next_way(state, content, walk)


@rule
def turn_options(state: State, content: Content, seat: int) -> int:
    """Two cards must be played, face up or down. Candy Boosts may be spent before, between and after."""
    player = state.players[seat]
    found = boost_options(state, seat)
    if in_play(state, Module.CITADEL):
        found |= (
            int(player.majority & content.wall_regions != 0 and may_loot(state, content, seat)) << Play.LOOT
        )
        found |= ahab_options(state, content, seat) if state.cards_played < CARDS_A_PHASE else 0
    if state.cards_played == CARDS_A_PHASE or not player.hand:
        return found | 1 << Play.DONE
    may_buy = not (content.one_buy_a_phase and state.buys) and has_room(player)
    if may_buy and buyable(state, content, seat):
        found |= 1 << Play.FACE_DOWN
    return found | player.hand << Play.CARD


@rule
def enter(state: State, content: Content, log: Log, seat: int, region: int, scrappers: int) -> None:
    """A faction's companions come with its Leader."""
    player = state.players[seat]
    scrappers = min(scrappers, player.reserve)
    player.leader = region
    player.reserve -= scrappers
    player.scrappers[region] += scrappers
    recount(state, content, seat, region)
    report(log, EventKind.ENTER, seat, NOTHING, scrappers, region)
    if player.automa == NONE:
        for figure in members(content.factions[player.faction].figures & content.roles[Role.COMPANION]):
            enrol(state, content, log, seat, figure, region)
        fire(state, content, log, seat, Trigger.ON_ENTRY, region)


@inline_rule
def take_region(state: State, content: Content, log: Log, frame: Frame, region: int) -> None:
    seat, task = frame.seat, frame.task
    if task == Task.ENLIST:
        complete_enlist(state, content, log, frame, region)
    elif task == Task.MOVE_FROM:
        frame.here = region
        ask(
            frame,
            Task.MOVE_TO,
            destinations(state, content, seat, frame.style, region, opposed(state, content, seat)),
        )
    elif task == Task.MOVE_TO:
        frame.to = region
        ask(frame, Task.MOVE_GROUP, groups(state, content, seat, frame.style, frame.here, region))
    elif task == Task.COLLECT_IN:
        frame.here = region
        ask(frame, Task.COLLECT_WHAT, collectable(state, content, seat, frame.style, region))
    elif task == Task.BUILD_IN:
        frame.here = region
        refuge = frame.what == Construction.REFUGE
        ask(frame, Task.BUILD_TO, only(region) if refuge else free_ends(state.board, frame.what, region))
    elif task == Task.BUILD_TO:
        complete_build(state, content, log, frame, region)
    elif task == Task.LOSE_IN:
        kill(state, content, log, seat, region)
        if frame.what == NONE:
            state.depth -= 1
        else:
            frame.seat = frame.what
            finish(state, content, log, frame, Trigger.AFTER_KILL, region)
    elif task == Task.DRONE_TO:
        complete_flight(state, content, log, frame, region)
    elif task == Task.AIRLIFT_TO:
        airlift(state, content, log, frame, region)
    else:
        state.depth -= 1
        enter(state, content, log, seat, region, frame.what)


@inline_rule
def play_card(state: State, content: Content, log: Log, frame: Frame, place: int) -> None:
    """Face up, a card gives its effects, and any abilities until the Refresh. Face down, a Buy."""
    seat = frame.seat
    player = state.players[seat]
    number = player.cards[place]
    card = content.cards[number]
    player.hand ^= 1 << place
    state.cards_played += 1
    if frame.task == Task.DISCARD:
        player.face_down |= 1 << place
        state.buys += 1
        report(log, EventKind.DISCARD, seat, card.item)
        ask(frame, Task.BUY, buyable(state, content, seat))
    else:
        player.face_up |= 1 << place
        report(log, EventKind.PLAY, seat, card.item)
        if card.abilities.length:
            grant(state, content, seat, card.abilities)
        push_card(state, content, log, seat, number, program_of(state, content, seat, number), False)


@rule
def spend_boost(state: State, content: Content, log: Log, seat: int, face: int) -> None:
    state.players[seat].boosts[face] -= 1
    state.bag[face] += 1
    turn_frame(state).what += 1
    report(log, EventKind.SPEND_BOOST, seat, NOTHING, 1, face)
    source = blank(scratch(Frame), seat)
    source.style = Style.BOOST | Style.OFF_CARD
    start_effect(state, content, log, source, content.boost_effects[face])


@inline_rule
def take_play(state: State, content: Content, log: Log, frame: Frame, choice: int) -> None:
    seat = frame.seat
    if choice == Play.DONE:
        state.depth -= 1
        if frame.style & Style.LOAN:
            release(state, content, seat, lowest(content.roles[Role.ALLY]))
    elif choice < Play.EFFECT:
        play_card(state, content, log, frame, choice - Play.CARD)
    elif choice < Play.BOOST:
        take_effect(state, content, log, frame, choice)
    elif choice < Play.FACE_DOWN:
        spend_boost(state, content, log, seat, choice - Play.BOOST)
    elif choice == Play.FACE_DOWN:
        push(state, Task.DISCARD, seat, state.players[seat].hand << Play.CARD)
    elif choice == Play.AGAIN:
        ask(frame, Task.AIRLIFT_TO, state.board.ground & ~frame.scope)
    elif choice == Play.LOOT:
        begin_loot(push(state, 0, seat, 0), seat)
    else:
        play_ahab_card(state, content, log, seat, choice - Play.AHAB)


@inline_rule
def take_pick(state: State, content: Content, log: Log, frame: Frame, choice: int) -> None:
    seat, task = frame.seat, frame.task
    if task == Task.COLLECT_WHAT:
        complete_collect(state, content, log, frame, choice)
    elif task == Task.MOVE_GROUP:
        complete_move(state, content, log, frame, choice)
    elif task == Task.BUILD_WHAT:
        frame.what = choice - Pick.CONSTRUCTION
        ask(frame, Task.BUILD_IN, build_sites(state, seat, frame.what, frame.scope))
    elif task == Task.BUY:
        complete_buy(state, content, log, frame, choice - Pick.SLOT)
    elif task == Task.MISSION:
        score_mission(state, content, log, seat, choice - Pick.MISSION)
        state.depth -= 1
    elif task == Task.KILL_WHOM:
        frame.what = seat
        ask_where_to_lose(state, frame, seat_after(content, seat, choice - Pick.RIVAL))
    elif task == Task.DRONE_WHICH:
        frame.what = choice - Group.DRONE
        ask(frame, Task.DRONE_TO, drone_reach(state, seat, frame.what))
    else:
        remove_resource(state, frame.here, choice - Pick.RESOURCE)
        report(log, EventKind.SOLAR_FLARE, seat, NOTHING, choice - Pick.RESOURCE, frame.here)
        frame.scope ^= 1 << frame.here
        next_flare(state, frame)


@rule
def next_flare(state: State, frame: Frame) -> None:
    """Ask which Resource goes from the next Region that a Solar Flare strikes."""
    frame.options = 0
    if frame.scope:
        frame.here = lowest(frame.scope)
        frame.options = resources_in(state, frame.here)


@inline_rule
def take(state: State, content: Content, log: Log, frame: Frame, choice: int) -> None:
    """Answer the question on top of the stack. `choice` is an action within its block."""
    if frame.task < Task.TURN:
        take_region(state, content, log, frame, choice)
    elif frame.task < Task.BUY:
        take_play(state, content, log, frame, choice)
    elif frame.task < Task.WHOSE:
        take_pick(state, content, log, frame, choice)
    elif frame.primitive == Primitive.INSTEAD:
        take_skill(state, content, log, frame, choice)
    else:
        answer_deed(state, content, log, frame, choice)
