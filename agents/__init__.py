"""Reference agents on the public API, one file each. `Policy` and `Search` are those of `wildlab`.

A user's own `agents` takes precedence, so nothing else in Wildlab imports this.
"""

from typing import TYPE_CHECKING

from game_core.compat.folders import share
from game_core.lazy import lazy_names

if TYPE_CHECKING:
    from wildlab import Policy, Search

__all__ = ["Policy", "Search"]

_released, __dir__ = lazy_names(__name__, dict.fromkeys(__all__, "wildlab"))
__getattr__ = share(__name__, _released)
