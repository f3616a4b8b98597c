"""Lasting effects that depend on one another, worked out layer by layer."""

import numpy as np

from biowild_env.constants import DOMAINS, PLACES, SEATS, STATS, Stat
from biowild_env.rules.expressions import (
    amount_of,
    better_than,
    domains_of,
    exposed,
    fighting,
    of_domains,
    passes,
)
from biowild_env.rules.lasting import Sums, has_stats, modify_cards, modify_seat
from biowild_env.rules.lingering import PRINTED, reached_by
from biowild_env.rules.totals import folded_sum, update_revealed
from biowild_env.state import (
    Content,
    Lingering,
    Stance,
    State,
    Step,
    controller,
    copied_by,
    holds,
    rival,
    stance_at,
)
from biowild_env.vocabulary import (
    LAYERS,
    MAX_LINGERING,
    MAX_STEPS,
    Aspect,
    Layer,
    Scope,
    Verb,
)
from game_core.events import NOBODY
from game_core.jit import (
    Ints,
    Record,
    Table,
    clear,
    copy,
    count,
    field,
    inline_rule,
    members,
    noinline_rule,
    rule,
    scratch,
)

MAX_IN_FORCE = 2 * PLACES * MAX_STEPS + MAX_LINGERING
BLANKING = 1 << Layer.IMMUNITY | 1 << Layer.BLANKING
SUMMING = (1 << Layer.RULE) - (1 << Layer.BONUS)
ORDERED = 1 << Layer.NATURE | 1 << Layer.TOTAL | 1 << Layer.DEPENDENT_TOTAL  # Who is first matters in these.
OF_BONUSES = (1 << Verb.FIRST) - (1 << Verb.NO_BOOSTS)


class InForce(Record):
    """The steps of each layer form a list, which ends at 0."""

    length: int = field(np.int64)
    layers: int = field(np.int64)
    skipped: int = field(np.int64)  # The cards whose dependent bonuses are left out for now.
    sums: Sums = field(Sums)
    independent: Sums = field(Sums)  # Before any dependent bonus.
    settled: Sums = field(Sums)  # With those of the cards that have had their turn.
    tail: Ints = field(np.int16, LAYERS)
    following: Ints = field(np.int16, 1 + LAYERS + MAX_IN_FORCE)  # A layer's list starts after 1 + layer.
    steps: Table[Lingering] = field(Lingering, 1 + LAYERS + MAX_IN_FORCE)


@inline_rule
def append(state: State, found: InForce, step: Step) -> Lingering:
    index = found.length = found.length + 1
    found.following[found.tail[step.layer]] = index
    found.following[index], found.tail[step.layer] = 0, index
    contested = (found.layers & ORDERED) >> step.layer & 1
    state.modifiers.reads |= step.reads | contested * Aspect.INITIATIVE
    found.layers |= 1 << step.layer
    return found.steps[index]


@inline_rule
def scopes_of(state: State, seat: int, place: int) -> int:
    """As bits, those whose time it is for a face-up card."""
    fights = place == state.fighter[seat]
    fought_last = (place == state.line[seat, max(state.round - 1, 0)]) & (state.round > 0)
    return 1 << Scope.FACE_UP | fights << Scope.FIGHTER | fought_last << Scope.NEXT_ROUND


@inline_rule
def gather(state: State, content: Content, found: InForce, place: int, first: int, last: int) -> None:
    """Add those of a face-up card's lasting steps whose time it is."""
    seat = controller(state, place)
    scopes = scopes_of(state, seat, place)
    for number in range(first, last):
        if scopes >> content.steps[number].scope & 1:
            entry = append(state, found, content.steps[number])
            entry.step, entry.seat, entry.place, entry.last = number, seat, place, PRINTED


@inline_rule
def gather_unfolded(state: State, content: Content, found: InForce) -> None:
    """The first player's cards and then the second's, as revealed; then what lingers, oldest first."""
    face_up = state.face_up[0] | state.face_up[1]
    found.length, found.layers, found.skipped = LAYERS, 0, 0
    for layer in range(LAYERS):
        found.tail[layer] = 1 + layer
    first, ranks = int(state.first == 1), 0
    for place in members((state.modifying | state.copying) & face_up):
        position = state.revealed_in[place]
        ranks |= 1 << (16 * (state.line[first, position] != place) + position)
    for rank in members(ranks):
        place = state.line[first ^ rank >> 4, rank & 15]
        stance = stance_at(state, content, place)
        gather(state, content, found, place, stance.first_step, stance.folded)
        if state.copying >> place & 1:
            stance = copied_by(state, content, place)
            gather(state, content, found, place, stance.first_step, stance.last_step)
    for index in range(state.lingering_count):
        entry = state.lingering[index]
        if entry.first <= state.round:
            copy(append(state, found, content.steps[entry.step]), entry)


@rule
def apply_layer(state: State, content: Content, found: InForce, layer: int) -> None:
    blanked, index = 0, found.following[1 + layer]
    while index:
        entry = found.steps[index]
        step, index = content.steps[entry.step], found.following[index]
        if layer == Layer.DEPENDENT_BONUS and found.skipped >> entry.place & 1:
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
            for seat in members(fighting(state, cards)):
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
        for layer in members(found.layers & BLANKING):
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


@inline_rule
def upsets_tables(state: State, sums: Sums) -> bool:
    modifiers = state.modifiers
    upsets = state.revived | modifiers.blank | (modifiers.rules[0] | modifiers.rules[1]) & OF_BONUSES
    for seat in range(SEATS):
        upsets |= modifiers.immune >> state.fighter[seat] & 1 | sums.extra_bonuses[seat]
        upsets |= modifiers.no_gains[seat] | modifiers.no_losses[seat]
    for domain in range(DOMAINS):
        upsets |= state.domain_changes[domain]
    return upsets != 0


@inline_rule
def start_sums(state: State, content: Content, found: InForce, exact: bool) -> None:
    """From the tables; or, where those do not hold, from the steps that were folded into them."""
    sums = found.sums
    for seat in range(SEATS):
        stance: Stance = stance_at(state, content, state.fighter[seat])
        bonuses = domain_bonuses(state, content, sums, seat) if exact else 0
        reached = exposed(state, rival(seat)) >> state.fighter[seat] & 1
        for stat in range(STATS):
            if exact:
                gains, losses = bonuses * content.domain_bonus[stat], 0
                for side in range(1 + reached):
                    gains += state.changes[0, seat, side, 0, stat]
                    losses += state.changes[0, seat, side, 1, stat]
            else:
                gains, losses = folded_sum(state, content, seat, stat) - stance.base[stat], 0
            sums.base[seat, stat], sums.gains[seat, stat] = stance.base[stat], gains
            sums.losses[seat, stat] = losses
    boosting = state.boosting | 1 << state.fighter[0] | 1 << state.fighter[1]
    for place in members((state.face_up[0] | state.face_up[1]) & boosting & -exact):
        stance = stance_at(state, content, place)
        gather(state, content, found, place, stance.folded, stance.last_step)


@inline_rule
def publish(state: State, sums: Sums, adding: bool) -> None:
    """Make the sums so far the totals, for the next layer to read. Speed stays as initiative found it."""
    for seat in range(SEATS):
        stands = has_stats(state, seat)
        for stat in range(STATS):
            if adding:
                value = sums.base[seat, stat]
                value += 0 if state.modifiers.no_gains[seat] >> stat & 1 else sums.gains[seat, stat]
                value += 0 if state.modifiers.no_losses[seat] >> stat & 1 else sums.losses[seat, stat]
                sums.value[seat, stat] = max(value, 0)
            if stat != Stat.SPEED:
                state.total[seat, stat] = max(sums.value[seat, stat], 0) * stands
            elif state.first == NOBODY:
                state.total[seat, stat] = max(sums.value[seat, stat], 0)


@rule
def add_up(state: State, content: Content, found: InForce, layer: int) -> None:
    """Add a layer of bonuses to the sums; then set, multiply and swap those."""
    if found.layers >> layer & 1:
        apply_layer(state, content, found, layer)
    publish(state, found.sums, True)
    if found.layers >> Layer.TOTAL & 1:
        apply_layer(state, content, found, Layer.TOTAL)
        publish(state, found.sums, False)


@rule
def add_dependent(state: State, content: Content, found: InForce) -> None:
    """Each card reads the totals with the other cards' dependent bonuses, as first worked out, in them.

    It never reads its own, which would feed on themselves or undo their own condition.
    """
    sources, index = 0, found.following[1 + Layer.DEPENDENT_BONUS]
    while index:
        sources |= 1 << found.steps[index].place
        index = found.following[index]
    if sources & sources - 1:
        copy(found.independent, found.sums)
        copy(found.settled, found.sums)
        index = found.following[1 + Layer.DEPENDENT_BONUS]
        while index:
            card, index = sources & 1 << found.steps[index].place, found.following[index]
            if card:
                sources ^= card
                copy(found.sums, found.independent)
                for skipped in (-1, card):  # Back to the totals without any, and on to those with the rest.
                    found.skipped = skipped
                    add_up(state, content, found, Layer.DEPENDENT_BONUS)
                copy(found.sums, found.settled)
                found.skipped = ~card
                apply_layer(state, content, found, Layer.DEPENDENT_BONUS)
                copy(found.settled, found.sums)
        found.skipped = -1
    add_up(state, content, found, Layer.DEPENDENT_BONUS)


@rule
def sum_in_layers(state: State, content: Content, found: InForce, exact: bool) -> None:
    state.modifiers.reads |= Aspect.STATS
    start_sums(state, content, found, exact)
    add_up(state, content, found, Layer.BONUS)
    if found.layers >> Layer.DEPENDENT_BONUS & 1:
        add_dependent(state, content, found)
    if found.layers >> Layer.DEPENDENT_TOTAL & 1:
        apply_layer(state, content, found, Layer.DEPENDENT_TOTAL)
        publish(state, found.sums, False)


@noinline_rule
def recount_in_layers(state: State, content: Content) -> None:
    """Conditions in the layers before the bonuses read the totals as the tables give them."""
    found, modifiers = scratch(InForce), state.modifiers
    clear(modifiers)
    clear(state.domain_changes)
    clear(found.sums.extra_bonuses)
    gather_unfolded(state, content, found)
    state.modified = found.layers != 0 or state.lingering_count > 0 or state.revived != 0
    exact = state.revived != 0
    if found.layers & (BLANKING | 1 << Layer.NATURE):
        update_revealed(state, content)
        settle_blanking(state, content, found)
        if found.layers >> Layer.NATURE & 1:
            apply_layer(state, content, found, Layer.NATURE)
        exact = upsets_tables(state, found.sums)
    if exact or found.layers & SUMMING:
        sum_in_layers(state, content, found, exact)
    else:
        update_revealed(state, content)
    if found.layers >> Layer.RULE & 1:
        apply_layer(state, content, found, Layer.RULE)
