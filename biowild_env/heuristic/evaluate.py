"""What a position is worth once its round is over, in a deck whose abilities go beyond the shorthand."""

import numpy as np

from biowild_env.constants import PLACES, SEATS, STANCES, Phase, Side, Trigger
from biowild_env.heuristic.card_values import ANSWERS, KEPT_LEGACY, Bonus, duel
from biowild_env.heuristic.tactics import KEPT_BOOST, KEPT_OPTION, appraised_worth, promised, summed
from biowild_env.state import Appraisal, Content, State, rival
from biowild_env.vocabulary import Limit, Verb
from game_core.jit import Floats, Ints, Record, clear, count, field, inline_rule, members, rule, scratch

KEPT_LINGERING = 0.9
SEEN_CARD = 0.2  # To know where an opposing card lies. The next one counts double.


class Outlook(Record):
    """The position in which a choice is made. What a card is worth in it is worked out when first needed."""

    state: State = field(State)
    seat: int = field(np.int64)
    drew: bool = field(np.bool_)  # Chance has had a say in a trial.
    awake: Ints = field(np.int32, SEATS)  # The cards whose use in this round no trial plays out.
    line_worths: Floats = field(np.float64, SEATS)  # NaN until they are needed.
    known: Ints = field(np.int32, SEATS, STANCES)
    worth: Floats = field(np.float32, SEATS, STANCES, PLACES)


@inline_rule
def spent_for_good(state: State, place: int) -> bool:
    return state.spent[Limit.GAME - 1, place, state.stance[place]] != 0


@inline_rule
def present_chance(state: State, appraisal: Appraisal, owner: int, lasts: bool) -> float:
    """What it adds to an ability that it could still be used in its owner's turn of this round."""
    over = state.phase == Phase.END_OF_TURN if owner == state.attacker else owner == state.first
    if over or appraisal.triggers & ANSWERS:
        return 0.0
    later = count(state.unrevealed[owner]) * lasts
    return KEPT_OPTION * (appraisal.option[later + 1] - appraisal.option[later])


@inline_rule
def printed_worth(outlook: Outlook, content: Content, owner: int, place: int, stance: int) -> float:
    """What a card would be worth after this round, face up for this seat in this Stance."""
    if not outlook.known[owner, stance] >> place & 1:
        state = outlook.state
        appraisal = content.appraisals[state.card[place], stance]
        worth = appraised_worth(state, appraisal, owner)
        worth += KEPT_LEGACY * appraisal.legacy * (state.unrevealed[owner] != 0)
        if outlook.awake[owner] >> place & 1:
            worth += present_chance(state, appraisal, owner, True)
        outlook.worth[owner, stance, place] = worth
        outlook.known[owner, stance] |= 1 << place
    return outlook.worth[owner, stance, place]


@rule
def face_up_worth(trial: State, content: Content, outlook: Outlook, owner: int, place: int) -> float:
    """The same, with the tokens that it has, the use that it has spent and the ability that it has copied."""
    worth = printed_worth(outlook, content, owner, place, trial.stance[place])
    appraisal = content.appraisals[trial.card[place], trial.stance[place]]
    if trial.unrevealed[owner]:
        worth += appraisal.token_worth * trial.tokens[place]
    if appraisal.once and spent_for_good(trial, place):
        worth -= KEPT_OPTION * appraisal.option[count(trial.unrevealed[owner])]
    if trial.copying >> place & 1:
        copied = content.appraisals[trial.copied[place] >> 1, trial.copied[place] & 1]
        lasts = not trial.copying_briefly >> place & 1
        worth += appraised_worth(outlook.state, copied, owner) * lasts
        if (outlook.awake[owner] | ~outlook.state.copying) >> place & 1:
            worth += present_chance(outlook.state, copied, owner, lasts)
    return worth


@inline_rule
def lingering_lead(trial: State, content: Content, seat: int) -> tuple[float, int]:
    """A seat's lead in effects that outlast this round, and the cards that these leave with no ability."""
    lead, silenced = 0.0, 0
    for index in range(trial.lingering_count):
        entry = trial.lingering[index]
        rounds = entry.last + 1 - max(entry.first, trial.round + 1)
        if rounds > 0:
            worth = content.step_worths[entry.step, 0] + content.step_worths[entry.step, 1] * entry.amount
            verb = content.steps[entry.step].verb
            if verb == Verb.BLANK and entry.last + 1 == content.rounds:
                silenced |= entry.cards
            worth *= 1 if verb == Verb.SHIELD or verb == Verb.WARD else rounds
            lead += worth if entry.seat == seat else -worth
    return KEPT_LINGERING * lead, silenced


@rule
def matchup(content: Content, card: int, other: int) -> float:
    """How much better a card does against this one than their usual margins would have it."""
    bonus = scratch(Bonus).stats
    clear(bonus)
    lead = 0.0
    for pair in range(STANCES * STANCES):
        own, theirs = content.appraisals[card, pair >> 1], content.appraisals[other, pair & 1]
        surprise = duel(own, bonus, theirs, bonus) - own.margin + theirs.margin
        lead += own.popularity * theirs.popularity * surprise
    return lead


@rule
def line_worth(state: State, content: Content, owner: int, seen: int) -> float:
    """What the order of its face-down cards is worth to a seat. A `seen` card counts as it pairs off."""
    later, opposing, worth = state.unrevealed[owner], state.unrevealed[rival(owner)], 0.0
    for position in range(state.round + 1, content.rounds):
        place, facing = state.line[owner, position], state.line[rival(owner), position]
        later ^= 1 << place
        for stance in range(STANCES):
            appraisal = content.appraisals[state.card[place], stance]
            gain = appraisal.timing[position] + appraisal.option[count(later) + 1]
            if later and appraisal.triggers >> Trigger.BOOST & 1:
                penalties = summed(state, appraisal.lasting, Side.OPPOSING, opposing) / count(opposing)
                gain += KEPT_BOOST * (
                    penalties * count(later) + summed(state, appraisal.lasting, Side.OWN, later)
                )
            if later:
                gain += (
                    KEPT_BOOST * appraisal.next_round[Side.OWN, state.card[state.line[owner, position + 1]]]
                )
            worth += appraisal.popularity * gain
        if seen & (1 << place | 1 << facing):
            worth += matchup(content, state.card[place], state.card[facing])
    return worth


@rule
def face_down_lead(trial: State, content: Content, outlook: Outlook) -> float:
    """What the trial has gained by looking at face-down cards and by moving them."""
    state, lead = outlook.state, 0.0
    seen = state.seen & state.unrevealed[rival(outlook.seat)]
    for owner in range(SEATS):
        worth, moved = 0.0, False
        for position in range(trial.round + 1, content.rounds):
            place = trial.line[owner, position]
            moved |= place != state.line[owner, position]
            worth -= SEEN_CARD * (trial.seen >> place & 1) * (1 + (position == trial.round + 1))
        if moved:
            if np.isnan(outlook.line_worths[owner]):
                outlook.line_worths[owner] = line_worth(state, content, owner, seen)
            worth += line_worth(trial, content, owner, seen) - outlook.line_worths[owner]
        lead += worth if owner == outlook.seat else -worth
    return lead


@inline_rule
def altered(trial: State, state: State, cards: int) -> int:
    """Those of some face-up cards whose worth the trial may have changed."""
    changed = cards & (trial.copying | state.copying)
    for place in members(cards):
        differs = (trial.stance[place] != state.stance[place]) | (trial.tokens[place] != state.tokens[place])
        changed |= (differs | (spent_for_good(trial, place) != spent_for_good(state, place))) << place
    return changed


@rule
def evaluate(trial: State, content: Content, outlook: Outlook) -> float:
    """The lead of the seat that chooses: in damage, and in all that it takes into the later rounds."""
    state = outlook.state
    lead, silenced = lingering_lead(trial, content, outlook.seat)
    for owner in range(SEATS):
        worth = trial.damage_dealt[owner] + promised(trial, content, owner)
        now, before = trial.face_up[owner] & ~silenced, state.face_up[owner]
        changed = now ^ before | altered(trial, state, now & before)  # The rest count alike in every trial.
        for place in members(now & changed):
            worth += face_up_worth(trial, content, outlook, owner, place)
        for place in members(before & changed):
            worth -= face_up_worth(state, content, outlook, owner, place)
        lead += worth if owner == outlook.seat else -worth
    return lead + face_down_lead(trial, content, outlook) if content.moves_cards else lead
