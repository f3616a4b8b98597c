"""How deals are grouped: into the blocks of the jackknife, and among the experts of a panel."""

from game_core.jit import Array

BLOCKS = 100  # Deal d belongs to block d % BLOCKS.


def member_of(deals: Array, members: int) -> Array:
    """Each expert of a panel has a run of whole blocks."""
    member: Array = deals % BLOCKS * members // BLOCKS
    return member
