"""A Candy Boost Pack whose every phrase is drawn at random from all that the files may say."""

import random
import tomllib
from pathlib import Path

import tomli_w

import dei_env
from dei_env.content.phrases import ACTIONS_BY_NAME, MOVED, Context, parse_ability, parse_effects
from dei_env.content.validate import FILES
from dei_env.vocabulary import Measure, Perk, Trigger, Where
from game_core.content.fields import words
from game_core.errors import InputError

DATA = Path(dei_env.__file__).parent / "data"
KINDS = ("of one unit", "of leader", "of figure", "of bridge", "of drone card")
GAINS = ("supplies", "technology", "energy cells", "candy boosts", "held candy boosts")


class Babbler:
    def __init__(self, seed):
        self.rng, self.skills = random.Random(seed), 0

    def _maybe(self, chance, text):
        return text if self.rng.random() < chance else ""

    def _any(self, members):
        return words(self.rng.choice([member for member in members if member]))

    def _valid(self, say, parse):
        while True:
            try:
                parse(text := say())
            except InputError:
                continue
            return text

    def condition(self):
        return f"{self.rng.choice(('1', '2', 'no', 'most', 'fewest', 'exactly 1'))} {self._any(Measure)}"

    def _effect(self, context):
        named = [f"{verb} {name}" for name, _ in context.figures for verb in ("activate", "deploy", "bring")]
        others = ["activate any", "activate its drone", "rally +30", "alarm 2", "lose 30 supplies"]
        text = self.rng.choice(
            [
                *ACTIONS_BY_NAME,
                *named,
                *others,
                *(f"gain 3 {gain}" for gain in GAINS),
                *["enlist", "move", "buy"] * 6,
            ]
        )
        return (
            text + self._maybe(0.4, f" {self._any(Where)}") + self._maybe(0.1, f" per {self._any(Measure)}")
        )

    def effects(self, context):
        text = ""
        for _ in range(self.rng.randint(1, 6)):
            lead = (
                text + self.rng.choice((", ", ", ", ", then ", ", must ", ", may ", " or ")) if text else ""
            )
            text = self._valid(
                lambda lead=lead: lead + self._effect(context), lambda t: parse_effects(t, context)
            )
        return text if len(text) < 200 else self.effects(context)

    def _ability(self, context):
        if self.rng.random() < 0.35:
            return f"{words(self.rng.choice(list(Perk)))} +{self.rng.choice((1, 30))}"
        trigger = self.rng.choice(list(Trigger))
        head = self._maybe(0.7, "always, ") + self._maybe(0.3, "once a phase, ") + words(trigger)
        head += self._maybe(0.1, f" {self.rng.choice(KINDS)}") + self._maybe(0.1, f" {self._any(Where)}")
        body = self.effects(context._replace(placed=self.rng.random() < 0.6, ability=True))
        return f"{head}{self._maybe(0.1, f' if {self.condition()}')}: {body}"

    def ability(self, context, lasting=True):
        def parse(text):
            parse_ability(text, context)
            if ("instead" in text and self.skills > 12) or not (lasting or ":" in text):
                raise InputError("not wanted")

        text = self._valid(lambda: self._ability(context), parse)
        self.skills += "instead" in text
        return text

    def rewrite(self, entry, context, lasting=True):
        """About half of an entry's phrases, at any depth."""
        if "role" in entry:
            context = context._replace(borne=True)
        for key in ("skills", "leaders", "tokens", "figures", "cards", "spares", "missions"):
            for part in entry.get(key, ()):
                self.rewrite(part, context)
        if "abilities" in entry and self.rng.random() < 0.5:
            entry["abilities"] = [self.ability(context, lasting)]
        if "effects" in entry and self.rng.random() < 0.5:
            entry["effects"] = self.effects(MOVED if "role" in entry else context)
        for key in entry.keys() & {"condition", "hire", "reveal"}:
            entry[key] = self.condition()
        for key in entry.keys() & {"technology", "energy", "outposts"}:
            entry[key] = 0


def _figures(entries):
    return tuple((entry["name"].casefold(), number) for number, entry in enumerate(entries))


def write_random_pack(folder, seed):
    babbler = Babbler(seed)
    files = {name: tomllib.loads((DATA / name).read_text("utf-8")) for name in list(FILES)[8:]}
    del files["yeager.toml"]  # Its few phrases are all shipped.
    common = Context(figures=_figures(files["figures.toml"]["figure"]), passing=True)
    contexts = {
        "pack-markets.toml": common,
        "figures.toml": common,
        "pack-drones.toml": MOVED,
    }
    for name, table in files.items():
        for entry in table[FILES[name][0]]:
            context = contexts.get(name, Context(figures=_figures(entry.get("figures", ()))))
            babbler.rewrite(entry, context, lasting=name != "retribution.toml")
        (folder / name).write_text(tomli_w.dumps(table), "utf-8")
    return folder
