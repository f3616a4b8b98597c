"""Deeds with Signal tokens, and their return and expiry."""

from dei_env.constants import NONE, REGIONS, SIGNALS, SLOTS, Lodged, Pick, Task
from dei_env.events import EventKind
from dei_env.rules.board.regions import credit, marked, recount_all, regions_of, seat_after, symbols_of
from dei_env.rules.markets import on_show
from dei_env.rules.stack import push_deed, rivals_of, top
from dei_env.state import Content, Frame, Player, State
from dei_env.vocabulary import Perk, Primitive
from game_core.events import NOTHING, Log, report
from game_core.jit import inline_rule, lowest, members, rule

FIRST_EXPIRY = 2  # The round, from 0, that begins by taking the weakest tokens out of the game.


@rule
def signal_at(player: Player, place: int, symbols: int = 0) -> int:
    """The weakest token in a place with at least so many symbols. NONE if there is none."""
    for signal in range(SIGNALS):
        if player.signals[signal] == place and symbols_of(signal) >= symbols:
            return signal
    return NONE


@rule
def signals_offered(player: Player, place: int) -> int:
    """As answers: the tokens in a place, by their symbols."""
    found = 0
    for signal in range(SIGNALS):
        found |= int(player.signals[signal] == place) << Pick.OPTION + symbols_of(signal)
    return found


@rule
def lodge(state: State, content: Content, log: Log, seat: int, signal: int, place: int) -> None:
    player = state.players[seat]
    before, symbols = player.signals[signal], symbols_of(signal)
    player.signals[signal] = place
    stale = regions_of(state, player.figures & content.bearers[Perk.CLOAK_STRENGTH])
    if before < REGIONS:
        player.signalled = marked(player.signalled, before, signal_at(player, before) != NONE)
        stale |= 1 << before
        report(log, EventKind.SIGNAL_LIFTED, seat, NOTHING, symbols, before)
    if place < REGIONS:
        player.signalled |= 1 << place
        stale |= 1 << place
        report(log, EventKind.SIGNAL, seat, NOTHING, symbols, place)
    recount_all(state, content, seat, stale)
    if before == Lodged.SUPPLY and place != Lodged.BOX:
        credit(state, log, seat, Perk.SIGNALS)


@rule
def refresh_signals(state: State, content: Content, log: Log, seat: int) -> None:
    """Tokens on cards and Market boards come back. Round 3 boxes those of 1 symbol, and round 4 of 2."""
    for signal in range(SIGNALS):
        if symbols_of(signal) <= state.round - FIRST_EXPIRY + 1:
            lodge(state, content, log, seat, signal, Lodged.BOX)
        elif state.players[seat].signals[signal] >= Lodged.MARKET_BOARD:
            lodge(state, content, log, seat, signal, Lodged.SUPPLY)


@rule
def hackable(state: State, content: Content, card: int) -> bool:
    for seat in range(content.seats):
        if signal_at(state.players[seat], Lodged.CARD + card) != NONE:
            return False
    return content.cards[card].drone != NONE


@inline_rule
def pad_named(state: State, content: Content, frame: Frame) -> Player:
    return state.players[seat_after(content, frame.seat, frame.what - Pick.RIVAL)]


@rule
def hacked_card(state: State, content: Content, frame: Frame) -> int:
    if frame.what < Pick.RIVAL:
        return state.market[frame.what]
    return pad_named(state, content, frame).cards[frame.card]


@rule
def hack_answers(state: State, content: Content, frame: Frame) -> int:
    """A Market slot, or a seat and then a card that lies face up on its pad."""
    found = 0
    if frame.task == Task.OPTION:
        for slot in range(state.market_count * SLOTS):
            found |= int(on_show(state, slot) and hackable(state, content, state.market[slot])) << slot
        return found | 1 << Pick.RIVAL | rivals_of(content)
    if frame.what < Pick.RIVAL:
        return 1
    player = pad_named(state, content, frame)
    for place in members(player.face_up):
        found |= int(hackable(state, content, player.cards[place])) << place
    return found


@rule
def signal_answers(state: State, content: Content, frame: Frame) -> int:
    player = state.players[frame.seat]
    if frame.primitive == Primitive.SHIFT_SIGNAL:
        if frame.task == Task.SOURCE:
            return player.signalled & frame.scope
        return (
            signals_offered(player, frame.here)
            if frame.task == Task.OPTION
            else state.board.adjacent[frame.here]
        )
    if frame.primitive == Primitive.FRIGHTEN:
        return signals_offered(player, Lodged.CLOAK) if frame.scope else 0
    if signal_at(player, Lodged.SUPPLY) == NONE:
        return 0
    if frame.primitive == Primitive.HACK:
        return hack_answers(state, content, frame)
    return frame.scope if frame.primitive == Primitive.SIGNAL else int(frame.figure != NONE)


@rule
def send_signal(state: State, content: Content, log: Log, frame: Frame) -> None:
    """A token from the supply is always the weakest there."""
    seat, symbols = frame.seat, frame.what - Pick.OPTION
    player = state.players[seat]
    weakest = signal_at(player, Lodged.SUPPLY)
    if frame.primitive == Primitive.SIGNAL:
        lodge(state, content, log, seat, weakest, frame.to)
    elif frame.primitive == Primitive.SHIFT_SIGNAL:
        lodge(state, content, log, seat, signal_at(player, frame.here, symbols), frame.to)
    elif frame.primitive == Primitive.CLOAK:
        lodge(state, content, log, seat, weakest, Lodged.CLOAK)
        report(log, EventKind.SIGNAL_ON, seat, content.figures[frame.figure].powers.item, symbols_of(weakest))
    elif frame.primitive == Primitive.HACK:
        card = top(state).card = hacked_card(state, content, frame)
        lodge(state, content, log, seat, weakest, Lodged.CARD + card)
        report(log, EventKind.SIGNAL_ON, seat, content.cards[card].item, symbols_of(weakest))
    else:
        lodge(state, content, log, seat, signal_at(player, Lodged.CLOAK, symbols), Lodged.SUPPLY)
        for turn in range(content.seats - 1, -1, -1):
            if state.priority[turn] != seat:
                push_deed(state, state.priority[turn], Primitive.FLEE, 0).here = lowest(frame.scope)
