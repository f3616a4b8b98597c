"""Games with the shipped content and with boxes of random and extreme content, checked as they are played.

`NUMBA_BOUNDSCHECK=1 python -m tests.fateforge.soak BOXES`
"""

import random
import sys
import tempfile
from pathlib import Path

import tomli_w

from fateforge_env.constants import Deed, Gift, Trait
from fateforge_env.content.validate import FILES
from game_core import InputError, load_game
from game_core.conformance import check_events, check_play
from game_core.content.fields import words
from game_core.jit.mode import BOUNDS_CHECKED, in_python
from wildlab import simulate

load = load_game("fateforge").setup


class Babbler:
    def __init__(self, seed):
        self.rng = random.Random(seed)

    def number(self, low, high):
        return self.rng.choice((low, high, self.rng.randint(low, high)))

    def some(self, say, most=4):
        return ", ".join(say() for _ in range(self.rng.randint(0, most)))

    def results(self, kinds=5):
        return ", ".join(
            f"{self.number(1, 9)} {words(Gift(n))}"
            for n in self.rng.sample(range(kinds), self.rng.randint(0, 2))
        )

    def effect(self, asking):
        gift = self.rng.choice([gift for gift in Gift if asking or gift < Gift.STRIKE])
        whom = self.rng.choice(["", " to pet", " to all here", *[" to ally"] * asking]) * (gift < Gift.SWEEP)
        whom = whom.replace("pet", "warden") if Gift.HEALTH <= gift <= Gift.FOOD else whom
        return (
            words(gift) + f" {self.number(1, 9)}" * (gift not in (Gift.COVER, Gift.DISARM, Gift.STUN)) + whom
        )

    def deed(self, last):
        deed = Deed(self.rng.randint(0, last))
        if deed in (Deed.HIT, Deed.MAUL, Deed.SHOOT, Deed.MULTI_SHOT):
            return words(deed) + self.rng.choice(("", "", " +1", " +9"))
        return words(deed) + f" {self.number(1, 9)}" * (Deed.DRAIN <= deed <= Deed.HEAL)

    def power(self, name, **more):
        return more | {
            "name": name,
            "effects": self.some(lambda: self.effect(True)).replace(
                "pet skill", "pet skill" if "gold" in more else "hit"
            ),
            "each_round": self.some(lambda: self.effect(False), 1),
            "traits": self.some(lambda: words(self.rng.choice(list(Trait))), 1),
        }

    def ware(self, name):
        bonuses = {"health": self.number(0, 4), "energy": self.number(0, 2), "range": self.number(0, 2)}
        ware = self.power(name, gold=self.rng.choice((0, 0, 3)), **bonuses)
        return ware | {"cost": self.rng.choice(("", "energy", "move")) * bool(ware["effects"])}

    def zone(self, number, size):
        earlier = [f"z{n}" for n in self.rng.sample(range(number), min(number, 3))]
        flags = {key: self.rng.random() < 0.2 for key in ("difficult", "fountain")}
        entry = flags | {"name": f"z{number}", "start": number < 2, "exit": number in (1, size - 1)}
        entry |= {"gems": self.number(0, 5), "food": self.number(0, 3), "trap": number % 6 == 5}
        entry |= {"token": self.rng.choice(("rune", "exploration", "pet exploration"))}
        entry["finds"] = self.some(lambda: self.effect(True))
        if number % 4 == 2 and number < size - 1:
            return entry | {"warren": True, "adjacent": earlier}
        open_zones = [name for name in earlier if int(name[1:]) % 4 != 2]
        links = {self.rng.choice(("adjacent", "doors", "portals")): open_zones[1:2]}
        arrows = {self.rng.choice(("barricade", "blockade")): open_zones[:1] * (self.rng.random() < 0.2)}
        return entry | links | arrows | {"adjacent": open_zones[:1] + links.get("adjacent", [])}

    def scene(self, name):
        size = self.number(2, 24)
        spots = [f"z{n}" for n in range(size) if n % 4 != 2]
        return {
            "name": name,
            "rounds": self.number(1, 10),
            "objectives": {
                self.rng.choice(("gems", "runes", "explored", "escorted", "enemies")): self.number(0, 1)
            },
            "zones": [self.zone(number, size) for number in range(size)],
            "henchmen": [{"name": "h7", "zone": "z0"}] * 2,
            "enemies": [
                {
                    "name": f"e{self.number(0, 31)}",
                    "zone": self.rng.choice(spots),
                    "round": self.rng.choice((1, 1, 2, 10)),
                }
                for _ in range(self.number(1, 24))
            ],
        }

    def enemy(self, name):
        leader = self.rng.random() < 0.3
        last = Deed.SHAMANIC_SPELL if leader else Deed.FLIP_RUNE
        bands = {key: self.some(lambda: self.deed(last)) for key in ("same_zone", "adjacent", "further")}
        flags = {
            "leader": leader,
            "white": not leader and self.rng.random() < 0.3,
            "blocker": self.rng.random() < 0.3,
        }
        sizes = {
            "health": self.number(1, 30),
            "health_per_hero": self.number(0, 10),
            "range": self.number(1, 4),
        }
        return bands | flags | sizes | {"name": name}

    def box(self):
        """Every list is as long as it may be, but for the scenes."""
        targets = ("caster", "most heroes", "closest hero", "weakest hero", "most enemies")
        return {
            "dice.toml": [{"name": f"d{n}", "faces": [self.results() for _ in range(6)]} for n in range(16)],
            "heroes.toml": [
                {
                    "name": f"hero {n}",
                    "health": self.number(1, 30),
                    "energy": self.number(0, 9),
                    "range": self.number(0, 4),
                }
                | {"dice": [f"d{self.number(0, 15)}"] * 4, "skills": [self.ware(f"s{k}") for k in range(8)]}
                for n in range(8)
            ],
            "pets.toml": [
                {"name": f"pet {n}", "morale": self.number(1, 2), "steps": self.number(0, 6), "die": f"d{n}"}
                | {"skills": [self.power(f"s{k}", on_panic=self.effect(False)) for k in range(8)]}
                for n in range(12)
            ],
            "equipment.toml": [self.ware(f"w{n}") | {"die": f"d{n}" * (n % 4 == 0)} for n in range(16)],
            "henchmen.toml": [
                {"name": f"h{n}", "health": 30, "range": 4, "results": self.results()} for n in range(8)
            ],
            "enemies.toml": [self.enemy(f"e{n}") for n in range(32)],
            "spells.toml": [
                {
                    "name": f"spell {n}",
                    "school": ("imperial", "shamanic")[n % 2],
                    "target": self.rng.choice(targets),
                }
                | {"effects": self.some(lambda: self.deed(Deed.LAY_TRAP))}
                | {"token": self.rng.choice(("", "burning", "binding", "warding", "fury"))}
                for n in range(32)
            ],
            "scenes.toml": [self.scene(f"scene {n}") for n in range(2)],
            "campaigns.toml": [{"name": "tale", "scenes": ["scene 0", "scene 1"] * 4, "pets": True}],
        }


def random_setup(seed):
    """A box whose maps are refused is drawn again."""
    babbler = Babbler(seed)
    while True:
        with tempfile.TemporaryDirectory() as folder:
            for name, entries in babbler.box().items():
                Path(folder, name).write_text(tomli_w.dumps({FILES[name][0]: entries}), "utf-8")
            try:
                return load(content=folder, seats=2 + seed % 3, campaign="tale" * (seed % 2))
            except InputError as error:
                assert all("scenes.toml" in problem for problem in error.problems), error


def soak(boxes):
    assert BOUNDS_CHECKED
    shipped = [
        load(seats=seats, **options) for seats in (2, 4) for options in ({}, {"campaign": "The Long Hunt"})
    ]
    for number, setup in enumerate([*shipped, *map(random_setup, range(boxes))]):
        for agents in ("random", "heuristic"):
            simulate(setup, games=1 if in_python() else 200, agents=agents, seed=number, threads=1)
        if number % 4 == 0 and not in_python():
            check_play(setup, 2)
            check_events(setup, 1)


if __name__ == "__main__":
    soak(int(sys.argv[1]))
    print(f"{sys.argv[1]} boxes were sound.")
