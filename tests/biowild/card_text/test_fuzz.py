import random

import numpy as np
import pytest

from biowild_env.state import PlainState
from game_core import Batch, load_game
from tests.biowild.card_text.fuzz import STOCK, play_deck


@pytest.mark.sampled
@pytest.mark.parametrize("decks", [20, pytest.param(1000, marks=pytest.mark.long)])
def test_random_decks_play_soundly(decks):
    for seed in range(decks):
        play_deck(random.Random(seed), STOCK)


@pytest.mark.sampled
@pytest.mark.parametrize(("deck", "beyond"), [(None, False), ("random:1", True)])
def test_only_card_text_changes_the_state_beyond_its_plain_part(deck, beyond):
    batch, rng = Batch(load_game("biowild").setup(deck=deck, hands=2), 200, seed=0), np.random.default_rng(0)
    changed = False
    for _ in range(150):
        batch.step((batch.masks() * (1 + rng.random(batch.masks().shape))).argmax(axis=1))
        changed |= batch._driver.states.view(np.uint8).reshape(200, -1)[:, PlainState.dtype.itemsize :].any()
    assert changed == beyond
