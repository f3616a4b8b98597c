"""Damage and healing, and the effects that raise, lower or prevent them."""

from biowild_env.events import Cause, EventKind
from biowild_env.rules.lingering import drop_lingering, reached_by
from biowild_env.rules.triggers import note, tally
from biowild_env.state import Content, State, holds, rival
from biowild_env.vocabulary import MAX_AMOUNT, MAX_DAMAGE, Harm, Moment, Tally, Verb
from game_core.events import NOTHING, Log, report
from game_core.jit import inline_rule, rule


@inline_rule
def past_shields(state: State, content: Content, victim: int, harm: int, amount: int) -> int:
    """Shields and wards are used up, oldest first."""
    index = 0
    while amount and index < state.lingering_count:
        entry = state.lingering[index]
        step = content.steps[entry.step]
        index += 1
        shields = (step.verb == Verb.SHIELD or step.verb == Verb.WARD) and step.stat >> harm & 1
        if (
            shields
            and entry.first <= state.round
            and reached_by(state, content, entry, step) >> state.fighter[victim] & 1
        ):
            stopped = amount if step.verb == Verb.WARD else max(min(amount, entry.amount), 0)
            amount -= stopped
            entry.amount -= 1 if step.verb == Verb.WARD else stopped
            if entry.amount <= 0:
                index -= 1
                drop_lingering(state, index)
    return amount


@rule
def modified_damage(state: State, content: Content, victim: int, harm: int, amount: int) -> int:
    """Damage is raised and multiplied; then halved, lowered and capped; and then meets the shields."""
    harming = state.modifiers.harming[victim, harm]
    amount = min((amount + harming.more) * (harming.extra_times + 1), MAX_AMOUNT)
    if harm == Harm.ATTACK and holds(state, rival(victim), Verb.UNPREVENTABLE):
        return amount
    for _ in range(harming.halvings):
        amount = (amount + harming.rounds_up) >> 1
    amount = max(amount - harming.less, min(amount, harming.least))
    return past_shields(state, content, victim, harm, min(amount, harming.cap) if harming.capped else amount)


@inline_rule
def credit(state: State, content: Content, seat: int, amount: int) -> None:
    state.damage_dealt[seat] += amount
    if content.rich:
        tally(state, seat, Tally.DAMAGE, amount)


@inline_rule
def hurt(state: State, content: Content, log: Log, victim: int, amount: int) -> None:
    """Damage from the ability in progress. What a player does to themselves counts for their opponent."""
    running = state.running
    own_goal = victim == running.seat
    if content.rich and state.modified:
        amount = modified_damage(state, content, victim, Harm.OPPOSING_ABILITY + own_goal, amount)
    amount = max(min(amount, MAX_DAMAGE - state.damage_dealt[rival(victim)]), 0)
    credit(state, content, rival(victim), amount)
    cause = Cause.OWN_GOAL if own_goal else Cause.ABILITY
    report(log, EventKind.DAMAGE, rival(victim), state.card[running.place], amount, cause)
    running.that_much = amount
    if amount:
        note(state, content, 1 << Moment.DAMAGED, victim, 0, amount)


@inline_rule
def heal(state: State, content: Content, log: Log, seat: int, amount: int) -> None:
    barred = content.rich and holds(state, seat, Verb.NO_HEALING)
    healed = 0 if barred else min(amount, state.damage_dealt[rival(seat)])
    state.damage_dealt[rival(seat)] -= healed
    report(log, EventKind.HEAL, seat, state.card[state.running.place], healed)
    report(log, EventKind.HEALED, rival(seat), NOTHING, -healed)
    state.running.that_much = healed
    if content.rich and healed:
        tally(state, seat, Tally.HEALING, healed)
        note(state, content, 1 << Moment.HEALED, seat, 0, healed)
