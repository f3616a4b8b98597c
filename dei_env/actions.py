"""What each answer does."""

from dei_env.board import (
    build,
    collect,
    free_ends,
    has,
    kill,
    move,
    only,
    pair,
    recount,
    remove_resource,
    rivals_present,
    shift,
    weather_is,
)
from dei_env.board import enlist as enlist_scrapper
from dei_env.effects import (
    ask,
    boost_options,
    fire,
    push,
    push_program,
    start_effect,
    turn_frame,
)
from dei_env.markets import buy, buyable, free_places
from dei_env.options import build_sites, destinations, drone_reach, groups, resources_in, seat_after
from dei_env.scoring import score_mission
from dei_env.state import Content, Frame, State
from dei_env.terms import (
    CARDS_A_PHASE,
    NONE,
    NOWHERE,
    Construction,
    Group,
    Happened,
    Pick,
    Play,
    Task,
    Trigger,
    Weather,
)
from game_core.events import NOTHING, Log, report
from game_core.jit import inline_rule, lowest, members, rule


@inline_rule
def finish(state: State, content: Content, log: Log, frame: Frame, trigger: int, region: int) -> None:
    """An action is over, and may fire its player's abilities."""
    state.depth -= 1
    if not frame.quiet:
        fire(state, content, log, frame.seat, trigger, region)


@rule
def turn_options(state: State, content: Content, seat: int) -> int:
    """Two cards must be played, face up or down. Candy Boosts may be spent before, between and after."""
    player = state.players[seat]
    found = boost_options(state, seat)
    if state.cards_played == CARDS_A_PHASE or not player.hand:
        return found | 1 << Play.DONE
    may_buy = not (content.one_buy_a_phase and state.buys) and free_places(player) != 0
    if may_buy and buyable(state, content, seat):
        found |= 1 << Play.FACE_DOWN
    return found | player.hand << Play.CARD


@rule
def enter(state: State, content: Content, log: Log, seat: int, region: int, scrappers: int) -> None:
    player = state.players[seat]
    scrappers = min(scrappers, player.reserve)
    player.leader = region
    player.reserve -= scrappers
    player.scrappers[region] += scrappers
    recount(state, content, seat, region)
    report(log, Happened.ENTER, seat, NOTHING, scrappers, region)


@rule
def complete_build(state: State, content: Content, log: Log, frame: Frame, to: int) -> None:
    seat, region, quiet = frame.seat, frame.here, frame.quiet
    build(state, content, log, seat, frame.what, region, to)
    state.depth -= 1
    if not quiet:
        # The builder's abilities come first, and then the rivals' in Priority order.
        for turn in range(content.seats - 1, -1, -1):
            if state.priority[turn] != seat:
                fire(state, content, log, state.priority[turn], Trigger.AFTER_RIVAL_BUILD, region)
        fire(state, content, log, seat, Trigger.AFTER_BUILD, region)


@rule
def airlift(state: State, content: Content, log: Log, frame: Frame, to: int) -> None:
    """One Scrapper flies anywhere. If it lands on the Ground, a second may fly to the Ground too."""
    source = lowest(frame.scope)
    shift(state, content, frame.seat, source, to, 1, False)
    report(log, Happened.AIRLIFT, frame.seat, NOTHING, 1, pair(source, to))
    alone = frame.to != NOWHERE or weather_is(state, content, frame.seat, Weather.SNOWSTORM)
    if not alone and has(state.board.ground, to) and state.players[frame.seat].scrappers[source]:
        frame.to = to
        ask(frame, Task.AIRLIFT_AGAIN, 1 << Play.AGAIN | 1 << Play.DONE)
    else:
        state.depth -= 1


@inline_rule
def take_region(state: State, content: Content, log: Log, frame: Frame, region: int) -> None:
    seat, task = frame.seat, frame.task
    if task == Task.ENLIST:
        enlist_scrapper(state, content, log, seat, region)
        finish(state, content, log, frame, Trigger.AFTER_ENLIST, region)
    elif task == Task.MOVE_FROM:
        frame.here = region
        rivals = rivals_present(state, content, seat)
        ask(frame, Task.MOVE_TO, destinations(state, content, seat, frame.colour, region, rivals))
    elif task == Task.MOVE_TO:
        frame.to = region
        ask(frame, Task.MOVE_GROUP, groups(state, content, seat, frame.colour, frame.here, region))
    elif task == Task.COLLECT_IN:
        frame.here = region
        ask(frame, Task.COLLECT_WHAT, resources_in(state, region, frame.colour))
    elif task == Task.BUILD_IN:
        frame.here = region
        refuge = frame.what == Construction.REFUGE
        ask(frame, Task.BUILD_TO, only(region) if refuge else free_ends(state.board, frame.what, region))
    elif task == Task.BUILD_TO:
        complete_build(state, content, log, frame, region)
    elif task == Task.LOSE_IN:
        kill(state, content, log, seat, region)
        frame.seat = frame.what
        finish(state, content, log, frame, Trigger.AFTER_KILL, region)
    elif task == Task.DRONE_TO:
        drone, quiet = content.drones[frame.what], frame.quiet
        state.drone[frame.what] = region
        report(log, Happened.DRONE, seat, drone.item, 0, region)
        state.depth -= 1
        push_program(state, content, seat, drone.program, region, quiet)
    elif task == Task.AIRLIFT_TO:
        airlift(state, content, log, frame, region)
    else:
        state.depth -= 1
        enter(state, content, log, seat, region, frame.what)


@inline_rule
def play_card(state: State, content: Content, log: Log, frame: Frame, place: int) -> None:
    """Face up, a card gives its effects. Face down, it gives a Buy."""
    seat = frame.seat
    player = state.players[seat]
    card = content.cards[player.cards[place]]
    player.hand ^= 1 << place
    state.cards_played += 1
    if frame.task == Task.DISCARD:
        player.face_down |= 1 << place
        state.buys += 1
        report(log, Happened.DISCARD, seat, card.item)
        ask(frame, Task.BUY, buyable(state, content, seat))
    else:
        player.face_up |= 1 << place
        report(log, Happened.PLAY, seat, card.item)
        push_program(state, content, seat, card.program, NOWHERE, False)


@inline_rule
def take_play(state: State, content: Content, log: Log, frame: Frame, choice: int) -> None:
    seat = frame.seat
    if choice == Play.DONE:
        state.depth -= 1
    elif choice < Play.EFFECT:
        play_card(state, content, log, frame, choice - Play.CARD)
    elif choice < Play.BOOST:
        for index in members(frame.left):
            effect = content.programs[frame.program].effects[index]
            if effect.action == choice:
                frame.left ^= 1 << index
                if frame.what != NONE:  # An ability counts as used only once one of its effects is taken.
                    state.players[seat].spent |= 1 << frame.what
                start_effect(state, content, log, seat, effect, frame.here, frame.quiet)
                break
    elif choice < Play.FACE_DOWN:
        face = choice - Play.BOOST
        state.players[seat].boosts[face] -= 1
        state.bag[face] += 1
        turn_frame(state).what += 1
        report(log, Happened.SPEND_BOOST, seat, NOTHING, 1, face)
        start_effect(state, content, log, seat, content.boost_effects[face], NOWHERE, False)
    elif choice == Play.FACE_DOWN:
        push(state, Task.DISCARD, seat, state.players[seat].hand << Play.CARD)
    else:
        ask(frame, Task.AIRLIFT_TO, state.board.ground & ~frame.scope)


@inline_rule
def take_pick(state: State, content: Content, log: Log, frame: Frame, choice: int) -> None:
    seat, task = frame.seat, frame.task
    if task == Task.COLLECT_WHAT:
        collect(state, log, seat, frame.here, choice - Pick.RESOURCE)
        finish(state, content, log, frame, Trigger.AFTER_COLLECT, frame.here)
    elif task == Task.MOVE_GROUP:
        move(state, content, log, seat, frame.here, frame.to, choice - Group.SCRAPPERS)
        finish(state, content, log, frame, Trigger.AFTER_MOVE, frame.to)
    elif task == Task.BUILD_WHAT:
        frame.what = choice - Pick.CONSTRUCTION
        ask(frame, Task.BUILD_IN, build_sites(state, seat, frame.what, frame.scope))
    elif task == Task.BUY:
        buy(state, content, log, seat, choice - Pick.SLOT)
        finish(state, content, log, frame, Trigger.AFTER_BUY, NOWHERE)
    elif task == Task.MISSION:
        score_mission(state, content, log, seat, choice - Pick.MISSION)
        state.depth -= 1
    elif task == Task.KILL_WHOM:
        # The target says in which of the shared Regions it takes a Scrapper back.
        frame.what, frame.seat = seat, seat_after(content, seat, choice - Pick.RIVAL)
        ask(frame, Task.LOSE_IN, 0)
    elif task == Task.DRONE_WHICH:
        frame.what = choice - Group.DRONE
        ask(frame, Task.DRONE_TO, drone_reach(state, seat, frame.what))
    else:
        remove_resource(state, frame.here, choice - Pick.RESOURCE)
        report(log, Happened.SOLAR_FLARE, seat, NOTHING, choice - Pick.RESOURCE, frame.here)
        frame.scope ^= 1 << frame.here
        next_flare(state, frame)


@rule
def next_flare(state: State, frame: Frame) -> None:
    """Ask which Resource goes from the next Region that a Solar Flare strikes."""
    frame.options = 0
    if frame.scope:
        frame.here = lowest(frame.scope)
        frame.options = resources_in(state, frame.here, 0)


@inline_rule
def take(state: State, content: Content, log: Log, frame: Frame, choice: int) -> None:
    """Answer the question on top of the stack. `choice` is an action within its block."""
    if frame.task < Task.TURN:
        take_region(state, content, log, frame, choice)
    elif frame.task < Task.BUY:
        take_play(state, content, log, frame, choice)
    else:
        take_pick(state, content, log, frame, choice)
