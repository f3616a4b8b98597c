"""How strong are the experts of D.E.I. and Fateforge, and how evenly is D.E.I.'s ladder spaced?

Run `python -m experiments.strength_study`, or name parts: dei, mirrors, ladder, fateforge, search, content.
"""

import re
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tomli_w

from experiments.parts import run_parts
from experiments.studies import ladder
from game_core.game import Setup
from wildlab import Expert, load_game, simulate, tournament
from wildlab.agents.expert.agent import LEAST_EFFORT

SEED = 16  # No weights were learnt or chosen on it.
_TWIN = "{} II"
_NAMED_PARTS = "skills", "leaders", "tokens", "figures", "missions"


def _renamed(entry: dict[str, Any], figures: list[str]) -> dict[str, Any]:
    """Cards go by their faction's name, and so keep their own."""

    def reworded(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(reworded, value))
        if isinstance(value, dict):
            return {key: own if key == "name" else reworded(own) for key, own in value.items()}
        for name in figures if isinstance(value, str) else ():
            value = re.sub(rf"{re.escape(name)}\b", _TWIN.format(name), value)
        return value

    parts = {key: [_renamed(part, figures) for part in entry[key]] for key in _NAMED_PARTS if key in entry}
    return dict(reworded(entry)) | parts | {"name": _TWIN.format(entry["name"])}


def mirror_match(faction: str) -> Setup:
    """A box has one set of each faction's pieces, so its rival is a copy under another name."""
    game = load_game("dei")
    files = game.setup().files()
    with tempfile.TemporaryDirectory() as folder:
        for name in ("factions.toml", "pack-factions.toml"):
            for entry in tomllib.loads(files[name])["faction"]:
                if entry["name"] == faction:
                    twin = _renamed(entry, [figure["name"] for figure in entry.get("figures", ())])
                    Path(folder, name).write_text(
                        tomli_w.dumps({"partial": True, "faction": [twin]}), "utf-8"
                    )
        return game.setup(content=folder, factions=[faction, _TWIN.format(faction)])


def _line(title: str, game: str | Setup, agents: Any, games: int, **options: Any) -> str:
    row = simulate(game, agents=agents, games=games, seed=SEED, **options).players.iloc[0]
    rate = f"{row['win_rate']:.1%} ({100 * row['ci_low']:.1f}–{100 * row['ci_high']:.1f})"
    return f"| {title} | {rate} | {games:,} |"


def dei() -> Iterator[str]:
    yield _line("Against heuristic, base factions", "dei", "expert,heuristic", 4000)
    yield _line(
        "The same, any faction and all modules",
        "dei",
        "expert,heuristic",
        1000,
        factions="random",
        modules="all",
    )
    for seats in (3, 4):
        yield _line(f"Against {seats - 1} heuristics", "dei", ["expert", *["heuristic"] * (seats - 1)], 1200)
    yield _line("Psionics against the normal Fauns", "dei", "expert,automa:fauns", 2000, factions="Psionics")
    for automa in load_game("dei").automas:
        yield _line(f"Against the normal {automa}", "dei", f"expert,automa:{automa}", 2000)
    yield _line("expert+search against expert", "dei", "expert+search,expert", 300)


def mirrors() -> Iterator[str]:
    """With the shipped weights as they are, since the copy is nothing new."""
    items = load_game("dei").setup(factions="random").items
    for name in (item.name for item in items if item.kind == "faction" and not item.name.endswith(" Automa")):
        yield _line(name, mirror_match(name), [Expert(LEAST_EFFORT), "heuristic"], 600)


def rungs() -> Iterator[str]:
    yield repr(tournament("dei", agents=[*ladder(), "heuristic"], games=2000, seed=SEED))


def _scenes() -> list[str]:
    return [item.name for item in load_game("fateforge").setup().items if item.kind == "scene"]


def fateforge() -> Iterator[str]:
    for scene in ["random", *_scenes()]:
        for agent, games in (("heuristic", 20_000), ("expert", 2000)):
            yield _line(f"{scene}, {agent}", "fateforge", agent, games, scene=scene)


def search() -> Iterator[str]:
    yield _line("expert against mcts:50", "dei", "expert,mcts:50", 120)
    yield _line("mcts:50 against heuristic", "dei", "mcts:50,heuristic", 60)
    yield _line(
        "mcts:50, Psionics against the normal Fauns", "dei", "mcts:50,automa:fauns", 40, factions="Psionics"
    )
    yield _line("mcts:50 in Fateforge", "fateforge", "mcts:50", 600)


def content() -> Iterator[str]:
    """Content that no weights have seen: every price, reward and enemy moved at random."""
    for name, rivals, games in (("dei", ["heuristic"], 2000), ("fateforge", [], 4000)):
        setup = load_game(name).setup().varied(SEED, spread=2)
        for title, agent in (
            ("as shipped", Expert(LEAST_EFFORT)),
            ("adapted", Expert()),
            ("heuristic", "heuristic"),
        ):
            yield _line(f"{name}, {title}", setup, [agent, *rivals], games)


PARTS = {
    "dei": dei,
    "mirrors": mirrors,
    "ladder": rungs,
    "fateforge": fateforge,
    "search": search,
    "content": content,
}

if __name__ == "__main__":
    run_parts("experiments.strength_study", __doc__, PARTS)
    print("Stand-ins in use. Results describe these, not the published games.")
