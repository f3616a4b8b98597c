"""`replay`: a replay file, or any game of a stored run played once more."""

import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import tomli_w

from game_core.chance import MAX_SEED
from game_core.content.files import as_path, own_files, read_bytes, read_toml, write_files
from game_core.errors import InputError, quoted, unknown, whole_number
from game_core.game import FilePath, Setup, load_game
from game_core.players import AUTOMA
from game_core.settings import SETTINGS_FILE, SETTINGS_FORMAT
from wildlab.agents.expert import Expert
from wildlab.agents.lineup import Agents, Lineup, line_up
from wildlab.replays.record import MAX_CHOICES, Replay, read_replay
from wildlab.runner.chunks import Chunk, games_per_deal
from wildlab.runner.lockstep import play_in_step
from wildlab.runner.runs import ORIGIN, fresh_seed
from wildlab.stats.blocks import BLOCKS
from wildlab.storage.manifest import revision_of
from wildlab.storage.reader import StoredRun, open_run

REPLAYS = "replays"


def kept_game(number: int) -> str:
    """The file in a run's folder that holds a game which is not among its rows."""
    return f"{REPLAYS}/game-{number}.json"


def recorded(setup: Setup, lineup: Lineup, seed: int, number: int) -> Replay:
    """Game `number` of the run with this line-up and seed."""
    chunk, actions = Chunk(setup, lineup, seed, number, number + 1), np.zeros(MAX_CHOICES, np.int16)
    play_in_step(chunk, trace=actions)
    found = Replay(setup, lineup.names, seed, number // games_per_deal(setup, lineup), number % setup.seats)
    match = found.begin()
    for action in actions[: chunk.decisions[0]].tolist():
        found.add(match, action)
    return found


def replay(
    source: FilePath,
    game: int | None = None,
    *,
    at: Mapping[str, object] | None = None,
    agents: Agents | None = None,
) -> Replay:
    """A replay file; or a run's folder and a game's number.

    `at` picks the `version` of a comparison or the point of a sweep. `agents` gives those that the run knows
    only by a name that cannot be loaded.
    """
    path = as_path("the replay", source)
    if not path.is_dir():
        if game is not None or at or agents:
            raise InputError(f"{path} is no run's folder, so there is no game, version or agent to choose")
        return read_replay(path)
    run = open_run(path)
    if run.manifest["command"]["verb"] == "solo":
        raise InputError(f"{path} is a run of solo, which keeps no games. To keep some, use simulate")
    if game is None:
        raise InputError(f"{path} is a run. Give the number of one of its games, from 0")
    number = whole_number("the game's number", game, 0, 2**62)
    if (
        run.manifest["command"]["verb"] == "balance"
        and not run.game(number)
        and (path / kept_game(number)).is_file()
    ):
        return replay(path / kept_game(number), at=at, agents=agents)
    try:
        return _played_again(run, number, {name: str(value) for name, value in (at or {}).items()}, agents)
    except InputError as error:
        raise InputError(
            *(p if p.startswith(str(path)) else f"{path}: {p}" for p in error.problems)
        ) from None


def _played_again(run: StoredRun, number: int, at: Mapping[str, str], agents: Agents | None) -> Replay:
    path, command = run.folder, run.manifest["command"]
    row, labels, notes = _row(run, number, at)
    with own_files(path if command["verb"] == "tune" else path / "content"):
        setup, seed = _setup(run, labels), whole_number("its seed", command["seed"], 0, MAX_SEED)
    if command["verb"] == "tune":
        seed = fresh_seed(seed, "confirmation")
    try:
        setup, lineup = line_up(setup, agents or labels.get("agents") or _names(command["agents"], setup))
    except InputError as error:
        advice = (
            "" if agents else f" (the run's agents were {quoted(command['agents'])}; give them as agents)"
        )
        raise InputError(*(problem + advice for problem in error.problems)) from None
    setup, lineup = _with_experts_as_run(path, command, setup, lineup)
    revision = revision_of(run.manifest)
    found = recorded(setup.as_of(revision), lineup, seed, number)
    *_, last = found.positions()
    now = len(found.steps) - 1, [last.points[(p + found.rotation) % setup.seats] for p in range(setup.seats)]
    then = row["decisions"], [row.get(f"points_{player}") for player in range(setup.seats)]
    today = setup.game.revision
    revised = f"The run was played under revision {revision} of the rules, and this is revision {today}"
    if now != then:
        cause = "the rules or the agents have changed" if setup.revised <= revision else revised.lower()
        notes.append(
            f"This is not the game as the run played it: {cause}. "
            "Then it had {} choices and the points {}; now it has {} and {}. ".format(*then, *now)
            + "A run keeps no moves, so where the two part is not known."
        )
        found.result += f" The run's own game ended on {', '.join(map(str, then[1]))}, by player."
    elif setup.revised > revision:
        notes.append(f"{revised}. The game has the stored points and number of choices.")
    found.notes += notes
    return found


def _with_experts_as_run(
    folder: Path, command: Mapping[str, Any], setup: Setup, lineup: Lineup
) -> tuple[Setup, Lineup]:
    """A name does not tell how many experts shared the deals, nor what they continued from."""

    def stored(name: str) -> Setup:
        with own_files(folder / name):
            return setup.game.setup(content=folder / name)

    if not lineup.experts:
        return setup, lineup
    members = whole_number("its number of experts", command.get("experts", 1), 1, BLOCKS)
    lineup = lineup.with_experts(lambda expert: expert.changed(members=members))
    if command["verb"] == "tune":
        return setup, lineup.with_experts(Expert.afresh)
    first = stored("content/before") if command["verb"] == "compare" else setup
    first = first.edit_of(stored(ORIGIN)) if (folder / ORIGIN).is_dir() else first
    if command["verb"] == "compare":
        return setup, lineup.with_experts(lambda expert: expert.changed(origin=first))
    return first, lineup


def _row(
    run: StoredRun, number: int, at: Mapping[str, str]
) -> tuple[dict[str, Any], dict[str, str], list[str]]:
    """The game's row, its labels, and a note if there were other rows to choose."""
    rows = run.game(number)
    if not rows:
        raise InputError(f"{run.folder} has no game {number}. Games are numbered from 0")
    names = list(rows[0])[: list(rows[0]).index("game")]
    for name, value in at.items():
        if name not in names:
            raise InputError(unknown("label", name, names))
        values = {row[name].casefold(): row[name] for row in rows}
        if value.casefold() not in values:
            raise InputError(unknown(name, value, values.values()))
        rows = [row for row in rows if row[name] == values[value.casefold()]]
    labels = {name: rows[0][name] for name in names}
    shown = ", ".join(f"{name}={value}" for name, value in labels.items())
    note = f"The run has {len(rows)} games of this number. This is that at {shown}. Choose another with --at."
    return rows[0], labels, [note] * (len(rows) > 1)


def _setup(run: StoredRun, labels: Mapping[str, str]) -> Setup:
    folder, command = run.folder, run.manifest["command"]
    game, content = load_game(command["game"]), folder / "content"
    kept = [file for name in run.manifest["results"] if content in (file := folder / name).parents]
    if missing := [file for file in kept if not os.path.isfile(file)]:
        raise InputError(f"{missing[0]} is missing. The run's own command writes it again")
    if not content.is_dir() and isinstance(command.get("settings"), dict):  # The game has no files.
        swept = {name: value for name, value in labels.items() if name not in ("agents", "version")}
        return game.setup(**command["settings"] | swept)
    if command["verb"] == "compare":
        return game.setup(content=content / labels.get("version", ""))
    if command["verb"] != "sweep":
        return game.setup(content=folder if labels.get("version") == "after" else content)
    # A sweep keeps the content of its first point, whose settings say who sat at that one.
    options = {name: value for name, value in labels.items() if name != "agents"}
    files: dict[str, str | bytes] = {file.name: read_bytes(file) for file in kept}
    if "agents" in labels and SETTINGS_FILE in files:
        stored = read_toml(content / SETTINGS_FILE, [], SETTINGS_FORMAT)
        files[SETTINGS_FILE] = tomli_w.dumps({k: v for k, v in stored.items() if k not in game.seating})
    with tempfile.TemporaryDirectory() as copy, own_files(copy):
        write_files(copy, files)
        try:
            return game.setup(**{"content": copy} | options)
        except InputError as error:
            raise InputError(*(problem.replace(copy, str(content)) for problem in error.problems)) from None


def _names(agents: str, setup: Setup) -> list[str]:
    """In a sweep of seats, the first point's agents stand for any number."""
    names = agents.split(",")
    choosers = {name for name in names if not name.startswith(AUTOMA)}
    return list(choosers) if len(names) != setup.seats and len(choosers) == 1 else names
