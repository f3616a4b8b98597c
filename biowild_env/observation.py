"""What one seat sees.

docs/reference/biowild.md describes each block. Index 0 is always the seat's own side.
"""

import numpy as np

from biowild_env.constants import DOMAINS, PLACES, ROUNDS, SEATS, STATS, Asking, Phase, Stat
from biowild_env.state import CARD_FEATURES, Content, State, card_at, rival, standing
from game_core.jit import Floats, Table, copy, count, inline_rule, rule
from game_core.observation import BaseObservation, block

STAT_UNIT = 10
DAMAGE_UNIT = 20
LIMIT = 100  # Values are cut off here: at a total of 1,000, and at 2,000 damage.

DECISIONS = ("place", "stance", "before attack", "answer", "during attack", "after attack", "pay", "destroy")
PAY_DECISION = DECISIONS.index("pay")
DESTROY_DECISION = DECISIONS.index("destroy")
# By phase. The phases in which nobody chooses have no entry of their own.
DECISION_IN = (0, 1, 0, 0, 0, 2, 3, 4, 0, 5, 0)


class Observation(BaseObservation):
    decision: Floats = block(len(DECISIONS))
    role: Floats = block(3)
    progress: Floats = block(4)
    damage: Floats = block(3, low=-LIMIT, high=LIMIT)
    totals: Floats = block(SEATS, STATS, high=LIMIT)
    fighter_domains: Floats = block(SEATS, DOMAINS)
    attack_gap: Floats = block(SEATS, 2, low=-LIMIT, high=LIMIT)
    next_card: Floats = block(CARD_FEATURES, high=10)
    next_boosts: Floats = block(SEATS, DOMAINS, STATS, low=-LIMIT, high=LIMIT)
    unplaced: Floats = block(PLACES)
    line: Floats = block(PLACES)
    opponent_left: Floats = block(PLACES)
    face_up: Floats = block(PLACES)
    opponent_face_up: Floats = block(PLACES)
    fighters: Floats = block(PLACES)
    stances: Floats = block(PLACES, low=-1)
    subject: Floats = block(PLACES)
    cards: Table[Floats] = block(PLACES, CARD_FEATURES, high=10)


@inline_rule
def as_float(value: int) -> float:
    """AVX2 converts several 32-bit integers at once, but 64-bit ones only singly."""
    return float(np.int32(value))


@inline_rule
def scaled(value: int, unit: int) -> float:
    return float(max(min(np.int32(value), np.int32(LIMIT * unit)), np.int32(-LIMIT * unit))) * (1 / unit)


@inline_rule
def mark(seen: Floats, places: int) -> None:
    for place in range(PLACES):
        seen[place] = places >> place & 1


@inline_rule
def observe_decision(state: State, seat: int, seen: Observation) -> None:
    running = state.running
    if running.asking == Asking.PAYMENT or running.asking == Asking.TARGET:
        seen.decision[PAY_DECISION if running.asking == Asking.PAYMENT else DESTROY_DECISION] = 1
        seen.subject[running.place] = 1
    elif running.asking == Asking.ORDER:
        seen.decision[DECISION_IN[Phase.PLACE]] = 1
        seen.subject[running.place] = 1
    elif running.asking:
        seen.decision[PAY_DECISION] = seen.decision[DESTROY_DECISION] = 1
        seen.subject[running.place] = 1 / (1 + running.step + count(running.picked | running.passed))
    # An ability's question is shown with the window that it interrupts, or that comes next.
    if state.phase != Phase.SECOND_ON_REVEAL and state.phase != Phase.END_OF_TURN:
        seen.decision[DECISION_IN[state.phase]] = 1
    if state.phase == Phase.STANCE:
        seen.subject[state.line[seat, state.round]] = 1
    elif state.phase == Phase.PLACE and state.placed[seat]:
        seen.subject[state.line[seat, state.placed[seat] - 1]] = 1
    seen.role[0] = state.to_move == seat
    seen.role[1] = state.first == seat
    seen.role[2] = state.attacker == seat


@inline_rule
def observe_combat(state: State, content: Content, seat: int, seen: Observation) -> None:
    for side in range(SEATS):
        owner = seat ^ side
        seen.fighters[state.fighter[owner]] = standing(state, owner)
        seen.fighter_domains[side, card_at(state, content, state.fighter[owner]).domain] = 1
        for stat in range(STATS):
            seen.totals[side, stat] = scaled(state.total[owner, stat], STAT_UNIT)
        gap = state.total[owner, Stat.ATTACK] - state.total[rival(owner), Stat.DEFENCE]
        seen.attack_gap[side, 0] = gap > 0
        seen.attack_gap[side, 1] = scaled(gap, STAT_UNIT)


@inline_rule
def observe_boosts(state: State, seat: int, seen: Observation) -> None:
    """What the face-up cards and past abilities will add to a fighter of each Domain in the coming round."""
    for side in range(SEATS):
        for domain in range(DOMAINS):
            for stat in range(STATS):
                index = seat ^ side, domain, stat
                boost = state.lasting.size[index] + state.next_round.size[index]
                seen.next_boosts[side, domain, stat] = scaled(boost, STAT_UNIT)


@rule
def observe(state: State, content: Content, seat: int, seen: Observation) -> None:
    fighting = state.phase > Phase.REVEAL and not state.finished
    coming = state.round + fighting  # The next round to be revealed.
    if not state.finished:
        observe_decision(state, seat, seen)
    if fighting:
        observe_combat(state, content, seat, seen)
        seen.progress[3] = (content.sacrifice_limit - state.sacrifices[seat]) * (1 / ROUNDS)
    if 0 < coming < content.rounds:
        observe_boosts(state, seat, seen)
    seen.progress[0] = state.placed[seat] * (1 / ROUNDS)
    seen.progress[1] = (content.rounds - coming) * (1 / ROUNDS)
    seen.progress[2] = (content.hands - 1 - state.hand) * 0.5

    own, opposing = state.damage_dealt[seat], state.damage_dealt[rival(seat)]
    seen.damage[0] = scaled(own, DAMAGE_UNIT)
    seen.damage[1] = scaled(opposing, DAMAGE_UNIT)
    seen.damage[2] = scaled(own - opposing, DAMAGE_UNIT)

    if coming < state.placed[seat]:
        copy(seen.next_card, card_at(state, content, state.line[seat, coming]).features)
    for position in range(coming, state.placed[seat]):
        seen.line[state.line[seat, position]] = 1 - (position - coming) * (1 / ROUNDS)
    mark(seen.unplaced, state.unplaced[seat])
    mark(seen.opponent_left, state.unrevealed[rival(seat)])
    mark(seen.face_up, state.face_up[seat])
    mark(seen.opponent_face_up, state.face_up[rival(seat)])
    known = state.face_up[0] | state.face_up[1] | state.unrevealed[seat] & ~state.unplaced[seat]
    if state.seen:
        known |= state.seen_stance & state.unrevealed[rival(seat)]
        for position in range(coming, content.rounds):
            place = state.line[rival(seat), position]
            seen.line[place] = (state.seen >> place & 1) * (1 - (position - coming) * (1 / ROUNDS))
    for place in range(PLACES):
        shown = known >> place & 1
        seen.stances[place] = as_float(shown - 2 * (shown & state.stance[place]))
    if content.cards <= PLACES:
        copy(seen.cards, content.features)
    else:
        for place in range(PLACES):
            copy(seen.cards[place], card_at(state, content, place).features)
