"""Initiative and attacks."""

from enum import IntEnum

from biowild_env.constants import SEATS, Phase, Stat, Trigger
from biowild_env.events import Cause, EventKind
from biowild_env.rules.damage import credit, modified_damage
from biowild_env.rules.effects import announce, fire, set_off
from biowild_env.rules.modifiers import recount, refresh
from biowild_env.rules.totals import update_speeds
from biowild_env.rules.triggers import ALL_CARDS, open_chain, tally
from biowild_env.state import Content, State, holds, rival, stance_at, standing
from biowild_env.vocabulary import Aspect, Harm, Moment, Tally, Verb
from game_core.chance import draw
from game_core.events import NOBODY, Log, report
from game_core.jit import clear, inline_rule, rule

ON_REVEAL = 1 << Moment.REVEAL | 1 << Moment.ROUND_START
ON_ATTACK = 1 << Moment.ATTACK | 1 << Moment.ATTACKED
ON_HIT = 1 << Moment.HIT | 1 << Moment.STRUCK | 1 << Moment.DAMAGED
LARGEST_DETAIL = 2**15 - 1


class Stage(IntEnum):
    """What has been announced in a turn."""

    TURN_START = 1
    ATTACK = 2  # The one that is about to be made.
    TURN_END = 4
    ROUND_END = 8
    GAME_END = 16


@inline_rule
def settle_speeds(state: State, content: Content) -> None:
    """While nobody is first."""
    if content.rich and state.modified:
        recount(state, content)
    else:
        update_speeds(state, content)


@inline_rule
def settle_totals(state: State, content: Content) -> None:
    """Once somebody is first. Any recount for the Speeds has served for the rest, unless that matters."""
    touched = Aspect.INITIATIVE | Aspect.STATS
    if content.rich and state.modified:
        alone = stance_at(state, content, state.fighter[rival(state.first)]).alone
        domain, touched = state.domain[state.first], Aspect.INITIATIVE
        for stat in range(Stat.SPEED):
            touched |= Aspect.STATS * (alone[domain, 0, stat] != alone[domain, 1, stat])
    refresh(state, content, touched)


@rule
def lead_by_ability(state: State, speed_lead: int) -> int:
    """Seat 1's lead for initiative, as far as abilities decide it. Being last beats being first."""
    lead = 0
    for seat in range(SEATS):
        rank = -1 if holds(state, seat, Verb.LAST) else int(holds(state, seat, Verb.FIRST))
        lead += rank if seat else -rank
    if lead == 0 and (holds(state, 0, Verb.SLOWER_FIRST) or holds(state, 1, Verb.SLOWER_FIRST)):
        lead = -speed_lead
    if lead == 0 and speed_lead == 0:
        lead = int(holds(state, 1, Verb.WIN_TIES)) - int(holds(state, 0, Verb.WIN_TIES))
    return lead


@inline_rule
def race(state: State, content: Content) -> tuple[int, int]:
    """What decides initiative, and seat 1's lead in it: total Speed, then base Speed, then base Attack."""
    kind = EventKind.FIRST_BY_SPEED
    lead = state.total[1, Stat.SPEED] - state.total[0, Stat.SPEED]
    if content.rich and state.modified and lead_by_ability(state, lead):
        kind, lead = EventKind.FIRST_BY_ABILITY, lead_by_ability(state, lead)
    if lead == 0:
        left = stance_at(state, content, state.fighter[0]).base
        right = stance_at(state, content, state.fighter[1]).base
        kind, lead = EventKind.FIRST_BY_BASE_SPEED, right[Stat.SPEED] - left[Stat.SPEED]
        if lead == 0:
            kind, lead = EventKind.FIRST_BY_BASE_ATTACK, right[Stat.ATTACK] - left[Stat.ATTACK]
    return kind, lead


@inline_rule
def initiative(state: State, content: Content, log: Log) -> int:
    """A coin settles what nothing else does."""
    kind, lead = race(state, content)
    if lead == 0:
        kind, lead = EventKind.FIRST_BY_COIN, draw(state.chance, log, SEATS)
    first = 1 if lead > 0 else 0
    report(log, kind, first, state.card[state.fighter[first]])
    return first


@rule
def race_again(state: State, content: Content, log: Log) -> None:
    """An ability of the reveal has changed a Speed, or the like. In a full tie the first player stays."""
    before, state.first, state.racing = state.first, NOBODY, False
    settle_speeds(state, content)
    lead = race(state, content)[1]
    state.first = state.attacker = before if lead == 0 else int(lead > 0)
    if state.first != before:
        report(log, EventKind.OVERTAKE, state.first, state.card[state.fighter[state.first]])
        tally(state, state.first, Tally.FIRSTS, 1)
        tally(state, before, Tally.FIRSTS, -1)
    settle_totals(state, content)


@inline_rule
def start_turn(state: State, attacker: int) -> None:
    state.attacker = attacker
    state.stage = state.strikes = 0
    clear(state.uses)
    clear(state.sacrifices)


@inline_rule
def fire_on_reveal(state: State, content: Content, log: Log, seat: int) -> bool:
    """One player's abilities for the reveal, with any that its fighter copies there. Returns as `fire`."""
    if (
        content.rich
        and state.watched & (ON_REVEAL | 1 << Moment.FLIPPED) | state.triggers[seat] & 1 << Trigger.ON_REVEAL
    ):
        fighters = 1 << state.fighter[0] | 1 << state.fighter[1]
        if state.turned and state.watched >> Moment.FLIPPED & 1:
            turned = (state.turned & 1) << state.fighter[0] | (state.turned >> 1) << state.fighter[1]
            open_chain(state, content, 1 << Moment.FLIPPED, seat, turned, 0, state.face_up[seat])
        return set_off(state, content, log, ON_REVEAL, seat, fighters, 0, state.face_up[seat])
    return fire(state, content, log, seat, Trigger.ON_REVEAL)


@inline_rule
def strike(state: State, content: Content, log: Log) -> bool:
    """An Attack above the Defence deals all of itself; anything less deals nothing. Returns as `fire`."""
    attacker, defender = state.attacker, rival(state.attacker)
    attack, defence = state.total[attacker, Stat.ATTACK], state.total[defender, Stat.DEFENCE]
    hits, card = attack > defence, state.card[state.fighter[attacker]]
    if content.rich and state.modified:
        hits |= holds(state, attacker, Verb.ALWAYS_HIT)
        hits |= attack == defence and holds(state, attacker, Verb.HIT_ON_TIE)
        hits &= attack > 0 and not holds(state, attacker, Verb.NEVER_HIT)
    report(log, EventKind.MISS - hits, attacker, card, attack, min(defence, LARGEST_DETAIL))
    damage = attack * hits
    if content.rich and state.modified and hits:
        damage = modified_damage(state, content, defender, Harm.ATTACK, attack)
        if damage != attack:
            report(log, EventKind.DAMAGE, attacker, card, damage - attack, Cause.HIT)
    credit(state, content, attacker, damage)
    if not standing(state, attacker):  # There is nothing to block in a fallen fighter.
        if content.rich:
            refresh(state, content, Aspect.SCORE)
        return False
    if content.rich:
        moments = 1 << Moment.AFTER_ATTACK | (not hits) << Moment.MISS
        if damage:
            moments |= ON_HIT
            tally(state, attacker, Tally.HITS, 1)
        elif not hits and standing(state, defender):
            moments |= 1 << Moment.BLOCK
            tally(state, defender, Tally.BLOCKS, 1)
        refresh(state, content, Aspect.SCORE)
        if state.watched & moments or damage != attack * hits:
            return set_off(
                state, content, log, moments, defender, 1 << state.fighter[attacker], damage, ALL_CARDS
            )
    return fire(state, content, log, defender ^ hits, Trigger.ON_BLOCK - hits)


@inline_rule
def due(state: State, stage: int) -> bool:
    """Whether a moment has still to be announced. If so, it counts as announced."""
    waiting = not state.stage & stage
    state.stage |= stage
    return waiting


@rule
def attack_on(state: State, content: Content, log: Log) -> bool:
    """Make the attacks that are due in this turn, however many abilities allow. Returns as `fire`."""
    attacker = state.attacker
    state.phase = Phase.AFTER_ATTACK
    while state.strikes <= state.modifiers.extra_attacks[attacker] * standing(state, attacker):
        if holds(state, attacker, Verb.NO_ATTACK):
            if state.strikes == 0:
                report(log, EventKind.NO_ATTACK, attacker, state.card[state.fighter[attacker]])
            state.strikes += 1
            refresh(state, content, Aspect.SCORE)
        elif standing(state, attacker) and state.watched & ON_ATTACK and due(state, Stage.ATTACK):
            if set_off(
                state, content, log, ON_ATTACK, rival(attacker), 1 << state.fighter[attacker], 0, ALL_CARDS
            ):
                return True
        else:
            state.stage &= ~Stage.ATTACK
            state.strikes += 1
            if strike(state, content, log):
                return True
    return False


@inline_rule
def open_turn(state: State, content: Content, log: Log) -> bool:
    """Returns as `fire`."""
    if state.racing and not state.stage:
        race_again(state, content, log)
    return due(state, Stage.TURN_START) and announce(
        state, content, log, 1 << Moment.TURN_START, state.attacker
    )


@inline_rule
def close_turn(state: State, content: Content, log: Log) -> bool:
    """The end of a turn, and perhaps of the round and the hand. Returns as `fire`."""
    seat = state.attacker
    if due(state, Stage.TURN_END) and announce(state, content, log, 1 << Moment.TURN_END, seat):
        return True
    if seat == state.first:
        return False
    if due(state, Stage.ROUND_END) and announce(state, content, log, 1 << Moment.ROUND_END, seat):
        return True
    last = state.round + 1 == content.rounds
    return last and due(state, Stage.GAME_END) and announce(state, content, log, 1 << Moment.GAME_END, seat)
