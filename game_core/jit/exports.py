"""The rules that each game offers to shared code. They are compiled together, once, as the game's library."""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np

Layout: TypeAlias = np.dtype[Any]
RULES, EXPERT = "rules", "expert"  # A game's expert has a library of its own, so that plain play never waits.


class Export(NamedTuple):
    rule: Any
    # Its parameters after the state and the content: a `Record` class, `int`, `float` or `bool`.
    parameters: tuple[Any, ...]


class Exports(NamedTuple):
    title: str
    functions: Mapping[str, Export]


# By the layout of the game's state, and the library's name.
EXPORTS: dict[tuple[Layout, str], Exports] = {}
