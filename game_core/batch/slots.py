"""What compiled play keeps beside a game's state, and its side of the hand-over to an agent in Python.

The environments and the runner both use these. `turns.ask` is Python's side.
"""

from typing import Any

import numpy as np

from game_core.chance import Stream, next_bits
from game_core.events import MAX_SEATS
from game_core.jit import Ints, Record, Table, field, inline_rule


class Slot(Record):
    """What a batch keeps about a game beside its state."""

    seed: Any = field(np.uint64)
    game: int = field(np.int64)  # How many games this seed has begun before the present one.
    viewer: int = field(np.int8)  # The seat that Python is to see the game as.
    offender: int = field(np.int8)  # The seat that ended the game by a masked action.
    over: bool = field(np.bool_)
    fresh: bool = field(np.bool_)  # The caller has not yet seen this game.
    waiting: bool = field(np.bool_)  # An agent written in Python is to move. The next three are for it.
    first_turn: bool = field(np.bool_)
    turn_seed: Any = field(np.uint64)
    asked: int = field(np.int64)  # The seats that it has played for in this game.


class Seats(Record):
    """A game's books for each seat. Apart from `Slot`, which Python reads at each step and wants small."""

    streams: Table[Stream] = field(Stream, MAX_SEATS)
    paid: Ints = field(np.int32, MAX_SEATS)  # The margin that dense rewards have already paid.


@inline_rule
def wait_for_python(slot: Slot, seats: Seats, seat: int) -> None:
    slot.waiting, slot.viewer = True, seat
    slot.turn_seed = next_bits(seats.streams[seat])
    slot.first_turn = not slot.asked >> seat & 1
    slot.asked |= 1 << seat
