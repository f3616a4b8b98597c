"""The one place that keeps released names working. Nothing else in Wildlab uses an old name.

`names.py` lists what has moved or been renamed, and `finder.py` serves it on import. `folders.py` lets the
top-level names `agents` and `experiments` give way to a user's own.
"""

import inspect
import sys
from collections.abc import Callable
from typing import Any

from game_core.compat.finder import Finder


def install() -> None:
    if Finder not in sys.meta_path:
        sys.meta_path.insert(0, Finder)


def undeclared_file_option(setup: Callable[..., Any]) -> str | None:
    """Before `Game.file_option`, a game got `--deck` by having a keyword of that name."""
    return "deck" if "deck" in inspect.signature(setup).parameters else None
