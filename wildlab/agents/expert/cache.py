"""Learnt networks on disk, beside the compiled kernels: one file each, named by all that went into it.

A file is written whole and then renamed. One that is damaged, or cannot be written, only costs the learning.
"""

import contextlib
import functools
import hashlib
import inspect
import logging
import os
from pathlib import Path

import numpy as np

from game_core.errors import InputError
from game_core.game import Game
from game_core.jit.disk import cache_file
from game_core.jit.native.fingerprint import fingerprint
from game_core.jit.vectors import WIDTH
from game_core.network import MAX_ROWS
from wildlab.agents.expert import learning, practice
from wildlab.agents.expert.learning import Learnt
from wildlab.storage.tensors import read_tensors, tensor_bytes

EXPERT_FORMAT = 1
_logger = logging.getLogger("wildlab")


@functools.cache
def code_digest(game: Game) -> str:
    """Of the rules, and of all the code by which their expert learns and plays."""
    assert game.expertise
    rules = game.rules.reset, game.rules.legal, game.rules.apply, game.rules.redeal, game.rules.outcome
    shared = inspect.getsource(learning), practice.practise, practice.descend, practice.gauge
    return fingerprint((EXPERT_FORMAT, rules, tuple(vars(game.expertise).values()), shared))[:16]


def key_of(game: Game, *parts: object) -> str:
    return hashlib.sha256(repr((code_digest(game), parts)).encode()).hexdigest()[:32]


def folder() -> Path:
    from game_core.jit.native.cache import cache_folder

    return cache_folder() / "experts"


def load(key: str) -> Learnt | None:
    path = folder() / f"{key}.safetensors"
    if not os.path.exists(path):
        return None
    with contextlib.suppress(InputError, KeyError, TypeError, ValueError):
        arrays, facts = read_tensors(path)
        learnt = Learnt(arrays["numbers"], arrays["rows"], float(facts["unit"]), int(facts["games"]))
        if (facts["format"], facts["key"]) == (EXPERT_FORMAT, key) and _fits(learnt):
            with contextlib.suppress(OSError):
                os.utime(path)
            return learnt
    _logger.warning("The expert in %s is damaged or outdated, and is learnt again.", path)
    return None


def _fits(learnt: Learnt) -> bool:
    numbers, rows = learnt.numbers, learnt.rows
    shaped = numbers.dtype.kind == "i" and numbers.ndim == 1 and rows.shape == (len(numbers), WIDTH)
    return bool(shaped and ((numbers >= 0) & (numbers < MAX_ROWS)).all() and np.isfinite(rows).all())


def save(key: str, learnt: Learnt) -> None:
    facts = {"format": EXPERT_FORMAT, "key": key, "unit": learnt.unit, "games": learnt.games}
    content = tensor_bytes({"numbers": learnt.numbers, "rows": learnt.rows}, facts)
    cache_file(folder() / f"{key}.safetensors", content, "*", "learn")
