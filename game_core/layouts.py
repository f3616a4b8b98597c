"""A layout: what an agent sees of a game, and how its actions are numbered. Each has an environment id.

A game's own observation and actions are its layout v0. Kernels reach any other through the three functions
here, which the type of the observation selects.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from game_core.contract import observe
from game_core.jit import clear
from game_core.jit.compiler import library_rule
from game_core.observation import BaseObservation

NATIVE = "v0"


class Action(NamedTuple):
    name: str
    tags: tuple[str, ...] = ()


@library_rule
def show(seen: Any, state: Any, content: Any, seat: int) -> None:
    """Write all of a seat's observation, over whatever was there."""
    clear(seen)
    observe(state, content, seat, seen)


@library_rule
def to_layout(seen: Any, state: Any, content: Any, action: int) -> int:
    """The layout's number for a legal action of the rules. `seen` is neither read nor written."""
    return action


@library_rule
def to_rules(seen: Any, state: Any, content: Any, action: int) -> int:
    """The reverse."""
    return action


@dataclass(frozen=True, eq=False)
class Layout:
    name: str
    observation: type[BaseObservation]
    actions: Sequence[Action]
    rules: tuple[Any, ...] = ()  # Its own `show`, `to_layout` and `to_rules`.
    remembers: bool = False  # It has perfect recall, and so needs states whose `remembers` is set.

    def __post_init__(self) -> None:
        declared: tuple[Any, ...] = show, to_layout, to_rules
        for shared, own in zip(declared, self.rules, strict=False):
            shared.rules[self.observation.dtype] = own
