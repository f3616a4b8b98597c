"""The heuristic's plans: the order of its line and its Stances. `tactics.py` and `trials.py` have combat.

It reads only what its seat may know: of the opponent's face-down cards, just what an ability has shown it.
Worth is in points of damage. The weights were fitted by self-play on the shipped deck and on decks with
shuffled abilities and moved stats.
"""

import numpy as np

from biowild_env.constants import (
    ANY_DOMAIN,
    NO_PLACE,
    PLACES,
    STANCES,
    STATS,
    Condition,
    Move,
    Phase,
    Side,
    Stat,
    Trigger,
)
from biowild_env.heuristic.card_values import KEPT_LEGACY, REPEATABLE, Bonus, duel, preference
from biowild_env.heuristic.tactics import USES_A_ROUND, advise_combat, summed
from biowild_env.heuristic.trials import advise_by_trial
from biowild_env.rules.expressions import amount_of, passes
from biowild_env.rules.totals import counted
from biowild_env.state import Appraisal, Content, State, copy_position, rival
from biowild_env.vocabulary import Verb, Whose
from game_core.contract import Choices
from game_core.jit import (
    Floats,
    Record,
    Table,
    count,
    field,
    inline_rule,
    members,
    noinline_rule,
    rule,
    scratch,
)

# Score for a point of damage. The lower it is, the more choices are near-ties and left to chance.
ORDER_SHARPNESS = 0.15
STANCE_SHARPNESS = 3.0

# In choosing a Stance: how much of what a card promises for later rounds is counted.
LASTING = 0.9
BRIEF = 0.7
OPTION = 0.7
OPTION_NOW = 0.3

# In ordering the line: the pull towards its start, and towards its end.
EARLY_BOOST = 0.9
EARLY_PENALTY = 1.8
EARLY_BRIEF = 1.7
EARLY_OPTION = 2.9
EARLY_DEFENCE = 0.035
EARLY_TARGET = 1.25  # A card that opposing penalties hurt fights before they pile up.
LATE_RECEIVER = 1.45
BEST_ROUND = 4.0  # An ability that depends on the round pulls its card there.


class Prospects(Record):
    """For the cards that could fight in the coming round, by place and Stance."""

    bonus: Table[Bonus] = field(Bonus, PLACES, STANCES)
    later: Floats = field(np.float32, PLACES, STANCES)  # Its worth after its own round.


class Leads(Record):
    of: Floats = field(np.float32, STANCES, STANCES)  # By own and opposing Stance.


@inline_rule
def appraisal_of(state: State, content: Content, place: int, stance: int) -> Appraisal:
    return content.appraisals[state.card[place], stance]


@rule
def add_counted_bonus(
    state: State, content: Content, seat: int, place: int, index: int, bonus: Floats
) -> None:
    stance = content.deck[state.card[place]].stances[index]
    for step in range(stance.length):
        effect = stance.effects[step]
        if effect.trigger == Trigger.FIGHTING and effect.condition >= Condition.PER_OWN:
            # The opposing fighter is not face up yet, but will be.
            fighter = effect.condition != Condition.PER_OWN and effect.domain == ANY_DOMAIN
            bonus[effect.stat] += effect.amount * (count(counted(state, seat, effect)) + fighter)


@rule
def add_foreseen_bonus(
    state: State, content: Content, seat: int, place: int, index: int, bonus: Floats
) -> None:
    """Put the bonuses that a card would really get in the coming round in place of those assumed for it."""
    appraisal, shown = appraisal_of(state, content, place, index), scratch(State)
    copy_position(shown, state)
    shown.face_up[seat] |= 1 << place
    for stat in range(STATS):
        bonus[stat] -= appraisal.assumed[stat]
    for offset in members(appraisal.foreseeable):
        step = content.steps[content.deck[state.card[place]].stances[index].first_step + offset]
        if passes(shown, content, step.guard, seat, place):
            bonus[step.stat] += amount_of(shown, content, step, seat, place)


@rule
def add_lingering_bonus(state: State, content: Content, seat: int, bonus: Floats) -> None:
    """The bonuses and penalties in force that are for a seat's fighter, whichever it is."""
    for index in range(state.lingering_count):
        entry = state.lingering[index]
        step = content.steps[entry.step]
        reaches = step.whose == Whose.BOTH or entry.seat ^ step.whose == seat
        if step.verb == Verb.CHANGE and reaches and not step.cards and entry.first <= state.round:
            bonus[step.stat] += entry.amount


@inline_rule
def later_worth(state: State, appraisal: Appraisal, seat: int, rest: int, followers: int) -> float:
    """What a card that fights next leaves behind, for the `rest` of its side and their opponents."""
    opposing, later_rounds = state.unrevealed[rival(seat)], count(rest)
    if appraisal.triggers & REPEATABLE:
        uses = min(USES_A_ROUND * (later_rounds + 1), count(state.face_up[seat]) + later_rounds)
        worth = OPTION * appraisal.option[1] * uses
    else:
        worth = OPTION * appraisal.option[later_rounds + 1] + OPTION_NOW * appraisal.option[1]
    if later_rounds and appraisal.triggers >> Trigger.BOOST & 1:
        penalties = summed(state, appraisal.lasting, Side.OPPOSING, opposing) * later_rounds / count(opposing)
        worth += LASTING * (summed(state, appraisal.lasting, Side.OWN, rest) + penalties)
    if later_rounds and appraisal.triggers >> Trigger.NEXT_ROUND & 1:
        worth += BRIEF * summed(state, appraisal.next_round, Side.OWN, followers) / count(followers)
        worth += BRIEF * summed(state, appraisal.next_round, Side.OPPOSING, opposing) / count(opposing)
    return worth


@rule
def foresee(
    state: State, content: Content, seat: int, place: int, follower: int, prospects: Prospects
) -> None:
    """Fill in a card's prospects. `follower` comes after it in its line, if that is known."""
    rest, card = state.unrevealed[seat] & ~(1 << place), content.deck[state.card[place]]
    kin = count(state.face_up[seat] & state.of_domain[card.domain]) * content.kinship
    for index in range(STANCES):
        bonus = prospects.bonus[place, index].stats
        for stat in range(STATS):
            boost = (
                state.lasting.size[seat, card.domain, stat] + state.next_round.size[seat, card.domain, stat]
            )
            bonus[stat] = boost + kin * content.domain_bonus[stat]
        if card.stances[index].counts_cards:
            add_counted_bonus(state, content, seat, place, index, bonus)
        followers = rest if follower == NO_PLACE else 1 << follower
        appraisal = appraisal_of(state, content, place, index)
        prospects.later[place, index] = later_worth(state, appraisal, seat, rest, followers)
        if content.rich:
            foresee_card_text(state, content, seat, place, index, prospects)


@noinline_rule
def foresee_card_text(
    state: State, content: Content, seat: int, place: int, index: int, prospects: Prospects
) -> None:
    appraisal, bonus = appraisal_of(state, content, place, index), prospects.bonus[place, index].stats
    prospects.later[place, index] += KEPT_LEGACY * appraisal.legacy
    add_lingering_bonus(state, content, seat, bonus)
    if appraisal.foreseeable:
        add_foreseen_bonus(state, content, seat, place, index, bonus)
    else:
        prospects.later[place, index] += appraisal.timing[state.round]


@inline_rule
def usual_lead(state: State, content: Content, place: int, prospects: Prospects) -> float:
    """How much better Stance B is than A, against the deck at large."""
    now = appraisal_of(state, content, place, 1).margin - appraisal_of(state, content, place, 0).margin
    return now + prospects.later[place, 1] - prospects.later[place, 0]


@inline_rule
def possible_rivals(state: State, seat: int) -> int:
    """The cards that the opponent may reveal next, for all that a seat knows."""
    coming = 1 << state.line[rival(seat), state.round]
    return coming if state.seen & coming else state.unrevealed[rival(seat)] & ~state.seen


@rule
def stance_lead(state: State, content: Content, seat: int, place: int) -> float:
    """How much better Stance B is than A for the next card, against the cards that the opponent has left."""
    prospects = scratch(Prospects)
    follower = state.line[seat, state.round + 1] if state.round + 1 < content.rounds else NO_PLACE
    foresee(state, content, seat, place, follower, prospects)
    opposing, rivals = state.unrevealed[rival(seat)], possible_rivals(state, seat)
    leads = scratch(Leads).of
    lead = 0.0
    for other in members(rivals):
        foresee(state, content, rival(seat), other, NO_PLACE, prospects)
        for stance in range(STANCES):
            own, own_bonus = appraisal_of(state, content, place, stance), prospects.bonus[place, stance].stats
            for its in range(STANCES):
                theirs = appraisal_of(state, content, other, its)
                leads[stance, its] = duel(own, own_bonus, theirs, prospects.bonus[other, its].stats)
        # The fewer cards we have left, the more the opponent's Stance is an answer to this one.
        own_b = appraisal_of(state, content, place, 1).popularity
        answer = own_b * (leads[1, 0] - leads[1, 1]) + (1 - own_b) * (leads[0, 0] - leads[0, 1])
        usual = usual_lead(state, content, other, prospects)
        later = prospects.later[other, 1] - prospects.later[other, 0]
        their_b = preference(usual + (answer + later - usual) / count(opposing))
        if state.seen_stance >> other & 1 and state.locked >> rival(seat) & 1:
            their_b = state.stance[other]
        lead += their_b * (leads[1, 1] - leads[0, 1]) + (1 - their_b) * (leads[1, 0] - leads[0, 0])
    return lead / count(rivals) + prospects.later[place, 1] - prospects.later[place, 0]


@rule
def gain_by_round(appraisal: Appraisal, position: int, rounds: int) -> float:
    """How much better an ability is in this round than in those to come, the best of which counts most."""
    best, total = -np.inf, 0.0
    for later in range(position + 1, rounds):
        best, total = max(best, appraisal.timing[later]), total + appraisal.timing[later]
    return appraisal.timing[position] - (best + total / (rounds - position - 1)) / 2


@inline_rule
def given_and_received(
    state: State, content: Content, card: int, side: int, places: int
) -> tuple[float, float, float]:
    """What a card's two Stances give to these cards of a side, and what it gets from them, in one pass."""
    in_a = in_b = received = 0.0
    for place in members(places):
        other = state.card[place]
        in_a += content.appraisals[card, 0].lasting[side, other]
        in_b += content.appraisals[card, 1].lasting[side, other]
        received += content.receives[card][side, other]
    return in_a, in_b, received


@rule
def urgency(state: State, content: Content, seat: int, place: int) -> float:
    """What it is worth to play a card now, in its best Stance, rather than somewhere among the rest."""
    rest, opposing = state.unplaced[seat] & ~(1 << place), state.unrevealed[rival(seat)]
    later_rounds, card = count(rest), state.card[place]
    if not later_rounds:
        return 0.0
    share = later_rounds / content.rounds  # Of the opposing cards, those that fight later.
    not_last = (later_rounds - 1) / later_rounds
    now = then = -np.inf
    worth = 0.0
    helps_a, helps_b, helped = given_and_received(state, content, card, Side.OWN, rest)
    harms_a, harms_b, harmed = given_and_received(state, content, card, Side.OPPOSING, opposing)
    for index in range(STANCES):
        appraisal = content.appraisals[card, index]
        lasting = EARLY_BOOST * (helps_b if index else helps_a)
        lasting += EARLY_PENALTY * share * (harms_b if index else harms_a)
        brief = 0.0
        if appraisal.triggers >> Trigger.NEXT_ROUND & 1:
            brief += EARLY_BRIEF * summed(state, appraisal.next_round, Side.OWN, rest) / later_rounds
            brief += (
                EARLY_BRIEF * summed(state, appraisal.next_round, Side.OPPOSING, opposing) / content.rounds
            )
        # An ability that is paid for with other cards is held back by their number, not by time.
        option = 0.0 if appraisal.triggers & REPEATABLE else EARLY_OPTION
        now = max(now, appraisal.margin + lasting + brief + option * appraisal.option[later_rounds + 1])
        later = not_last * (lasting / 2 + brief) + option * appraisal.option[(later_rounds + 1) // 2]
        then = max(then, appraisal.margin + later)
        defence = content.deck[card].stances[index].base[Stat.DEFENCE] * content.point_worth[Stat.DEFENCE]
        worth += EARLY_DEFENCE * appraisal.popularity * later_rounds * defence
        if content.rich:
            gain = gain_by_round(appraisal, state.placed[seat], content.rounds)
            worth += BEST_ROUND * appraisal.popularity * gain
        if state.placed[seat]:
            before = appraisal_of(state, content, state.line[seat, state.placed[seat] - 1], index)
            worth += before.popularity * before.next_round[Side.OWN, card]
    worth -= LATE_RECEIVER * helped
    worth += EARLY_TARGET * share * harmed
    return worth + now - then


@rule
def advise_order(state: State, content: Content, choices: Choices) -> None:
    """Cards that help later rounds go early, and cards that gain from them late."""
    seat, prospects = state.to_move, scratch(Prospects)
    for index in range(0, choices.count, STANCES):
        place = (choices.action[index] - Move.PLACE) // STANCES
        if state.placed[seat] == 0:
            foresee(state, content, seat, place, NO_PLACE, prospects)
            lead = usual_lead(state, content, place, prospects)
        else:  # This Stance can be changed before it matters.
            lead = appraisal_of(state, content, place, 1).popularity - 0.5
        worth = ORDER_SHARPNESS * urgency(state, content, seat, place)
        choices.score[index] = worth - STANCE_SHARPNESS * max(lead, 0.0)
        choices.score[index + 1] = worth + STANCE_SHARPNESS * min(lead, 0.0)


@rule
def advise(state: State, content: Content, choices: Choices) -> None:
    if state.phase == Phase.PLACE:
        advise_order(state, content, choices)
    elif state.phase == Phase.STANCE:
        place = state.line[state.to_move, state.round]
        lead = STANCE_SHARPNESS * stance_lead(state, content, state.to_move, place)
        choices.score[0] = 0  # Keeping the Stance comes first in the list.
        choices.score[1] = -lead if state.stance[place] else lead
    elif content.rich:
        advise_by_trial(state, content, choices)
    else:
        advise_combat(state, content, choices)
