"""What an action leads to by the end of the round, found by playing it on a copy of the position."""

import math
from enum import IntEnum

import numpy as np

from biowild_env.constants import DOMAINS, SEATS, STANCES, STATS, Move, Phase
from biowild_env.expert.tactics import copy_state
from biowild_env.heuristic.advice import possible_rivals, stance_lead
from biowild_env.heuristic.tactics import summed
from biowild_env.rules.lines import position_of
from biowild_env.state import Content, State, rival
from biowild_env.vocabulary import Limit
from game_core.contract import Choices, advise, apply, list_choices
from game_core.events import Log
from game_core.jit import (
    Floats,
    Record,
    Table,
    absent,
    clear,
    count,
    field,
    inline_rule,
    members,
    rule,
    scratch,
)
from game_core.network import logistic

MOST_STEPS = 40  # Of a trial. After that the position is summed up as it stands.


class Asset(IntEnum):
    """What a side takes into the later rounds."""

    DAMAGE = 0
    CARDS = 1
    BOOSTS = 2  # This and the next three are as the heuristic appraises them.
    OPTIONS = 3
    LEGACIES = 4
    LINGERING = 5
    TOKENS = 6
    SPENT = 7
    SEEN = 8
    LOCKED = 9
    PROMISED = 10  # By stat, for its next fighter.
    END = PROMISED + STATS


ASSETS = int(Asset.END)
LEAD, WINNING = SEATS * ASSETS, SEATS * ASSETS + 1
SUMMARY = WINNING + 1


class Summary(Record):
    of: Floats = field(np.float32, SUMMARY)


class Clashes(Record):
    """By own Stance."""

    mean: Table[Summary] = field(Summary, STANCES)
    answered: Floats = field(np.float32, STANCES)  # The lead if the opponent's Stance is their best answer.
    # The lead and the chance of winning, if it is their best answer to all the cards that we may show.
    foreseen: Floats = field(np.float32, STANCES, 2)
    worst: Floats = field(np.float32, STANCES)  # The chance of winning if they know ours.
    square: Floats = field(np.float32, STANCES)  # The mean square of the round's lead.


@inline_rule
def add_card_text(state: State, content: Content, owner: int, scale: float, first: int, into: Floats) -> None:
    coming = content.rounds - count(state.unrevealed[owner])
    for place in members(state.face_up[owner]):
        into[first + Asset.TOKENS] += state.tokens[place] / 4
        into[first + Asset.SPENT] += state.spent[Limit.GAME - 1, place, state.stance[place]] != 0
    for index in range(state.lingering_count):
        entry = state.lingering[index]
        if entry.seat == owner:
            worth = content.step_worths[entry.step, 0] + content.step_worths[entry.step, 1] * entry.amount
            into[first + Asset.LINGERING] += scale * worth * max(entry.last + 1 - max(entry.first, coming), 0)
    into[first + Asset.SEEN] = count(state.seen & state.unrevealed[owner]) / 2
    into[first + Asset.LOCKED] = state.locked >> owner & 1


@inline_rule
def add_side(state: State, content: Content, owner: int, scale: float, first: int, into: Floats) -> None:
    own, opposing = state.unrevealed[owner], state.unrevealed[rival(owner)]
    into[first + Asset.CARDS] = count(state.face_up[owner]) / 2
    for place in members(state.face_up[owner]):
        appraisal = content.appraisals[state.card[place], state.stance[place]]
        boosts = summed(state, appraisal.lasting, 0, own) + summed(state, appraisal.lasting, 1, opposing)
        into[first + Asset.BOOSTS] += scale * boosts
        into[first + Asset.OPTIONS] += scale * appraisal.option[count(own)]
        into[first + Asset.LEGACIES] += scale * appraisal.legacy
    for domain in range(DOMAINS):
        share = 2 * scale * count(own & state.of_domain[domain]) / count(own)
        for stat in range(STATS):
            into[first + Asset.PROMISED + stat] += share * state.next_round.size[owner, domain, stat]
    if content.rich:
        add_card_text(state, content, owner, scale, first, into)


@rule
def sum_up(state: State, content: Content, seat: int, hand: int, scale: float, summary: Summary) -> None:
    """`scale` turns damage into the deck's own unit."""
    clear(summary)
    playing, into = not state.finished and state.hand == hand, summary.of
    for side in range(SEATS):
        into[side * ASSETS + Asset.DAMAGE] = scale * state.damage_dealt[seat ^ side]
        if playing and state.unrevealed[seat ^ side]:
            add_side(state, content, seat ^ side, scale, side * ASSETS, into)
    into[LEAD] = into[Asset.DAMAGE] - into[ASSETS + Asset.DAMAGE]
    left = count(state.unrevealed[seat]) + (content.hands - 1 - state.hand) * content.rounds
    into[WINNING] = 4 * logistic(into[LEAD] / (0.001 + 0.6 * math.sqrt(left * (not state.finished)))) - 2


@rule
def finish_round(trial: State, content: Content, hand: int, round_: int, advised: bool) -> None:
    """Both seats follow the heuristic, or else take their first choice, which is to pass if they may."""
    choices = scratch(Choices)
    for _ in range(MOST_STEPS):
        if trial.finished or trial.round != round_ or trial.hand != hand:
            return
        list_choices(trial, content, choices)
        best = 0
        if advised:
            advise(trial, content, choices)
            for index in range(choices.count):
                best = index if choices.score[index] > choices.score[best] else best
        apply(trial, content, absent(Log), choices.action[best])


@rule
def bring_forward(world: State, content: Content, place: int, trial: State) -> None:
    """A copy in which the opponent of the seat to move reveals this card next."""
    other = rival(world.to_move)
    copy_state(trial, world, content)
    trial.line[other, position_of(world, place)] = world.line[other, world.round]
    trial.line[other, world.round], trial.to_move = place, 1


@inline_rule
def play_clash(world: State, content: Content, place: int, stance: int, its: int, trial: State) -> None:
    """The next card of the seat to move, in a Stance, against this opposing card in another."""
    seat, mine = world.to_move, world.line[world.to_move, world.round]
    bring_forward(world, content, place, trial)
    trial.stance[mine], trial.stance[place] = stance, its
    if content.rich:
        trial.turned |= (stance != world.stance[mine]) << seat
    apply(trial, content, absent(Log), Move.KEEP_STANCE)
    finish_round(trial, content, world.hand, world.round, world.round + 2 >= content.rounds)


class Ends(Record):
    of: Table[Summary] = field(Summary, STANCES, STANCES)  # By own Stance, and then the opposing one.


@rule
def play_clashes(world: State, content: Content, scale: float, clashes: Clashes) -> None:
    """Each Stance against each card that the opponent may reveal, in its Stances by their popularity."""
    seat, trial, ends = world.to_move, scratch(State), scratch(Ends).of
    rivals, lead = (
        possible_rivals(world, seat),
        scale * (world.damage_dealt[seat] - world.damage_dealt[rival(seat)]),
    )
    own_b = content.appraisals[world.card[world.line[seat, world.round]], 1].popularity
    share = 1 / count(rivals)
    clear(clashes)
    for place in members(rivals):
        their_b, their_gain = content.appraisals[world.card[place], 1].popularity, 0.0
        for pair in range(STANCES * STANCES):
            stance, its = pair >> 1, pair & 1
            play_clash(world, content, place, stance, its, trial)
            sum_up(trial, content, seat, world.hand, scale, ends[stance, its])
            their_gain += (own_b if stance else 1 - own_b) * (1 - 2 * its) * ends[stance, its].of[LEAD]
        answer = logistic(6 * their_gain)
        bring_forward(world, content, place, trial)
        likely = logistic(40 * scale * stance_lead(trial, content, rival(seat), place))
        for stance in range(STANCES):
            in_a, in_b = ends[stance, 0].of, ends[stance, 1].of
            for index in range(SUMMARY):
                clashes.mean[stance].of[index] += share * (
                    in_a[index] + their_b * (in_b[index] - in_a[index])
                )
            clashes.answered[stance] += share * (in_a[LEAD] + answer * (in_b[LEAD] - in_a[LEAD]))
            for index in range(2):
                kept, other = in_a[LEAD + index], in_b[LEAD + index]
                clashes.foreseen[stance, index] += share * (kept + likely * (other - kept))
            clashes.worst[stance] += share * min(in_a[WINNING], in_b[WINNING])
            clashes.square[stance] += share * ((in_a[LEAD] - lead) ** 2 + (in_b[LEAD] - lead) ** 2) / 2


@inline_rule
def fighting(state: State) -> bool:
    return state.phase > Phase.REVEAL and not state.finished
