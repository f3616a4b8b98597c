"""A weighted pool of opponents, as users give it."""

import math
import numbers
from collections.abc import Mapping
from typing import Any

from game_core.batch.stepping import MAX_OPPONENTS
from game_core.batch.turns import is_agent, name_of
from game_core.errors import InputError, quoted


def is_pool(opponent: object) -> bool:
    return isinstance(opponent, list | tuple | Mapping) and not is_agent(opponent)


def weighted(opponent: Any) -> list[tuple[Any, float]]:
    """Each opponent with its probability: from one, a list, a list of pairs, or a mapping to weights."""
    if not is_pool(opponent):
        return [(opponent, 1.0)]
    given = list(opponent.items() if isinstance(opponent, Mapping) else opponent)
    pairs = [tuple(entry) if is_pool(entry) and len(entry) == 2 else (entry, 1) for entry in given]
    if not 1 <= len(pairs) <= MAX_OPPONENTS:
        raise InputError(f"a pool has 1 to {MAX_OPPONENTS} opponents, not {len(pairs)}")
    for agent, weight in pairs:
        if (
            isinstance(weight, bool)
            or not isinstance(weight, numbers.Real)
            or not 0 <= float(weight) < math.inf
        ):
            raise InputError(
                f"the weight of {name_of(agent)} must be a number of 0 or more, not {quoted(weight)}"
            )
    if not (total := sum(weight for _, weight in pairs)):
        raise InputError("every opponent of the pool has the weight 0")
    return [(agent, float(weight / total)) for agent, weight in pairs]
