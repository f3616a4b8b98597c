"""The decks from which `generalist` learns: generated training decks, and half of them altered.

The alterations make them more like what people design: fewer abilities or none, uneven cards, other scales,
other sizes and other settings. No deck of the test set is used, in whole or in part.
"""

from typing import Any

import numpy as np
import pandas as pd

from game_core.game import Setup
from wildlab import load_game

FIRST = 1000
STATS = [f"{stat}_{stance}" for stance in "ab" for stat in ("attack", "defence", "speed")]
ABILITIES = ["ability_a", "ability_b"]


def _cards(deck: str | None = None) -> pd.DataFrame:
    setup: Any = load_game("biowild").setup(deck=deck)
    cards: pd.DataFrame = setup.cards().drop(columns="source")
    return cards


def _restatted(cards: pd.DataFrame, random: np.random.Generator) -> pd.DataFrame:
    """Stats around means of the deck's own, with one Stance leaning to Attack and the other to Defence."""
    scale, spread, lean = random.choice([1, 1, 1, 2, 5]), random.uniform(0.7, 2.5), random.uniform(0, 1.5)
    attack, defence = random.uniform(4, 7), random.uniform(2.5, 6)
    means = np.array([attack + lean, defence - lean, 5, attack - lean, defence + lean, 4.5])
    stats = np.rint(scale * random.normal(means, spread, (len(cards), len(STATS)))).clip(0, 99)
    return cards.assign(**dict(zip(STATS, stats.astype(int).T, strict=True)))


def _jittered(cards: pd.DataFrame, random: np.random.Generator) -> pd.DataFrame:
    stats = (cards[STATS] + random.integers(-2, 3, (len(cards), len(STATS)))).clip(0, 99)
    return cards.assign(**stats)


def _with_abilities(
    cards: pd.DataFrame, texts: Any, share: float, random: np.random.Generator
) -> pd.DataFrame:
    drawn = random.choice(np.ravel(texts), (len(ABILITIES), len(cards)))
    kept = np.where(random.random(drawn.shape) < share, drawn, "")
    return cards.assign(**dict(zip(ABILITIES, kept, strict=True)))


def practice_deck(index: int) -> Setup:
    game, random, name = load_game("biowild"), np.random.default_rng(index), f"random:{FIRST + index}"
    if (kind := index % 10) < 5:
        return game.setup(deck=name)
    cards, settings = _cards(name), dict[str, Any]()
    if kind == 5:
        cards = _with_abilities(_jittered(cards, random), cards[ABILITIES], random.uniform(0.15, 0.6), random)
    elif kind == 6:
        cards = _with_abilities(_restatted(cards, random), [""], 0, random)
    elif kind == 7:
        cards = _with_abilities(
            _restatted(cards, random), _cards()[ABILITIES], random.uniform(0.3, 1), random
        )
    else:
        other = _cards(f"random:{FIRST + random.integers(index)}")
        both = pd.concat([cards, other], ignore_index=True)
        if kind == 8:
            cards = _with_abilities(_jittered(cards, random), both[ABILITIES], 1, random)
        else:
            cards = both.sample(random.choice([8, 12, 18, 18, 24]), random_state=random)
            settings = {
                "domain_mode": str(random.choice(["advantage", "kinship"])),
                "sacrifice_limit": int(random.choice([1, 2, 9])),
                **{f"domain_{stat}": int(random.integers(3)) for stat in ("attack", "defence", "speed")},
            }
    return game.setup(deck=cards, **settings)
