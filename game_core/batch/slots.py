"""What compiled play keeps beside a game's state, and its side of the hand-over to an agent in Python.

The environments and the runner both use these. `turns.ask` is Python's side.
"""

from typing import Any

import numpy as np

from game_core.chance import next_bits
from game_core.jit import Record, field, inline_rule
from game_core.players import Seats


class Slot(Record):
    """What a batch keeps about a game beside its state."""

    seed: Any = field(np.uint64)
    game: int = field(np.int64)  # How many games this seed has begun before the present one.
    viewer: int = field(np.int8)  # The seat that Python is to see the game as.
    offender: int = field(np.int8)  # The seat that ended the game by a masked action.
    over: bool = field(np.bool_)
    fresh: bool = field(np.bool_)  # The caller has not yet seen this game.
    waiting: bool = field(np.bool_)  # An agent written in Python is to move. The rest are for it.
    first_turn: bool = field(np.bool_)
    opponent: int = field(np.int8)  # Which of a pool of opponents plays this game.
    turn_seed: Any = field(np.uint64)
    asked: int = field(np.uint32)  # The seats that it has played for in this game.
    moves: int = field(np.int32)  # In a `Batch`, the steps of this game.


@inline_rule
def wait_for_python(slot: Slot, seats: Seats, seat: int) -> None:
    slot.waiting, slot.viewer = True, seat
    slot.turn_seed = next_bits(seats.streams[seat])
    slot.first_turn = not slot.asked >> seat & 1
    slot.asked |= 1 << seat
