"""Retribution mode: the penalty cards that players hold, and denouncing at Big Ben to be rid of one."""

from dei_env.constants import NONE, PENALTIES_DRAWN, PENALTIES_HELD, Pick, Task
from dei_env.events import EventKind
from dei_env.rules.abilities import grant, revoke
from dei_env.rules.board.regions import credit, has, only, pick
from dei_env.rules.stack import NO, YES, push_deed
from dei_env.state import Content, Frame, Player, State
from dei_env.vocabulary import Perk, Primitive
from game_core.events import Log, report
from game_core.jit import count, nth, rule


@rule
def draw_penalty(state: State, content: Content, log: Log, drawn: int) -> int:
    """An empty deck is made anew from the cards that nobody holds, less those just drawn."""
    if not state.penalty_deck:
        state.penalty_deck = content.penalty_deck & ~drawn
        for seat in range(content.seats):
            for place in range(PENALTIES_HELD):
                state.penalty_deck &= ~only(state.players[seat].penalties[place])
    card = pick(state, log, state.penalty_deck)
    state.penalty_deck ^= 1 << card
    return card


@rule
def take_penalty(state: State, content: Content, log: Log, seat: int, place: int, card: int) -> None:
    state.players[seat].penalties[place] = card
    report(log, EventKind.PENALTY, seat, content.penalties[card].item)
    grant(state, content, seat, content.penalties[card].abilities)


@rule
def deal_penalties(state: State, content: Content, log: Log) -> None:
    """Each round begins with every player's places filled. An Automa holds none."""
    for turn in range(content.seats):
        seat = state.priority[turn]
        for place in range(PENALTIES_HELD if state.players[seat].automa == NONE else 0):
            if state.players[seat].penalties[place] == NONE:
                take_penalty(state, content, log, seat, place, draw_penalty(state, content, log, 0))


@rule
def penalties_held(player: Player) -> int:
    places = 0
    for place in range(PENALTIES_HELD):
        places |= int(player.penalties[place] != NONE) << place
    return places


@rule
def retribution_answers(state: State, content: Content, frame: Frame) -> int:
    """To denounce takes Majority at Big Ben. The card taken in a swap goes by its order among those drawn."""
    player = state.players[frame.seat]
    if frame.primitive == Primitive.DENOUNCE:
        return (
            NO | YES
            if has(player.majority & player.present, content.big_ben) and penalties_held(player)
            else 0
        )
    if frame.task == Task.CARD:
        return penalties_held(player)
    return (1 << max(count(frame.party), 1)) - 1 << Pick.OPTION


@rule
def penalty_named(frame: Frame) -> int:
    return nth(frame.party, max(frame.what - Pick.OPTION, 0))


@rule
def denounce(state: State, content: Content, log: Log, frame: Frame) -> None:
    seat = frame.seat
    player = state.players[seat]
    if frame.primitive == Primitive.DENOUNCE:
        if has(YES, frame.what):
            drawn = 0
            for _ in range(PENALTIES_DRAWN * has(player.traits, Perk.SWAPS_PENALTIES)):
                drawn |= 1 << draw_penalty(state, content, log, drawn)
            push_deed(state, seat, Primitive.SHED_PENALTY, 0).party = drawn
        return
    card = content.penalties[player.penalties[frame.card]]
    revoke(state, content, seat, card.abilities)
    player.penalties[frame.card] = NONE
    player.retribution += card.rank
    report(log, EventKind.DENOUNCE, seat, card.item, card.rank)
    if frame.party:
        take_penalty(state, content, log, seat, frame.card, penalty_named(frame))
        credit(state, log, seat, Perk.SWAPS_PENALTIES)
    push_deed(state, seat, Primitive.RETREAT, 1 << content.big_ben).times = card.rank
