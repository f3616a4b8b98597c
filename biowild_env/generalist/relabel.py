"""A position with its places renumbered, so that nothing that is tried in it depends on the deck's order."""

import numpy as np

from biowild_env.constants import DOMAINS, PLACES, ROUNDS, SEATS, STANCES, TRIGGERS, Move
from biowild_env.state import Content, State, copy_position
from biowild_env.vocabulary import MOMENTS
from game_core.jit import Ints, Record, field, inline_rule, members, rule


class Relabelling(Record):
    new: Ints = field(np.int8, PLACES)  # By the old place.
    old: Ints = field(np.int8, PLACES)


@rule
def sort_places(state: State, content: Content, ranks: Ints, labels: Relabelling) -> None:
    """By the rank of their cards."""
    in_play = min(content.cards, PLACES)
    for place in range(PLACES):
        before = place
        if place < in_play:
            own, before = PLACES * ranks[state.card[place]] + place, 0
            for other in range(in_play):
                before += PLACES * ranks[state.card[other]] + other < own
        labels.new[place], labels.old[before] = before, place


@rule
def moved(labels: Relabelling, cards: int) -> int:
    result = 0
    for place in members(cards & (1 << PLACES) - 1):
        result |= 1 << labels.new[place]
    return result


@inline_rule
def one(labels: Relabelling, place: int) -> int:
    return labels.new[place] if 0 <= place < PLACES else place


@rule
def move_each(labels: Relabelling, sets: Ints, number: int) -> None:
    for index in range(number):
        sets[index] = moved(labels, sets[index])


@inline_rule
def relabel_plain(state: State, source: State, labels: Relabelling) -> None:
    for place in range(PLACES):
        state.card[place], state.stance[place] = (
            source.card[labels.old[place]],
            source.stance[labels.old[place]],
        )
    for seat in range(SEATS):
        state.fighter[seat] = one(labels, state.fighter[seat])
        for position in range(ROUNDS):
            state.line[seat, position] = one(labels, state.line[seat, position])
        for window in range(2):
            state.usable[seat, window] = moved(labels, state.usable[seat, window])
    move_each(labels, state.unplaced, SEATS)
    move_each(labels, state.unrevealed, SEATS)
    move_each(labels, state.face_up, SEATS)
    move_each(labels, state.gone, SEATS)
    move_each(labels, state.of_domain, DOMAINS)
    move_each(labels, state.domain_changes, DOMAINS)
    move_each(labels, state.having, TRIGGERS)
    state.destroyed, state.sacrificed = moved(labels, state.destroyed), moved(labels, state.sacrificed)
    state.seen, state.seen_stance = moved(labels, state.seen), moved(labels, state.seen_stance)
    state.copying = moved(labels, state.copying)
    running = state.running
    running.place, running.that = one(labels, running.place), moved(labels, running.that)
    running.offered, running.picked = moved(labels, running.offered), moved(labels, running.picked)
    running.passed = moved(labels, running.passed)


@inline_rule
def relabel_rich(state: State, source: State, labels: Relabelling) -> None:
    for place in range(PLACES):
        old = labels.old[place]
        state.revealed_in[place], state.copied[place] = source.revealed_in[old], source.copied[old]
        state.tokens[place] = source.tokens[old]
        for period in range(2):
            for text in range(STANCES + 1):
                state.spent[period, place, text] = source.spent[period, old, text]
    move_each(labels, state.waiting, MOMENTS)
    move_each(labels, state.guarded, 2)
    state.boosting, state.modifying = moved(labels, state.boosting), moved(labels, state.modifying)
    state.modifying_later = moved(labels, state.modifying_later)
    state.copying_briefly = moved(labels, state.copying_briefly)
    held, chain = state.modifiers, state.chain
    held.indestructible, held.immune = moved(labels, held.indestructible), moved(labels, held.immune)
    held.unsacrificeable, held.blank = moved(labels, held.unsacrificeable), moved(labels, held.blank)
    held.unflippable = moved(labels, held.unflippable)
    for index in range(state.lingering_count):
        entry = state.lingering[index]
        entry.cards, entry.place = moved(labels, entry.cards), one(labels, entry.place)
    chain.place, chain.subjects = one(labels, chain.place), moved(labels, chain.subjects)
    for index in range(chain.length):
        event = chain.events[index]
        event.cards, event.watchers = moved(labels, event.cards), moved(labels, event.watchers)
        event.place = one(labels, event.place)


@rule
def relabel(state: State, source: State, content: Content, labels: Relabelling) -> None:
    copy_position(state, source)
    relabel_plain(state, source, labels)
    if content.rich:
        relabel_rich(state, source, labels)


@inline_rule
def original_action(labels: Relabelling, action: int) -> int:
    if action < Move.KEEP_STANCE:
        return STANCES * labels.old[action // STANCES] + action % STANCES
    place = (action - Move.USE) % PLACES
    return action if action < Move.USE else action - place + labels.old[place]
