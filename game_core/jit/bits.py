"""Sets of up to 64 small numbers (cards, Regions, seats), held as the bits of one integer."""

from collections.abc import Iterable, Iterator
from itertools import islice

from game_core.jit.records import Ints

SPARE = 16  # `list_members` may write this many places beyond the last member.


def members(bits: int) -> Iterator[int]:
    """The members of a set, lowest first."""
    left = int(bits) % 2**64
    while left:
        yield (left & -left).bit_length() - 1
        left &= left - 1


def count(bits: int) -> int:
    return (int(bits) % 2**64).bit_count()


def lowest(bits: int) -> int:
    """The lowest member, or 64 if there is none."""
    return next(members(bits), 64)


def nth(bits: int, place: int) -> int:
    """The member with this many below it, or 64 if there is none."""
    return next(islice(members(bits), place, None), 64)


def list_members(target: Ints, place: int, bits: int, first: int) -> None:
    """Write `first` + each member into a field of `int16`, from this place on. It needs SPARE more places."""
    for index, member in enumerate(members(bits)):
        target[place + index] = first + member


def as_bits(numbers: Iterable[int]) -> int:
    """A set as a signed 64-bit integer. It is for Python, and not for rules."""
    bits = sum({1 << int(number) for number in numbers})
    return bits - (bits >> 63 << 64)
