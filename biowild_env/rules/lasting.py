"""What each lasting verb does to the modifiers, and to the sums that become the totals."""

import numpy as np

from biowild_env.constants import DOMAINS, SEATS, STATS, Stat
from biowild_env.rules.expressions import (
    bounded,
)
from biowild_env.rules.lingering import PRINTED
from biowild_env.state import (
    Harming,
    Lingering,
    State,
    Step,
    holds,
    in_domain,
    standing,
)
from biowild_env.vocabulary import (
    HARMS,
    MAX_USES,
    Verb,
)
from game_core.jit import Ints, Record, field, inline_rule


class Sums(Record):
    """By seat and stat."""

    base: Ints = field(np.int64, SEATS, STATS)
    gains: Ints = field(np.int64, SEATS, STATS)
    losses: Ints = field(np.int64, SEATS, STATS)
    value: Ints = field(np.int64, SEATS, STATS)  # As set, multiplied or swapped.
    extra_bonuses: Ints = field(np.int64, SEATS)  # For the Domain.


@inline_rule
def modify_cards(state: State, step: Step, cards: int) -> None:
    modifiers, verb = state.modifiers, step.verb
    if verb == Verb.NO_DESTROY:
        modifiers.indestructible |= cards
    elif verb == Verb.NO_SACRIFICE:
        modifiers.unsacrificeable |= cards
    elif verb == Verb.NO_FLIP:
        modifiers.unflippable |= cards
    elif verb == Verb.IMMUNE:
        modifiers.immune |= cards
    else:
        for domain in range(DOMAINS):
            if step.detail >> domain & 1:
                state.domain_changes[domain] ^= cards & ~in_domain(state, domain)
            elif verb == Verb.SET_DOMAINS:
                state.domain_changes[domain] ^= cards & in_domain(state, domain)


@inline_rule
def modify_damage(harming: Harming, step: Step, amount: int) -> None:
    if step.verb == Verb.MORE_DAMAGE:
        harming.more = bounded(harming.more + amount)
    elif step.verb == Verb.LESS_DAMAGE:
        harming.less = bounded(harming.less + amount)
        harming.least = max(harming.least, step.detail)
    elif step.verb == Verb.MULTIPLY_DAMAGE:
        harming.extra_times = bounded((harming.extra_times + 1) * amount - 1)
    elif step.verb == Verb.HALVE_DAMAGE:
        harming.halvings = min(harming.halvings + 1, 16)
        harming.rounds_up |= step.detail != 0
    else:
        harming.cap = min(harming.cap, amount) if harming.capped else amount
        harming.capped = True


@inline_rule
def has_stats(state: State, seat: int) -> bool:
    """A fighter that has fallen has no Attack or Defence, even if it has returned."""
    return standing(state, seat) and not state.revived >> seat & 1


@inline_rule
def summed(state: State, sums: Sums, seat: int, stat: int) -> int:
    return sums.value[seat, stat] if stat == Stat.SPEED or has_stats(state, seat) else 0


@inline_rule
def may_become(state: State, seat: int, stat: int, before: int, after: int) -> bool:
    barred = state.modifiers.no_gains[seat] if after > before else state.modifiers.no_losses[seat]
    return after == before or not barred >> stat & 1


@inline_rule
def modify_stat(state: State, sums: Sums, step: Step, seat: int, amount: int) -> None:
    verb, stat = step.verb, step.stat
    before = value = sums.value[seat, stat]
    if verb == Verb.SET:
        value = amount
    elif verb == Verb.MULTIPLY:
        value = bounded(value * amount)
    elif verb == Verb.HALVE:
        value = (value + step.detail) >> 1
    elif verb == Verb.AT_MOST:
        value = min(value, amount)
    else:
        value = max(value, amount)
    if may_become(state, seat, stat, before, value):
        sums.value[seat, stat] = value


@inline_rule
def swap_stats(state: State, sums: Sums, step: Step, seat: int) -> None:
    """Within a fighter, or between the two. If either half is forbidden, neither happens."""
    stat, between = step.stat, step.verb == Verb.EXCHANGE
    other, other_stat = seat ^ between, stat if between else step.detail
    if between and state.modifiers.immune >> state.fighter[other] & 1:
        return
    here, there = summed(state, sums, seat, stat), summed(state, sums, other, other_stat)
    if may_become(state, seat, stat, here, there) and may_become(state, other, other_stat, there, here):
        sums.value[seat, stat], sums.value[other, other_stat] = there, here


@inline_rule
def modify_seat(state: State, sums: Sums, entry: Lingering, step: Step, seat: int, amount: int) -> None:
    modifiers, verb = state.modifiers, step.verb
    if verb == Verb.CHANGE:
        boost = entry.last == PRINTED and entry.place != state.fighter[seat]
        if not (boost and holds(state, seat, Verb.NO_BOOSTS)):
            sums.gains[seat, step.stat] += max(amount, 0)
        sums.losses[seat, step.stat] += min(amount, 0)
    elif verb == Verb.SET_BASE:
        guarded = modifiers.no_losses[seat] >> step.stat & 1 and entry.place != state.fighter[seat]
        sums.base[seat, step.stat] = max(amount, sums.base[seat, step.stat]) if guarded else amount
    elif verb < Verb.SWAP:
        modify_stat(state, sums, step, seat, amount)
    elif verb <= Verb.EXCHANGE:
        swap_stats(state, sums, step, seat)
    elif verb == Verb.NO_GAINS:
        modifiers.no_gains[seat] |= 1 << step.stat
    elif verb == Verb.NO_LOSSES:
        modifiers.no_losses[seat] |= 1 << step.stat
    elif verb == Verb.MULTIPLY_DOMAIN_BONUS:
        sums.extra_bonuses[seat] = bounded((sums.extra_bonuses[seat] + 1) * amount - 1)
    else:
        modify_rules(state, entry, step, seat, amount)


@inline_rule
def modify_rules(state: State, entry: Lingering, step: Step, seat: int, amount: int) -> None:
    modifiers, verb = state.modifiers, step.verb
    if verb == Verb.ATTACKS or verb == Verb.ATTACK_AGAIN:
        more = amount - (verb == Verb.ATTACKS)
        modifiers.extra_attacks[seat] = max(min(modifiers.extra_attacks[seat] + more, MAX_USES - 1), 0)
    elif Verb.MORE_DAMAGE <= verb <= Verb.CAP_DAMAGE:
        for harm in range(HARMS):
            if step.stat >> harm & 1:
                modify_damage(modifiers.harming[seat ^ step.dealt, harm], step, max(amount, 0))
    else:
        modifiers.rules[seat] |= 1 << verb
        if verb == Verb.NO_TURNING and entry.last == PRINTED:  # With no duration, it binds abilities too.
            modifiers.rules[seat] |= 1 << Verb.NO_FLIP
