"""Sets of up to 64 small numbers (cards, Regions, seats), held as the bits of one integer."""

from collections.abc import Iterator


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
