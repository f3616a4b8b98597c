"""The one place that keeps released names working. Nothing else in Wildlab uses an old name.

`names.py` lists what has moved or been renamed, and `finder.py` serves it on import. `folders.py` lets the
top-level names `agents` and `experiments` give way to a user's own.
"""

import inspect
import sys
from collections.abc import Callable
from typing import Any

from game_core.compat import folders
from game_core.compat.finder import Finder
from game_core.compat.names import MODULES

# Every game's commands took this flag. A game that has no use for it refuses it in its own words.
RELEASED_FILE_OPTION = "deck"


def install() -> None:
    if Finder not in sys.meta_path:
        sys.meta_path.insert(0, Finder)


def stands_in_for_users(module: str) -> bool:
    """Whether this is a name such as `agents.ppo`, which leads to Wildlab because the user has none."""
    parent = sys.modules.get(module.rpartition(".")[0])
    shared = module.partition(".")[0] in folders.SHARED
    return shared and module in MODULES and not folders.is_users(module, getattr(parent, "__path__", None))


def undeclared_file_option(setup: Callable[..., Any]) -> str | None:
    """Before `Game.file_option`, a game got `--deck` by having a keyword of that name."""
    return RELEASED_FILE_OPTION if RELEASED_FILE_OPTION in inspect.signature(setup).parameters else None
