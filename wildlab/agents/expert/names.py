"""From a name such as `expert:effort=4:seed=1` to an `Expert`."""

import re
from typing import Any

from game_core.errors import InputError, quoted, unknown
from game_core.game import Game
from wildlab.agents.expert.agent import NAME, SEARCHING, Expert

KINDS = NAME, SEARCHING
_OPTIONS = "effort", "seed", "from"


def expert_named(game: Game, name: str, threads: int | None) -> Expert:
    """A bare number is the effort. `from` comes last, since a path may have a colon."""
    kind, _, rest = name.partition(":")
    given: dict[str, Any] = {}
    while rest.strip():
        key, equals, _ = rest.partition(":")[0].partition("=")
        if "search" in key.casefold():
            raise InputError(f"in the agent {quoted(name)}, search belongs in front, as in {SEARCHING}:2")
        key = key.strip().casefold() if equals else "effort"
        if key not in _OPTIONS:
            raise InputError(unknown(f"option of the agent {kind.strip()}", key, _OPTIONS))
        if key in given:
            raise InputError(f"the agent {quoted(name)} has its {key} twice. Remove one")
        value, _, rest = (rest, "", "") if key == "from" else rest.partition(":")
        given[key] = (value.partition("=")[2] if equals else value).strip()
    if "from" in given and (not given["from"] or re.search(r":\s*(effort|seed)\s*=", given["from"])):
        raise InputError(f"in the agent {quoted(name)}, from must come last and name a deck: from=old.csv")
    seed = given.get("seed", "0")
    origin = game.setup(**game.version_options(given["from"])) if "from" in given else None
    return Expert(
        given.get("effort", 1),
        seed=int(seed) if re.fullmatch(r"[0-9]{1,20}", seed) else seed,
        search=kind.strip().casefold() == SEARCHING,
        origin=origin,
        threads=threads,
        level=kind.strip().casefold().removesuffix("+search"),
    )
