"""What one seat sees in v1.

docs/reference/biowild-v1.md describes each block. Index 0 is the seat's own side.
"""

from enum import IntEnum

import numpy as np

from biowild_env.constants import (
    DOMAINS,
    EFFECT_ROWS,
    EFFECT_VALUES,
    MAX_NOTES,
    PLACES,
    ROUNDS,
    SEATS,
    STANCE_VALUES,
    STANCES,
    STATS,
    Asking,
    Phase,
    Stat,
)
from biowild_env.observation import LIMIT, as_float, scaled
from biowild_env.rules.lines import foremost, position_of
from biowild_env.rules.picking import step_number
from biowild_env.state import Content, Description, State, controller, in_domain, rival, standing
from biowild_env.vocabulary import Verb, Whose
from game_core.jit import (
    Floats,
    Table,
    clear,
    copy,
    count,
    inline_rule,
    members,
    noinline_rule,
    rule,
    scratch,
)
from game_core.observation import BaseObservation, block

UNIT = 16  # Every count and every code is divided by this.
CODES = 8  # The largest code, so divided.
DIGEST_PARTS = 3
PHASES = len(Phase)


class Asked(IntEnum):
    PAYMENT = 0
    TARGET = 1
    MAY = 2
    POSITION = 3
    ORDER = 4
    OPTION = 5


class Question(IntEnum):
    """About the effect for which an ability asks this seat."""

    VERB = 0
    STAT = 1
    AMOUNT = 2
    WHOSE = 3
    STEP = 4
    PICKED = 5
    ROUND = 6


class Status(IntEnum):
    """About a card."""

    SIDE = 0
    UNPLACED = 1
    FACE_DOWN = 2
    FACE_UP = 3
    FIGHTER = 4
    GONE = 5
    POSITION = 6
    STANCE = 7
    SUBJECT = 8
    TOKENS = 9
    COPIED = 10
    SPENT = 11
    IN_FORCE = 12
    BLANK = 13
    PROTECTED = 14
    LAID = 15
    REVEALED = 16


class Observation(BaseObservation):
    domains: Floats = block(PLACES, DOMAINS)
    stances: Floats = block(PLACES, STANCES, STANCE_VALUES, high=CODES)
    effects: Floats = block(PLACES, STANCES, EFFECT_ROWS, EFFECT_VALUES, low=-CODES, high=CODES)
    status: Table[Floats] = block(PLACES, len(Status), low=-1, high=CODES)
    phase: Floats = block(PHASES)
    asked: Floats = block(len(Asked))
    question: Floats = block(len(Question), low=-LIMIT, high=LIMIT)
    role: Floats = block(3)
    progress: Floats = block(4)
    settings: Floats = block(STATS + 3, high=CODES)
    damage: Floats = block(3, low=-LIMIT, high=LIMIT)
    totals: Floats = block(SEATS, STATS, high=LIMIT)
    attack_gap: Floats = block(SEATS, 2, low=-LIMIT, high=LIMIT)
    next_boosts: Floats = block(SEATS, DOMAINS, STATS, low=-LIMIT, high=LIMIT)
    rounds: Floats = block(ROUNDS, 3, low=-1)
    notes: Floats = block(MAX_NOTES, 5, high=2)
    digest: Floats = block(DIGEST_PARTS)


@inline_rule
def small(number: int) -> float:
    return np.float32(np.int32(number)) * np.float32(1 / UNIT)  # type: ignore[return-value]


@inline_rule
def signed(stance: int) -> int:
    return 1 - 2 * stance


@inline_rule
def show_cards(state: State, content: Content, seen: Observation) -> None:
    card = scratch(Description)  # The compiler sees that a copy is no part of `seen`, and uses vectors.
    for place in range(PLACES):
        # The rows past a short deck's end are empty.
        copy(card, content.descriptions[state.card[place] if place < content.cards else place])
        for stance in range(STANCES):
            for value in range(STANCE_VALUES):
                seen.stances[place, stance, value] = small(card.stances[stance, value])
            for row in range(EFFECT_ROWS):
                for value in range(EFFECT_VALUES):
                    seen.effects[place, stance, row, value] = small(card.effects[stance, row, value])
    for domain in range(DOMAINS):
        cards = in_domain(state, domain)
        for place in range(PLACES):
            seen.domains[place, domain] = as_float(cards >> place & 1)


@inline_rule
def mark(seen: Observation, column: int, places: int, value: float = 1.0) -> None:
    for place in members(places):
        seen.status[place][column] = value


@inline_rule
def show_whereabouts(state: State, content: Content, seat: int, coming: int, seen: Observation) -> None:
    for owner in range(SEATS):
        own = owner == seat
        for place in members(state.unrevealed[owner]):
            status = seen.status[place]
            status[Status.SIDE] = signed(owner ^ seat)
            status[Status.UNPLACED if own and state.unplaced[seat] >> place & 1 else Status.FACE_DOWN] = 1
        for place in members(state.face_up[owner]):
            status = seen.status[place]
            status[Status.SIDE], status[Status.FACE_UP] = signed(owner ^ seat), 1
            status[Status.STANCE] = signed(state.stance[place])
        for place in members(state.gone[owner]):
            status = seen.status[place]
            status[Status.SIDE], status[Status.GONE] = signed(owner ^ seat), 1
        for position in range(coming, state.placed[owner] if own or state.seen else 0):
            place = state.line[owner, position]
            if own or state.seen >> place & 1:
                seen.status[place][Status.POSITION] = small(UNIT - position + coming)
            if own or state.seen_stance >> place & 1:
                seen.status[place][Status.STANCE] = signed(state.stance[place])


@noinline_rule
def show_traces(state: State, content: Content, seen: Observation) -> None:
    """What abilities beyond the shorthand have left on the cards."""
    revealed = state.face_up[0] | state.face_up[1] | state.gone[0] | state.gone[1]
    for place in members(revealed):
        status, stance = seen.status[place], state.stance[place]
        status[Status.TOKENS] = small(state.tokens[place])
        for period in range(2):
            if state.spent[period, place, stance] | state.spent[period, place, STANCES]:
                status[Status.SPENT] = 0.5 * (1 + period)
    for place in members(state.copying):
        for source in range(min(content.cards, PLACES)):
            if state.card[source] == state.copied[place] >> 1:
                seen.status[place][Status.COPIED] = small(1 + STANCES * source + (state.copied[place] & 1))
    for index in range(state.lingering_count):
        entry = state.lingering[index]
        status = seen.status[entry.place]
        status[Status.IN_FORCE] = max(status[Status.IN_FORCE], small(entry.last + 1 - state.round))
    mark(seen, Status.BLANK, state.modifiers.blank & revealed)
    mark(seen, Status.PROTECTED, (state.modifiers.indestructible | state.modifiers.immune) & revealed)


@noinline_rule
def show_question(state: State, content: Content, seat: int, seen: Observation) -> None:
    running, number = state.running, step_number(state, content)
    step = content.steps[number]
    seen.asked[Asked.OPTION if step.verb == Verb.OFFER and step.detail else running.asking - 1] = 1
    seen.status[running.place][Status.SUBJECT] = 1
    while content.steps[number].verb == Verb.OFFER or content.steps[number].verb == Verb.SPEND:
        number += 1
    step = content.steps[number]
    seen.question[Question.VERB] = small(1 + step.verb)
    seen.question[Question.STAT] = small(step.stat)
    seen.question[Question.AMOUNT] = scaled(step.amount, UNIT)
    whose = step.whose ^ (running.seat != seat) if step.whose < Whose.BOTH else step.whose
    seen.question[Question.WHOSE] = small(whose)
    seen.question[Question.STEP] = small(running.step)
    seen.question[Question.PICKED] = small(count(running.picked) + running.position)
    if running.asking == Asking.POSITION:
        place = foremost(state, content, running.offered)
        seen.question[Question.ROUND] = small(1 + position_of(state, place))
        seen.question[Question.ROUND] *= signed(controller(state, place) ^ seat)


@inline_rule
def show_fight(state: State, content: Content, seat: int, seen: Observation) -> None:
    for side in range(SEATS):
        owner = seat ^ side
        seen.status[state.fighter[owner]][Status.FIGHTER] = 1 if standing(state, owner) else -1
        for stat in range(STATS):
            seen.totals[side, stat] = scaled(state.total[owner, stat], UNIT)
        gap = state.total[owner, Stat.ATTACK] - state.total[rival(owner), Stat.DEFENCE]
        seen.attack_gap[side, 0], seen.attack_gap[side, 1] = gap > 0, scaled(gap, UNIT)
    seen.role[1], seen.role[2] = state.first == seat, state.attacker == seat
    seen.progress[3] = small(content.sacrifice_limit - state.sacrifices[seat])


@inline_rule
def show_game(state: State, content: Content, seat: int, coming: int, seen: Observation) -> None:
    seen.progress[0] = small(state.placed[seat])
    seen.progress[1] = small(content.rounds - coming)
    seen.progress[2] = small(content.hands - 1 - state.hand)
    for stat in range(STATS):
        seen.settings[stat] = small(content.domain_bonus[stat])
    seen.settings[STATS], seen.settings[STATS + 1] = content.kinship, content.sacrifice_fighter
    seen.settings[STATS + 2] = small(content.sacrifice_limit)
    own, opposing = state.damage_dealt[seat], state.damage_dealt[rival(seat)]
    seen.damage[0], seen.damage[1] = scaled(own, UNIT), scaled(opposing, UNIT)
    seen.damage[2] = scaled(own - opposing, UNIT)
    for side in range(SEATS * (0 < coming < content.rounds)):
        for domain in range(DOMAINS):
            for stat in range(STATS):
                index = seat ^ side, domain, stat
                boost = state.lasting.size[index] + state.next_round.size[index]
                seen.next_boosts[side, domain, stat] = scaled(boost, UNIT)


@inline_rule
def date(seen: Observation, column: int, card: int, index: int) -> None:
    """`card` is in a Stance, as `History` has it."""
    seen.status[(card - 1) >> 1][column] = small((index + 1) * signed((card - 1) & 1))


@inline_rule
def show_history(state: State, content: Content, seat: int, coming: int, seen: Observation) -> None:
    history = state.history
    for index in range(state.placed[seat]):
        date(seen, Status.LAID, history.laid[seat, index], index)
        seen.rounds[index, 1] = history.turned[seat] >> index & 1
    for index in range(coming):
        for owner in range(SEATS):
            date(seen, Status.REVEALED, history.revealed[owner, index], index)
        seen.rounds[index, 0] = signed((history.firsts >> index & 1) ^ seat)
        seen.rounds[index, 2] = history.turned[rival(seat)] >> index & content.asks_turns
    memory = history.memories[seat]
    for index in range(memory.length):
        note = memory.notes[index]
        seen.notes[index, 0], seen.notes[index, 1] = small(note.round), small(note.moment)
        seen.notes[index, 2] = note.opposing
        seen.notes[index, 3], seen.notes[index, 4] = small(note.kind), small(note.card)
    for part in range(DIGEST_PARTS):
        seen.digest[part] = int(memory.digest >> np.uint64(16 * part) & np.uint64(0xFFFF)) / 2**16


@inline_rule
def clear_all_but_cards(seen: Observation) -> None:
    clear(seen.status)
    clear(seen.phase)
    clear(seen.asked)
    clear(seen.question)
    clear(seen.role)
    clear(seen.progress)
    clear(seen.totals)
    clear(seen.attack_gap)
    clear(seen.next_boosts)
    clear(seen.rounds)
    clear(seen.notes)


@rule
def show(seen: Observation, state: State, content: Content, seat: int) -> None:
    # A game that is forfeited ends where it stands.
    fighting = state.phase > Phase.REVEAL and state.round < content.rounds
    coming = state.round + fighting  # The next round to be revealed.
    show_cards(state, content, seen)
    clear_all_but_cards(seen)
    show_whereabouts(state, content, seat, coming, seen)
    show_game(state, content, seat, coming, seen)
    show_history(state, content, seat, coming, seen)
    if content.rich:
        show_traces(state, content, seen)
    if state.finished:
        return
    seen.phase[state.phase], seen.role[0] = 1, state.to_move == seat
    if fighting:
        show_fight(state, content, seat, seen)
    elif state.phase == Phase.STANCE:
        seen.status[state.line[seat, state.round]][Status.SUBJECT] = 1
    if state.running.asking and state.to_move == seat:
        show_question(state, content, seat, seen)
