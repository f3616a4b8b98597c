"""The expressions of abilities: which cards, how much, and whether."""

import numpy as np

from biowild_env.constants import DOMAINS, SEATS
from biowild_env.state import (
    Content,
    State,
    Step,
    Term,
    card_at,
    controller,
    in_domain,
    may_be_sacrificed,
    rival,
)
from biowild_env.vocabulary import (
    LAST_CARD,
    MAX_AMOUNT,
    MAX_TERMS,
    TALLIES,
    Code,
    Period,
    Reading,
    Tally,
    Whose,
)
from game_core.jit import Ints, Record, count, field, inline_rule, members, rule, scratch


class Stack(Record):
    values: Ints = field(np.int64, MAX_TERMS)


@inline_rule
def bounded(number: int) -> int:
    return max(min(number, MAX_AMOUNT), -MAX_AMOUNT)


@inline_rule
def seats_of(seat: int, whose: int) -> int:
    """As bits."""
    return 3 if whose == Whose.BOTH else 1 << (seat ^ whose)


@rule
def stat_of(state: State, content: Content, place: int, stat: int, reading: int) -> int:
    owner = controller(state, place)
    fights = place == state.fighter[owner]
    stands = state.face_up[owner] >> place & 1
    if fights and (reading == Reading.TOTAL or (reading == Reading.CURRENT and stands)):
        return state.total[owner, stat]
    return (
        card_at(state, content, place)
        .stances[state.stance[place] ^ (reading == Reading.OTHER_STANCE)]
        .base[stat]
    )


@inline_rule
def tallied(state: State, seat: int, tally: int, period: int) -> int:
    if tally == Tally.DAMAGE and period == Period.SO_FAR:
        return state.damage_dealt[seat]
    return state.tallies[period, seat, tally]


@rule
def ahead(state: State, content: Content, seat: int, distances: int) -> int:
    """A seat's face-down cards at these distances. The next is at 0."""
    cards, left = 0, 1 << (content.rounds - 1 - state.round)
    for distance in members(left >> 1 if distances == LAST_CARD else distances & left - 1):
        cards |= 1 << state.line[seat, state.round + 1 + distance]
    return cards


@inline_rule
def of_player(state: State, content: Content, seat: int, term: Term) -> int:
    code = term.code
    if code == Code.PREVIOUS:
        return 1 << state.line[seat, state.round - 1] if state.round else 0
    if code == Code.AHEAD:
        return ahead(state, content, seat, term.b)
    if code == Code.GONE:
        return state.gone[seat]
    if code == Code.DESTROYED:
        return state.gone[seat] & state.destroyed
    if code == Code.SACRIFICED:
        return state.gone[seat] & state.sacrificed
    if code == Code.PLAYED:
        return state.face_up[seat] | state.gone[seat]
    if code == Code.PAYABLE:
        allowed = state.sacrifices[seat] + term.b <= content.sacrifice_limit
        return may_be_sacrificed(state, content, seat) if allowed else 0
    if code == Code.FIRST:
        return state.first == seat
    return tallied(state, seat, term.b % TALLIES, term.b // TALLIES)


@rule
def beside(state: State, place: int, ways: int) -> int:
    """A card that has changed hands keeps its position, and so lies beside its new owner's cards."""
    seat, position, cards = controller(state, place), state.revealed_in[place], 0
    if ways & 1 and position > 0:
        cards |= 1 << state.line[seat, position - 1]
    if ways & 2 and position < state.round:
        cards |= 1 << state.line[seat, position + 1]
    return cards


@inline_rule
def leaf(state: State, content: Content, seat: int, place: int, term: Term) -> int:
    code = term.code
    if code == Code.NUMBER:
        return term.b
    if code == Code.ITSELF:
        return 1 << place
    if code == Code.FIGHTER:
        seats = seats_of(seat, term.a)
        return (seats & 1) << state.fighter[0] | (seats >> 1) << state.fighter[1]
    if code == Code.FACE_UP:
        seats = seats_of(seat, term.a)
        return state.face_up[0] & -(seats & 1) | state.face_up[1] & -(seats >> 1)
    if code == Code.THAT:
        return state.running.that
    if code == Code.BESIDE:
        return beside(state, place, term.b)
    if code == Code.ROUND:
        return state.round + 1
    if code == Code.ROUNDS_LEFT:
        return content.rounds - 1 - state.round
    if code == Code.AGE:
        return state.round - state.revealed_in[place]
    if code == Code.THAT_MUCH:
        return state.running.that_much
    if code == Code.THAT_MANY:
        return state.running.that_many
    if code == Code.DONE:
        return state.running.done
    if code == Code.HAS_ATTACKED:
        return state.strikes > 0 if state.attacker == seat else state.first == seat
    value = 0  # The two players' sets of cards never overlap, so these add up as numbers do.
    for player in members(seats_of(seat, term.a)):
        value += of_player(state, content, player, term)
    return value


@inline_rule
def domains_of(state: State, cards: int) -> int:
    domains = 0
    for domain in range(DOMAINS):
        domains |= (cards & in_domain(state, domain) != 0) << domain
    return domains


@inline_rule
def of_domains(state: State, domains: int) -> int:
    cards = 0
    for domain in range(DOMAINS):
        cards |= in_domain(state, domain) & -(domains >> domain & 1)
    return cards


@inline_rule
def better_than(state: State, cards: int) -> int:
    """The cards whose Domain has the advantage over one of these. Each Domain beats the next."""
    domains = domains_of(state, cards)
    return of_domains(state, domains >> 1 | (domains & 1) << (DOMAINS - 1))


@inline_rule
def measure(state: State, content: Content, place: int, term: Term) -> int:
    """What a term asks of one card."""
    code = term.code
    if code == Code.IN_STANCE:
        return state.stance[place] == term.a
    if code == Code.WITH_ABILITY:
        stance = card_at(state, content, place).stances[state.stance[place]]
        printed = stance.last_step > stance.first_step or stance.last_script > stance.first_script
        return (printed or state.copying >> place & 1 != 0) and not state.modifiers.blank >> place & 1
    if code == Code.WITH_TOKENS or code == Code.TOKENS:
        return state.tokens[place]
    if code == Code.OLDEST or code == Code.NEWEST:
        return state.revealed_in[place]
    return stat_of(state, content, place, term.a, term.b)


@rule
def over_cards(state: State, content: Content, cards: int, term: Term, least: int) -> int:
    """A term that looks at each card of a set: it sums them, or keeps some."""
    code, kept, summed, best = term.code, 0, 0, 0
    sign = -1 if code == Code.LOWEST or code == Code.OLDEST else 1
    extreme = sign < 0 or code == Code.HIGHEST or code == Code.NEWEST
    for place in members(cards):
        value = sign * measure(state, content, place, term)
        summed += value
        if extreme and (not kept or value > best):
            kept, best = 0, value
        kept |= (value >= (best if extreme else least)) << place
    return summed if code == Code.STAT or code == Code.TOKENS else kept


@rule
def same_stance(state: State, cards: int) -> int:
    stances = alike = 0
    for place in members(cards):
        stances |= 1 << state.stance[place]
    for seat in range(SEATS):
        for place in members(state.face_up[seat] | state.gone[seat]):
            alike |= (stances >> state.stance[place] & 1) << place
    return alike


@inline_rule
def changed(state: State, content: Content, value: int, term: Term) -> int:
    code = term.code
    if code == Code.OF_DOMAIN:
        return value & of_domains(state, term.a)
    if code == Code.COUNT:
        return count(value)
    if code == Code.NOT:
        return value == 0
    if code == Code.KIN:
        return of_domains(state, domains_of(state, value))
    if code == Code.BETTER:
        return better_than(state, value)
    if code == Code.DOMAINS:
        return count(domains_of(state, value))
    if code == Code.SAME_STANCE:
        return same_stance(state, value)
    return over_cards(state, content, value, term, 1)


@inline_rule
def joined(state: State, content: Content, left: int, right: int, term: Term) -> int:
    code = term.code
    if code == Code.AND:
        return left & right
    if code == Code.OR:
        return left | right
    if code == Code.WITHOUT:
        return left & ~right
    if code == Code.PLUS:
        return left + right
    if code == Code.MINUS:
        return left - right
    if code == Code.TIMES:
        return bounded(left * right)
    if code == Code.DIVIDE:
        return left // right
    if code == Code.MIN:
        return min(left, right)
    if code == Code.MAX:
        return max(left, right)
    if code == Code.AT_LEAST:
        return left >= right
    if code == Code.EQUAL:
        return left == right
    return over_cards(state, content, left, term, right)


@rule
def evaluate(state: State, content: Content, start: int, seat: int, place: int) -> int:
    """An expression of the card at `place`, which `seat` has."""
    stack, depth, value, at = scratch(Stack).values, 0, 0, start
    while content.terms[at].code != Code.END:
        term = content.terms[at]
        if term.code < Code.OF_DOMAIN:
            stack[depth] = value
            depth += 1
            value = leaf(state, content, seat, place, term)
        elif term.code < Code.STAT_AT_LEAST:
            value = changed(state, content, value, term)
        else:
            depth -= 1
            value = joined(state, content, stack[depth], value, term)
        at += 1
    return value


@inline_rule
def passes(state: State, content: Content, guard: int, seat: int, place: int) -> bool:
    if guard == 0:
        return True
    term = content.terms[guard]
    if term.code == Code.FIRST and content.terms[guard + 1].code == Code.END:  # The commonest by far.
        return state.first == seat ^ term.a
    return evaluate(state, content, guard, seat, place) != 0


@inline_rule
def amount_of(state: State, content: Content, step: Step, seat: int, place: int) -> int:
    return bounded(evaluate(state, content, step.size, seat, place)) if step.size else step.amount


@inline_rule
def cards_of(state: State, content: Content, step: Step, seat: int, place: int) -> int:
    """The cards that a step is about. A player is addressed through their fighter, fallen or not."""
    if step.cards:
        return evaluate(state, content, step.cards, seat, place)
    seats = 0 if step.whose == Whose.ITSELF else seats_of(seat, step.whose)
    return (seats == 0) << place | (seats & 1) << state.fighter[0] | (seats >> 1) << state.fighter[1]


@inline_rule
def fighting(state: State, cards: int) -> int:
    """The seats, as bits, whose fighters are among these cards."""
    return cards >> state.fighter[0] & 1 | (cards >> state.fighter[1] & 1) << 1


@inline_rule
def exposed(state: State, seat: int) -> int:
    """The cards that a seat's abilities can reach: all but the opponent's immune ones."""
    return ~(state.modifiers.immune & state.face_up[rival(seat)])
