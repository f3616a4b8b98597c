"""Random streams (SplitMix64), and the one function through which all of a game's chance goes."""

from typing import Any, cast

import numpy as np

from game_core.events import MAX_SCRIPT, Log
from game_core.jit import Array, Ints, Record, count, field, inline_rule, noinline_rule, nth, present, rule
from game_core.jit.hardware import unlikely

MAX_SEED = 2**64 - 1

# What a stream is for. Seat s's agent draws from lane AGENT_LANE + s.
CHANCE_LANE = 0
SEATING_LANE = 1
REDEAL_LANE = 2
AGENT_LANE = 3

_STEP = np.uint64(0x9E3779B97F4A7C15)
ODD = np.uint64(0xD1B54A32D192ED03)
_FIRST = np.uint64(0xBF58476D1CE4E5B9)
_SECOND = np.uint64(0x94D049BB133111EB)


class Stream(Record):
    position: Any = field(np.uint64)
    ready: Any = field(np.uint64)  # The next bits, mixed ahead of time so that no choice waits for them.


@inline_rule
def mix(bits: Any) -> Any:
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND
    return bits ^ (bits >> np.uint64(31))


@inline_rule
def fold(key: Any, number: Any) -> Any:
    """A hash of a key and one more number."""
    return mix(key + ODD * (np.uint64(number) + np.uint64(1)))


def scrambled(numbers: Array) -> Array:
    """`mix` for an array of `uint64`, in Python."""
    return np.asarray(cast(Any, mix).py_func(numbers + _STEP))


@inline_rule
def seek(stream: Stream, position: Any) -> None:
    stream.position = position
    stream.ready = mix(position)


@rule
def start(stream: Stream, seed: Any, game: int, lane: int) -> None:
    """Put a stream at a point that depends on the seed, the game's number and the lane alone."""
    key = mix(np.uint64(seed) + _STEP)
    key = mix(key + _STEP * np.uint64(game + 1))
    seek(stream, mix(key + _STEP * np.uint64(lane + 1)))


@inline_rule
def next_bits(stream: Stream) -> Any:
    bits = stream.ready
    seek(stream, stream.position + _STEP)
    return bits


@inline_rule
def fork(child: Stream, parent: Stream) -> None:
    """Start a stream that is independent of whatever is drawn from its parent from now on."""
    seek(child, next_bits(parent))


@inline_rule
def below(stream: Stream, outcomes: int) -> int:
    """A number from 0 to outcomes - 1. Each one's probability is within 2**-32 of the fair share."""
    return int((next_bits(stream) >> np.uint64(32)) * np.uint64(outcomes) >> np.uint64(32))


@inline_rule
def fraction(stream: Stream) -> float:
    return below(stream, 1 << 24) / (1 << 24)


@noinline_rule
def scripted_draw(log: Log, outcomes: int, result: int) -> int:
    if outcomes > 1:
        if log.draws < MAX_SCRIPT:
            log.outcomes[log.draws] = outcomes
        if log.draws < log.script_length:
            result = min(log.script[log.draws], outcomes - 1)
        log.draws += 1
    return result


@inline_rule
def draw(stream: Stream, log: Log, outcomes: int) -> int:
    """A game's chance: one of `outcomes` equally likely results, unless the log's script names it.

    A scripted log also notes how many outcomes each draw had. To enumerate chance, run a step with a short
    script, read the size of the first draw beyond it, and run the step again for each outcome.
    """
    result = below(stream, outcomes)
    if present(log) and unlikely(log.scripted):
        return scripted_draw(log, outcomes, result)
    return result


@inline_rule
def pick(stream: Stream, log: Log, bits: int) -> int:
    """A member of a set, drawn at random."""
    return nth(bits, draw(stream, log, count(bits)))


@rule
def shuffle(stream: Stream, log: Log, cards: Ints, first: int, end: int) -> None:
    """Shuffle cards[first:end]. A script of zeros leaves the order as it is."""
    for place in range(first, end - 1):
        other = place + draw(stream, log, end - place)
        cards[place], cards[other] = cards[other], cards[place]
