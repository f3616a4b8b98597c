"""A Fateforge player's two questions: what does each pet add, and what should the party buy?"""

from collections.abc import Sequence
from functools import partial
from itertools import islice
from typing import Any, cast

import pandas as pd

from fateforge_env.content.party import baskets
from fateforge_env.content.validate import by_name
from fateforge_env.settings import NOTHING, RANDOM
from fateforge_env.setup import Fateforge
from game_core.errors import whole_number
from wildlab import InputError, compare, load_game, simulate
from wildlab.runner.games import play
from wildlab.runner.runs import fresh_seed, prepare
from wildlab.stats.tally import Measure

MAX_BASKETS = 20_000
_FIRST_GAMES, _KEPT = 200, 4
_FINALISTS, _FINALISTS_SHARE = 64, 50  # Other agents get so many baskets, and first this part of `games`.


def pet_worths(games: int = 20_000, seed: int = 0, agents: str = "heuristic", **options: Any) -> pd.DataFrame:
    """The first hero with each pet, against a party with none, on the same heroes, purchases and dice."""
    if "pets" in options:
        raise InputError("every pet is tried in turn. Leave out pets")
    bare = cast(Fateforge, load_game("fateforge").setup(**options)).with_settings(pets=NOTHING)
    rows = []
    for pet in bare.box.pets:
        both = compare(
            bare, bare.with_settings(pets=[pet.name, NOTHING]), games=games, seed=seed, agents=agents
        )
        rows.append(both.players.iloc[:1].drop(columns=["player", "agent"]).assign(pet=pet.name))
    frame = pd.concat(rows).set_index("pet").sort_values("change", ascending=False)
    frame.attrs["notice"] = bare.stand_in_notice
    return frame


def best_purchases(
    heroes: str | Sequence[str], games: int = 20_000, seed: int = 0, agents: str = "heuristic", **options: Any
) -> pd.DataFrame:
    """Each hero in turn takes the best full basket, given what the earlier ones bought.

    The rows add one hero's purchases at a time to a party that buys at random. Their win rates come from
    `games` fresh games, so they are free of the luck that picked the baskets.
    """
    setup = cast(Fateforge, load_game("fateforge").setup(heroes=heroes, **options))
    if RANDOM in setup.party.heroes or setup.party.purchases:
        raise InputError("name every hero of the party, and give no purchases")
    games, bought, rows = whole_number("games", games, 1), dict[str, list[str]](), []
    first = max(games // _FINALISTS_SHARE, 1)
    for name in ["", *setup.party.heroes]:
        if name:
            bought[name] = _best_basket(setup, name, bought, seed, agents, first)
        result = simulate(
            setup.with_settings(purchases=bought),
            games=games,
            seed=fresh_seed(seed, "confirmation"),
            agents=agents,
        )
        rates = result.players.iloc[0][["games", "win_rate", "ci_low", "ci_high"]]
        rows.append(
            {"hero": name or "nobody", "purchases": ", ".join(bought.get(name, ["all at random"])), **rates}
        )
    frame = pd.DataFrame(rows).set_index("hero")
    frame.attrs["notice"] = setup.stand_in_notice
    return frame


def _best_basket(
    setup: Fateforge, name: str, bought: dict[str, list[str]], seed: int, agents: str, first: int
) -> list[str]:
    """Successive halving on common seeds: the best quarter goes on, to three times the games."""
    taken = [ware for wares in bought.values() for ware in wares]
    left = list(
        islice(baskets(setup.box, by_name(setup.box.heroes)[name.casefold()], taken), MAX_BASKETS + 1)
    )
    if len(left) > MAX_BASKETS:
        raise InputError(f"{name} can spend the gold in more than {MAX_BASKETS:,} ways, which is the limit")

    def wins(basket: list[str], agents: str) -> float:
        trial = setup.with_settings(purchases=bought | {name: basket})
        run = prepare(trial, {}, games=games, agents=agents, seed=seed, threads=None)
        return play(run.setup, run.lineup, games, seed, run.threads, lambda done: None).of(Measure.PLAYER)[
            "share"
        ]

    stages = [("heuristic", _FIRST_GAMES, 1)]
    if agents != "heuristic":
        stages = [("heuristic", _FIRST_GAMES, _FINALISTS), (agents, first, 1)]
    for player, start, fewest in stages:
        games = start
        while len(left) > fewest:
            left = sorted(left, key=partial(wins, agents=player), reverse=True)[
                : max(len(left) // _KEPT, fewest)
            ]
            games *= 3
    return left[0]
