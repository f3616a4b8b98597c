"""Built positions of Fateforge, on a small map and with dice that always show what the test asks for.

    fight = Fight(tmp_path, "a start > b; b exit", hero("move, hit"), enemies=[foe("b", same_zone="hit")])
    fight.begin().do("go to b", "hit foe 0 #0")

A zone is its name, its words (start, exit, warren, rune, gems=2, door=c, blockade=a and so on), and after
">" the zones adjacent to it. Heroes are "hero 0" and up, and their pets "pet 0" and up. A party is filled
up to two with heroes that roll nothing. Unless a hero has energy, the game waits for the player order.
"""

import tomli_w

from fateforge_env.constants import FIRST_HENCHMAN, FIRST_PET, Gift, Question, Status
from fateforge_env.content.validate import FILES
from fateforge_env.render.text import Drawing
from game_core import load_game
from game_core.match import Match

HERO, OTHER = 0, 1
PET, OTHER_PET = FIRST_PET, FIRST_PET + 1
HENCHMAN = FIRST_HENCHMAN
LINE = "a start > b; b > c; c > d; d exit"
_LISTS = {"door": "doors", "portal": "portals", "barricade": "barricade", "blockade": "blockade"}
_TOKENS = {"rune": "rune", "exploration": "exploration", "pet_exploration": "pet exploration"}


def hero(rolls="miss", *skills, pet=None, **more):
    """`rolls` is the face of its first die, or all six faces. It has bought its skills."""
    return {"rolls": rolls, "pet": pet, "health": 5, "skills": list(skills)} | more


def pet(rolls="miss", *skills, **more):
    return {"rolls": rolls, "morale": 2, "steps": 0, "skills": list(skills)} | more


def skill(name, effects="", **more):
    return {"name": name, "effects": effects} | more


def foe(zone, **more):
    return {"zone": zone, "health": 3} | more


def spell(target, effects="", token="", school="imperial"):
    return {"school": school, "target": target, "effects": effects, "token": token}


def zone_entry(description):
    words, _, adjacent = description.partition(">")
    name, *words = words.split()
    entry = {"name": name, "adjacent": adjacent.split()}
    for word in words:
        key, _, value = word.partition("=")
        if key in _LISTS:
            entry.setdefault(_LISTS[key], []).append(value)
        elif key in _TOKENS:
            entry |= {"token": _TOKENS[key], "finds": value}
        else:
            entry[key] = int(value) if value else True
    return entry


def _die(name, rolls):
    return {"name": name, "faces": [rolls] * 6 if isinstance(rolls, str) else rolls}


def _without(entry, *keys):
    return {key: value for key, value in entry.items() if key not in keys}


class Fight:
    """`chapters` makes it a campaign of this scene, so many times over."""

    def __init__(
        self,
        folder,
        zones,
        *heroes,
        enemies=(),
        henchmen=(),
        spells=(),
        equipment=(),
        objectives=None,
        rounds=3,
        chapters=0,
        chance=(),
        **settings,
    ):
        heroes = [*heroes, *[hero()] * (2 - len(heroes))]
        files = {name: [] for name in FILES} | {"dice.toml": [_die("blank", "miss")]}
        purchases = {}
        for seat, entry in enumerate(heroes):
            name, skills = f"hero {seat}", [{"gold": 0} | each for each in entry["skills"]]
            files["dice.toml"].append(_die(name, entry["rolls"]))
            own = {"name": name, "dice": [name, *["blank"] * 3], "skills": skills}
            files["heroes.toml"].append(_without(entry, "rolls", "pet", "buys") | own)
            purchases[name] = [*(each["name"] for each in skills), *entry.get("buys", ())]
            if entry["pet"]:
                name = f"pet {seat}"
                files["dice.toml"].append(_die(name, entry["pet"]["rolls"]))
                files["pets.toml"].append(_without(entry["pet"], "rolls") | {"name": name, "die": name})
        scene = {"name": "scene", "rounds": rounds, "objectives": objectives or {}}
        scene["zones"] = [zone_entry(description) for description in zones.split(";")]
        for key, name, entries in (("enemies", "foe", enemies), ("henchmen", "henchman", henchmen)):
            scene[key] = []
            for number, entry in enumerate(entries):
                placing = {k: entry[k] for k in ("zone", "round", "heroes") if k in entry}
                scene[key].append(placing | {"name": f"{name} {number}"})
                files[f"{key}.toml"].append(_without(entry, *placing) | {"name": f"{name} {number}"})
        files["spells.toml"] = [entry | {"name": f"spell {n}"} for n, entry in enumerate(spells)]
        files |= {"scenes.toml": [scene], "equipment.toml": [{"gold": 0} | card for card in equipment]}
        if chapters:
            files["campaigns.toml"] = [{"name": "tale", "scenes": ["scene"] * chapters, "pets": True}]
            settings["campaign"] = "tale"
        for name, entries in files.items():
            (folder / name).write_text(tomli_w.dumps({FILES[name][0]: entries}), "utf-8")
        self.setup = load_game("fateforge").setup(
            content=folder,
            heroes=list(purchases),
            pets=[f"pet {seat}" if entry["pet"] else "none" for seat, entry in enumerate(heroes)],
            purchases=purchases,
            **settings,
        )
        self.zones = [zone["name"] for zone in scene["zones"]]
        self.match = Match(self.setup, chance=chance)
        self.state = self.match.state

    # Building the position.

    def __getitem__(self, who):
        return self.state.characters[who]

    def put(self, who, zone):
        self.state.friends_in[self[who].zone] ^= 1 << who
        self[who].zone = self.zones.index(zone)
        self.state.friends_in[self[who].zone] |= 1 << who
        return self

    def set(self, who, **values):
        for name, value in values.items():
            setattr(self[who], name, value)
        return self

    # Playing.

    def options(self):
        drawing = Drawing(self.setup, self.state)
        return {drawing.choice(action): action for action in self.match.legal()}

    def do(self, *names, chance=()):
        """`chance` is for the last of them."""
        for number, name in enumerate(names, 1):
            assert name in self.options(), f"{name!r} is not among {list(self.options())}"
            self.match.step(self.options()[name], chance if number == len(names) else ())
            self.setup.check_state(self.state)
        return self

    def _pass(self, chance=()):
        """A pet blocks whatever it can."""
        options = self.options()
        return self.do(
            next(name for name in ("block it", "done", *options) if name in options), chance=chance
        )

    def begin(self):
        """End Preparation, and take the seats' own order."""
        started = self.state.round
        while (
            self.state.question <= Question.ORDER and self.state.round == started and not self.state.finished
        ):
            self._pass()
        return self

    def end_round(self, chance=()):
        """Pass up to the next round, if it has not begun. `chance` is for Enemy Turns."""
        started = self.state.chapter, self.state.round
        while (self.state.chapter, self.state.round) == started and not self.state.finished:
            self._pass(chance)
        return self

    # Reading.

    def where(self, who):
        return self.zones[self[who].zone] if self[who].status == Status.ON_MAP else Status(self[who].status)

    def foe_at(self, number=0):
        return self.zones[self.state.enemies[number].zone]

    def foe_health(self, number=0):
        return self.state.enemies[number].health

    def healths(self, *characters):
        return tuple(self[who].health for who in characters)

    def holds(self, who):
        counts = {gift.name.lower(): self[who].pool >> 8 * gift & 0xFF for gift in Gift if gift < Gift.BLOCK}
        return {name: number for name, number in counts.items() if number}

    def named(self, zones):
        return {name for number, name in enumerate(self.zones) if zones >> number & 1}

    def ways(self):
        """Where the one who acts can go."""
        return {name.rpartition("go to ")[2] for name in self.options() if "go to " in name}

    def marks(self):
        """The numbers of the enemies that it can attack."""
        return {int(name.rpartition("#")[2]) for name in self.options() if "#" in name}

    def uses(self):
        """The rules and items that the last step used."""
        counts = self.match._driver.logs["uses"][0]
        return {item.name for item, count in zip(self.setup.items, counts, strict=False) if count}

    def result(self):
        return self.state.won if self.state.finished else None
