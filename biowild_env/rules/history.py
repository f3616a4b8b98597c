"""What each seat remembers, for the layout v1. The rules call these only in a state that `remembers`.

With the cards that were laid and revealed, the notes settle all that a seat has seen: the rules do the rest,
and a window with no note was passed.
"""

import numpy as np

from biowild_env.constants import MAX_NOTES, ROUNDS, SEATS, STANCES, Noted, Phase
from biowild_env.state import Content, Memory, State, rival
from game_core.chance import mix
from game_core.jit import clear, copy, inline_rule, noinline_rule, rule

BOTH_SEATS = 0b11
PHASES = len(Phase)
_ODD = np.uint64(0x9E3779B97F4A7C15)


@inline_rule
def fold(memory: Memory, number: int) -> None:
    memory.digest = mix(memory.digest + _ODD * np.uint64(number + 1))


@rule
def fold_notes(memory: Memory) -> None:
    for index in range(memory.length):
        note = memory.notes[index]
        fold(memory, note.round | note.moment << 8 | note.opposing << 16 | note.kind << 24 | note.card << 32)
    clear(memory.notes)
    memory.length = 0


@noinline_rule
def note_down(state: State, audience: int, seat: int, kind: int, card: int) -> None:
    """`audience` has the seats, as bits, that see a seat do it."""
    for viewer in range(SEATS):
        if audience >> viewer & 1:
            memory = state.history.memories[viewer]
            if memory.length == MAX_NOTES:
                fold_notes(memory)
            note = memory.notes[memory.length]
            memory.length += 1
            note.round, note.moment = state.round + 1, state.phase + PHASES * (state.attacker != state.first)
            note.opposing, note.kind, note.card = seat != viewer, kind, card


@noinline_rule
def note_reveal(state: State) -> None:
    for seat in range(SEATS):
        fighter = state.fighter[seat]
        state.history.revealed[seat, state.round] = 1 + STANCES * fighter + state.stance[fighter]
    state.history.firsts |= state.first << state.round


@noinline_rule
def close_hand(state: State, content: Content) -> None:
    history = state.history
    for seat in range(SEATS):
        memory = history.memories[seat]
        fold_notes(memory)
        for index in range(ROUNDS):
            fold(memory, history.laid[seat, index] | history.revealed[0, index] << 8)
            fold(memory, history.revealed[1, index])
        told = history.turned[rival(seat)] * content.asks_turns
        fold(memory, history.firsts | history.turned[seat] << 16 | told << 32)
    clear(history.laid)
    clear(history.revealed)
    clear(history.turned)
    history.firsts = 0


@noinline_rule
def imagine_past(state: State, content: Content, seat: int) -> None:
    """After a redeal, give the opponent a past that fits all that a seat knows, and has no secret in it."""
    history, other, told = state.history, rival(seat), 0
    for index in range(ROUNDS):
        place, shown = state.line[other, index], history.revealed[other, index]
        guessed = (1 + STANCES * place + state.stance[place]) * (index < state.placed[other])
        history.laid[other, index] = shown if shown else guessed
        told |= (shown != 0 and content.asks_turns) << index
    history.turned[other] &= told
    own, theirs = history.memories[seat], history.memories[other]
    clear(theirs)
    for index in range(own.length):
        if own.notes[index].kind < Noted.SAW_IN_A:
            note = theirs.notes[theirs.length]
            theirs.length += 1
            copy(note, own.notes[index])
            note.opposing = not note.opposing
            if note.kind == Noted.PICKED_FACE_DOWN or note.kind == Noted.DREW_FACE_DOWN:
                note.card += ROUNDS if note.card <= ROUNDS else -ROUNDS
