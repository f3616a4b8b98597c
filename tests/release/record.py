"""Record what a release offers and stores, for the tests in this folder.

Install the release in an environment of its own, and run this there, away from any checkout:

    python record.py tests/fixtures/release-COMMIT

It uses only names that every release has.
"""

import ast
import gzip
import hashlib
import importlib
import inspect
import json
import pickle
import shutil
import sys
import warnings
from importlib.metadata import distribution
from pathlib import Path

import gymnasium
import numpy as np
import typer
from experiments.cli import app

import experiments
from game_core import Batch, load_game

ENVS = {
    "biowild": "biowild_env:BioWild-v0",
    "dei": "dei_env:DEI-v0",
    "fateforge": "fateforge_env:Fateforge-v0",
}
# Each verb's arguments, and the frames to keep.
LAB = {
    "balance": ({"deck": "six", "games": 200, "skip": "abilities,rulings,stronger"}, ["items", "removals"]),
    "compare": ({"deck": "six", "after": {"hands": 2}, "games": 50}, ["items"]),
    "tune": ({"deck": "six", "games": 50, "budget": 400, "second": "random"}, ["changes", "goals"]),
}
TABLES = {
    "biowild": ["random,random", "heuristic,heuristic", "ppo,heuristic", "mcts:4,random"],
    "dei": ["random,random,random", "heuristic,automa:fauns", "heuristic,heuristic", "mcts:2,heuristic"],
    "fateforge": ["random", "heuristic", "mcts:2"],
}
# Tables that no corrected rule touches. Revision 2 changed the pack, the Cult's Reserve Move, a pet's blocks,
# henchmen and random purchases.
UNREVISED = {
    "dei": {},
    "fateforge": {
        "heroes": "Rogue, Archer",
        "pets": "Wolf, Hawk",
        "purchases": "Rogue: Silent Step I, Shield, food; Archer: War Axe, Bone Charm",
        "scene": "The Ford",
    },
}
# Runs and replays whose games depend on settings that came later, or on corrected rules.
STORED = {
    "fauns": ("dei", {"agents": "heuristic,automa:fauns", "modules": "citadel", "factions": "Farm Z"}),
    "pack": ("dei", {"agents": "random,automa:chrono", "modules": "all", "factions": "Purebred"}),
    "base": ("dei", {"agents": "heuristic,random"}),
    "party": ("fateforge", {"agents": "heuristic", "pets": "Bear, Wolf", "scene": "Eagle Pass"}),
}
# Runs of two chunks, of which the second is then removed.
ASKING = (
    "boost: attack +1; on reveal: damage 1 and destroy card and heal 2",
    "on hit: destroy card; on block: damage 2 and destroy support",
    "sacrifice other: destroy card and damage 3",
    "on reveal: flip own and destroy card when first and destroy card",
    "when attacked sacrifice other: defence +3 and destroy card",
    "on reveal: heal 1; sacrifice self: destroy card; on reveal: destroy support",
)
UNFINISHED = {
    "search": {"agents": "mcts:2,random", "games": 300, "deck": "six", "seed": 5},
    "policy": {"agents": "ppo,mcts:2", "games": 300, "deck": "six", "seed": 6},
}


def parameters(function):
    """A function's signature without its types, as in `game, *, seed=, **options`."""
    signature = inspect.signature(function)
    bare = [
        p.replace(annotation=p.empty, default=p.empty if p.default is p.empty else ...)
        for p in signature.parameters.values()
    ]
    return str(inspect.Signature(bare)).replace("Ellipsis", "")[1:-1]


def _is_method(member):
    return inspect.isfunction(member) or inspect.ismethod(member)


def described(value):
    """A function's parameters, a class's members, or None."""
    if inspect.isclass(value) and not value.__module__.startswith(("builtins", "typing", "collections")):
        own = {*vars(value), *getattr(value, "__dataclass_fields__", ())}
        members = {
            name: parameters(member) if _is_method(member := getattr(value, name, None)) else None
            for name in sorted(own)
            if not name.startswith(("_", "model_", "of ")) and hasattr(value, name)
        }
        return members | (
            {"__init__": parameters(value.__init__)} if inspect.isfunction(value.__init__) else {}
        )
    function = getattr(value, "py_func", value)
    return parameters(function) if inspect.isfunction(function) else None


def defined(path):
    for node in ast.parse(path.read_text("utf-8")).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            for target in getattr(node, "targets", None) or [node.target]:
                yield from (name.id for name in ast.walk(target) if isinstance(name, ast.Name))


def names():
    found = {}
    for file in sorted(distribution("wildlab").files):
        if file.suffix == ".py" and file.stem != "__main__":
            module = importlib.import_module(".".join(file.with_suffix("").parts).removesuffix(".__init__"))
            public = [*defined(file.locate()), *getattr(module, "__all__", ())]
            found[module.__name__] = {
                name: described(getattr(module, name)) for name in public if not name.startswith("_")
            }
    return found


def interface():
    commands = typer.main.get_command(app).commands
    files = distribution("wildlab").files
    return {
        "flags": {
            name: [flag for option in command.params for flag in option.opts if flag.startswith("-")]
            for name, command in commands.items()
        },
        "entry_points": [[e.group, e.name, e.value] for e in distribution("wildlab").entry_points],
        "python -m": [
            ".".join(file.with_suffix("").parts).removesuffix(".__main__")
            for file in sorted(files)
            if file.suffix == ".py"
            and (file.stem == "__main__" or '== "__main__"' in file.read_text("utf-8"))
        ],
    }


def digest(*arrays):
    return hashlib.sha256(b"".join(np.ascontiguousarray(a).tobytes() for a in arrays)).hexdigest()[:16]


def simulated(game, agents):
    options = UNREVISED.get(game, {})
    if "automa" in agents and hasattr(load_game(game), "revision"):
        options = options | {"fauns_enlist": "outpost", "fauns_unpaid_climb": "detour"}
    with warnings.catch_warnings(action="ignore"):
        result = experiments.simulate(game, agents=agents, games=6 if "mcts" in agents else 300, **options)
    tables = result.scores[["points", "games"]], result.events[["count", "amount"]], result.items["uses"]
    return digest(*(table.to_numpy(np.int64) for table in tables))


def played_on(env, steps=40):
    """Take the first legal action, again and again."""
    seen = []
    for _ in range(steps):
        observation, reward, over, _, _ = env.step(int(env.unwrapped.action_masks().argmax()))
        seen += [observation, np.float64(reward)]
        if over:
            env.reset()
    return digest(*seen)


def stepped_on(batch, steps=40):
    seen = [batch.step(batch.advise().argmax(axis=1)) for _ in range(steps)]
    return digest(*seen, batch.observe())


def gone_on(held):
    """Fateforge's game meets a corrected rule at its 32nd step."""
    if isinstance(held, Batch):
        return stepped_on(held)
    return played_on(held, 31 if held.unwrapped.setup.game.name == "fateforge" else 40)


def in_mid_ability():
    """A batch that is played at random until many of its games wait for a payment or a target."""
    setup = load_game("biowild").setup(hands=2)
    for card, ability in zip(setup.deck, ASKING * 3, strict=True):
        setup = setup.with_card(card.name, ability_a=ability, ability_b=ability)
    batch, random = Batch(setup, 200, seed=3), np.random.default_rng(0)
    for _ in range(29):
        batch.step((batch.masks() * (1 + random.random(batch.masks().shape))).argmax(axis=1))
    return batch


def pickles(folder):
    """Each in the middle of a game. Returns how it goes on."""
    held = {}
    for game, opponent in (("biowild", "mcts:2"), ("dei", "automa:fauns"), ("fateforge", "random")):
        held[game] = env = gymnasium.make(ENVS[game], opponent=opponent)
        env.reset(seed=1)
        played_on(env, 3)
    held["batch"] = Batch(load_game("biowild").setup(deck="six"), 4, seed=2)
    held["asking"] = in_mid_ability()
    for name, value in held.items():
        (folder / f"{name}.pickle.gz").write_bytes(gzip.compress(pickle.dumps(value, 4), mtime=0))
    return {name: gone_on(value) for name, value in held.items()}


def open_spiel_games():
    """OpenSpiel is optional. In 7619c7f, `load` gave Fateforge another name in each process."""
    import pyspiel

    from game_core.open_spiel import load, register

    return {
        "biowild": load("biowild", hands=2),
        "asking": load(in_mid_ability().setup),
        "dei": load("dei"),
        "fateforge": pyspiel.load_game(register("fateforge")),
    }


def spiel_played_on(state, moves, seed=0):
    """Returns a digest of what seat 0 saw."""
    random, seen = np.random.default_rng(seed), []
    while len(seen) < moves and not state.is_terminal():
        seen.append(np.float32(state.observation_tensor(0)))
        state.apply_action(random.choice(state.legal_actions()))
    return digest(*seen, np.float64(state.returns()))


def open_spiel_files(folder):
    """Positions as OpenSpiel serialises them. Returns how each goes on."""
    import pyspiel

    files, sequels = {}, {}
    for name, game in open_spiel_games().items():
        for moves in (0, 5, *range(40, 52)) if name == "asking" else (60,):
            spiel_played_on(state := game.new_initial_state(), moves)
            files[f"{name} {moves}"] = pyspiel.serialize_game_and_state(game, state)
            sequels[f"{name} {moves}"] = spiel_played_on(state, 40)
    (folder / "open_spiel.json.gz").write_bytes(gzip.compress(json.dumps(files).encode(), mtime=0))
    return sequels


def unfinished(folder, options):
    """Returns the summary that the whole run had."""
    with warnings.catch_warnings(action="ignore"):
        summary = experiments.simulate("biowild", out=folder, **options).to_dict()
    unfinish(folder, [*folder.glob("*/games-00000001.*"), *folder.glob("*.csv"), folder / "summary.json"])
    return {name: summary[name] for name in ("games", "decisions", "scores")}


def unfinish(folder, lost):
    manifest = json.loads((folder / "manifest.json").read_text())
    for path in lost:
        path.unlink()
    (folder / ".lock").unlink(missing_ok=True)
    kept = {name: value for name, value in manifest["results"].items() if name.startswith("content/")}
    (folder / "manifest.json").write_text(
        json.dumps(manifest | {"finished": False, "results": kept}, indent=1)
    )


def lab_runs(folder):
    """A run of each of the lab's verbs with its default agents, just before its results are written."""
    facts = {}
    for verb, (arguments, frames) in LAB.items():
        with warnings.catch_warnings(action="ignore"):
            summary = getattr(experiments, verb)("biowild", out=folder / verb, **arguments).to_dict()
        unfinish(
            folder / verb, [path for path in (folder / verb).glob("*.*") if path.name != "manifest.json"]
        )
        shutil.rmtree(folder / verb / "replays", ignore_errors=True)
        facts[verb] = {"arguments": arguments, "frames": {name: summary[name] for name in frames}}
    (folder / "facts.json").write_text(json.dumps(facts) + "\n")


def stored_games(folder):
    """Each a run of eight games, and its first game as a replay file."""
    for name, (game, options) in STORED.items():
        with warnings.catch_warnings(action="ignore"):
            experiments.simulate(game, games=8, out=folder / name, **options)
        file = experiments.replay(folder / name, 0).to_json()
        (folder / f"{name}.json.gz").write_bytes(gzip.compress(file.encode(), mtime=0))
        (folder / name / ".lock").unlink(missing_ok=True)


def main(folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    lab_runs(folder / "lab")
    stored_games(folder / "stored")
    lines = [f"{json.dumps(module)}: {json.dumps(own)}" for module, own in names().items()]
    (folder / "names.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    facts = interface() | {
        "simulations": {
            game: {agents: simulated(game, agents) for agents in TABLES[game]} for game in TABLES
        },
        "pickles": pickles(folder),
        "open_spiel": open_spiel_files(folder),
        "runs": {name: unfinished(folder / name, options) for name, options in UNFINISHED.items()},
    }
    lines = [f"{json.dumps(name)}: {json.dumps(own)}" for name, own in facts.items()]
    (folder / "facts.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
