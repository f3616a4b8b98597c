"""Weights that come with a game, and what its expert has still to learn of some content."""

import functools
import hashlib
from weakref import WeakKeyDictionary

import numpy as np

from game_core.expert.expertise import Syllabus
from game_core.game import Game, Setup
from wildlab.agents.expert.edits import Edit
from wildlab.agents.expert.learning import Learnt, Start, expertise_of
from wildlab.storage.tensors import read_tensors, tensor_bytes

WEIGHTS_FORMAT = 1
_SYLLABUSES: WeakKeyDictionary[Setup, tuple[Syllabus, str]] = WeakKeyDictionary()


def weights_file(learnt: Learnt) -> bytes:
    """Half precision loses nothing that shows in play."""
    facts = {"format": WEIGHTS_FORMAT, "unit": learnt.unit, "games": learnt.games}
    return tensor_bytes({"numbers": learnt.numbers, "rows": learnt.rows.astype(np.float16)}, facts)


@functools.cache
def shipped_weights(game: Game) -> Learnt:
    assert game.expertise and game.expertise.shipped
    arrays, facts = read_tensors(game.expertise.shipped())
    return Learnt(arrays["numbers"], arrays["rows"].astype(np.float32), facts["unit"], facts["games"])


def start_from(learnt: Learnt, setup: Setup) -> Start:
    """Such weights name no item, so they carry over to any content as they are."""
    return Start(learnt, Edit(setup, {}, [], 0))


def syllabus_of(setup: Setup) -> tuple[Syllabus, str] | None:
    """With a digest of it and of the weights. None if the game's expert starts from nothing."""
    if (make := expertise_of(setup).syllabus) is None:
        return None
    if setup not in _SYLLABUSES:
        syllabus = make(setup)
        parts = [each.digest for each in syllabus.setups], syllabus.length, shipped_weights(setup.game).digest
        _SYLLABUSES[setup] = syllabus, hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
    return _SYLLABUSES[setup]
