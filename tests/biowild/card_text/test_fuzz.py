import random

import pytest

from tests.biowild.card_text.fuzz import STOCK, play_deck


@pytest.mark.sampled
@pytest.mark.parametrize("decks", [20, pytest.param(1000, marks=pytest.mark.long)])
def test_random_decks_play_soundly(decks):
    for seed in range(decks):
        play_deck(random.Random(seed), STOCK)
