"""D.E.I.'s `expert`: its weights, where it practises, its ladder, and how a lead turns into odds."""

import math
from pathlib import Path
from statistics import NormalDist
from typing import Any

import numpy as np

from dei_env.constants import PHASES, ROUNDS
from dei_env.expert import layout, search
from dei_env.setup import DEI
from game_core.expert.deep_set import carry, first_weights
from game_core.expert.expertise import Expertise, Skill, Syllabus, Untrained
from game_core.game import Source

LEVELS = (
    ("beginner", Skill(1.0, 0.28)),
    ("casual", Skill(1.0, 0.05)),
    ("intermediate", Skill(0.78, 0.05)),
    ("advanced", Skill(0.44, 0.05)),
)
_LEAST_PRACTICE, _PRACTICE_AN_ITEM = 0.1, 0.03
# The standard deviation of the final lead about the expert's estimate, in the first turn: against players,
# the Fauns and the Cult. It shrinks with the root of the share of the game that is left.
_SPREADS = {None: 10.0, "fauns": 13.0, "chrono": 10.5}
_OPTIMISM = 1.2  # The best of several estimates is too high by about this much.


def untrained(setup: Any, random: np.random.Generator) -> Untrained:
    return first_weights(
        random, layout.HEAD, slice(layout.TIME, layout.RIVALS), slice(layout.FORCES, layout.MARK)
    )


def shipped() -> Path:
    return Path(__file__).parent / "data" / "expert" / "weights.safetensors"


def syllabus(setup: DEI) -> Syllabus:
    """Content with edits in play is practised at its own table, against every Automa that could sit there."""
    if not any(entry.source is Source.USER for part in setup.box for entry in part):
        return Syllabus((), 0.0)
    tables = setup.against_each_automa()
    edits = {item.name for table in tables for item in table.items if item.source is Source.USER}
    return (
        Syllabus(tables, min(_LEAST_PRACTICE + _PRACTICE_AN_ITEM * len(edits), 1.0))
        if edits
        else Syllabus((), 0.0)
    )


def odds(setup: DEI, state: Any, lead: float) -> float:
    """With more than two seats, it is scaled so that no lead gives an even share."""
    left = 1 - (state.round * PHASES + state.phase + 0.5) / (ROUNDS * PHASES)
    spread = max(_SPREADS[automa] for automa in setup.automas) * math.sqrt(left)
    return float(NormalDist().cdf((lead - _OPTIMISM) / spread) ** math.log2(setup.seats))


EXPERTISE = Expertise(
    search.weigh,
    search.rehearse,
    untrained,
    carry,
    work=1_200_000_000,
    games=10_000,
    shipped=shipped,
    syllabus=syllabus,
    levels=LEVELS,
    odds=odds,
    default_in_lab=False,
)
