"""Fateforge's `expert`: its weights, and where it practises."""

from pathlib import Path
from typing import Any

import numpy as np

from fateforge_env.expert import layout, search
from fateforge_env.setup import Fateforge
from game_core.expert.deep_set import carry, first_weights
from game_core.expert.expertise import Expertise, Syllabus, Untrained
from game_core.game import Source

_LEAST_PRACTICE, _PRACTICE_AN_ITEM, _PRACTICE_A_SCENE = 0.1, 0.03, 0.4


def untrained(setup: Any, random: np.random.Generator) -> Untrained:
    parts = slice(layout.HEALTH, layout.KIT), slice(layout.WAY_OUT, layout.HEAD)
    return first_weights(random, layout.HEAD, slice(layout.TIME, layout.LACKING), *parts)


def shipped() -> Path:
    return Path(__file__).parent / "data" / "expert" / "weights.safetensors"


def syllabus(setup: Fateforge) -> Syllabus:
    """Edited content is practised in the scenes that may be played, with any heroes, pets and purchases."""
    edits = [item.kind for item in setup.items if item.source is Source.USER and item.kind != "ruling"]
    if not edits:
        return Syllabus((), 0.0)
    length = _LEAST_PRACTICE + sum(
        _PRACTICE_A_SCENE if kind == "scene" else _PRACTICE_AN_ITEM for kind in edits
    )
    return Syllabus(setup.in_each_scene(), min(length, 1.0))


EXPERTISE = Expertise(
    search.weigh,
    search.rehearse,
    untrained,
    carry,
    work=1_200_000_000,
    games=10_000,
    shipped=shipped,
    syllabus=syllabus,
    default_in_lab=False,
)
