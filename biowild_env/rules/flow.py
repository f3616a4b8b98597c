"""The flow of BioWild: the deal, the lines, and nine rounds of initiative, attack and counter-attack."""

import numpy as np

from biowild_env.constants import (
    MAX_CARDS,
    NO_PLACE,
    PLACES,
    SEATS,
    STANCES,
    Asking,
    Move,
    Phase,
    Stat,
    Trigger,
)
from biowild_env.events import EventKind
from biowild_env.rules.effects import destroy, fire, pay, payers, show, targets, update_usable, usable, use
from biowild_env.rules.totals import total, update_totals
from biowild_env.state import Content, State, card_at, rival, stance_at, standing
from game_core.chance import draw, fork, shuffle
from game_core.contract import Choices, Outcome, offer
from game_core.events import NOBODY, NOTHING, Log, report
from game_core.jit import (
    Ints,
    Record,
    absent,
    clear,
    copy,
    field,
    inline_rule,
    members,
    rule,
    scratch,
)


class Pile(Record):
    cards: Ints = field(np.int8, MAX_CARDS)


@rule
def pick(state: State, log: Log, number: int, among: int) -> int:
    """A set of `number` of the first `among` numbers, drawn at random."""
    pile = scratch(Pile).cards
    for index in range(among):
        pile[index] = index
    picked = 0
    for index in range(number):
        other = index + draw(state.chance, log, among - index)
        picked |= 1 << pile[other]
        pile[other] = pile[index]
    return picked


@rule
def reset(state: State, content: Content, log: Log) -> None:
    """A pool gives 18 of its cards, which take their places in the order of the deck."""
    in_play = pick(state, log, PLACES, content.cards) if content.cards > PLACES else (1 << content.cards) - 1
    place = 0
    for card in members(in_play):
        state.card[place] = card
        state.of_domain[content.deck[card].domain] |= 1 << place
        place += 1  # noqa: SIM113
    fork(state.next_deal, state.chance)
    deal(state, content, log)


@rule
def deal(state: State, content: Content, log: Log) -> None:
    """All the cards are dealt, so each player knows which ones the other holds."""
    copy(state.chance, state.next_deal)
    fork(state.next_deal, state.chance)
    cards = SEATS * content.rounds
    dealt = pick(state, log, content.rounds, cards)
    for seat in range(SEATS):
        state.unplaced[seat] = state.unrevealed[seat] = dealt
        state.face_up[seat] = state.placed[seat] = 0
        for place in members(dealt):
            report(log, EventKind.DEAL, seat, state.card[place])
        dealt ^= (1 << cards) - 1
    clear(state.stance)
    clear(state.line)
    clear(state.having)
    clear(state.lasting)
    clear(state.next_round)
    leave_combat(state)
    state.round = state.to_move = 0
    state.phase = Phase.PLACE


@inline_rule
def leave_combat(state: State) -> None:
    state.first = state.attacker = NOBODY
    state.fighter[0] = state.fighter[1] = NO_PLACE


@inline_rule
def place_card(state: State, content: Content, log: Log, place: int, stance: int) -> None:
    seat = state.to_move
    state.line[seat, state.placed[seat]] = place
    state.stance[place] = stance
    state.placed[seat] += 1
    state.unplaced[seat] ^= 1 << place
    report(log, EventKind.PLACE, seat, state.card[place], 0, stance, 1 << seat)
    if not state.unplaced[seat]:
        next_secret_choice(state)


@inline_rule
def choose_stance(state: State, log: Log, change: bool) -> None:
    seat = state.to_move
    place = state.line[seat, state.round]
    state.stance[place] ^= change
    kind = EventKind.CHANGE_STANCE if change else EventKind.KEEP_STANCE
    report(log, kind, seat, state.card[place], 0, state.stance[place], 1 << seat)
    next_secret_choice(state)


@inline_rule
def next_secret_choice(state: State) -> None:
    """What both players do at once, seat 0 does first and seat 1 second, unseen."""
    if state.to_move == 0:
        state.to_move = 1
    else:
        state.phase = Phase.REVEAL


@inline_rule
def turn_up(state: State, content: Content, log: Log, seat: int) -> None:
    place = state.line[seat, state.round]
    state.fighter[seat] = place
    state.domain[seat] = card_at(state, content, place).domain
    state.face_up[seat] |= 1 << place
    state.unrevealed[seat] ^= 1 << place
    show(state, content, seat)
    update_usable(state, content, seat)
    report(log, EventKind.REVEAL, seat, state.card[place], 0, state.stance[place])


@inline_rule
def reveal(state: State, content: Content, log: Log) -> None:
    copy(state.this_round, state.next_round)
    clear(state.next_round)
    turn_up(state, content, log, 0)
    turn_up(state, content, log, 1)
    state.total[0, Stat.SPEED] = total(state, content, 0, Stat.SPEED)
    state.total[1, Stat.SPEED] = total(state, content, 1, Stat.SPEED)
    state.first = initiative(state, content, log)
    update_totals(state, content)
    start_turn(state, state.first)


@inline_rule
def initiative(state: State, content: Content, log: Log) -> int:
    """The higher total Speed goes first, then the higher base Speed, then base Attack, then a coin."""
    kind = EventKind.FIRST_BY_SPEED
    lead = state.total[1, Stat.SPEED] - state.total[0, Stat.SPEED]
    if lead == 0:
        left = stance_at(state, content, state.fighter[0]).base
        right = stance_at(state, content, state.fighter[1]).base
        kind, lead = EventKind.FIRST_BY_BASE_SPEED, right[Stat.SPEED] - left[Stat.SPEED]
        if lead == 0:
            kind, lead = EventKind.FIRST_BY_BASE_ATTACK, right[Stat.ATTACK] - left[Stat.ATTACK]
        if lead == 0:
            kind, lead = EventKind.FIRST_BY_COIN, draw(state.chance, log, SEATS)
    first = 1 if lead > 0 else 0
    report(log, kind, first, state.card[state.fighter[first]])
    return first


@inline_rule
def start_turn(state: State, attacker: int) -> None:
    state.attacker = attacker
    clear(state.sacrifices)


@inline_rule
def strike(state: State, content: Content, log: Log) -> bool:
    """An Attack above the Defence deals all of itself; anything less deals nothing. Returns as `fire`."""
    attacker, defender = state.attacker, rival(state.attacker)
    attack, defence = state.total[attacker, Stat.ATTACK], state.total[defender, Stat.DEFENCE]
    hits = attack > defence
    state.damage_dealt[attacker] += attack * hits
    report(log, EventKind.MISS - hits, attacker, state.card[state.fighter[attacker]], attack, defence)
    # The attacker's "on hit", or the defender's "on block". There is nothing to block in a fallen fighter.
    return standing(state, attacker) and fire(state, content, log, defender ^ hits, Trigger.ON_BLOCK - hits)


@inline_rule
def end_round(state: State, content: Content, log: Log) -> None:
    leave_combat(state)
    state.round += 1
    if state.round < content.rounds:
        state.phase = Phase.STANCE
        state.to_move = 0
        return
    for seat in range(SEATS):
        report(log, EventKind.END_OF_HAND, seat, NOTHING, state.damage_dealt[seat], state.hand)
    if state.hand + 1 < content.hands:
        state.hand += 1
        deal(state, content, log)
    else:
        state.finished = True


@inline_rule
def window(state: State, content: Content, phase: int) -> bool:
    """Whether play stops here, for a seat that could Sacrifice. A window that nobody can use is skipped."""
    if state.phase != phase:
        return False
    answering = phase == Phase.ANSWER
    if usable(state, content, state.attacker ^ answering, answering):
        state.to_move = state.attacker ^ answering
        return True
    state.phase = phase + 1
    return False


@inline_rule
def reached(state: State, phase: int) -> bool:
    """Whether this step, which needs no choice, is the next. If so, it counts as taken."""
    if state.phase != phase:
        return False
    state.phase = phase + 1
    return True


@inline_rule
def run(state: State, content: Content, log: Log) -> None:
    """Play on until somebody has a choice."""
    while state.phase >= Phase.REVEAL and not state.running.asking:
        if reached(state, Phase.REVEAL):
            reveal(state, content, log)
        if reached(state, Phase.FIRST_ON_REVEAL) and fire(
            state, content, log, state.first, Trigger.ON_REVEAL
        ):
            return
        if reached(state, Phase.SECOND_ON_REVEAL) and fire(
            state, content, log, rival(state.first), Trigger.ON_REVEAL
        ):
            return
        if window(state, content, Phase.BEFORE_ATTACK) or window(state, content, Phase.ANSWER):
            return
        if window(state, content, Phase.DURING_ATTACK):
            return
        if reached(state, Phase.STRIKE) and strike(state, content, log):
            return
        if window(state, content, Phase.AFTER_ATTACK):
            return
        if state.attacker != state.first:
            end_round(state, content, log)
            return
        state.phase = Phase.BEFORE_ATTACK
        start_turn(state, rival(state.first))


@inline_rule
def offer_each(choices: Choices, move: int, places: int) -> None:
    for place in members(places):
        offer(choices, move + place)


@inline_rule
def legal(state: State, content: Content, choices: Choices) -> None:
    seat = state.to_move
    if state.phase == Phase.PLACE:
        for place in members(state.unplaced[seat]):
            for stance in range(STANCES):
                offer(choices, Move.PLACE + STANCES * place + stance)
    elif state.phase == Phase.STANCE:
        offer(choices, Move.KEEP_STANCE)
        offer(choices, Move.TURN_TO + (state.stance[state.line[seat, state.round]] ^ 1))
    elif state.running.asking == Asking.PAYMENT:
        offer_each(choices, Move.PAY, payers(state, content))
    elif state.running.asking == Asking.TARGET:
        offer_each(choices, Move.DESTROY, targets(state, content))
    else:
        offer(choices, Move.PASS)
        offer_each(choices, Move.USE, usable(state, content, seat, state.phase == Phase.ANSWER))


@inline_rule
def apply(state: State, content: Content, log: Log, action: int) -> None:
    if action < Move.KEEP_STANCE:
        place_card(state, content, log, action >> 1, action & 1)
    elif action < Move.PASS:
        choose_stance(state, log, action != Move.KEEP_STANCE)
    elif action == Move.PASS:
        report(log, EventKind.PASS, state.to_move, NOTHING, 0, state.phase)
        state.phase += 1
    elif action < Move.PAY:
        use(state, content, log, state.to_move, action - Move.USE)
    elif action < Move.DESTROY:
        pay(state, content, log, action - Move.PAY)
    else:
        destroy(state, content, log, action - Move.DESTROY)
    run(state, content, log)


@rule
def redeal(state: State, content: Content, seat: int) -> None:
    """The order and Stances of the opponent's face-down cards, and the deals of later hands."""
    other = rival(seat)
    pile = scratch(Pile).cards
    hidden = 0
    for place in members(state.unrevealed[other]):
        pile[hidden] = place
        hidden += 1
    shuffle(state.chance, absent(Log), pile, 0, hidden)
    revealed = content.rounds - hidden
    state.unplaced[other] = 0
    for index in range(hidden):
        place = pile[index]
        if revealed + index < state.placed[other]:
            state.line[other, revealed + index] = place
            state.stance[place] = draw(state.chance, absent(Log), STANCES)
        else:
            state.unplaced[other] |= 1 << place
            state.stance[place] = 0
    fork(state.next_deal, state.chance)


@rule
def outcome(state: State, content: Content, result: Outcome) -> None:
    """The most damage dealt wins; equal damage is a draw."""
    for seat in range(SEATS):
        lead = state.damage_dealt[seat] - state.damage_dealt[rival(seat)]
        result.points[seat] = state.damage_dealt[seat]
        result.share[seat] = 0.5 * ((lead >= 0) + (lead > 0))
