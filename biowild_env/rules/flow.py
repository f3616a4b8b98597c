"""The flow of BioWild: the deal, the lines, and nine rounds of initiative, attack and counter-attack."""

import numpy as np

from biowild_env.constants import MAX_CARDS, NO_PLACE, PLACES, SEATS, STANCES, Asking, Move, Noted, Phase
from biowild_env.events import EventKind
from biowild_env.rules.board import show
from biowild_env.rules.combat import (
    attack_on,
    close_turn,
    fire_on_reveal,
    initiative,
    open_turn,
    settle_speeds,
    settle_totals,
    start_turn,
    strike,
)
from biowild_env.rules.effects import answer, destroy, next_effect, pay, use
from biowild_env.rules.history import BOTH_SEATS, close_hand, imagine_past, note_down, note_reveal
from biowild_env.rules.lines import note_pick
from biowild_env.rules.rounds import begin_round, clear_table, turn_over
from biowild_env.rules.triggers import tally
from biowild_env.rules.usable import update_usable, usable
from biowild_env.state import Content, State, card_at, holds, rival
from biowild_env.vocabulary import Pick, Tally, Verb
from game_core.chance import draw, fork, shuffle
from game_core.contract import Choices, Outcome, offer_each
from game_core.events import NOBODY, NOTHING, Log, report
from game_core.jit import (
    Ints,
    Record,
    absent,
    clear,
    copy,
    count,
    field,
    inline_rule,
    members,
    noinline_rule,
    rule,
    scratch,
)
from game_core.jit.hardware import unlikely

# Each step moves half of the bits of a set up by so much, and keeps these.
_SPREADING = (
    (16, 0x0000FFFF0000FFFF),
    (8, 0x00FF00FF00FF00FF),
    (4, 0x0F0F0F0F0F0F0F0F),
    (2, 0x3333333333333333),
    (1, 0x5555555555555555),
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
        state.card[place] = content.deck[card].row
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
    if state.to_move == 0 and not state.locked & 2:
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
    if content.rich:
        begin_round(state, content, log)
    settle_speeds(state, content)
    state.first = initiative(state, content, log)
    if unlikely(state.remembers):
        note_reveal(state)
    if content.rich:
        tally(state, state.first, Tally.FIRSTS, 1)
    start_turn(state, state.first)
    settle_totals(state, content)


@rule
def leave_round(state: State, content: Content, log: Log) -> None:
    """A player who is barred from choosing a Stance is passed over."""
    turn_over(state)
    for seat in range(SEATS):
        if holds(state, seat, Verb.NO_TURNING) or holds(state, seat, Verb.MUST_TURN):
            state.locked |= 1 << seat
            state.to_move = seat
            forced = not holds(state, seat, Verb.NO_TURNING)
            state.turned |= forced << seat
            choose_stance(state, log, forced)
        else:
            state.seen_stance &= ~(1 << state.line[seat, state.round])
    state.to_move = state.locked & 1
    state.phase = Phase.REVEAL if state.locked == 3 else Phase.STANCE


@inline_rule
def end_round(state: State, content: Content, log: Log) -> None:
    leave_combat(state)
    state.round += 1
    if state.round < content.rounds:
        state.phase = Phase.STANCE
        state.to_move = 0
        if content.rich:
            leave_round(state, content, log)
        return
    for seat in range(SEATS):
        report(log, EventKind.END_OF_HAND, seat, NOTHING, state.damage_dealt[seat], state.hand)
    if state.hand + 1 < content.hands:
        state.hand += 1
        if state.remembers:
            close_hand(state, content)
        clear_table(state, content)
        deal(state, content, log)
    else:
        state.finished = True


@inline_rule
def window(state: State, content: Content, phase: int) -> bool:
    """Whether play stops here, for a seat that could Sacrifice. A window that nobody can use is skipped."""
    if state.phase != phase:
        return False
    answering = phase == Phase.ANSWER
    needs_attack = answering or phase == Phase.DURING_ATTACK
    if usable(state, content, state.attacker ^ answering, answering) and not (
        content.rich and needs_attack and holds(state, state.attacker, Verb.NO_ATTACK)
    ):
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
        if reached(state, Phase.FIRST_ON_REVEAL) and fire_on_reveal(state, content, log, state.first):
            return
        if reached(state, Phase.SECOND_ON_REVEAL) and fire_on_reveal(state, content, log, rival(state.first)):
            return
        if content.rich and open_turn(state, content, log):
            return
        if window(state, content, Phase.BEFORE_ATTACK) or window(state, content, Phase.ANSWER):
            return
        if window(state, content, Phase.DURING_ATTACK):
            return
        if content.rich:
            if state.phase <= Phase.AFTER_ATTACK and attack_on(state, content, log):
                return
        elif reached(state, Phase.STRIKE) and strike(state, content, log):
            return
        if window(state, content, Phase.AFTER_ATTACK) or (content.rich and close_turn(state, content, log)):
            return
        if state.attacker == state.first:
            state.phase = Phase.BEFORE_ATTACK
            start_turn(state, rival(state.first))
        else:
            end_round(state, content, log)
            if state.finished or not content.rich:  # Or else both Stances may be settled already.
                return


@inline_rule
def in_both_stances(places: int) -> int:
    """Place p becomes the members 2p and 2p + 1, as the actions that lay a card are numbered."""
    for shift, kept in _SPREADING:
        places = (places | places << shift) & kept
    return 3 * places


@inline_rule
def answers(state: State, content: Content) -> tuple[int, int]:
    """As `options`. To say yes, a player names the card that asks. An order is given as the line was laid."""
    asking, offered = state.running.asking, state.running.offered
    if content.rich and (asking == Asking.CONSENT or asking == Asking.POSITION):
        return Move.PASS, 1 | 1 << Move.DESTROY - Move.PASS + state.running.place
    if content.rich and asking == Asking.ORDER:
        laid = 0
        for place in members(offered):
            laid |= 1 << STANCES * place + state.stance[place]
        return Move.PLACE, laid
    first = Move.PAY if asking == Asking.PAYMENT else Move.DESTROY
    if content.rich and next_effect(state, content).pick == Pick.UP_TO:
        return Move.PASS, 1 | offered << first - Move.PASS
    return first, offered


@inline_rule
def offer_answers(state: State, content: Content, choices: Choices) -> None:
    first, actions = answers(state, content)
    offer_each(choices, first, actions)


@inline_rule
def options(state: State, content: Content) -> tuple[int, int]:
    """The legal actions as one set, and the action that its member 0 stands for."""
    seat = state.to_move
    if state.phase == Phase.PLACE:
        return Move.PLACE, in_both_stances(state.unplaced[seat])
    if state.phase == Phase.STANCE:
        other = state.stance[state.line[seat, state.round]] ^ 1
        return Move.KEEP_STANCE, 1 | 1 << Move.TURN_TO - Move.KEEP_STANCE + other
    if state.running.asking:
        return answers(state, content)
    return Move.PASS, 1 | usable(state, content, seat, state.phase == Phase.ANSWER) << Move.USE - Move.PASS


@inline_rule
def legal(state: State, content: Content, choices: Choices) -> None:
    first, actions = options(state, content)
    offer_each(choices, first, actions)


@noinline_rule
def note_action(state: State, action: int) -> None:
    """`put_next` notes an order."""
    seat, asking = state.to_move, state.running.asking
    if state.phase == Phase.PLACE:
        state.history.laid[seat, state.placed[seat]] = 1 + action
    elif state.phase == Phase.STANCE:
        state.history.turned[seat] |= (action != Move.KEEP_STANCE) << state.round
    elif not asking:
        if action != Move.PASS:
            note_down(state, BOTH_SEATS, seat, Noted.USED, 1 + action - Move.USE)
    elif action == Move.PASS or asking == Asking.CONSENT or asking == Asking.POSITION:
        note_down(state, BOTH_SEATS, seat, Noted.YES + (action == Move.PASS), 1 + state.running.place)
    elif asking != Asking.ORDER:
        note_pick(state, seat, Noted.PICKED, (action - Move.PAY) % PLACES)


@inline_rule
def apply(state: State, content: Content, log: Log, action: int) -> None:
    if unlikely(state.remembers):
        note_action(state, action)
    if action < Move.PASS and not (content.rich and state.running.asking):  # An answer may use any action.
        choose_in_secret(state, content, log, action)
        if state.phase < Phase.REVEAL:
            return
    if unlikely(content.rich):  # The compiler then drops from the second copy all that only such decks need.
        play_rich(state, content, log, action)
    else:
        play(state, content, log, action)


@inline_rule
def choose_in_secret(state: State, content: Content, log: Log, action: int) -> None:
    if action < Move.KEEP_STANCE:
        place_card(state, content, log, action >> 1, action & 1)
    else:
        if content.rich:
            state.turned |= (action != Move.KEEP_STANCE) << state.to_move
        choose_stance(state, log, action != Move.KEEP_STANCE)


@noinline_rule
def play_rich(state: State, content: Content, log: Log, action: int) -> None:
    play(state, content, log, action)


@inline_rule
def play(state: State, content: Content, log: Log, action: int) -> None:
    """Take an action of combat, if it is one, and play on."""
    if content.rich and state.running.asking:
        answer(state, content, log, action)
    elif action < Move.PASS:
        pass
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
def moved(cards: int, unseen: int, successors: Ints) -> int:
    result = cards & ~unseen
    for place in members(cards & unseen):
        result |= 1 << successors[place]
    return result


@rule
def lay_anew(state: State, content: Content, seat: int) -> None:
    """Redraw the order and Stances of the opponent's face-down cards, as far as a seat has not seen them."""
    other, running = rival(seat), state.running
    pile, unseen = scratch(Pile).cards, state.unrevealed[other] & ~state.seen
    hidden = 0
    for place in members(unseen):
        pile[hidden] = place
        hidden += 1
    shuffle(state.chance, absent(Log), pile, 0, hidden)
    successors = scratch(Pile).cards
    index = state.unplaced[other] = 0
    for position in range(content.rounds - count(state.unrevealed[other]), state.placed[other]):
        place = before = state.line[other, position]
        if unseen >> before & 1:
            place = state.line[other, position] = pile[index]
            successors[before] = place
            index += 1
        if not state.seen_stance >> place & 1:
            state.stance[place] = draw(state.chance, absent(Log), STANCES)
    if content.moves_cards and state.phase != Phase.PLACE:  # Abilities go on with the same positions.
        running.that = moved(running.that, unseen, successors)
        running.offered = moved(running.offered, unseen, successors)
        running.picked = moved(running.picked, unseen, successors)
        running.passed = moved(running.passed, unseen, successors)
        for entry in range(state.lingering_count):
            state.lingering[entry].cards = moved(state.lingering[entry].cards, unseen, successors)
    for rest in range(index, hidden):
        state.unplaced[other] |= 1 << pile[rest]
        state.stance[pile[rest]] = 0


@rule
def redeal(state: State, content: Content, seat: int) -> None:
    """The opponent's face-down cards, whether the next was turned, and the deals of later hands."""
    lay_anew(state, content, seat)
    if (
        content.asks_turns
        and state.phase == Phase.STANCE
        and state.to_move == seat == 1
        and not state.locked & 1
    ):
        state.turned = state.turned & ~1 | draw(state.chance, absent(Log), 2)
    fork(state.next_deal, state.chance)
    if state.remembers:
        imagine_past(state, content, seat)


@rule
def outcome(state: State, content: Content, result: Outcome) -> None:
    """The most damage dealt wins; equal damage is a draw, unless an ability gives it to one player."""
    for seat in range(SEATS):
        lead = state.damage_dealt[seat] - state.damage_dealt[rival(seat)]
        if lead == 0 and content.rich:
            lead = int(holds(state, seat, Verb.WIN_DRAWS)) - int(holds(state, rival(seat), Verb.WIN_DRAWS))
        result.points[seat] = state.damage_dealt[seat]
        result.share[seat] = 0.5 * ((lead >= 0) + (lead > 0))
