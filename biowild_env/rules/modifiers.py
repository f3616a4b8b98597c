"""Lasting effects that no table can sum up. They are worked out afresh, layer by layer, after each change."""

import numpy as np

from biowild_env.constants import DOMAINS, PLACES, SEATS, STATS, Side, Stat
from biowild_env.events import EventKind
from biowild_env.rules.expressions import (
    amount_of,
    better_than,
    bounded,
    cards_of,
    domains_of,
    exposed,
    of_domains,
    passes,
)
from biowild_env.rules.totals import folded_sum, update_totals
from biowild_env.state import (
    Content,
    Harming,
    Lingering,
    Stance,
    State,
    Step,
    controller,
    copied_by,
    holds,
    in_domain,
    rival,
    stance_at,
    standing,
)
from biowild_env.vocabulary import (
    HARMS,
    MAX_AMOUNT,
    MAX_LINGERING,
    MAX_STEPS,
    MAX_USES,
    Layer,
    Scope,
    Verb,
)
from game_core.events import NOBODY, Log, report
from game_core.jit import Ints, Record, Table, clear, copy, count, field, inline_rule, members, rule, scratch

PRINTED = -1  # As the `last` round of a step in force: it is on a face-up card, and does not linger.
# With any of these in force, the tables of `totals.py` do not hold.
UPSETTING = 1 << Layer.IMMUNITY | 1 << Layer.BLANKING | 1 << Layer.NATURE


class Sums(Record):
    """By seat and stat."""

    base: Ints = field(np.int64, SEATS, STATS)
    gains: Ints = field(np.int64, SEATS, STATS)
    losses: Ints = field(np.int64, SEATS, STATS)
    value: Ints = field(np.int64, SEATS, STATS)  # As set, multiplied or swapped.
    extra_bonuses: Ints = field(np.int64, SEATS)  # For the Domain.


class InForce(Record):
    length: int = field(np.int64)
    layers: int = field(np.int64)
    sums: Sums = field(Sums)
    steps: Table[Lingering] = field(Lingering, 2 * PLACES * MAX_STEPS + MAX_LINGERING)


@rule
def gather(state: State, content: Content, found: InForce, place: int, first: int, last: int) -> None:
    """Add those of a face-up card's lasting steps whose time it is."""
    seat = controller(state, place)
    scopes = 1 << Scope.FACE_UP | (place == state.fighter[seat]) << Scope.FIGHTER
    if state.round:
        scopes |= (place == state.line[seat, state.round - 1]) << Scope.NEXT_ROUND
    for number in range(first, last):
        if scopes >> content.steps[number].scope & 1:
            entry = found.steps[found.length]
            entry.step, entry.seat, entry.place, entry.last = number, seat, place, PRINTED
            found.length += 1
            found.layers |= 1 << content.steps[number].layer


@inline_rule
def gather_unfolded(state: State, content: Content, found: InForce) -> None:
    """The first player's cards and then the second's, as revealed; then what lingers, oldest first."""
    face_up = state.face_up[0] | state.face_up[1]
    found.length = found.layers = 0
    cards = (state.modifying | state.copying) & face_up
    for order in range(SEATS if cards else 0):
        for position in range(state.round + 1):
            place = state.line[order ^ (state.first == 1), position]
            if cards >> place & 1:
                stance = stance_at(state, content, place)
                gather(state, content, found, place, stance.first_step, stance.folded)
                if state.copying >> place & 1:
                    stance = copied_by(state, content, place)
                    gather(state, content, found, place, stance.first_step, stance.last_step)
    for index in range(state.lingering_count):
        entry = state.lingering[index]
        if entry.first <= state.round:
            copy(found.steps[found.length], entry)
            found.length += 1
            found.layers |= 1 << content.steps[entry.step].layer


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
                modifiers.domain_changes[domain] ^= cards & ~in_domain(state, domain)
            elif verb == Verb.SET_DOMAINS:
                modifiers.domain_changes[domain] ^= cards & in_domain(state, domain)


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
    elif verb == Verb.AT_LEAST:
        value = max(value, amount)
    elif verb == Verb.SWAP:
        value, sums.value[seat, step.detail] = sums.value[seat, step.detail], value
    elif not state.modifiers.immune >> state.fighter[rival(seat)] & 1:
        value, sums.value[rival(seat), stat] = sums.value[rival(seat), stat], value
    barred = state.modifiers.no_gains[seat] if value > before else state.modifiers.no_losses[seat]
    if verb >= Verb.SWAP or not barred >> stat & 1:
        sums.value[seat, stat] = value


@inline_rule
def modify_seat(state: State, sums: Sums, entry: Lingering, step: Step, seat: int, amount: int) -> None:
    modifiers, verb = state.modifiers, step.verb
    if verb == Verb.CHANGE:
        boost = entry.last == PRINTED and entry.place != state.fighter[seat]
        if not (boost and holds(state, seat, Verb.NO_BOOSTS)):
            sums.gains[seat, step.stat] += max(amount, 0)
        sums.losses[seat, step.stat] += min(amount, 0)
    elif verb == Verb.SET_BASE:
        sums.base[seat, step.stat] = amount
    elif verb <= Verb.EXCHANGE:
        modify_stat(state, sums, step, seat, amount)
    elif verb == Verb.NO_GAINS:
        modifiers.no_gains[seat] |= 1 << step.stat
    elif verb == Verb.NO_LOSSES:
        modifiers.no_losses[seat] |= 1 << step.stat
    elif verb == Verb.MULTIPLY_DOMAIN_BONUS:
        sums.extra_bonuses[seat] = bounded((sums.extra_bonuses[seat] + 1) * amount - 1)
    elif verb == Verb.ATTACKS or verb == Verb.ATTACK_AGAIN:
        more = amount - (verb == Verb.ATTACKS)
        modifiers.extra_attacks[seat] = max(min(modifiers.extra_attacks[seat] + more, MAX_USES - 1), 0)
    elif Verb.MORE_DAMAGE <= verb <= Verb.CAP_DAMAGE:
        for harm in range(HARMS):
            if step.stat >> harm & 1:
                modify_damage(modifiers.harming[seat ^ step.dealt, harm], step, max(amount, 0))
    else:
        modifiers.rules[seat] |= 1 << verb


@inline_rule
def reached_by(state: State, content: Content, entry: Lingering, step: Step) -> int:
    """The cards that a step in force applies to. Immunity shields a card, but not its owner."""
    if entry.last != PRINTED and step.fixed:
        cards = entry.cards
    else:
        that = state.running.that
        state.running.that = entry.cards if entry.last != PRINTED else 0
        cards = cards_of(state, content, step, entry.seat, entry.place)
        state.running.that = that
    personal = Verb.SHIELD <= step.verb <= Verb.WIN_DRAWS or (
        Verb.MORE_DAMAGE <= step.verb <= Verb.CAP_DAMAGE and not step.dealt
    )
    return cards if personal or step.layer == Layer.IMMUNITY else cards & exposed(state, entry.seat)


@rule
def apply_layer(state: State, content: Content, found: InForce, layer: int) -> None:
    blanked = 0
    for index in range(found.length):
        entry = found.steps[index]
        step = content.steps[entry.step]
        if step.layer != layer:
            continue
        if entry.last != PRINTED:
            amount = entry.amount
        elif state.modifiers.blank >> entry.place & 1:
            continue
        elif passes(state, content, step.guard, entry.seat, entry.place):
            amount = amount_of(state, content, step, entry.seat, entry.place)
        else:
            continue
        cards = reached_by(state, content, entry, step)
        if step.verb == Verb.BLANK:
            blanked |= cards
        elif step.verb >= Verb.NO_DESTROY:
            modify_cards(state, step, cards)
        else:
            for seat in range(SEATS):
                if cards >> state.fighter[seat] & 1:
                    modify_seat(state, found.sums, entry, step, seat, amount)
    if layer == Layer.BLANKING:
        state.modifiers.blank = blanked


@inline_rule
def settle_blanking(state: State, content: Content, found: InForce) -> None:
    """A blank card neither blanks nor shields others, but two cards that blank each other are both blank.

    Each pass leaves out the cards that the last one blanked, and an odd number of passes gives that ruling.
    """
    for _ in range(3):
        before, state.modifiers.immune = state.modifiers.blank, 0
        for layer in members(found.layers & (1 << Layer.IMMUNITY | 1 << Layer.BLANKING)):
            apply_layer(state, content, found, layer)
        if state.modifiers.blank == before:
            return


@inline_rule
def domain_bonuses(state: State, content: Content, sums: Sums, seat: int) -> int:
    """How many times over a fighter gets the Domain bonus."""
    fighter = 1 << state.fighter[seat]
    if content.kinship:
        times = count(state.face_up[seat] & of_domains(state, domains_of(state, fighter)) & ~fighter)
    else:
        times = int(better_than(state, 1 << state.fighter[rival(seat)]) & fighter != 0)
    times = max(times, int(holds(state, seat, Verb.DOMAIN_BONUS))) * (1 + sums.extra_bonuses[seat])
    return 0 if holds(state, seat, Verb.NO_DOMAIN_BONUS) else times


@rule
def start_sums(state: State, content: Content, found: InForce) -> None:
    """From the tables; or, where those do not hold, from the steps that were folded into them."""
    sums, exact = found.sums, found.layers & UPSETTING != 0
    for seat in range(SEATS):
        stance: Stance = stance_at(state, content, state.fighter[seat])
        bonuses = domain_bonuses(state, content, sums, seat) if exact else 0
        reached = exposed(state, rival(seat)) >> state.fighter[seat] & 1
        own, opposing = state.changes[0, seat, Side.OWN], state.changes[0, seat, Side.OPPOSING]
        for stat in range(STATS):
            if exact:
                gains = own[0, stat] + reached * opposing[0, stat] + bonuses * content.domain_bonus[stat]
                losses = own[1, stat] + reached * opposing[1, stat]
            else:
                gains, losses = folded_sum(state, content, seat, stat) - stance.base[stat], 0
            sums.base[seat, stat], sums.gains[seat, stat] = stance.base[stat], gains
            sums.losses[seat, stat] = losses
    for place in members((state.face_up[0] | state.face_up[1]) * exact):
        stance = stance_at(state, content, place)
        if stance.folded < stance.last_step:
            gather(state, content, found, place, stance.folded, stance.last_step)


@rule
def publish(state: State, sums: Sums, adding: bool) -> None:
    """Make the sums so far the totals, for the next layer to read. Speed stays as initiative found it."""
    for seat in range(SEATS):
        stands = standing(state, seat) and not state.revived >> seat & 1
        for stat in range(STATS):
            if adding:
                value = sums.base[seat, stat]
                value += 0 if state.modifiers.no_gains[seat] >> stat & 1 else sums.gains[seat, stat]
                value += 0 if state.modifiers.no_losses[seat] >> stat & 1 else sums.losses[seat, stat]
                sums.value[seat, stat] = max(min(value, MAX_AMOUNT), 0)
            if stat != Stat.SPEED:
                state.total[seat, stat] = max(sums.value[seat, stat], 0) * stands
            elif state.first == NOBODY:
                state.total[seat, stat] = max(sums.value[seat, stat], 0)


@rule
def add_up(state: State, content: Content, found: InForce, layer: int) -> None:
    """Add a layer of bonuses to the sums; then set, multiply and swap those."""
    apply_layer(state, content, found, layer)
    publish(state, found.sums, True)
    if found.layers >> Layer.TOTAL & 1:
        apply_layer(state, content, found, Layer.TOTAL)
        publish(state, found.sums, False)


@rule
def recount(state: State, content: Content) -> None:
    """The totals come in as the tables give them."""
    found = scratch(InForce)
    clear(state.modifiers)
    gather_unfolded(state, content, found)
    state.modified = found.length > 0 or state.lingering_count > 0 or state.revived != 0
    if found.layers & ~(1 << Layer.RULE) or state.revived:
        clear(found.sums.extra_bonuses)
        settle_blanking(state, content, found)
        if found.layers >> Layer.NATURE & 1:
            apply_layer(state, content, found, Layer.NATURE)
        start_sums(state, content, found)
        add_up(state, content, found, Layer.BONUS)
        if found.layers >> Layer.DEPENDENT_BONUS & 1:
            add_up(state, content, found, Layer.DEPENDENT_BONUS)
        if found.layers >> Layer.DEPENDENT_TOTAL & 1:
            apply_layer(state, content, found, Layer.DEPENDENT_TOTAL)
            publish(state, found.sums, False)
    if found.layers >> Layer.RULE & 1:
        apply_layer(state, content, found, Layer.RULE)
    for seat in range(SEATS):
        able = (state.face_up[seat] & ~state.modifiers.blank) >> state.fighter[seat] & 1
        state.triggers[seat] = stance_at(state, content, state.fighter[seat]).triggers * able


@inline_rule
def refresh(state: State, content: Content) -> None:
    update_totals(state, content)
    if state.modified:
        recount(state, content)


@rule
def drop_lingering(state: State, index: int) -> None:
    state.lingering_count -= 1
    for later in range(index, state.lingering_count):
        copy(state.lingering[later], state.lingering[later + 1])


@rule
def expire(state: State) -> None:
    for index in range(state.lingering_count - 1, -1, -1):
        if state.lingering[index].last < state.round:
            drop_lingering(state, index)


@rule
def linger(state: State, content: Content, log: Log, number: int, cards: int, amount: int) -> None:
    """Put a step of the ability in progress in force. Equal bonuses merge; with no room the oldest ends."""
    step, running = content.steps[number], state.running
    first, last = state.round + step.first, min(state.round + step.last, content.rounds - 1)
    if first > last:
        return
    report(log, EventKind.LINGER, running.seat, state.card[running.place], first + 1, last + 1)
    state.modified = True
    for index in range(state.lingering_count if step.verb == Verb.CHANGE else 0):
        entry = state.lingering[index]
        same = entry.step == number and entry.seat == running.seat and entry.place == running.place
        if same and entry.cards == cards and entry.last == last and max(entry.first, state.round) == first:
            entry.amount = bounded(entry.amount + amount)
            return
    if state.lingering_count == MAX_LINGERING:
        drop_lingering(state, 0)
    entry = state.lingering[state.lingering_count]
    state.lingering_count += 1
    entry.step, entry.seat, entry.place, entry.cards = number, running.seat, running.place, cards
    entry.amount, entry.first, entry.last = amount, first, last
