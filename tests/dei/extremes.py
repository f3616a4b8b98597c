"""Content at the limits of the format. test_properties.py runs this in a process with bounds checking on.

Run as a script, it plays only a few games, for plain Python.
"""

import random
import tempfile
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import pytest
import tomli_w

from dei_env.vocabulary import Measure, Perk, Trigger
from game_core import load_game
from game_core.content.fields import words
from game_core.jit.mode import BOUNDS_CHECKED
from tests.dei.random_pack import write_random_pack
from tests.dei.soak import play_through, soak
from wildlab import simulate

COLOURS = ("red", "blue", "green")
MEASURES = [words(measure) for measure in Measure if 0 < measure <= Measure.ADVANTAGE]
BASIC = [f"{colour} {action}" for colour in ("", *COLOURS) for action in ("enlist", "move", "collect")]
PLACED = [*BASIC, "build", "kill", "kill each"]
GAINS = ("supplies", "technology", "energy cells", "candy boosts")
# A box for each trigger, which nearly all its abilities have. Then lasting abilities, and then mixtures.
TRIGGERS = [trigger for trigger in Trigger if trigger <= Trigger.ON_REVEAL]
PERKS = [perk for perk in Perk if perk <= Perk.LEADER_CLIMBS]
THEMES = (*TRIGGERS, "lasting", "lasting", "mixed", "mixed")
LINEUPS = [
    *(",".join(islice(cycle(("heuristic", "random")), seats)) for seats in (2, 3, 4)),
    "heuristic,automa:fauns",
    "random,automa:chrono,heuristic",
    "heuristic,automa:fauns,random,automa:chrono",
]
BENT = {
    "modules": "weather",
    "weather_strikes": "phase",
    "rival_constructions": True,
    "tie_is_enough": True,
    "one_buy_a_phase": False,
    "automa_needs_majority": False,
    "minority_units": "move",
    "later_scrappers": (0, 15, 15),
}


def effects(rng, placed=False, drones=True):
    places = ["", "", " at leader", " on roof", " on ground", *[" here"] * 3 * placed]
    chosen = [rng.choice(PLACED) + rng.choice(places) for _ in range(4)]
    chosen += [f"gain 30 {rng.choice(GAINS)} per {rng.choice(MEASURES)}", rng.choice(("buy", "build"))]
    chosen += [
        "airlift here" if placed else "airlift at leader",
        "activate any" if drones else "kill each here",
    ]
    return ", ".join(rng.sample(chosen, len(chosen)))


def abilities(rng, theme, advantage):
    if theme == "lasting":
        return [f"{words(rng.choice([*PERKS, *[Perk.PAD_SIZE] * 9]))} +30"] * 3
    triggers = [rng.choice(TRIGGERS) if theme == "mixed" else theme for _ in range(3)]
    for index, trigger in enumerate(triggers):
        repeated = trigger is Trigger.AFTER_RIVAL_BUILD and trigger in triggers[:index]
        if repeated or (trigger is Trigger.ON_REVEAL and not advantage):
            triggers[index] = Trigger.AFTER_BUILD
    unplaced = (Trigger.AFTER_BUY, Trigger.END_OF_PHASE, Trigger.END_OF_ROUND, Trigger.ON_REVEAL)
    return [f"{words(trigger)}: {effects(rng, trigger not in unplaced)}" for trigger in triggers]


def largest_map(rng):
    """64 Regions, each a District, full of everything. Regions 62 and 63 touch all the others."""
    last_is_roof = rng.random() < 0.5
    roofs = set(range(last_is_roof, 64, 2))
    regions = [
        {
            "name": f"r{n}",
            "district": f"d{n}",
            "roof": n in roofs,
            "adjacent": [f"r{other}" for other in {n ^ 1, (n + 2) % 64, 62, 63} - {n}],
            "technology": 20,
            "energy": 20,
            "outposts": list(COLOURS),
            "refuge": n in (0, 1, 63),
            "drone": n >= 61,
            "altar": n >= 56,
        }
        for n in range(64)
    ]
    bridge = [f"r{n}" for n in sorted(roofs)[-2:]]
    return {"name": "largest", "regions": regions, "elevators": [["r62", "r63"]], "bridges": [bridge]}


def write_extreme_box(folder, seed):
    rng, theme = random.Random(seed), THEMES[seed % len(THEMES)]
    plot = {"technology": 20, "energy": 20, "outposts": list(COLOURS), "refuge": True, "drone": True}
    roofs = [plot | {"faces": side, "elevator": True, "altar": True} for side in ("north", "east")]
    orders = {
        "fauns": "collect technology, collect energy, move red, move energy, enlist green, "
        "enlist technology, capture black, capture blue",
        "chrono": "collect technology, collect energy, move altar, move blue, enlist leader, enlist altar, "
        "enlist refuge, buy need",
    }

    def card(name):
        return {"name": name, "effects": "buy, " * 8 if rng.random() < 0.3 else effects(rng)}

    def price():
        return rng.choice((0, 0, 0, 1, 20))

    tables = {
        "maps": {"map": [largest_map(rng)]},
        "tiles": {
            "tile": [
                {
                    "name": f"t{n}",
                    "seats": 2 + (n >= 9) + (n >= 12),
                    "ground": plot,
                    "roofs": roofs,
                    "bridge": True,
                }
                for n in range(16)
            ]
        },
        "drones": {"drone": [{"name": f"d{n}", "effects": effects(rng, True, False)} for n in range(8)]},
        "factions": {
            "faction": [
                {
                    "name": f"f{n}",
                    "abilities": abilities(rng, theme, False),
                    "cards": [card(f"c{place}") for place in range(12 if n % 2 else 6)],
                }
                for n in range(12)
            ]
        },
        "markets": {
            "card": [
                card(f"{market} {n}")
                | {"market": market, "technology": price(), "energy": price(), "supplies": 30}
                for market, size in {"red": 48, "blue": 48, "green": 4, "black": 48}.items()
                for n in range(size)
            ]
        },
        "advantages": {
            "advantage": [
                {"name": f"a{n}", "colour": COLOURS[n % 3], "abilities": abilities(rng, theme, True)}
                for n in range(48)
            ]
        },
        "missions": {
            "mission": [
                {"name": f"m{n}", "counts": counts, "every": rng.choice((1, 20)), "supplies": 30, "late": 30}
                for n, counts in enumerate(islice(cycle(MEASURES), 32))
            ]
        },
        "automas": {
            "deck": [
                {"name": name, "automa": name, "difficulty": "normal", "cards": [text] * 48}
                | {"scrappers": 0, "bases": 3, "garrison": 5}
                for name, text in orders.items()
            ]
        },
    }
    for name, table in tables.items():
        (folder / f"{name}.toml").write_text(tomli_w.dumps(table), "utf-8")
    return folder


def play(setup, agents, games):
    assert BOUNDS_CHECKED
    result = simulate(setup, games=games, agents=agents, threads=1)
    assert np.isfinite(result.players[["win_rate", "mean_margin", "mean_points"]]).all(axis=None)
    origins = result.points.groupby("player")["mean_points"].sum()
    assert np.allclose(origins, result.players["mean_points"])
    return result


@pytest.mark.parametrize("agents", LINEUPS)
@pytest.mark.parametrize("settings", [{}, {"modules": "weather"}, BENT])
def test_shipped_content(agents, settings):
    assert play(load_game("dei").setup(**settings), agents, 48).decisions > 0


@pytest.mark.parametrize("seed", range(len(THEMES)))
def test_extreme_content(tmp_path, seed):
    write_extreme_box(tmp_path, seed)
    for number, board in enumerate(("largest", "")):
        setup = load_game("dei").setup(content=tmp_path, map=board, **(BENT if (seed + number) % 2 else {}))
        for agents in LINEUPS:
            assert play(setup, agents, 12).decisions > 0


def test_a_slice_of_the_soak():
    assert soak(games=6000, seed=0) == 6000


@pytest.mark.parametrize("seed", range(12))
def test_a_pack_of_random_phrases(tmp_path, seed):
    write_random_pack(tmp_path, seed)
    for seats, automas in ((2, ""), (4, ""), (3, "chrono")):
        setup = load_game("dei").setup(
            content=tmp_path, modules="all", factions="random", seats=seats, automas=automas
        )
        play_through(setup, games=24, seed=seed, every=1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as box, tempfile.TemporaryDirectory() as pack:
        write_extreme_box(Path(box), len(THEMES) - 1)
        write_random_pack(Path(pack), 0)
        load = load_game("dei").setup
        play(load(content=box, map="largest", **BENT), "random,automa:fauns,automa:chrono", 1)
        play(load(content=pack, modules="all", factions="random"), "heuristic,random", 1)
