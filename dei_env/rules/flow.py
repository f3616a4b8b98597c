"""The flow of D.E.I.: turns, phases and rounds, and the loop that plays on to the next choice."""

from dei_env.constants import (
    BLOCK,
    BLOCK_OF,
    NEUTRAL,
    NONE,
    NOWHERE,
    PHASES,
    ROUNDS,
    Automa,
    Construction,
    Module,
    Pick,
    Role,
    Step,
    Task,
)
from dei_env.events import EventKind
from dei_env.rules.abilities import fire, reveal_advantages
from dei_env.rules.actions import take, turn_options
from dei_env.rules.automas.chrono import shuffle_needs
from dei_env.rules.automas.turn import automa_loots, mission_step, play_automa_cards
from dei_env.rules.board.regions import has, in_play, is_special, pick, with_scrappers
from dei_env.rules.effects import effect_options, skill_options
from dei_env.rules.expansion.citadel import show_ahab_cards
from dei_env.rules.expansion.figures import stand_down
from dei_env.rules.expansion.retribution import deal_penalties
from dei_env.rules.expansion.signals import refresh_signals
from dei_env.rules.expansion.walking import deed_options
from dei_env.rules.markets import refill_markets, take_back_cards
from dei_env.rules.reset import redraw_secrets, set_up
from dei_env.rules.scoring import final_count, open_missions, score_if_ended
from dei_env.rules.stack import push, push_deed, top
from dei_env.rules.weather import turn_weather, weather_strikes
from dei_env.state import Content, Frame, State
from dei_env.vocabulary import Perk, Primitive, Trigger
from game_core.contract import Choices, offer_each
from game_core.events import NOTHING, Log, is_watched, report, report_pending
from game_core.jit import clear, inline_rule, lowest, rule

ADVANTAGE_PHASE = 1
MISSION_PHASE = 2


@rule
def start_round(state: State, content: Content, log: Log) -> None:
    turn_weather(state, content, log)
    for seat in range(content.seats):
        if state.players[seat].automa == Automa.CHRONO:
            shuffle_needs(state, log, seat)
    if in_play(state, Module.CITADEL):
        show_ahab_cards(state, content, log)
    if in_play(state, Module.RETRIBUTION):
        deal_penalties(state, content, log)


@rule
def start_turn(state: State, content: Content, log: Log, seat: int) -> None:
    """In the game's first phase, a seat's Units enter at a Neutral Refuge."""
    player = state.players[seat]
    state.cards_played = state.buys = state.firings = 0
    state.looted = False
    for other in range(content.seats if is_watched(log) and state.turn == 0 else 0):
        report_pending(log, other, score_if_ended(state, content, other) - state.players[other].supplies)
    report(log, EventKind.PHASE, seat, NOTHING, state.round, state.phase)
    if state.phase == 0:
        fire(state, content, log, seat, Trigger.START_OF_ROUND)
    if player.leader != NOWHERE:
        return
    neutral = state.board.constructions[NEUTRAL, Construction.REFUGE]
    if player.automa != NONE:
        push(state, Task.ENTER, seat, neutral).what = content.automas[player.automa].scrappers
    elif not content.factions[player.faction].figures & content.roles[Role.LEADER]:
        push(state, Task.ENTER, seat, neutral).what = content.entering[state.turn]
        if content.factions[player.faction].leaders.length:
            push_deed(state, seat, Primitive.CHOOSE_LEADER, 0)


@rule
def fire_end_of_phase(state: State, content: Content, log: Log, seat: int) -> None:
    """What is pushed last comes first: every phase's abilities, and then this one's."""
    if state.phase == MISSION_PHASE:
        fire(state, content, log, seat, Trigger.END_OF_ROUND)
    elif state.phase == ADVANTAGE_PHASE:
        fire(state, content, log, seat, Trigger.END_OF_PHASE_2)
    fire(state, content, log, seat, Trigger.END_OF_PHASE)


@rule
def end_turn(state: State, content: Content, log: Log, seat: int) -> None:
    """A Denunciation is the last thing in a turn."""
    player = state.players[seat]
    if player.automa != NONE:
        if content.automa_holds_citadel and in_play(state, Module.CITADEL):
            automa_loots(state, content, log, seat)
        if state.phase == MISSION_PHASE and content.mission_in_turn:
            mission_step(state, content, log, seat)
        return
    if in_play(state, Module.RETRIBUTION) and has(player.majority, content.big_ben):
        push_deed(state, seat, Primitive.DENOUNCE, 0)
    if state.phase == ADVANTAGE_PHASE:
        reveal_advantages(state, content, log, seat)
    elif state.phase == MISSION_PHASE and has(player.traits, Perk.OWN_MISSIONS):
        push_deed(state, seat, Primitive.GOAL, 0)
    elif state.phase == MISSION_PHASE:
        push(state, Task.MISSION, seat, open_missions(state, seat) << Pick.MISSION)


@rule
def end_phase(state: State, content: Content, log: Log) -> None:
    """Once all seats have had phase 3, the Automas take their mission step, and then the Weather strikes.

    Yeager acts last, after every phase.
    """
    if in_play(state, Module.CITADEL):
        push_deed(state, state.priority[0], Primitive.ALARM, 0)
    for turn in range(content.seats if state.phase == MISSION_PHASE and not content.mission_in_turn else 0):
        mission_step(state, content, log, state.priority[turn])
    if state.phase == MISSION_PHASE or content.weather_every_phase:
        weather_strikes(state, content, log)


@rule
def refresh(state: State, content: Content, log: Log) -> None:
    """Cards come back, and a stable sort by Supplies puts the poorest seat first."""
    for seat in range(content.seats):
        take_back_cards(state, content, seat)
    state.round += 1
    for seat in range(content.seats):
        if has(state.players[seat].traits, Perk.SIGNALS):
            refresh_signals(state, content, log, seat)
    priority = state.priority
    for end in range(content.seats - 1, 0, -1):
        for turn in range(end):
            if state.players[priority[turn]].supplies > state.players[priority[turn + 1]].supplies:
                priority[turn], priority[turn + 1] = priority[turn + 1], priority[turn]
    for turn in range(content.seats):
        report(log, EventKind.PRIORITY, priority[turn], NOTHING, turn)
    refill_markets(state, content, log)
    start_round(state, content, log)


@rule
def next_phase(state: State, content: Content, log: Log) -> None:
    if state.phase + 1 == PHASES and state.round + 1 == ROUNDS:
        for seat in range(content.seats):
            final_count(state, content, log, seat)
        state.finished = True
        return
    state.phase = (state.phase + 1) % PHASES
    state.turn, state.step = 0, Step.START_TURN
    for seat in range(content.seats):
        player = state.players[seat]
        player.spent, player.compensated = 0, False
        clear(player.held_boosts)
    if state.phase == 0:
        refresh(state, content, log)


@rule
def next_seat(state: State, content: Content, log: Log, seat: int) -> None:
    if is_special(state.players[seat]):
        stand_down(state, content, seat)
    if state.stops_after_turn:
        state.finished = True
    elif state.turn + 1 < content.seats:
        state.turn, state.step = state.turn + 1, Step.START_TURN
    else:
        end_phase(state, content, log)


@rule
def next_step(state: State, content: Content, log: Log) -> None:
    seat, step = state.priority[state.turn], state.step
    state.step += 1
    if step == Step.START_TURN:
        start_turn(state, content, log, seat)
    elif step == Step.PLAY_CARDS:
        if state.players[seat].automa == NONE:
            push(state, Task.TURN, seat, 0)
        elif not play_automa_cards(state, content, log, seat):
            state.step = Step.PLAY_CARDS
    elif step == Step.END_ABILITIES:
        fire_end_of_phase(state, content, log, seat)
    elif step == Step.END_TURN:
        end_turn(state, content, log, seat)
    elif step == Step.NEXT_PHASE:
        next_phase(state, content, log)
    else:
        next_seat(state, content, log, seat)


@inline_rule
def update_options(state: State, content: Content, frame: Frame) -> None:
    """Some questions may wait while other things happen, and so are worked out when their time comes."""
    if frame.task == Task.TURN:
        frame.options = turn_options(state, content, frame.seat)
    elif frame.task == Task.EFFECTS:
        frame.options = effect_options(state, content, frame)
    elif frame.task == Task.LOSE_IN:
        frame.options = with_scrappers(state.players[frame.seat]) & frame.scope
    elif frame.task >= Task.WHOSE and frame.primitive == Primitive.INSTEAD:
        frame.options = skill_options(state, content, frame)
    elif frame.task >= Task.WHOSE:
        frame.options = deed_options(state, content, frame)


@rule
def run(state: State, content: Content, log: Log, choice: int) -> None:
    """Take a choice, unless it is NONE, and play on until a player has another. Automas choose by lot."""
    while not state.finished:
        if state.depth == 0:
            next_step(state, content, log)
            continue
        frame = top(state)
        if choice == NONE:
            update_options(state, content, frame)
            if not frame.options:
                state.depth -= 1
                continue
            choice = lowest(frame.options)
            if frame.options != 1 << choice:
                if state.players[frame.seat].automa == NONE:
                    state.to_move = frame.seat
                    return
                choice = pick(state, log, frame.options)
        take(state, content, log, frame, choice)
        choice = NONE


@rule
def reset(state: State, content: Content, log: Log) -> None:
    set_up(state, content, log)
    start_round(state, content, log)
    run(state, content, log, NONE)


@inline_rule
def legal(state: State, content: Content, choices: Choices) -> None:
    frame = top(state)
    offer_each(choices, BLOCK * BLOCK_OF[frame.task], frame.options)


@inline_rule
def apply(state: State, content: Content, log: Log, action: int) -> None:
    run(state, content, log, action % BLOCK)


@rule
def redeal(state: State, content: Content, seat: int) -> None:
    redraw_secrets(state, content, seat)
    for depth in range(state.depth - 1):
        if state.stack[depth].task in (Task.TURN, Task.EFFECTS):
            state.stack[depth].options = 0  # Out of date, and it may tell of a Candy Boost.
    update_options(state, content, top(state))
