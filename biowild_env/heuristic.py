"""The heuristic's plans: the order of its line and its Stances. `tactics.py` has its Sacrifices.

It reads only what its seat may know: never the opponent's line, nor the Stances of their face-down cards.
"""

import numpy as np

from biowild_env.appraisal import REPEATABLE, Bonus, duel, preference
from biowild_env.state import Appraisal, Content, State, rival, stance_at
from biowild_env.tactics import advise_combat, appraisal_at, lasting_worth, T
from biowild_env.terms import (
    ANY_DOMAIN,
    DOMAINS,
    NO_PLACE,
    PLACES,
    SEATS,
    STANCES,
    STATS,
    Condition,
    Move,
    Phase,
    Side,
    Trigger,
)
from biowild_env.totals import counted
from game_core.contract import Choices
from game_core.jit import Floats, Record, Table, clear, count, field, inline_rule, members, rule, scratch


class Prospects(Record):
    """By place and Stance, for the cards that could fight in the coming round."""

    boosts: Floats = field(np.float32, SEATS, DOMAINS, STATS)
    bonus: Table[Bonus] = field(Bonus, PLACES, STANCES)
    later: Floats = field(np.float32, PLACES, STANCES)  # Its worth after its own round.


@rule
def coming_boosts(state: State, content: Content, boosts: Floats) -> None:
    for seat in range(SEATS):
        for domain in range(DOMAINS):
            kin = count(state.face_up[seat] & state.of_domain[domain]) * content.kinship
            for stat in range(STATS):
                boosts[seat, domain, stat] = state.next_change[seat, stat] + kin * content.domain_bonus[stat]
    for seat in range(SEATS):
        latest = state.line[seat, state.round - 1] if state.round else NO_PLACE
        for place in members(
            state.face_up[seat] & (state.having[Trigger.BOOST] | state.having[Trigger.NEXT_ROUND])
        ):
            stance = stance_at(state, content, place)
            for index in range(stance.length):
                effect = stance.effects[index]
                if effect.trigger == Trigger.BOOST or (
                    effect.trigger == Trigger.NEXT_ROUND and place == latest
                ):
                    for domain in range(DOMAINS):
                        suits = (effect.domain == ANY_DOMAIN) | (effect.domain == domain)
                        boosts[seat ^ effect.side, domain, effect.stat] += effect.amount * suits


@rule
def foresee(
    state: State, content: Content, seat: int, place: int, follower: int, prospects: Prospects
) -> None:
    """A card's bonuses if it fights next, and what it leaves behind. `follower` is next in its line, if known."""
    own, opposing = state.unrevealed[seat] & ~(1 << place), state.unrevealed[rival(seat)]
    later_rounds = count(own)
    for index in range(STANCES):
        appraisal, bonus = content.appraisals[state.card[place], index], prospects.bonus[place, index].stats
        for stat in range(STATS):
            bonus[stat] = prospects.boosts[seat, appraisal.domain, stat]
        if appraisal.triggers >> Trigger.FIGHTING & 1:
            stance = content.deck[state.card[place]].stances[index]
            for step in range(stance.length):
                effect = stance.effects[step]
                if effect.trigger == Trigger.FIGHTING and effect.condition >= Condition.PER_OWN:
                    # The opposing fighter is not face up yet, but will be.
                    fighter = effect.condition != Condition.PER_OWN and effect.domain == ANY_DOMAIN
                    bonus[effect.stat] += effect.amount * (count(counted(state, seat, effect)) + fighter)
        worth = (T(state, content, 0) if appraisal.triggers & REPEATABLE else T(state, content, 1)) * (
            appraisal.option[later_rounds]
            + T(state, content, 2) * (appraisal.option[later_rounds + 1] - appraisal.option[later_rounds])
        )
        if later_rounds and appraisal.triggers >> Trigger.BOOST & 1:
            worth += T(state, content, 3) * lasting_worth(state, appraisal.lasting, Side.OWN, own)
            share = later_rounds / (later_rounds + 1)
            worth += (
                T(state, content, 3)
                * share
                * lasting_worth(state, appraisal.lasting, Side.OPPOSING, opposing)
            )
        if later_rounds and appraisal.triggers >> Trigger.NEXT_ROUND & 1:
            candidates = own if follower == NO_PLACE else 1 << follower
            worth += (
                T(state, content, 4)
                * lasting_worth(state, appraisal.next_round, Side.OWN, candidates)
                / count(candidates)
            )
            worth += (
                T(state, content, 4)
                * lasting_worth(state, appraisal.next_round, Side.OPPOSING, opposing)
                / count(opposing)
            )
        prospects.later[place, index] = worth


@inline_rule
def prospect(
    state: State, content: Content, prospects: Prospects, place: int, stance: int, other: int, its: int
) -> float:
    own, opposing = content.appraisals[state.card[place], stance], content.appraisals[state.card[other], its]
    return duel(own, prospects.bonus[place, stance].stats, opposing, prospects.bonus[other, its].stats)


@rule
def stance_lead(state: State, content: Content, seat: int, place: int) -> float:
    """How much better Stance B is than A for the next card, against the cards that the opponent has left."""
    prospects = scratch(Prospects)
    coming_boosts(state, content, prospects.boosts)
    follows = state.round + 1 < state.placed[seat]
    own, opposing = state.unrevealed[seat], state.unrevealed[rival(seat)]
    deep = count(own) <= T(state, content, 5)
    for mine in members(own & ~(1 << place) if deep else 0):
        foresee(state, content, seat, mine, NO_PLACE, prospects)
    foresee(
        state, content, seat, place, state.line[seat, state.round + 1] if follows else NO_PLACE, prospects
    )
    lead = 0.0
    for other in members(opposing):
        foresee(state, content, rival(seat), other, NO_PLACE, prospects)
        # The opponent chooses a Stance against all the cards that we might reveal.
        theirs = prospects.later[other, 1] - prospects.later[other, 0]
        if deep:
            for mine in members(own):
                for stance in range(STANCES):
                    weight = content.appraisals[state.card[mine], stance].popularity / count(own)
                    theirs += weight * prospect(state, content, prospects, mine, stance, other, 0)
                    theirs -= weight * prospect(state, content, prospects, mine, stance, other, 1)
        else:
            theirs += (
                content.appraisals[state.card[other], 1].margin
                - content.appraisals[state.card[other], 0].margin
            )
        chance = preference(T(state, content, 6) * theirs)
        for its in range(STANCES):
            gain = prospect(state, content, prospects, place, 1, other, its)
            gain -= prospect(state, content, prospects, place, 0, other, its)
            lead += gain * (chance if its else 1 - chance)
    return lead / count(opposing) + prospects.later[place, 1] - prospects.later[place, 0]


@inline_rule
def gives(state: State, content: Content, giver: int, side: int, receiver: int) -> float:
    """What one card's being face up is worth when another fights, over its likely Stances."""
    a, b = content.appraisals[state.card[giver], 0], content.appraisals[state.card[giver], 1]
    card = state.card[receiver]
    return a.popularity * a.lasting[side, card] + b.popularity * b.lasting[side, card]


@rule
def urgency(state: State, content: Content, seat: int, place: int) -> float:
    """What it is worth to play a card now rather than among the rest."""
    rest = state.unplaced[seat] & ~(1 << place)
    later_rounds = count(rest)
    worth = 0.0
    for other in members(rest):
        worth += gives(state, content, place, Side.OWN, other) - T(state, content, 7) * gives(
            state, content, other, Side.OWN, place
        )
    for other in members(state.unrevealed[rival(seat)]):
        worth += (
            (
                T(state, content, 8) * gives(state, content, place, Side.OPPOSING, other)
                - T(state, content, 15) * gives(state, content, other, Side.OPPOSING, place) * -1
            )
            * later_rounds
            / content.rounds
        )
    for index in range(STANCES):
        appraisal = content.appraisals[state.card[place], index]
        worth += (
            T(state, content, 9)
            * appraisal.popularity
            * (appraisal.option[later_rounds + 1] - appraisal.option[1])
        )
        if appraisal.triggers >> Trigger.NEXT_ROUND & 1 and later_rounds:
            # It is wasted in the last round.
            spent = lasting_worth(state, appraisal.next_round, Side.OWN, rest) / later_rounds
            spent += (
                lasting_worth(state, appraisal.next_round, Side.OPPOSING, state.unrevealed[rival(seat)])
                / content.rounds
            )
            worth += T(state, content, 10) * appraisal.popularity * spent / later_rounds
        worth += (
            T(state, content, 16) * appraisal.popularity * appraisal.showings[0, 0].hit * later_rounds / 8
        )
        worth += (
            T(state, content, 17) * appraisal.popularity * appraisal.showings[0, 0].reveal * later_rounds / 8
        )
        if state.placed[seat]:
            before = content.appraisals[state.card[state.line[seat, state.placed[seat] - 1]], index]
            worth += (
                T(state, content, 11) * before.popularity * before.next_round[Side.OWN, state.card[place]]
            )
    return worth


@rule
def advise_order(state: State, content: Content, choices: Choices) -> None:
    """Cards that help later rounds go early, and cards that gain from them late."""
    seat = state.to_move
    opening = state.placed[seat] == 0
    for index in range(0, choices.count, STANCES):
        place = (choices.action[index] - Move.PLACE) // STANCES
        if opening:
            lead = stance_lead(state, content, seat, place)
        else:  # This Stance can be changed before it matters.
            lead = content.appraisals[state.card[place], 1].popularity - 0.5
        worth = T(state, content, 12) * urgency(state, content, seat, place)
        choices.score[index] = worth - T(state, content, 13) * max(lead, 0.0)
        choices.score[index + 1] = worth + T(state, content, 13) * min(lead, 0.0)


@rule
def advise(state: State, content: Content, choices: Choices) -> None:
    if state.phase == Phase.PLACE:
        advise_order(state, content, choices)
    elif state.phase == Phase.STANCE:
        place = state.line[state.to_move, state.round]
        lead = T(state, content, 14) * stance_lead(state, content, state.to_move, place)
        choices.score[0] = 0
        choices.score[1] = -lead if state.stance[place] else lead
    else:
        advise_combat(state, content, choices)
