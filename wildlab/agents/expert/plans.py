"""Plans to which an expert can be committed."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from game_core.expert.expertise import FREE, Commitment
from game_core.jit import Array


class Play(NamedTuple):
    turn: int
    item: int
    option: int = FREE


Plan: TypeAlias = tuple[Play, ...]


def commitments(plans: Sequence[Plan]) -> Array:
    records = Commitment.zeros(len(plans))
    for number, plan in enumerate(plans):
        records["count"][number] = len(plan)
        for name, values in zip(Play._fields, zip(*plan, strict=True), strict=False):
            records[name][number, : len(plan)] = values
    return records
